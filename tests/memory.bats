#!/usr/bin/env bats
load helpers

# peaks COUNT: the most memory that each stage holds while so many fields of 0.5 MB go by.
peaks() {
    usage 1 lq-gen -L 6 -n "$1" --start cold --beta 50 --thermalize 1 --every 1 --overrelax 0 --seed 1 |
        usage 2 lq-transform --random | usage 3 lq-smear --stout 0.1 |
        usage 4 lq-gaugefix --tolerance 1 --transform-out /dev/null | usage 5 lq-source --gaussian |
        usage 6 lq-select --codec packed | usage 7 lq-convert --precision single |
        usage 8 lq-measure >table
    [[ $(cut -f 4 table | grep -c ^plaquette) == "$1" ]]
    cut -d ' ' -f 3 {1..8}
}

@test "memory is flat over 1000 records" {
    # Left to itself, malloc now and then keeps a few freed fields, as the threads' timing has it.
    export LQ_DEVICE=cpu OMP_NUM_THREADS=1 MALLOC_MMAP_THRESHOLD_=131072
    peaks 30 >few
    peaks 1000 >many
    paste few many | tee /dev/stderr | awk '$2 > $1 + 2e6 { grew = 1 } END { exit grew || NR != 8 }'
}
