#!/usr/bin/env bats
# shellcheck disable=SC2016 # the quoted programs are awk's
load helpers
load stat

# warns TEXT ARGUMENT...: lq-stat succeeds, and warns in these words.
warns() {
    lq-stat "${@:2}" >result 2>warnings
    cat warnings
    grep -qF -- "$1" warnings
}

@test "lq-stat gives the mean of what lq-measure wrote, and passes on its history" {
    lq-gen -L 4 -n 60 --seed 1 | lq-measure >table
    lq-stat table >result
    near "$(cell plaquette mean <result)" \
        "$(value_of plaquette <table | awk '{ s += $1 } END { printf "%.17g", s / NR }')" 1e-14
    [[ $(rows result | head -1 | xargs) == "ensemble observable x mean error tau_int tau_int_error window n" ]]
    [[ $(grep -o '^# [a-z-]*' result | xargs) == "# lq-gen # lq-measure # lq-stat # tau # end" ]]
    head -n -1 table >cut-short
    fails_with 1 "has no '# end'" lq-stat cut-short
    cmp <(lq-stat --partial cut-short | rows) <(rows result)
}

@test "the public series give pyerrors' results to 1e-9" {
    needs_data stat
    local checked=0 name x options
    while IFS=$'\t' read -r file quantity s tail n mean error _ tau tau_error window; do
        name=q x='' options=(--derive "q=$quantity")
        if [[ $quantity == mcosh* ]]; then
            name='effective_mass[of=c]' x=$(cut -d, -f3 <<<"$quantity")
            options=(--effective-mass c --period 48)
        fi
        lq-stat --s-factor "$s" --tau-exp "$tail" "${options[@]}" "$LQ_DATA/stat/$file" 2>/dev/null |
            awk -v name="$name" -v x="${x:-NA}" -v expected="$mean $error $tau $tau_error $window $n" '
                $2 == name && $3 == x {
                    print; print expected
                    for (i = split(expected, e); i; i--) good += ($(i + 3) - e[i]) ^ 2 <= 1e-18 * e[i] ^ 2
                }
                END { exit good != 6 }'
        checked=$((checked + 1))
    done < <(tail -n +2 "$LQ_DATA/stat/expected.tsv")
    ((checked > 70))
}

@test "an offset of 1e9 costs no digits, with any method" {
    ar1 2000 1 3 1 | awk 'NR == 1 { print "large small"; next }
        { large = 1e9 + 1e-3 * $1; printf "%.17g %.17g\n", large, large - 1e9 }' >table
    for method in gamma jackknife bootstrap; do
        lq-stat --method $method --derive 'twice=2*large' --derive 'v=var(large)' \
            --derive 'w=var(small)' table >result
        near "$(cell large mean <result | awk '{ printf "%.17g", $1 - 1e9 }')" "$(cell small mean <result)" 1.2e-7
        agree "$(cell large error <result)" "$(cell small error <result)" 1e-9
        agree "$(cell twice error <result | awk '{ printf "%.17g", $1 / 2 }')" "$(cell small error <result)" 1e-9
        agree "$(cell v mean <result)" "$(cell w mean <result)" 1e-9
    done
}

@test "errors scale with the data, however tiny or huge" {
    ar1 500 1 3 1 | awk 'NR == 1 { print "plain tiny huge"; next } { print $1, $1 * 1e-200, $1 * 1e200 }' OFMT=%.17g |
        lq-stat >result
    agree "$(cell tiny error <result)" "$(cell plain error <result)e-200" 1e-12
    agree "$(cell huge error <result)" "$(cell plain error <result)e200" 1e-12
}

@test "a constant has error 0, a single row NA, and chains of one row their scatter" {
    [[ $(awk 'BEGIN { for (i = 0; i < 1000; i++) print 0.1 }' | lq-stat 2>&1 | rows | tail -n +2 | xargs) == \
        "NA column1 NA 0.1 0 0.5 0 0 1000" ]]
    [[ $(printf 'a\n3\n' | lq-stat | rows | tail -1 | xargs) == "NA a NA 3 NA NA NA NA 1" ]]
    for method in gamma jackknife; do
        near "$(printf 'chain a\n1 1\n2 2\n3 6\n' | lq-stat --method $method | cell a error)" 1.5275252316519 1e-12
    done
}

