#!/usr/bin/env bash
# Every GPU path against reference values, and then the command on the GPU against the CPU.
set -euo pipefail

svd-cases

values() {
    lq-svd "$@" | awk '/^[0-9]/ { print $3 }'
}

# agree TOLERANCE OPTION...
agree() {
    values --device cpu "${@:2}" >cpu.txt
    error=$(values --device gpu "${@:2}" | svd-error cpu.txt)
    echo "lq-svd ${*:2}: the GPU is within $error of the CPU"
    [[ $error == [0-9]* ]] && awk -v e="$error" -v t="$1" 'BEGIN { exit !(e <= t) }'
}

svd-matrix 1 600 300 24 one.npy
svd-matrix 500 48 24 24 batch.npy
agree 1e-13 one.npy
agree 1e-13 batch.npy
agree 1e-28 --precision double-double one.npy
