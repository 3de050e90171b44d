# shellcheck shell=bash
# What the tests of streams, formats and archives share.

FIELDS=$LQ_DATA/fields
STORED=$BATS_TEST_DIRNAME/data/v1
export FIELDS STORED

# fields [OPTION]...: a short chain with four unequal extents, numbered 2, 3, ...
fields() {
    lq-gen -L 2x4x6x8 -n 1 --seed 5 --thermalize 2 --every 1 "$@"
}

# digest [ARGUMENT]...: a checksum of the payloads alone, as the independent reader decodes them.
digest() {
    lq-convert -q "$@" | stream-reader | cksum
}

# column NAME: that column of the table on standard input, on one line.
column() {
    awk -F '\t' -v name="$1" '/^#/ { next } at { print $at; next }
        { for (i = 1; i <= NF; i++) if ($i == name) at = i }' | paste -sd ' '
}

# overwrite FILE OFFSET BYTES: BYTES may hold \xHH.
overwrite() {
    printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# flip FILE OFFSET: changes the lowest bit of that byte.
flip() {
    overwrite "$1" "$2" "$(printf '\\x%02x' $(($(od -An -tu1 -j "$2" -N 1 "$1") ^ 1)))"
}

size() {
    stat -c %s "$1"
}

# offset_of TEXT FILE: where it first occurs.
offset_of() {
    LC_ALL=C grep -abo -- "$1" "$2" | awk -F : 'NR == 1 { print $1 }'
}

# lime TYPE: standard input as a LIME record.
lime() {
    cat >payload.tmp
    local length
    length=$(size payload.tmp)
    printf '%b%s' "\\x45\\x67\\x89\\xab\\0\\x01\\xc0\\0$(printf '%016x' "$length" | sed 's/../\\x&/g')" "$1"
    head -c $((128 - ${#1})) /dev/zero
    cat payload.tmp
    head -c $((-length & 7)) /dev/zero
}

# limited COMMAND...: runs it with 1 GB of address space and 20 s of processor time.
limited() {
    (ulimit -v 1000000 -t 20 && OMP_NUM_THREADS=2 exec "$@")
}