@test "frozen chains have the error of their scatter, and a warning" {
    awk 'BEGIN { print "chain charge"; for (i = 0; i < 400; i++) print i % 2, 2 * (i % 2) }' >table
    warns "charge: the chains disagree" table
    near "$(cell charge error <result)" 1 1e-12
}

@test "the jackknife of a mean is the standard error of its bins, and the bootstrap is near it" {
    ar1 1000 1 2 1 >table
    local expected
    expected=$(awk 'NR > 1 { bin[int((NR - 2) / 20)] += $1 / 20; mean += $1 / 1000 }
        END { for (b in bin) s += (bin[b] - mean) ^ 2; printf "%.17g", sqrt(s / 50 / 49) }' table)
    agree "$(lq-stat --method jackknife --bin 20 table | cell c0 error)" "$expected" 1e-12
    # 20000 resamples know an error to 0.5%.
    agree "$(lq-stat --method bootstrap --bin 20 --resamples 20000 table | cell c0 error)" "$expected" 0.02
    cmp <(lq-stat --method bootstrap table) <(lq-stat --method bootstrap table)
    [[ $(lq-stat --method bootstrap --seed 1 table | rows) != $(lq-stat --method bootstrap table | rows) ]]
}

@test "the jackknife evaluates a function on each resample" {
    printf 'a\n1\n2\n4\n9\n' | lq-stat --method jackknife --bin 1 --derive 'r=1/a' >result
    agree "$(cell r error <result)" "$(awk 'BEGIN { split("15 14 12 7", sums)
        for (i in sums) { m += 3 / sums[i] / 4; s += (3 / sums[i]) ^ 2 }
        printf "%.17g", sqrt(0.75 * (s - 4 * m * m)) }')" 1e-12
}

@test "warnings name the observable, and sound data gets none" {
    paste <(ar1 2000 1 2 1) <(ar1 2000 1 500 2) | awk 'NR == 1 { print "sound slow cold"; next }
        { print $1, $2, $1 + 20 * exp(-NR / 10) }' >table
    warns "warning: slow: the chain is too short" table
    warns "warning: cold: the start of a chain has not thermalised; try --drop" table
    [[ -z $(lq-stat --ignore slow --drop "$(sed -n 's/.*--drop //p' warnings)" table 2>&1 >/dev/null) ]]
    warns "sound: bins of 2 are too short" --ignore slow --ignore cold --method jackknife --bin 2 table
    awk 'NR == 1 { print "chain sound apart"; next } { print (NR > 1000), $1, $1 + (NR > 1000) }' table >chains
    warns "warning: apart: the chains disagree" chains
    [[ $(wc -l <warnings) == 1 ]]
}

@test "the order of the rows, and long or wide form, make no difference" {
    ar1 300 2 3 1 >wide
    ENSEMBLE=NA measurements 'put("c0", "NA", $1); put("c1", "NA", $2)' <wide >long
    cmp <(lq-stat wide | rows) <(lq-stat long | rows)
    (head -1 long && tail -n +2 long | sort -k4,4 -k6,6) | gzip >shuffled.gz
    cmp <(lq-stat long | rows) <(lq-stat shuffled.gz | rows)
    cmp <(lq-stat --drop 100 shuffled.gz | rows) <(sed 2,101d wide | lq-stat | rows)
    cmp <(lq-stat wide) <(sed 's/\t/;/; s/\./,/g; s/$/\r/' wide | lq-stat)
}

@test "ensembles are never averaged together" {
    for beta in 5 6; do ar1 100 1 1 $beta | ENSEMBLE=beta=$beta measurements "put(\"p\", \"NA\", $beta)"; done >long
    [[ $(lq-stat long | cell p mean | xargs) == "5 6" ]]
    printf 'beta p\n5 1\n5.0 2\n6 4\n6 6\n' >wide
    fails_with 1 "several values of beta; --by beta" lq-stat wide
    [[ $(lq-stat --by beta wide | rows | cut -f1,4 | xargs) == "ensemble mean beta=5 1.5 beta=6 5" ]]
    printf 'action p\nwilson 1\nwilson 2\ndbw2 4\n' >words
    fails_with 1 "line 4: action is 'dbw2' here but 'wilson' in words: line 2" lq-stat words
    [[ $(lq-stat --by action words | cell p n | xargs) == "2 1" ]]
}

