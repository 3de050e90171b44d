# shellcheck shell=bash
# Shared by the benchmarks of gauge fields. They run on a GPU if there is one.
set -euo pipefail

if [[ ${LQ_DEVICE:-auto} == auto ]]; then
    export LQ_DEVICE=gpu
    lq-gen -L 2 -n 1 >/dev/null 2>&1 || LQ_DEVICE=cpu
fi

on_gpu() {
    [[ $LQ_DEVICE != cpu ]]
}

# make_fields SIZE BETA COUNT: writes fields.lq, in single precision since that is quicker to move.
make_fields() {
    lq-gen -L "$1" --beta "$2" -n "$3" --thermalize 100 --every 10 --seed 1 --precision single \
        --codec plain -o fields.lq
}

# fix_copies OPTION...: a line for each copy, with configuration, iterations, seconds, functional.
fix_copies() {
    lq-gaugefix -v "$@" fields.lq -o /dev/null 2>&1 |
        sed -nE 's/.*config ([0-9]+), copy [0-9]+: ([0-9]+) iter.* in ([0-9.]+) s, functional ([0-9.]+),.*/\1 \2 \3 \4/p'
}
