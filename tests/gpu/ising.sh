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
same_on_both -L 16 -R 5000 -d 0.02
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

# The Binder cumulants of 16^3 and 32^3 cross at beta_c = 0.2216546 (Ferrenberg, Xu and Landau),
# where they tend to 0.46548 from above. The error of the crossing is about 0.00005.
for length in 16 32; do
    lq-pa-ising --device gpu --dimensions 3 -L $length -R 4000 -M 8 -s 1 -t 50 -d 0.002 -f 0.218 \
        --save warm.lq -o /dev/null 2>log
    rows --device gpu --resume warm.lq -t 500 -d 0.0006 -f 0.222 --combine | tail -n 2 | cut -f 1,28,29
done | xargs | awk '{
    before = $8 - $2; share = before / (before - ($11 - $5))
    beta = $1 + share * ($4 - $1); binder = $2 + share * ($5 - $2)
    printf "Binder crossing: beta %.5f, U4 %.4f (errors of U4: %.4f, %.4f)\n", beta, binder, $3, $9
    exit !(beta > 0.22145 && beta < 0.22185 && binder > 0.455 && binder < 0.49) }'