@test "the steps of an annealing run are no time series" {
    printf 'sample run beta e\nNA 1 0.1 1\nNA 1 0.2 5\nNA 2 0.1 3\nNA 2 0.2 9\n' >table
    [[ $(lq-stat table | rows | cut -f3-5,9 | xargs) == "x mean error n 0.1 2 1 2 0.2 7 2 2" ]]
    lq-pa-ising -L 4 -R 100 -t 1 -d 0.25 -M 3 --couplings bimodal --samples 1-2 -s 1 >runs
    [[ $(lq-stat runs | cell e n | xargs) == "3 3 3 3 3 3 3 3 3 3" ]]
    fails_with 1 "steps in beta" lq-stat <(cut -f4 runs)
}

@test "the sweeps of a gauge fixing are no time series" {
    lq-gen -L 4 -n 3 --seed 1 | lq-gaugefix --log log >fixed
    fails_with 1 "sweeps of a gauge fixing" lq-stat log
    [[ $(lq-stat --by sweep --by copy log | cell functional n | head -1) == 3 ]]
}

@test "bad tables are refused with the line and the cause" {
    printf 'config a\n1 1\n2 2\n\n1 3\n' >repeat
    fails_with 1 "repeat: line 5: a of config 1 is repeated from repeat: line 2" lq-stat repeat
    printf 'config a\n1 1\n' | tee first >second
    fails_with 1 "second: line 2: a of config 1 is repeated from first: line 2" lq-stat first second
    fails_with 1 "line 3: a: 'nan' is not a finite" lq-stat <(printf 'a\n1\nnan\n')
    fails_with 1 "a holds numbers, but 'oops' in" lq-stat <(printf 'a b\noops 1\n2 3\n')
    fails_with 1 "line 2: a: '０．５' is not a number" lq-stat <(printf 'a\n０．５\n2\n')
    fails_with 1 "line 3: 1 cell" lq-stat <(printf 'a b\n1 2\n3\n')
    fails_with 1 "line 2: config: '1.5'" lq-stat <(printf 'config a\n1.5 2\n')
    fails_with 1 "two columns of the header are called 'a'" lq-stat <(printf 'a a\n1 2\n')
    fails_with 1 "results with errors" lq-stat <(lq-stat first)
    fails_with 1 "leaves nothing" lq-stat --drop 1 first
    echo older >result
    fails_with 1 repeated lq-stat -o result repeat
    [[ $(cat result) == older ]]
    fails_with 1 "No space left" lq-stat -o /dev/full first
}

@test "bad options are refused" {
    pions 20 1 >table
    fails_with 2 "--bin needs --method" lq-stat --bin 5 table
    fails_with 2 "not NAME=EXPRESSION" lq-stat --derive '{pion[mu=0.01]}' table
    fails_with 2 "no observable 'rho' among pion[" lq-stat --derive 'a={rho}' table
    fails_with 2 "'y' is not defined" lq-stat --derive 'a={pion}*y' table
    fails_with 2 "were not measured" lq-stat --derive 'a={pion}(99)' table
    fails_with 2 "x has no value" lq-stat --derive 'a={pion}(1)*x' table
    fails_with 2 "is not the time extent, 16" lq-stat --effective-mass pion --period 32 table
    fails_with 2 "give --period" lq-stat --effective-mass pion <(cut -f2- table)
    fails_with 2 "it needs flow_t2e" lq-stat --scale table
    fails_with 2 "it needs the plaquette" lq-stat --reweight 6.01 table
    fails_with 2 "FIRST:LAST:STEP" lq-stat --reweight 6:6.1 table
    sed 's/mu=0.01/mu=0.02/' table >heavier
    fails_with 2 "'pion' may be any of" lq-stat --effective-mass pion table heavier
    lq-stat --effective-mass 'pi[mu=0.020]' table heavier | grep -F 'effective_mass[of=pion,kappa=0.15,mu=0.02]'
}

@test "a terminal gets aligned columns, and errors in brackets" {
    printf 'chain plaquette large\n1 0.59366 1200\n2 0.59370 1260\n' >table
    diff <(on_terminal lq-stat table) - <<'END'
observable        mean       tau_int   window   n
plaquette       0.59368(2)    0.5(0)        0   2
large        1230(30)         0.5(0)        0   2
END
}

@test "lq-stat and lq-fit run without GSL, BLAS and CUDA" {
    run ldd "$LQ_BUILD/bin/lq-stat" "$LQ_BUILD/bin/lq-fit"
    [[ $output == *libc.so* && $output != *gsl* && $output != *blas* && $output != *libcuda* ]]
}
