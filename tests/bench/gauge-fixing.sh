#!/usr/bin/env bash
# Landau gauge to theta = 2.5e-13 at beta = 6, by each method: means over fields and copies.
# shellcheck source=gauge.bash
source "$(dirname "$0")/gauge.bash"

cases=(8:10:1 16:10:1)
! on_gpu || cases=(16:10:1 32:10:1 48:1:2 64:1:1)

echo "size method iterations seconds ms/iteration ns/site/iteration ($LQ_DEVICE)"
for case in "${cases[@]}"; do
    IFS=: read -r size fields copies <<<"$case"
    make_fields "$size" 6 "$fields"
    for method in fourier overrelax; do
        fix_copies --method $method --copies "$copies" --tolerance 2.5e-13 |
            awk -v size="$size" -v method=$method '{ iterations += $2; seconds += $3 } END {
                each = seconds / iterations
                printf "%4d %-10s %6.0f %8.4f %8.4f %8.3f\n", size, method, iterations / NR, seconds / NR, 1e3 * each, 1e9 * each / size ^ 4
            }'
    done
done
