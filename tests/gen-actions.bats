#!/usr/bin/env bats
load helpers

quick=(-L 4 --beta 4 --thermalize 8 --every 2 --seed 1)

@test "an action file gives one chain however it is written or saved" {
    printf '5/3 x y -x -y\n-1/12 x x y -x -x -y\n' >action
    lq-gen "${quick[@]}" -n 1 --action-file action --log plain | lq-info >/dev/null
    printf '\xef\xbb\xbf# Symanzik\r\n\r\n5/3\t+T -Z -T +Z  # plaquette\r\n -1/12 y t t -y -t -t' >action
    lq-gen "${quick[@]}" -n 1 --action-file action --log saved -o /dev/null
    cmp plain saved
    grep -q '^action=paths-.*rectangle' saved
}

@test "a bad action file is refused, with its line" {
    refused() {
        printf '1 x y -x -y\n%s\n' "$1" >action
        fails_with 1 "action: line 2: $2" lq-gen --action-file action
    }
    refused "1 x y -x" "the path does not close: it ends at (0, 1, 0, 0)"
    refused "1 x w -x -w" "'w' names no direction"
    refused "0,5 x x y -x -x -y" "the coefficient '0,5' is not"
    refused "1/0 x x y -x -x -y" "the coefficient '1/0' is not"
    refused "1 x y -y -x" "the path goes back"
    refused "1 z t -z -t" "the path is an image of path 1"
    refused "1" "the coefficient has no path"
    refused "1 $(printf 'x y -x -y %.0s' {1..6})" "a path may have at most"
    fails_with 1 "there is no path" lq-gen --action-file <(echo '# nothing')
    fails_with 1 "at most 65536 bytes" lq-gen --action-file <(yes '#')
}

@test "a lattice that does not suit the action is refused, with sizes that do" {
    fails_with 2 "extents from 4 on work" lq-gen -L 4x4x4x2 --action iwasaki
    fails_with 2 "extents that are all multiples of 4 work" lq-gen -L 6x10x14x18 --action iwasaki
    fails_with 2 "use --algorithm hmc" lq-gen --action-file <(echo '1 x y -x -y x y -x -y')
    fails_with 2 "--steps is for --algorithm hmc" lq-gen --steps 10
    fails_with 2 "--overrelax is for --algorithm heatbath" lq-gen --algorithm hmc --overrelax 1
}

@test "chains of any action and algorithm resume, also without their action file" {
    printf '1 x y -x -y\n0.1 x y z -x -y -z\n' >action
    for choice in "--action dbw2" "--algorithm hmc" "--algorithm hmc --steps 20 --integrator omelyan --action-file action"; do
        read -ra options <<<"$choice"
        OMP_NUM_THREADS=1 lq-gen "${quick[@]}" "${options[@]}" -n 4 -o whole.lq
        lq-gen "${quick[@]}" "${options[@]}" -n 2 -o first.lq
        mv action away
        lq-gen --resume first.lq -n 2 -o second.lq
        mv away action
        lq-convert first.lq second.lq | cmp - <(lq-convert whole.lq)
        fails_with 2 "--action conflicts" lq-gen --resume first.lq --action iwasaki
    done
}

@test "HMC that is stopped while it tunes ends with the same file" {
    options=(-L 4 --algorithm hmc --thermalize 300 -n 2 --seed 1)
    lq-gen "${options[@]}" -o whole.lq
    lq-gen -q "${options[@]}" -o run.lq --log log 3>&- &
    wait_until_larger log.part 5000
    kill -TERM $!
    wait $! || true
    [[ ! -e run.lq ]]
    lq-gen -q "${options[@]}" -o run.lq
    cmp run.lq whole.lq
}

@test "HMC leaves a cold start, and tunes itself to a good acceptance" {
    for integrator in leapfrog omelyan omelyan4; do
        lq-gen -L 4 --algorithm hmc --integrator $integrator --start cold -n 2 --every 300 --seed 1 --log log -o run.lq
        lq-stat -q --drop 200 log >means
        read -r plaquette error < <(awk '$2 == "plaquette" { print $4, $5 }' means)
        near "$plaquette" 0.59682 "$(awk -v e="$error" 'BEGIN { print 4 * e }')"
        # At least the aim of 0.8, less three errors of 300 trajectories.
        near "$(awk '$2 == "accepted" { print $4 }' means)" 0.86 0.14
        grep -aq '^acceptance=' run.lq
    done
}

@test "a chain that accepts nothing fails" {
    stuck=(-q -L 6 --algorithm hmc --integrator leapfrog --steps 3 --start cold --thermalize 0 --every 1)
    for count in 3 10; do
        # A batch system gives a failed command again.
        for _ in 1 2 3; do
            fails_with 3 "the chain accepts nothing" lq-gen "${stuck[@]}" -n $count -o $count.lq
            [[ ! -e $count.lq ]]
        done
    done
}
