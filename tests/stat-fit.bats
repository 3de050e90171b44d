#!/usr/bin/env bats
# shellcheck disable=SC2016 # the quoted programs are awk's
load helpers
load stat

# curve FORMULA: 400 measurements of it at x = 1 to 20, each off by its own 1%.
curve() {
    ar1 400 20 1 1 | measurements "for (x = 1; x <= 20; x++) put(\"y\", x, ($1) * (1 + 0.01 * \$x))"
}

@test "fits to the public correlator match pyerrors' to a thousandth of their errors" {
    needs_data stat
    local checked=0 flags
    while read -r file period first last correlated _ a a_error m m_error chi2 dof expected condition; do
        flags=()
        ((correlated)) || flags=(--uncorrelated)
        lq-fit --model cosh --period "$period" --range "$first:$last" "${flags[@]}" "$LQ_DATA/stat/$file" >result
        near "$(cell A value <result)" "$a" "${a_error}e-3"
        near "$(cell m value <result)" "$m" "${m_error}e-3"
        agree "$(cell A error <result)" "$a_error" 1e-3
        agree "$(cell m error <result)" "$m_error" 1e-3
        agree "$(cell chi2 value <result)" "$chi2" 1e-6
        agree "$(cell chi2_expected value <result)" "$expected" 1e-6
        agree "$(cell condition value <result)" "$condition" 0.01
        [[ $(cell dof value <result) == "$dof" ]]
        checked=$((checked + 1))
    done < <(tail -n +2 "$LQ_DATA/stat/expected_fits.tsv")
    ((checked == 12))
}

# calibrated ROWS TAU OPTION...: over 400 ensembles, the error covers the truth in 68% and p is
# below 0.2 in 20%, each within three binomial deviations.
calibrated() {
    ar1 $((400 * $1)) 9 "$2" 1 5 | awk -v rows="$1" '
        NR == 1 { print "ensemble c0 c1 c2 c3 c4 c5 c6 c7"; next }
        { printf "e%d", (NR - 2) / rows
          for (t = 0; t < 8; t++) printf " %g", exp(-0.3 * t) * (1 + 0.1 * $9 + 0.05 * $(t + 1))
          print "" }' | lq-fit --model exp "${@:3}" >result 2>/dev/null
    near "$(awk '$2 == "m" { n += ($3 - 0.3) ^ 2 < $4 ^ 2 } END { print n / 400 }' result)" 0.683 0.07
    near "$(awk '$2 == "p_value" { n += $3 < 0.2 } END { print n / 400 }' result)" 0.2 0.06
}

@test "errors and p of an uncorrelated fit are honest on autocorrelated data" {
    calibrated 500 2 --uncorrelated
}

@test "errors and p of a correlated fit are honest, also from few rows" {
    calibrated 20 0.5 --s-factor 0
    calibrated 150 2
}

@test "a two-point fit is the effective mass" {
    pions 300 1 >table
    lq-fit --model cosh --range 3:4 table >fit
    lq-stat --effective-mass pion table >result
    local name='effective_mass[of=pion,kappa=0.15,mu=0.01]'
    agree "$(cell m value <fit)" "$(cell "$name" mean 3 <result)" 1e-9
    agree "$(cell m error <fit)" "$(cell "$name" error 3 <result)" 1e-7
    [[ $(cell p_value value <fit) == NA ]]
}

@test "starting values are found for each kind of model" {
    curve '-2e-9 * exp(-1.5 * x)' | lq-fit --model exp >result
    holds_truth result m 1.5
    curve '7 * exp(0.2 * x)' | lq-fit --model exp >result
    holds_truth result m -0.2
    curve '0.6 - 0.26 / x + 0.05 * x' | lq-fit --model cornell >result
    holds_truth result alpha 0.26
    holds_truth result r0 5.27257
    curve '3 * exp(-0.2 * x) + 9 * exp(-0.9 * x)' | lq-fit --model 'A*exp(-m*x)+B*exp(-(m+gap^2)*x)' >result
    holds_truth result m 0.2
    holds_truth result B 9
    curve '1 + 40 * exp(-(x - 13) ^ 2 / 8)' | lq-fit --model 'c+h*exp(-(x-x0)^2/(2*s^2))' >result
    holds_truth result x0 13
    holds_truth result s 2
    curve '5 * x ^ -1.7' | lq-fit --model 'a*x^p' >result
    holds_truth result p -1.7
    curve '3 + sin(0.8 * x + 1)' | lq-fit --model 'c+a*sin(k*x+phase)' --start k=0.7 >result
    holds_truth result k 0.8
}

