#!/usr/bin/env bash
# lq-twist on the GPU against the CPU.
set -euo pipefail

# Batches of 12, of 5 and of 1, on planes that do not fill a warp, and that end within one.
{
    lq-gen --device cpu -L 6x10x14x4 -n 1 --thermalize 20 --seed 1 | lq-source --point 1,2,3,3
    lq-gen --device cpu -L 18x8x2x6 -n 1 --thermalize 20 --seed 1 | lq-source --gaussian -n 5
    lq-gen --device cpu -L 2 -n 1 --thermalize 20 --seed 1 | lq-source --gaussian
} >sources.lq

# on_both TOLERANCE OPTION...
on_both() {
    local tolerance=$1 distance
    shift
    distance=$(spinor-distance <(lq-twist --device gpu "$@" "$input") <(lq-twist --device cpu "$@" "$input"))
    echo "$*: within $distance"
    awk -v d="$distance" -v t="$tolerance" 'BEGIN { exit !(d <= t) }'
}

# Planes so large and many that blocks go through them in bands and slabs, the last ones short.
lq-gen --device cpu -L 46x50x10x2 -n 1 --thermalize 0 --seed 1 | lq-source --gaussian -n 12 --codec plain -o wide.lq

for pair in double:1e-15 single:1e-6 half:5e-5; do
    input=wide.lq
    on_both "${pair#*:}" --precision "${pair%:*}" --kappa 0.15 --mu 0.1
    input=sources.lq
    on_both "${pair#*:}" --precision "${pair%:*}" -a 0.7 -b 1.1
    on_both "${pair#*:}" --precision "${pair%:*}" --kappa 0.15 --mu 0.1
    on_both "${pair#*:}" --precision "${pair%:*}" --kappa 0.13 --mu 0.1 --csw 1.5 --dagger
    # The error of each solution is below the tolerance over 2 kappa mu.
    on_both 1e-10 --inner-precision "${pair%:*}" --kappa 0.15 --mu 0.1,-0.2 --inverse --tolerance 1e-12
    on_both 1e-10 --inner-precision "${pair%:*}" --kappa 0.13 --mu 0.1 --csw 1.5 --inverse --tolerance 1e-12
    on_both 1e-9 --inner-precision "${pair%:*}" --kappa 0.15 --mu 0.01 --inverse --tolerance 1e-12
    on_both 1e-9 --inner-precision "${pair%:*}" --kappa 0.13 --mu 0.01 --csw 1.5 --inverse --tolerance 1e-12
done

on_both 1e-6 --precision single --kappa 0.15 --mu 0.1 --inverse --tolerance 1e-6

# At the limit of doubles, where the solver needs a second try.
lq-gen --device cpu -L 2x2x2x96 -n 1 --start cold --thermalize 0 | lq-source --point 0,0,0,0 -o free.lq
input=free.lq
on_both 1e-13 --kappa 0.125 --mu 0.5 --inverse --tolerance 1e-15

# Far from the source, where the solution is below the tolerance.
lq-gen --device cpu -L 4x4x4x48 -n 1 --thermalize 5 --seed 1 | lq-source --wall 3 -o long.lq
heavy_pion() {
    lq-twist --device "$1" --kappa 0.08 --mu 0.1 --inverse long.lq | lq-measure -m pion | grep 'pion\[' | cut -f 6
}
paste <(heavy_pion gpu) <(heavy_pion cpu) | awk '{ d = ($1 / $2 - 1) ^ 2; if (d > worst) worst = d }
    END { print "a heavy pion: within", sqrt(worst); exit NR != 48 || !(worst < 1e-8) }'

solve() {
    lq-twist --device gpu --kappa 0.15 --mu 0.05,0.01 --inverse sources.lq
}
cmp <(solve) <(solve)
