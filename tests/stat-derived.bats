#!/usr/bin/env bats
# shellcheck disable=SC2016 # the quoted programs are awk's
load helpers
load stat

@test "a derived error is that of the same combination of columns" {
    ar1 1000 2 3 1 | awk 'NR == 1 { print "a b sum"; next } { print $1, $1 + $2, 3 * $1 - ($1 + $2) }' OFMT=%.17g |
        lq-stat --derive 'd=3*{a}-{b}' --derive 'zero=d-3*a+b' >result
    agree "$(cell d error <result)" "$(cell sum error <result)" 1e-12
    [[ $(cell zero error <result) == 0 ]]
}

@test "means on different configurations combine with the right weights" {
    # The difference of the means of all rows and of every tenth. With correlations that last long
    # past ten rows it is far smaller than either error; independent, the errors add in squares.
    ar1 40000 2 40 1 | awk 'NR == 1 { print "all tenth other"; next }
        { print $1, NR % 10 ? "NA" : $1, NR % 10 ? "NA" : $2 }' |
        lq-stat --derive 'same=all-tenth' --derive 'apart=all-other' >result
    agree "$(cell apart error <result)" 0.0632 0.25 # sqrt(2 * 2 * 40 / 40000); its own error is 8%
    near "$(cell same error <result)" 0 0.03
}

@test "variance and Binder cumulant of Gaussian noise, with the volumes of the ensemble" {
    ar1 20000 1 2 1 | measurements 'put("m", "NA", 2 * $1)' |
        lq-stat --derive 'chi=V3*var({m})' --derive 'top=mean({m}^2)/V' --derive 'U=binder({m})' \
            --derive 'long=1-mean({m}^4)/(3*mean({m}^2)^2)' >result
    holds_truth result chi 256
    holds_truth result top 0.00390625
    holds_truth result U 0
    agree "$(cell U error <result)" "$(cell long error <result)" 1e-10
    # The squares of an AR(1) series with memory 0.6 have variance 2 and memory 0.36.
    agree "$(cell chi error <result)" "$(awk 'BEGIN { print 256 * sqrt(2 * 1.36 / 0.64 / 20000) }')" 0.15
}

@test "expressions are taken at each x, or at a given one" {
    ar1 50 1 1 1 | measurements 'for (t = 0; t < 4; t++) put("c", t, t * t + 1); put("n", "NA", 10)' |
        lq-stat --derive 'step=({c}(x+1)-{c})*{n}' --derive 'one={c}(3)/{c}(1)' --derive 'xc=x*{c}' >result
    [[ $(cell step x <result | xargs) == "0 1 2" && $(cell step mean <result | xargs) == "10 30 50" ]]
    [[ $(cell one x <result) == NA && $(cell one mean <result) == 5 ]]
    [[ $(cell xc mean <result | xargs) == "0 2 10 30" ]]
}

@test "the momenta of a propagator are one curve, also where two share an x" {
    ar1 50 1 1 1 | measurements 'for (n = 3; n; n--) put("gluon[n=" n ":0:0:0,gauge=landau]", n, 6 / n)' >table
    [[ $(lq-stat --derive 'dressing=x*{gluon}' table | cell dressing mean | xargs) == "6 6 6" ]]
    lq-stat --derive 'z={gluon[gauge=landau]}' table <(sed s/landau/landau,anneal=9/ table) | grep -w 'z.3.2'
    ar1 50 2 1 1 | measurements 'for (n = 1; n < 4; n++) for (t = 0; t < 2; t++) {
        put("gluon[n=" n ":0:0:" t "]", n, (6 + t + $(t + 1) / 9) / n); put("ghost[n=" n ":0:0:" 1 - t "]", n, 2 - t) }' >shared
    lq-stat --derive 'z=x*{gluon}*{ghost}' --derive 'w=2*{z}' shared >result
    holds_truth result 'z[n=2:0:0:0]' 6
    holds_truth result 'w[n=3:0:0:1]' 28
    [[ $(lq-fit --observable gluon --model 'a/x' --uncorrelated shared | cell dof value) == 5 ]]
    fails_with 2 "at several momenta" lq-stat --derive 'z={gluon}(2)' shared
}

@test "the effective mass of a cosh is its mass at every t, and shared noise cancels" {
    ar1 100 1 1 1 | measurements 'for (t = 0; t < 16; t++) {
            put("pion", t, (exp(-0.4 * t) + exp(-0.4 * (16 - t))) * (5 + $1)) }' |
        lq-stat --effective-mass pion --derive 'folded={pion}+{pion}(T-x)' --effective-mass folded >result
    [[ $(grep -c '^[^#]*effective_mass' result) == $((15 + 14)) ]]
    awk '$2 ~ /^effective_mass/ && !(($4 - 0.4) ^ 2 < 1e-24 && $5 < 1e-13) { print; exit 1 }' result
}

