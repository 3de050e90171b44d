# shellcheck shell=bash

# sigma ARGUMENT...: the values that lq-svd finds, one on each line.
sigma() {
    lq-svd "$@" | awk -F '\t' '/^[0-9]/ { print $3 }'
}

# log_det ARGUMENT...
log_det() {
    lq-svd --summary "$@" | awk -F '\t' '/^[0-9]/ { print $6 }'
}

# matches FILE TOLERANCE: the values on standard input are those in FILE, to that relative error.
matches() {
    local error
    error=$(svd-error "$1")
    near "$error" 0 "$2"
}

# market 'BANNER' LINE...
market() {
    printf '%%%%MatrixMarket matrix %s\n' "$1"
    printf '%s\n' "${@:2}"
}

# npy TYPE FORTRAN_ORDER SHAPE HEX_WORD...: an array whose bytes are given in the file's order.
npy() {
    local header="{'descr': '$1', 'fortran_order': $2, 'shape': ($3), }" word i
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "$header"
    for word in "${@:4}"; do
        for ((i = 0; i < ${#word}; i += 2)); do
            printf '%b' "\\x${word:i:2}"
        done
    done
}
