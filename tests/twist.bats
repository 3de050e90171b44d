#!/usr/bin/env bats
# lq-twist as a command. tests/unit/fermion-*.c have the operator's identities, and quarks.bats the pion.
load helpers

setup_file() {
    lq-gen -L 4x4x2x6 -n 2 --thermalize 20 --seed 1 -o "$BATS_FILE_TMPDIR/fields.lq"
}

sources() {
    lq-source "$@" "$BATS_FILE_TMPDIR/fields.lq"
}

# values_of KEY: of each record that has it, in the stream on standard input.
values_of() {
    lq-convert --codec plain | grep -a "^$1=" | cut -d = -f 2
}

@test "a nearly singular clover term is solved, in no more iterations than allowed" {
    lq-gen -L 4x4x4x8 -n 1 --seed 1 --thermalize 0 | lq-source --gaussian >rough.lq
    lq-twist --inverse --kappa 0.1 --mu 0 --csw 5 --max-iterations 10000 rough.lq >/dev/null
    for most in 1 2 7; do
        fails_with 3 "after $most iterations" \
            lq-twist --inverse --kappa 0.15 --mu 0.1 --max-iterations $most rough.lq -o out.lq
    done
}

@test "the operator undoes its inverse" {
    sources --point 1,2,1,5 --gaussian -o sources.lq
    for operator in '--kappa 0.155 --mu -0.02' '--kappa 0.13 --mu 0.1 --csw 1.7 --dagger' '-a 0.5 -b -2' '-a 3 --dagger'; do
        read -ra options <<<"$operator"
        lq-twist "${options[@]}" --inverse sources.lq | lq-twist "${options[@]}" -o back.lq
        near "$(spinor-distance back.lq sources.lq)" 0 1e-10
    done
}

@test "the recorded residual is that of the numbers written, in each precision" {
    sources --gaussian -o source.lq
    for pair in double:1e-10 single:2e-7 half:1e-4; do
        lq-twist --kappa 0.15 --mu 0.1 --inverse --precision "${pair%:*}" source.lq -o solution.lq
        recorded=$(values_of solution.residual <solution.lq | sort -g | tail -1)
        found=$(lq-twist --kappa 0.15 --mu 0.1 solution.lq | spinor-distance - source.lq)
        near "$(awk "BEGIN { print $found / $recorded }")" 1 0.01
        near "$recorded" 0 "${pair#*:}"
        (($(values_of solution.iterations <solution.lq | head -1) > 10))
    done
}

@test "the twist in each precision agrees with double to its rounding" {
    sources --gaussian | lq-select --kind spinor -o noise.lq
    lq-twist -a 0.3 -b 0.9 noise.lq -o exact.lq
    for pair in single:2e-7 half:6e-5; do
        lq-convert --precision "${pair%:*}" noise.lq | lq-twist -a 0.3 -b 0.9 --precision "${pair%:*}" -o rounded.lq
        [[ $(values_of precision <rounded.lq | sort -u) == "${pair%:*}" ]]
        near "$(spinor-distance rounded.lq exact.lq)" 0 "${pair#*:}"
    done
}

@test "several masses give what each gives alone, whatever the sources" {
    sources --gaussian -n 2 | lq-source --wall 1 --point 0,1,0,1 -o sources.lq
    lq-twist --kappa 0.15 --mu 0.2,-0.1 --inverse sources.lq -o both.lq
    [[ $(values_of solution.mu <both.lq | uniq -c | awk '$1 % 2 || $1 > 12') == '' ]]
    sources --wall 1 --point 0,1,0,1 -o sources.lq
    pion() {
        lq-twist --kappa 0.15 --mu "$1" --inverse sources.lq | lq-measure -m pion | grep 'mu=-0.1'
    }
    cmp <(pion 0.2,-0.1) <(pion -0.1)
}

@test "the bytes do not depend on the threads" {
    solve() {
        lq-gen -L 8 -n 1 --thermalize 2 --seed 1 | lq-source --wall 0 |
            OMP_NUM_THREADS=$1 lq-twist --kappa 0.13 --mu 0.3,0.001 --inverse --tolerance 1e-6 -o "$1.lq"
    }
    solve 1
    solve 3
    cmp 1.lq 3.lq
}

@test "a massless quark on a long lattice is solved to near the rounding" {
    # On the unit field the lowest eigenvalues are 1 - 2 kappa (3 + exp(+-i pi / T)) +- 2 i kappa mu.
    lq-gen -L 2x2x2x512 -n 1 --start cold --thermalize 0 | lq-source --gaussian -o source.lq
    lq-twist --kappa 0.125 --mu 0 --inverse --tolerance 1e-13 source.lq | lq-twist --kappa 0.125 --mu 0 -o back.lq
    near "$(spinor-distance back.lq source.lq)" 0 1.01e-13
}

