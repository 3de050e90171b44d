#!/usr/bin/env bash
# Plaquettes of large lattices against the published ones in share/doc/validation.md, within 4 sigma.
# shellcheck source=gauge.bash
source "$(dirname "$0")/gauge.bash"

# size, beta, precision, updates, published value and error
cases=("16 6 double 600 0.593678 24e-6")
! on_gpu || cases=(
    "16 6 double 5000 0.593678 24e-6"
    "32 6 double 1500 0.5936846 39e-7"
    "32 6 single 1500 0.5936846 39e-7"
    "32 5.8 double 500 0.56764 5e-5"
    "24x24x24x32 6.2 double 1500 0.613647 8e-6"
    "32 6.4 double 700 0.630647 5e-6"
)

echo "size beta precision plaquette error published pull"
for case in "${cases[@]}"; do
    read -r size beta precision updates value error <<<"$case"
    lq-gen -L "$size" --beta "$beta" --precision "$precision" --thermalize $((300 + updates)) -n 1 --seed 1 \
        --log - -o /dev/null | grep -v polyakov | lq-stat --drop 300 |
        awk -v case="$size $beta $precision" -v value="$value" -v error="$error" '$2 == "plaquette" {
            pull = ($4 - value) / sqrt($5 ^ 2 + error ^ 2)
            printf "%s %.7f %.7f %s %.1f\n", case, $4, $5, value, pull
            agrees = pull ^ 2 < 16
        } END { exit !agrees }'
done