@test "derived curves can be fitted" {
    pions 500 1 | lq-fit --effective-mass pion --observable effective --model constant --range 1:5 >result
    holds_truth result c 0.4
}

@test "a singular correlation matrix is refused, and cut only on request" {
    pions 500 1 >table
    local folded=(--derive 'f={pion}+{pion}(T-x)' --observable f --model cosh)
    fails_with 1 "singular (condition number" lq-fit "${folded[@]}" table
    lq-fit "${folded[@]}" --svd-cut 1e-10 table >cut.tsv 2>notice
    grep -F 'leaves out 7 of 15 modes' notice
    lq-fit "${folded[@]}" --range 1:8 table >half.tsv
    for name in m chi2 dof; do
        agree "$(cell $name value <cut.tsv)" "$(cell $name value <half.tsv)" 1e-7
    done
    fails_with 1 "16 points from 10 rows is singular" lq-fit --model cosh <(pions 10 1)
}

@test "a poor fit and a short chain are warned of" {
    pions 30 1 | lq-fit --model exp --uncorrelated >result 2>warnings
    grep -F 'mu=0.01]: the model does not describe the points' warnings
    grep -F 'mu=0.01]: the chain is too short' warnings
}

@test "fits that cannot be made are refused" {
    pions 200 1 >table
    fails_with 2 "--model is required" lq-fit table
    fails_with 2 "'cohs' is not one of cosh" lq-fit --model cohs table
    fails_with 2 "is not LOW:HIGH" lq-fit --model cosh --range 8-12 table
    fails_with 2 "the range holds 1 points" lq-fit --model cosh --range 15:99 table
    fails_with 2 "give --period" lq-fit --model cosh <(cut -f2- table)
    fails_with 2 "'z' is not one of A, m" lq-fit --model cosh --start z=1 table
    fails_with 3 "do not determine the parameter" lq-fit --model 'a*b*exp(-m*x)' table
    fails_with 3 "not finite at every x" lq-fit --model cornell table
    fails_with 1 "x = 0 has no error" lq-fit --model exp <(printf 'c0 c1 c2\n1 2 3\n1 3 5\n')
}

@test "a terminal gets the parameters with errors in brackets" {
    pions 500 1 >table
    on_terminal lq-fit --model cosh table | tee shown
    grep -E '^m +0\.(39|40)[0-9]+\([0-9]+\)$' shown
    run ! grep '#' shown
}

@test "a line through results with errors is that of the normal equations" {
    printf 'a2;m;m_error\n0,4;2,9;0,1\n0,1;1,4;0,2\n0,2;2,1;0,05\n0,3;2,4;0,1\n' >table
    lq-fit --model 'c+k*x' table >result
    local c c_error k k_error chi2
    read -r c c_error k k_error chi2 < <(tr ',;' '. ' <table | awk 'NR > 1 {
            w = 1 / $3 ^ 2; s += w; x += w * $1; y += w * $2; xx += w * $1 ^ 2; xy += w * $1 * $2; yy += w * $2 ^ 2 }
        END { d = s * xx - x * x; c = (xx * y - x * xy) / d; k = (s * xy - x * y) / d
              print c, sqrt(xx / d), k, sqrt(s / d), yy - c * y - k * xy }' OFMT=%.17g)
    agree "$(cell c value <result)" "$c" 1e-7
    agree "$(cell k value <result)" "$k" 1e-7
    agree "$(cell c error <result)" "$c_error" 1e-9
    agree "$(cell k error <result)" "$k_error" 1e-9
    agree "$(cell p_value value <result)" "$(awk -v c="$chi2" 'BEGIN { printf "%.17g", exp(-c / 2) }')" 1e-9
    [[ $(lq-fit --model 'c+k*x' --range 0.2: table | cell dof value) == 1 ]]
    lq-plot --format gp result | grep -F 'xlabel "a2"'
    cmp <(sed '1s/m_error/M Error/' table | lq-fit --model 'c+k*x' | rows) <(rows result)
    fails_with 1 "line 2: a2 is missing or not a number" lq-fit --model 'c+k*x' <(sed '2s/^/~/' table)
}

