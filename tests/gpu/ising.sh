#!/usr/bin/env bash
# lq-pa-ising on the GPU: the CPU's populations, and Kaufman's solution at every beta.
set -euo pipefail

rows() {
    lq-pa-ising "$@" 2>log | grep -v '^#' || { cat log >&2 && return 1; }
}

# Each device anneals, and the other takes its population one step further.
same_on_both() {
    rows -s 1 -t 3 "$@" --device cpu --save cpu.lq >cpu.tsv
    rows -s 1 -t 3 "$@" --device gpu --save gpu.lq >gpu.tsv
    rows --resume cpu.lq -d 3 -f 3 --device gpu >>cpu.tsv
    rows --resume gpu.lq -d 3 -f 3 --device cpu >>gpu.tsv
    cmp cpu.tsv gpu.tsv
    echo "same populations: $*"
}

# Each kind of strip, in shared blocks, in blocks of their own, and too large for shared memory.
same_on_both -L 2 -R 70001 -d 0.05
same_on_both -L 16 -R 5000 -d 0.02 -t 10
same_on_both -L 30 -R 3000 --couplings bimodal -d 0.02 -f 2
same_on_both -L 64 -R 9000 --couplings bimodal --adaptive -f 0.5
same_on_both -L 250 -R 300 -d 0.1
same_on_both -L 512 -R 100 -d 0.1
same_on_both --dimensions 3 -L 6 -R 4000 --couplings bimodal -d 0.04
same_on_both --dimensions 3 -L 10 -R 1000 -d 0.02
same_on_both --dimensions 3 -L 16 -R 1000 --couplings bimodal -d 0.04
same_on_both --dimensions 3 -L 48 -R 200 -d 0.1

# With 32 runs, one pull in 180000 is above 5.5, and there are 3200.
for length in 6 16 30 64; do
    echo "L = $length against Kaufman: observable, pulls, mean, root mean square, largest"
    lq-pa-ising --device gpu -L $length -R 10000 -M 32 -s 1 --combine | ising-pulls $length |
        awk '{ print } $2 != 200 || $5 > 5.5 { bad = 1 } END { exit bad || NR != 4 }'
done

# At beta_c = 0.221654626 the Binder cumulant of L^3 spins is 0.46548 + b / L^0.83 (Ferrenberg, Xu and
# Landau), so two sizes give the limit whatever b is. Their curves cross above beta_c, by the gap
# between them over the difference of their slopes; the Ising study finds b = 0.09.
# With 16 runs, one pull in 500 is above 3.73.
for length in 16 32; do
    lq-pa-ising --device gpu --dimensions 3 -L $length -R 4000 -M 16 -s 1 -t 50 -d 0.002 -f 0.218 \
        --save - -o /dev/null 2>log |
        lq-pa-ising --device gpu --resume - -t 500 -d 0.0006 -f 0.221654626 --save - -o /dev/null 2>>log |
        rows --device gpu --resume - -f 0.2218 --combine | tail -n 2 | cut -f 1,28,29
done | xargs | awk '{
    small = $2; large = $8; ratio = 2 ^ -0.83; slopes = ($11 - large - ($5 - small)) / ($4 - $1)
    limit = (large - ratio * small) / (1 - ratio); limit_error = sqrt($9 ^ 2 + (ratio * $3) ^ 2) / (1 - ratio)
    shift = (small - large) / slopes; shift_error = sqrt($3 ^ 2 + $9 ^ 2) / slopes
    expected = 0.09 / 16 ^ 0.83 * (1 - ratio) / slopes
    printf "U4 at beta_c: %.4f +- %.4f and %.4f +- %.4f, which tend to %.4f +- %.4f\n", small, $3, large, $9, limit, limit_error
    printf "they cross at beta = %.6f +- %.6f; expected %.6f\n", $1 + shift, shift_error, $1 + expected
    exit !(slopes > 0 && ((limit - 0.46548) / limit_error) ^ 2 < 3.73 ^ 2 && ((shift - expected) / shift_error) ^ 2 < 3.73 ^ 2) }'
