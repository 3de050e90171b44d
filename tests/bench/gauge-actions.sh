#!/usr/bin/env bash
# Times of the forces and smearings; plaquettes of each action by each algorithm; and t0.
# shellcheck source=gauge.bash
source "$(dirname "$0")/gauge.bash"

size=16 updates=400
! on_gpu || size=32 updates=3000
lq-gen -L $size -n 1 --thermalize 20 --seed 1 | time-forces

echo "8^4: action, beta, algorithm, and the mean and error of the plaquette, acceptance and exp(-delta H)"
for case in wilson:6 symanzik:4.38 iwasaki:2.6 dbw2:0.87; do
    for algorithm in heatbath hmc; do
        echo -n "${case/:/ } $algorithm"
        lq-gen --action "${case%:*}" --beta "${case#*:}" --algorithm $algorithm -n 2 --every $updates --seed 1 \
            --log log -o /dev/null
        derived=()
        [[ $algorithm == heatbath ]] || derived=(accepted weight)
        awk -F '\t' -v OFS='\t' '$4 == "delta_h" { $4 = "weight"; $6 = exp(-$6) } { print }' log | lq-stat -q --drop 200 >means
        for name in plaquette "${derived[@]}"; do
            awk -v name="$name" '$2 == name { printf "  %.5f %.5f", $4, $5 }' means
        done
        echo
    done
done

on_gpu || exit 0
echo "16^4, beta = 5.96, 300 fields:"
lq-gen -L 16 --beta 5.96 -n 300 --every 30 --seed 1 |
    lq-measure -m flow --flow-time 4 --flow-every 0.2 --flow-step 0.04 >rows
lq-stat -q --scale rows | awk '$2 ~ /^[tw]0/ { printf "%s %.4f %.4f\n", $2, $4, $5 }'
# The clover charge falls short of an integer by a common factor.
awk '$4 == "flow_charge" && $5 == 4 { q[n++] = $6 < 0 ? -$6 : $6 } END {
    for (z = 0.85; z < 1.001; z += 0.01) {
        near = 0
        for (i = 0; i < n; i++) near += (q[i] / z - int(q[i] / z + 0.5)) ^ 2 < 0.1 ^ 2
        if (near > most) { most = near; best = z }
    }
    for (i = 0; i < n; i++) squares += q[i] ^ 2
    printf "at t = 4, %d of %d charges are within 0.1 of an integer after division by %.2f; the mean of Q^2 is %.2f\n", most, n, best, squares / n
}' rows
