# shellcheck shell=bash
# Loaded by every .bats file. Each test starts in an empty directory.
bats_require_minimum_version 1.5.0

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# needs_data FOLDER: skips the test unless that folder of public data is at hand.
needs_data() {
    [[ -d $LQ_DATA/$1 ]] || skip "no public data in \$LQ_DATA/$1"
}

# fails_with STATUS TEXT COMMAND...: the command exits with STATUS and one line that holds TEXT.
fails_with() {
    local expected=$1 text=$2 status=0 message
    shift 2
    message=$("$@" 2>&1 >/dev/null) || status=$?
    echo "status $status: $message"
    [[ $status == "$expected" && $message == *"$text"* && $message != *$'\n'* ]]
}

# near A B TOLERANCE: both are numbers, and no further apart than that.
near() {
    echo "$1 against $2, within $3"
    [[ $1 =~ ^-?[0-9.] && $2 =~ ^-?[0-9.] ]] &&
        awk -v a="$1" -v b="$2" -v t="$3" 'BEGIN { exit !(a - b <= t && b - a <= t) }'
}

# value_of OBSERVABLE: that observable's values in the lq-measure table on standard input.
value_of() {
    awk -F '\t' -v name="$1" '$4 == name { print $6 }'
}

# wait_until_larger FILE BYTES
wait_until_larger() {
    for _ in {1..3000}; do
        [[ -e $1 ]] && (($(stat -c %s "$1") > $2)) && return
        sleep 0.01
    done
    false
}
