#!/usr/bin/env bash
# Pipelines beside the work of their stages, and what it costs to move a field. MATCH is a pattern
# for the parts to run.
# shellcheck source=gauge.bash
source "$(dirname "$0")/gauge.bash"
export LC_ALL=C

# pipeline OPTION...: prints its seconds. The options are lq-gen's.
pipeline() {
    usage used bash -o pipefail -c "lq-gen -v --seed 1 $* | lq-gaugefix -v | lq-measure >/dev/null" 2>log
    cut -d ' ' -f 1 used
}

updating() {
    lq-gen -v -L 32 -n 1 --thermalize "$1" --seed 1 -o /dev/null 2>&1 | awk '/ updates in / { print $5 }'
}

# The kernels' times are those of an update and an iteration with the card to themselves.
sharing_a_card() {
    local update iteration start
    update=$(awk "BEGIN { print ($(updating 160) - $(updating 10)) / 150 }")
    make_fields 32 6 5
    iteration=$(fix_copies --method auto | awk 'NR > 1 { n += $2; t += $3 } END { print t / n }')
    start=$(pipeline -L 2 -n 1)
    awk -v update="$update" -v iteration="$iteration" -v start="$start" -v seconds="$(pipeline -L 32 -n 50)" '
        / updates in / { updates = $2 }
        / iterations / { iterations += $6 }
        END {
            kernels = updates * update + iterations * iteration
            printf "32^4, 50 fields: %.2f s; %d updates of %.2f ms and %d iterations of %.3f ms are %.2f s; start %.2f s; ratio %.3f\n",
                seconds, updates, 1e3 * update, iterations, 1e3 * iteration, kernels, start, (seconds - start) / kernels
        }' log
}

# Threads that spin would show as processor time that one thread in each stage does not need.
sharing_two_cores() {
    local size threads
    (($(nproc) >= 2)) || return 0
    export LQ_DEVICE=cpu
    taskset -pc "$(($(nproc) - 2))-$(($(nproc) - 1))" $BASHPID >/dev/null
    for size in 6:60 8:20 12:4; do
        for threads in 1 2; do
            OMP_NUM_THREADS=$threads pipeline -L "${size%:*}" -n "${size#*:}" --thermalize 20 >/dev/null
            awk -v label="${size%:*}^4 on two cores, $threads thread(s) a stage" \
                '{ printf "%s: %.2f s, and %.2f s of processor time\n", label, $1, $2 }' used
        done
    done
}

parts=(sharing_two_cores)
! on_gpu || parts+=(time-copies sharing_a_card)
for part in "${parts[@]}"; do
    [[ ! $part =~ ${MATCH:-.} ]] || ("$part")
done