@test "what lq-stat and lq-fit found is fitted across ensembles" {
    for size in 4 6 8 12; do
        ar1 300 1 2 $size | ENSEMBLE=beta=6,L=${size}x${size}x${size}x16 measurements "
            put(\"p\", \"NA\", 5 + 8 / $size ^ 3 + 0.01 * \$1)
            for (t = 1; t < 3; t++) put(\"c[mu=0.$size]\", t, exp(-t * (2 / $size + 0.01 * \$1)))"
    done >table
    lq-stat table | lq-fit --observable p --model 'limit+k/x^3' >result
    holds_truth result limit 5
    holds_truth result k 8
    lq-fit --model exp table | lq-fit --observable m --model 'k/x' >result
    holds_truth result k 2
    lq-stat table >means
    fails_with 2 "choose with --observable among p c[mu=0.4]" lq-fit --model c means
    fails_with 2 "'kappa' is not among the exact numbers of each point: beta L T" \
        lq-fit --observable p -x kappa --model c means
    fails_with 2 "choose with -x among beta L" lq-fit --observable p --model c <(sed 's/beta=6,L=4/beta=5,L=4/' means)
    fails_with 2 "--drop needs measurements" lq-fit --observable p --model c --drop 1 means
    fails_with 1 "cannot be read together" lq-fit --observable p --model c means table
    fails_with 2 "put lq-stat before lq-fit" lq-fit --observable p --model c table
}

@test "results that share an ensemble are not taken for independent" {
    fails_with 1 "give lq-fit the measurements" lq-fit --model cosh <(pions 100 1 | lq-stat)
    lq-pa-ising -L 4 -R 100 -t 1 -d 0.25 -M 3 -s 1 --combine >combined
    fails_with 1 "give lq-fit the measurements" lq-fit --observable e -x beta --model 'k*x' combined
}

@test "annealings of several lattices are fitted at one beta" {
    for size in 4 6 8; do lq-pa-ising -L $size -R 5000 -t 1 -d 0.05 -f 0.15 -M 16 -s 1 --combine; done >combined
    lq-fit --observable 'm2[beta=0]' -x L --model 'k/x^2' combined >result
    holds_truth result k 1
    lq-plot --format gp --observable e combined | grep -F 'title "L=6"'
}

@test "a fit across a key within one ensemble allows for the correlations" {
    ar1 2000 4 1 1 | measurements '
        put("m[mu=1]", "NA", 5 + $1 + 0.01 * $2); put("m[mu=2]", "NA", 7 + $1 + 0.01 * $3)
        put("m[mu=4]", "NA", 11 + $1 + 0.01 * $4); put("c[mu=1]", 1, $1)' >table
    lq-fit --observable m -x mu --model 'c+k*x' table >result
    holds_truth result c 3
    holds_truth result k 2
    # Taken for independent, the points would give the slope an error of about 0.01.
    near "$(cell k error <result)" 0 0.0003
    lq-plot --format gp result | grep -F 'xlabel "mu"'
    fails_with 2 "m[mu=1] has no number for kappa" lq-fit --observable m -x kappa --model c table
    fails_with 2 "c[mu=1] has an x of its own" lq-fit --observable c -x mu --model k table
}

@test "a model without x, and a table without one, are told what is missing" {
    printf '# a m dm\n0.1 1.1 0.01\n0.2 1.2 0.02\n0.3 1.4 0.01\n' >table
    fails_with 2 "it has no x" lq-fit --model 'A*exp(-m*t)' table
    fails_with 2 "NAME and NAME_error" lq-fit --model 'a+b*x' table
}