@test "a heavy pion is right at all times, though it falls by 60 orders" {
    lq-gen -L 2x2x2x64 -n 1 --start cold --thermalize 0 | lq-source --point 0,0,0,0 |
        lq-twist --kappa 0.04 --mu 0.1 --inverse | lq-measure -m pion | grep 'pion\[' | cut -f 6 >found
    # For each momentum, the two halves of a spinor fall as exp(-E t), forwards and backwards.
    awk -v k=0.04 -v m=0.008 'BEGIN { for (n = 0; n < 4; n++) {
            a = 1 - 2 * k * (3 - 2 * n)
            c = (a * a + m * m + 4 * k * k) / (4 * k * a)
            z[n] = c - sqrt(c * c - 1); norm[n] = 4 * k * a * sqrt(c * c - 1); mass[n] = a }
        for (t = 1; t < 64; t++) {
            sum = 0
            for (n = 0; n < 4; n++) {
                f = z[n] ^ t; b = z[n] ^ (64 - t); y = z[n] + 1 / z[n]; s = 1 / z[n] - z[n]
                sum += (n % 3 ? 3 : 1) * (((mass[n] - k * y) ^ 2 + m * m) * (f - b) ^ 2 + (k * s * (f + b)) ^ 2) / norm[n] ^ 2 }
            printf "%.17g\n", 4 * k * k * 12 / 8 * sum } }' >expected
    tail -n +2 found | paste - expected >pairs
    [[ $(wc -l <pairs) == 63 ]]
    awk 'NR == 32 { exit !($2 < 1e-60) }' pairs
    near "$(awk '{ d = ($1 / $2 - 1) ^ 2; if (d > worst) worst = d } END { print sqrt(worst) }' pairs)" 0 1e-4
}

@test "the singular values of the free operator are those of its plane waves" {
    lq-gen -L 2x2x2x4 -n 1 --start cold --thermalize 0 | lq-twist --kappa 0.15 --mu 0.1 --matrix |
        lq-svd | awk '$1 == 1 { print $3 }' >found
    awk 'BEGIN { pi = atan2(0, -1)
        for (n = 0; n < 32; n++) {
            p = (2 * int(n / 8) + 1) * pi / 4
            mass = 1 - 0.3 * (cos(pi * n) + cos(pi * int(n / 2)) + cos(pi * int(n / 4)) + cos(p))
            for (i = 0; i < 12; i++) printf "%.17g\n", sqrt(mass ^ 2 + (0.3 * sin(p)) ^ 2 + 0.03 ^ 2) } }' |
        sort -gr >expected
    [[ $(wc -l <found) == 384 ]]
    near "$(paste found expected | awk '{ d = ($1 - $2) ^ 2; if (d > worst) worst = d } END { print sqrt(worst) }')" 0 1e-13
}

@test "the twisted mass adds to each singular value in quadrature, and so bounds the least" {
    lq-gen -L 2x2x2x4 -n 1 --seed 1 | lq-twist --kappa 0.2 --mu 0,0.1 --csw 1 --matrix | lq-svd >table
    paste <(awk '$1 == 1 { print $3 }' table) <(awk '$1 == 2 { print $3 }' table) >pairs
    [[ $(wc -l <pairs) == 384 ]]
    near "$(awk '{ d = ($2 ^ 2 - $1 ^ 2 - 0.04 ^ 2) ^ 2; if (d > worst) worst = d } END { print sqrt(worst) }' pairs)" 0 1e-13
    awk 'END { exit !($2 >= 0.04) }' pairs
}

@test "a zero source gives zero" {
    sources --gaussian | lq-twist -b 0 -o zero.lq
    lq-twist --kappa 0.15 --mu 0.1 --inverse zero.lq -o solution.lq
    [[ $(spinor-distance solution.lq zero.lq) == 0 ]]
    [[ $(values_of solution.residual <solution.lq | sort -u) == 0 ]]
}

@test "a solve that does not converge is status 3, and leaves no file" {
    sources --wall 0 -o sources.lq
    fails_with 3 'config 20: mu = 0.01: the residual is 0.' \
        lq-twist --kappa 0.155 --mu 0.01 --inverse --max-iterations 5 sources.lq -o solution.lq
    fails_with 3 'double precision allows no less' \
        lq-twist --kappa 0.155 --mu 0.01 --inverse --tolerance 1e-16 sources.lq -o solution.lq
    [[ ! -e solution.lq ]]
}