@test "effective masses have the same error from derivatives and from resampling" {
    pions 1000 1 >table
    lq-stat --s-factor 0 --effective-mass pion table >linear
    lq-stat --method jackknife --bin 1 --effective-mass pion table >resampled
    local name='effective_mass[of=pion,kappa=0.15,mu=0.01]'
    for t in 2 7 12; do
        agree "$(cell "$name" error $t <resampled)" "$(cell "$name" error $t <linear)" 1e-3
    done
}

@test "a value that does not exist is NA, with a warning" {
    printf 'c0 c1 c2\n2 1 -1\n4 2 -2\n' | lq-stat --effective-mass c --period 0 >result 2>warnings
    near "$(cell 'effective_mass[of=c]' mean 0 <result)" 0.69314718056 1e-11
    [[ $(cell 'effective_mass[of=c]' mean 1 <result) == NA ]]
    grep -F 'effective_mass[of=c]: not defined' warnings
}

@test "t0 and w0 are interpolated, with their errors, and never extrapolated" {
    # t^2 E = a sqrt(t), so t0 = (0.3 / a)^2 and w0 = 0.6 / a.
    ar1 200 1 1 1 | measurements 'a = 0.25 + 0.01 * $1; put("a", "NA", a)
        for (i = 0; i <= 60; i++) put("flow_t2e[e=clover]", i / 10, a * sqrt(i / 10))' >table
    for method in gamma jackknife; do
        lq-stat --method $method --scale --derive 'T0=(0.3/a)^2' --derive 'W0=0.6/a' table >result
        for column in mean error; do
            agree "$(cell 't0[e=clover]' $column <result)" "$(cell T0 $column <result)" 1e-6
            agree "$(cell 'w0[e=clover]' $column <result)" "$(cell W0 $column <result)" 1e-6
        done
    done
    awk '$5 + 0 < 4' table | lq-stat --scale >result 2>warnings
    holds_truth result 't0[e=clover]' 1.44
    [[ $(cell 'w0[e=clover]' mean <result) == NA ]]
    grep -F 'w0[e=clover]: not within the flow times' warnings
}

@test "Creutz ratios and the potential of an area and perimeter law" {
    ar1 50 1 1 1 | measurements 'for (r = 1; r <= 4; r++) for (t = 1; t <= 3; t++) {
            put("wilson_loop[r=" r "]", t, exp(-0.2 * r * t - 0.5 * (r + t)) * (9 + $1))
            put("wilson_loop[r=" r ",ape=0.5]", t, exp(-0.1 * r * t)) }' |
        lq-stat --creutz --potential >result
    [[ $(grep -c '^[^#]*creutz' result) == 12 && $(grep -c '^[^#]*potential' result) == 16 ]]
    near "$(cell 'creutz[r=3]' mean 2 <result)" 0.2 1e-13
    near "$(cell 'creutz[r=4,ape=0.5]' mean 3 <result)" 0.1 1e-13
    near "$(cell 'potential[t=2]' mean 4 <result)" 1.3 1e-13
    near "$(cell 'potential[t=2]' error 4 <result)" 0 1e-14
}

@test "reweighting shifts a Gaussian plaquette by its variance, and stops where the data do" {
    # d<P>/dbeta = 6 V var(P) = 6144e-4.
    ar1 5000 1 2 1 | measurements 'put("plaquette", "NA", 0.5 + 0.01 * $1)' |
        lq-stat --reweight 5.99:6.01:0.01,6.2 --derive 'v=var({plaquette})' >result 2>warnings
    local name='plaquette[reweight=beta]'
    holds_truth result "$name" 0.506144 6.01
    holds_truth result "$name" 0.493856 5.99
    holds_truth result 'v[reweight=beta]' 1e-4 6.01
    agree "$(cell "$name" error 6 <result)" "$(cell plaquette error <result)" 1e-12
    [[ $(cell "$name" x <result | xargs) == "5.99 6 6.01" ]]
    grep -F 'left out: beta = 6.2' warnings
}

@test "the peak of a susceptibility lies where two phases weigh the same" {
    # With a share q in the upper phase, 0.01 above the lower, that is at beta + ln(1/q - 1) / 61.44.
    ar1 4000 1 2 1 | measurements 'put("plaquette", "NA", 0.5 + 0.01 * ($1 > 0.5)); put("q", "NA", $1 > 0.5)' >table
    for list in 5.98:6.04:0.01 5.97,6.005,6.045; do
        lq-stat --reweight $list --derive 'chi=var(q)' --derive 'exact=6+log(1/q-1)/61.44' table >result
        near "$(cell 'beta_peak[of=chi]' mean <result)" "$(cell exact mean <result)" 1e-8
        agree "$(cell 'beta_peak[of=chi]' error <result)" "$(cell exact error <result)" 1e-4
    done
}

@test "the extents of another program's lattice may be odd" {
    [[ $(printf 'p\n1\n3\n' | lq-stat --ensemble 'beta=6, L=5x5x5x9' --derive 'v=V*p+T' | cell v mean) == 2259 ]]
}
