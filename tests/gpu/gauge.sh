#!/usr/bin/env bash
# Each tool for gauge fields, on the GPU against the CPU.
set -euo pipefail

# agree TOLERANCE A B: two tables of lq-measure have the same rows, and values that close.
agree() {
    paste <(grep -v '^#' "$2") <(grep -v '^#' "$3") | awk -F '\t' -v tolerance="$1" -v what="$2" '
        NR == 1 { next }
        $3 != $9 || $4 != $10 { worst = 1 }
        { d = ($6 - $12) / (1 + ($6 < 0 ? -$6 : $6)); d = d < 0 ? -d : d; if (d > worst) worst = d }
        END { printf "%s: %d rows, within %.1e\n", what, NR - 1, worst; exit NR < 2 || worst > tolerance }'
}

# on_both FUNCTION TOLERANCE: the function prints a table, and is run on each device.
on_both() {
    LQ_DEVICE=gpu $1 >"$1"
    LQ_DEVICE=cpu $1 >"$1.cpu"
    agree "$2" "$1" "$1.cpu"
}

sizes=(2 6x10x14x18 4x8x2x6)
for size in "${sizes[@]}"; do
    lq-gen --device cpu -L "$size" -n 1 --thermalize 20 --seed 1
done >fields.lq

updates() {
    for size in "${sizes[@]}"; do
        lq-gen -L "$size" -n 2 --thermalize 0 --every 1 --overrelax 1 --seed 1
    done | lq-measure
}
single_updates() {
    lq-gen -L 6x10x14x18 -n 2 --thermalize 0 --every 1 --overrelax 0 --seed 1 --beta 0.7 --precision single |
        lq-measure --precision single
}
# The last has two bands of stars in a time slice, and ends within a block.
stars() {
    for size in 4 4x12x8x4 44x28x28x4; do
        lq-gen -L $size -n 1 --thermalize 1 --overrelax 1 --seed 1 "$@"
    done | lq-measure
}
single_stars() {
    stars --precision single
}
random_gauge() {
    lq-transform --random fields.lq | lq-measure
}
on_both updates 1e-10
on_both single_updates 1e-3
on_both stars 1e-12
on_both single_stars 1e-4
on_both random_gauge 1e-13

# The devices may reach different maxima from afar, so both set out from near the same one.
for gauge in landau coulomb; do
    lq-gaugefix --device cpu --gauge $gauge --tolerance 1e-8 fields.lq
    lq-gaugefix --device gpu --gauge $gauge --anneal 20 --copies 2 --flips --tolerance 1e-8 fields.lq
done >near.lq
records=$((2 * ${#sizes[@]}))
landau() {
    lq-select --first $records near.lq | lq-gaugefix --tolerance 1e-22 --method fourier
}
coulomb() {
    lq-select --last $records near.lq | lq-gaugefix --tolerance 1e-22 --method fourier --gauge coulomb
}
fourier() {
    { landau; coulomb; } | lq-measure -m plaquette,theta,gluon
}
overrelaxation() {
    lq-select --first $records near.lq | lq-gaugefix --tolerance 1e-22 --method overrelax | lq-measure
}
ghost() {
    lq-select --first 2 near.lq | lq-measure -m ghost --momenta axis:1
    lq-select --last 1 near.lq | lq-measure -m ghost --momenta axis:1
}
on_both fourier 1e-8
on_both overrelaxation 1e-10
on_both ghost 1e-9

annealing() {
    lq-gaugefix --anneal 2 --microcanonical 1 --log - --log-every 1 -o /dev/null fields.lq |
        awk -F '\t' -v OFS='\t' 'NR == 1 { print "header" } $5 + 0 > 0 { print "", "", $4, $5, "", $6 + $7 + $8 }'
}
on_both annealing 1e-3

actions() {
    local start=(-L 4x8x4x12 --beta 4 -n 1 --thermalize 1 --seed 1)
    echo '1 x y -x -y; 0.1 x y z -x -y -z' >action
    {
        for choice in --action=wilson --action=iwasaki --action-file=action; do
            lq-gen "${start[@]}" $choice --overrelax 1
            lq-gen "${start[@]}" $choice --algorithm hmc --steps 8 --thermalize 2
        done
        lq-gen "${start[@]}" -L 6x4x6x4 --action dbw2 --overrelax 1 # 12 colours
    } | lq-measure
}
# A time slice of this lattice is two bands, and ends in the middle of a tile.
lq-gen --device cpu -L 22x18x22x4 -n 1 --thermalize 2 --seed 1 -o wide.lq
single_flows() {
    lq-smear --precision single --flow-time 0.02 wide.lq |
        lq-measure --precision single -m flow --flow-action symanzik --flow-time 0.02 --flow-every 0.01
}
smearing() {
    for kind in --ape=0.5 --stout=0.1 --hyp=0.75,0.6,0.3; do
        lq-smear $kind --steps 2 fields.lq
        lq-smear $kind --spatial fields.lq
    done | lq-measure -m plaquette,link_trace,charge,energy
}
loops() {
    lq-select --first 2 fields.lq | lq-select --last 1 | lq-smear --flow-time 0.1 --flow-action symanzik |
        lq-measure -m flow,rectangle,wilson_loop,polyakov_correlator --flow-time 0.2 --flow-action wilson --flow-tolerance 1e-4
}
on_both actions 1e-10
on_both single_flows 1e-4
on_both smearing 1e-12
on_both loops 1e-11

pipeline() {
    lq-gen --device gpu -L 16 -n 2 --thermalize 30 --seed 1 | lq-gaugefix --device gpu --anneal 10 | cksum
}
[[ $(pipeline) == "$(pipeline)" ]]
echo "two runs give the same bytes"