@test "only solutions for untouched sources pass for propagators" {
    sources --point 0,0,0,0 | lq-twist --kappa 0.12 --mu 0.3 --inverse -o solution.lq
    for again in '-a 1' '--kappa 0.12 --mu 0.3' '--kappa 0.12 --mu 0.3 --inverse'; do
        read -ra options <<<"$again"
        lq-twist "${options[@]}" solution.lq -o changed.lq
        fails_with 1 'record 2' lq-measure -m pion changed.lq
    done
    sources --point 0,0,0,0 | lq-twist --kappa 0.12 --mu 0.3 --inverse --dagger -o changed.lq
    fails_with 1 'not a solution' lq-measure -m pion changed.lq
}

@test "a source stays with its field, and a solution with its links" {
    fields=$BATS_FILE_TMPDIR/fields.lq
    sources --wall 0 | lq-select --kind spinor -o sources.lq
    fails_with 1 "config is 20, but its gauge field's is 30" lq-twist --kappa 0.1 --mu 0.1 "$fields" sources.lq
    lq-select --first 1 "$fields" -o first.lq
    lq-smear --stout 0.1 first.lq | lq-source --wall 0 | lq-twist --kappa 0.1 --mu 0.1 --inverse -o smeared.lq
    lq-measure -m pion smeared.lq | grep -c 'stout=0.1'
    lq-select --kind spinor smeared.lq -o solutions.lq
    fails_with 1 'but its gauge field has no smearing' lq-measure -m pion first.lq solutions.lq
    [[ $(lq-convert --precision half solutions.lq | values_of 'solution.\(mu\|residual\)' | sort -u) == 0.1 ]]
}

@test "a tolerance just above the rounding is reached" {
    lq-gen -L 2x2x2x96 -n 1 --start cold --thermalize 0 | lq-source --point 0,0,0,0 -o source.lq
    for tolerance in 8e-16 9e-16 1e-15 1.1e-15; do
        near "$(lq-twist --kappa 0.125 --mu 0.5 --inverse --tolerance $tolerance source.lq |
            values_of solution.residual | sort -g | tail -1)" 0 $tolerance
    done
}

@test "what floats cannot hold is refused, and not made zero" {
    sources --gaussian | lq-twist -b 1e-40 -o tiny.lq
    fails_with 1 'needs double precision' lq-twist -b 1 --precision half tiny.lq
    fails_with 2 'needs double precision' lq-twist -b 1e-40 --precision single tiny.lq
    lq-twist -b 1e-10 tiny.lq -o tinier.lq
    fails_with 1 'too small for single' lq-twist --kappa 0.1 --mu 0.1 --inverse --precision single tinier.lq
}

@test "bad input is refused with its cause" {
    dirac=(lq-twist --kappa 0.15 --mu 0.1)
    sources --gaussian -o sources.lq
    lq-select --kind spinor sources.lq -o spinors.lq
    lq-gen -L 2 -n 1 -o small.lq
    lq-gen -L 8 -n 1 --thermalize 0 -o large.lq
    lq-convert --to-basis quda sources.lq -o quda.lq
    fails_with 1 'no gauge field before it' "${dirac[@]}" spinors.lq
    fails_with 1 'on 4x4x2x6, but its gauge field on 2x2x2x2' "${dirac[@]}" small.lq spinors.lq
    fails_with 1 'holds no spinor' "${dirac[@]}" small.lq
    fails_with 1 'holds no gauge field' "${dirac[@]}" --matrix spinors.lq
    fails_with 1 '--matrix on 8x8x8x8' "${dirac[@]}" --matrix large.lq
    fails_with 1 'basis' "${dirac[@]}" quda.lq
    magnify() {
        lq-twist -b 1e6 | lq-twist -b 1e6 | lq-twist -b 1e6
    }
    magnify <spinors.lq | magnify >huge.lq
    fails_with 1 'too large for its precision' lq-twist -b 1e6 --precision single huge.lq
}

@test "bad options are refused with their cause" {
    fails_with 2 '--kappa' lq-twist --kappa 0 --mu 0.1
    fails_with 2 '--kappa' lq-twist --kappa -0.1 --mu 0.1
    fails_with 2 'needs --mu' lq-twist --kappa 0.1
    fails_with 2 'either' lq-twist --kappa 0.1 --mu 0 -a 1
    fails_with 2 'either' lq-twist --inverse
    fails_with 2 "'' is not a number" lq-twist --kappa 0.1 --mu 0.1,
    fails_with 2 'twice' lq-twist --kappa 0.1 --mu 0.1,0.10
    fails_with 2 'more than 64' lq-twist --kappa 0.1 --mu "$(seq -s , 65)"
    fails_with 2 '--csw needs --kappa' lq-twist -a 1 --csw 1
    fails_with 2 '--tolerance needs' lq-twist --kappa 0.1 --mu 0 --tolerance 1e-5
    fails_with 2 'half precision cannot' lq-twist --kappa 0.1 --mu 0 --inverse --precision half --tolerance 1e-10
    fails_with 2 'no inverse' lq-twist -b 0 --inverse
}
