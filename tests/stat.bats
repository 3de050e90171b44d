#!/usr/bin/env bats
load helpers

@test "lq-stat gives the mean of what lq-measure wrote" {
    lq-gen -L 4 -n 60 --seed 1 | lq-measure >table
    near "$(lq-stat table | awk '$2 == "plaquette" { print $4 }')" \
        "$(value_of plaquette <table | awk '{ s += $1 } END { printf "%.17g", s / NR }')" 1e-14
}
