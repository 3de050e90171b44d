#!/usr/bin/env bats
# lq-pa-ising against exact results. A pull is a deviation over the error that --combine gives.
load helpers

# pulls_are_likely OBSERVABLES: reads the output of ising-pulls. This file has under 2500 pulls, and
# right code may fail on one of them with a chance of 1%, however they are correlated (Bonferroni).
# That bounds a pull by 5.6 with 32 runs, and by 5.05 with 64.
pulls_are_likely() {
    awk -v n="$1" '{ print } $6 < 0.01 / 2500 { bad = 1 } END { exit bad || NR != n }'
}

# last COLUMN: its value in the last row of the table on standard input.
last() {
    awk -F '\t' -v name="$1" '/^#/ { next } !n++ { for (i = 1; i <= NF; i++) if ($i == name) at = i }
        { value = at ? $at : "none" } END { print value }'
}

combine() {
    lq-pa-ising -s 1 -M 64 --combine "$@"
}

@test "L = 6, 16 and 30 agree with Kaufman at every beta, reweighted too" {
    combine -L 6 -R 4000 -t 10 -d 0.02 --reweight | ising-pulls 6 | pulls_are_likely 7
    combine -L 16 -R 4000 -t 10 -d 0.02 --reweight | ising-pulls 16 | pulls_are_likely 7
    combine -L 30 -R 2000 -t 20 --adaptive -f 0.8 | ising-pulls 30 | pulls_are_likely 4
}

@test "L = 64 agrees with Kaufman up to the critical region" {
    combine -L 64 -M 32 -R 960 -t 10 --adaptive -f 0.41 | ising-pulls 64 | pulls_are_likely 4
}

@test "a table whose beta is off by 0.1% does not agree with Kaufman" {
    combine -L 16 -R 4000 -t 10 -d 0.02 -f 0.3 |
        awk -F '\t' -v OFS='\t' '/^[0-9]/ { $1 *= 1.001 } 1' | ising-pulls 16 >pulls
    [[ $(wc -l <pulls) == 4 ]]
    run -1 pulls_are_likely 4 <pulls
}

@test "over independent seeds the pulls have mean 0 and width 1" {
    for seed in $(seq 200); do
        lq-pa-ising -L 6 -R 960 -t 5 -d 0.05 -f 0.45 -M 24 --combine -s "$seed" | tail -n 2 | head -n 1
    done >rows
    { combine -L 2 -d 1 -R 400 | grep '^beta' && cat rows; } | ising-pulls 6 >pulls
    [[ $(wc -l <pulls) == 4 ]]
    # Student's t with 23 degrees has width 1.046. Both bounds are four standard errors.
    while read -r _ count mean width _; do
        [[ $count == 200 ]]
        near "$mean" 0 0.3
        near "$width" 1.046 0.23
    done <pulls
}

