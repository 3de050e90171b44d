#!/usr/bin/env bash
# lq-pa-ising in spin flips per ns, by its own clock, which starts after CUDA, and in seconds as a
# process: the median of REPEATS runs. With PAISING=PROGRAM, PAising runs beside it.
set -euo pipefail
TIMEFORMAT=%R

# Both print "FLIPS/NS SECONDS".
ours() {
    { time lq-pa-ising -v -s 1 -o out "$@"; } 2>&1 | awk '/flips\/ns/ { rate = $(NF - 1) } END { print rate, $1 }'
}
theirs() {
    { time "$PAISING" -s 1 -o out "$@"; } 2>&1 | awk '/per spin-flip/ { rate = 1 / $4 } END { print rate, $1 }'
}

report() {
    local label=$1 repeats=${REPEATS:-3} middle
    shift
    for ((i = 0; i < repeats; i++)); do "$@"; done >results
    middle=$(((repeats + 1) / 2))p
    printf '%-8s %8.1f flips/ns %7.3f s  %s\n' "$label" \
        "$(cut -d ' ' -f 1 results | sort -g | sed -n $middle)" \
        "$(cut -d ' ' -f 2 results | sort -g | sed -n $middle)" "${*:2}"
}

OMP_NUM_THREADS=1 report '1 core' ours --device cpu -R 2000 -t 50 -d 0.025
report "$(nproc) cores" ours --device cpu -t 50 -d 0.025
lq-pa-ising --device gpu -L 2 -d 1 >/dev/null || exit 0

export LQ_DEVICE=gpu
for options in '' '-t 10' '-R 200000'; do
    read -ra words <<<"$options"
    report gpu ours "${words[@]}"
    [[ -z ${PAISING:-} ]] || report PAising theirs "${words[@]}"
done
while read -ra words; do
    REPEATS=1 report gpu ours "${words[@]}"
done <<'END'
-L 10
-L 16
-L 16 -R 320000
-L 30
-L 30 -R 90000
-L 256 -R 5000
-L 1024 -R 320
--couplings bimodal
--dimensions 3 -L 16
--dimensions 3 -L 64 -R 1250
--dimensions 3 -L 8 -R 160000 --couplings bimodal
--dimensions 3 -L 10 -R 80000 --couplings bimodal
END