@test "e scatters between runs as for independent replicas" {
    # The variance of 400 runs has a relative error of 0.07, and the bound is four times that.
    for beta in 0.3 0.7; do
        ratio=$(lq-pa-ising -L 8 -R 960 -t 30 -d 0.1 -f $beta -M 400 -s 1 | awk -v beta=$beta '
            $3 == beta { n++; e += $4; squares += $4 ^ 2; expected += $5 / (beta ^ 2 * 64 * 960) }
            END { print (squares - e ^ 2 / n) / (n - 1) / (expected / n) }')
        near "$ratio" 1 0.28
    done
}

@test "small cubes and spin glasses agree with enumeration" {
    for lattice in '2 3 ferro' '2 3 bimodal' '4 2 bimodal'; do
        read -r length dimensions couplings <<<"$lattice"
        combine -L "$length" --dimensions "$dimensions" --couplings "$couplings" -R 4000 -t 5 \
            -d 0.05 -f 0.6 --couplings-out bonds >table
        mapfile -t couplings < <(awk '/^[0-9]/ { print $3 }' bonds)
        ising-pulls "$length" "$dimensions" "${couplings[@]}" <table | pulls_are_likely 8
    done
}

@test "a gauge-transformed ferromagnet agrees with Kaufman, and its ground state is found" {
    lq-pa-ising -L 6 -d 1 --couplings-out ferro >/dev/null
    awk 'function sign(i) { return i * i % 7 < 2 ? 1 : -1 } /^[0-9]/ { print $1, $2, sign($1) * sign($2) }' \
        ferro >bonds
    combine -L 6 --couplings bonds -R 4000 -t 10 -d 0.02 >table
    ising-pulls 6 <table | pulls_are_likely 4
    [[ $(last e_min <table) == -2 ]]
}

@test "the 3D Binder cumulants of L = 4 and 8 cross near the critical point" {
    combine --dimensions 3 -L 4 -R 4000 -t 10 -d 0.01 -f 0.23 >small
    combine --dimensions 3 -L 8 -R 1920 -t 10 -d 0.01 -f 0.23 >large
    gap() { awk -v a="$(sed "/^$1\t/q" large | last binder)" -v b="$(sed "/^$1\t/q" small | last binder)" 'BEGIN { print a - b }'; }
    [[ $(gap 0.21) == -* && $(gap 0.23) != -* ]]
}

@test "the density of states of 4 x 4 is Beale's" {
    lq-pa-ising -L 4 -R 100000 -t 5 -d 0.05 -s 1 --density states >/dev/null
    # Each of these levels is visited over 40000 times, which makes 0.025 five standard errors.
    for level in -32:2 -24:32 -20:64 -16:424 -12:1728 -8:6688 -4:13568 0:20524; do
        near "$(awk -v e="${level%:*}" -v g="${level#*:}" '$3 == e { print exp($4) / g }' states)" 1 0.025
    done
    [[ -z $(awk '$3 == -28' states) ]]
}

@test "adaptive steps keep the overlap of the written energies between 0.85 and 0.87" {
    lq-pa-ising -L 16 -R 3000 -t 5 -s 1 --adaptive -f 0.6 --energies -o out
    mapfile -t betas < <(cut -d ' ' -f 1 out/PA_results_run_0.dat)
    [[ ${#betas[@]} -gt 20 && ${betas[-1]} == 0.6 ]]
    for ((i = 1; i < ${#betas[@]} - 2; i++)); do
        near "$(awk -v a="${betas[i]}" -v b="${betas[i + 1]}" '{
            for (j = 1; j <= NF; j++) sum += w[j] = exp((a - b) * $j)
            for (j = 1; j <= NF; j++) kept += w[j] / sum < 1 / NF ? w[j] / sum : 1 / NF
            print kept }' "out/PA_energies_$i.dat")" 0.86 0.01
    done
}

@test "runs combine by their weights, and samples equally" {
    glass=(-L 4 --couplings bimodal -R 40 -t 1 -d 0.25 -s 1)
    lq-pa-ising "${glass[@]}" --samples 1-300 -M 3 --combine -o out
    awk -F '\t' '/^[0-9]/ {
        growth = $3 == 0 ? 1 : growth * $11 / 40
        if ($3 == 1) { w = growth * exp(-16 * $9); z[$1] += w; e[$1] += w * $4; e2[$1] += w * ($5 / 16 + $4 ^ 2) }
    } END {
        for (s in z) { x = e[s] / z[s]; mean += x / 300; square += x * x / 300
                       c += 16 * (e2[s] / z[s] - x * x) / 300; f -= log(z[s] / 3) / 16 / 300 }
        printf "%.15g %.15g %.15g %.15g\n", mean, sqrt((square - mean ^ 2) / 299), c, f }' out/table.tsv >plain
    read -r e error c f <plain
    near "$(last e <out/combined.tsv)" "$e" 1e-12
    near "$(last c <out/combined.tsv)" "$c" 1e-12
    near "$(last beta_free_energy <out/combined.tsv)" "$f" 1e-12
    # 44 blocks of the jackknife hold two samples, which moves the error by about 2%.
    near "$(last e_error <out/combined.tsv)" "$error" 0.0007
}
