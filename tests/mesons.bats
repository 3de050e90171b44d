#!/usr/bin/env bats
# Correlators from real solutions, against exact results and other programs.
load helpers
load io

setup_file() {
    export ROUGH=$BATS_FILE_TMPDIR/rough.lq
    lq-gen -L 4x2x4x6 -n 1 --seed 1 --thermalize 20 -o "$ROUGH"
}

unit_links() {
    lq-gen -L "$1" -n 1 --start cold --thermalize 0
}

# solve KAPPA MU [OPTION]...
solve() {
    lq-twist --kappa "$1" --mu "$2" --inverse --tolerance 1e-13 "${@:3}"
}

# curve PREFIX: the values whose name starts so, in the lq-measure table on standard input.
curve() {
    awk -F '\t' -v prefix="$1" 'index($4, prefix) == 1 { print $6 }'
}

# agrees TOLERANCE NUMBER...: standard input holds these numbers, to a relative tolerance.
agrees() {
    awk -v tolerance="$1" -v list="${*:2}" 'BEGIN { count = split(list, expected) }
        { print $1, expected[NR]; bad += ($1 - expected[NR]) ^ 2 > (tolerance * expected[NR]) ^ 2 }
        END { exit bad || NR != count || !NR }'
}

# free_pion X Y Z T KAPPA MU: the pion on unit links, as a sum over momenta.
free_pion() {
    awk -v X="$1" -v Y="$2" -v Z="$3" -v T="$4" -v k="$5" -v mu="$6" 'BEGIN {
        pi = atan2(0, -1)
        for (t = 0; t < T; t++) {
            sum = 0
            for (n = 0; n < X * Y * Z; n++) {
                p[1] = 2 * pi * n / X; p[2] = 2 * pi * int(n / X) / Y; p[3] = 2 * pi * int(n / X / Y) / Z
                split("", re); split("", im)
                for (m = 0; m < T; m++) {
                    p[4] = (2 * m + 1) * pi / T; b[0] = 1; b[5] = 2 * k * mu; norm = 0
                    for (j = 1; j <= 4; j++) { b[0] -= 2 * k * cos(p[j]); b[j] = 2 * k * sin(p[j]) }
                    for (j = 0; j <= 5; j++) norm += b[j] ^ 2
                    for (j = 0; j <= 5; j++) {
                        re[j] += cos(p[4] * t) * b[j] / norm / T; im[j] += sin(p[4] * t) * b[j] / norm / T
                    }
                }
                for (j = 0; j <= 5; j++) sum += re[j] ^ 2 + im[j] ^ 2
            }
            printf "%.17g ", 48 * k * k * sum / (X * Y * Z)
        }
    }'
}

@test "the pion on unit links is the sum over momenta, wherever the source is" {
    unit_links 4x4x4x8 | lq-source --point 0,0,0,0 | solve 0.125 0.1 | lq-measure -m pion |
        curve 'pion[kappa=0.125,mu=0.1,source=point]' | awk 'NR <= 5 { printf "%.17g\n", 16 * $1 }' |
        agrees 1e-10 13.7971189274 1.4192714084 0.7637755247 0.6634343337 0.6440965858
    unit_links 2x6x4x10 | lq-source --point 1,4,3,7 --point random | solve 0.11 0.03,-0.4 |
        lq-measure -m pion | curve pion |
        agrees 1e-10 "$(free_pion 2 6 4 10 0.11 0.03)" "$(free_pion 2 6 4 10 0.11 -0.4)"
}

@test "the pion is nissa's, for six twisted masses" {
    needs_data fields
    lq-source -q --point 0,0,0,4 "$FIELDS/tmlqcd_4x4x4x8_f64.ildg" |
        solve 0.177 0.5,-0.5,0.06,-0.06,2,-2 | lq-measure -m pion | curve pion >own
    # The sixth column gives the accuracy of nissa's own numbers, to one digit.
    awk -F '\t' '$2 == "pion" { for (t = 1; t <= split($4, c, " "); t++) print c[t], $6 }' \
        "$FIELDS/producers.tsv" | paste own - |
        awk '{ print; bad += ($1 - $2) ^ 2 > (2 * $3 + 1e-13) ^ 2 } END { exit bad || NR != 48 }'
}

# From MILC's sample output su3_clov.clov.2.corrfile, whose gauge is fixed only roughly. Without the
# trace of F these would be off by 1e-3. The kernels are held to this reference in unit/.
@test "the reference's clover term is MILC's" {
    needs_data fields
    lq-gaugefix -q --gauge coulomb "$FIELDS/milc_4x4x4x4_le.milc" | stream-reader |
        smeared-pion 0.1 1.2 1.5 | agrees 2e-5 282.1280 17.83301 3.974405 16.84038
}

@test "a solution is tmLQCD's, but for its factor 2 kappa and its phase in time" {
    needs_data fields
    lq-source -q --point 0,0,0,0 "$FIELDS/tmlqcd_4x4x4x8_f64.ildg" | solve 0.15 0 -o own.lq
    for file in own.lq "$FIELDS/tmlqcd_4x4x4x8_f64.spinor"; do
        lq-select -q --kind spinor --first 1 "$file" | stream-reader | od -An -v -tf8 -w16 >"${file##*.}"
    done
    paste lq spinor | awk '{ a = -atan2(0, -1) / 8 * int((NR - 1) / 768)
            re = 0.3 * ($1 * cos(a) - $2 * sin(a)); im = 0.3 * ($1 * sin(a) + $2 * cos(a))
            bad += (re - $3) ^ 2 + (im - $4) ^ 2 > 2e-9 ^ 2 } END { exit bad || NR != 6144 }'
}

@test "no correlator depends on the gauge, the order of the masses or the threads" {
    lq-source --point 1,0,2,3 "$ROUGH" | solve 0.14 0.2,0.05 --csw 1.2 -o solved.lq
    lq-measure -m mesons,pcac solved.lq >table
    OMP_NUM_THREADS=3 lq-measure -m mesons,pcac solved.lq | cmp - table
    [[ $(curve meson <table | wc -l) == $((2 * 8 * 6)) ]]
    lq-transform --random "$ROUGH" | lq-source --point 1,0,2,3 | solve 0.14 0.05,0.2 --csw 1.2 |
        lq-measure -m mesons,pcac | grep -P '\t.*mu=' | sort -k 4,5 | cut -f 6 |
        agrees 1e-7 "$(grep -P '\t.*mu=' table | sort -k 4,5 | cut -f 6 | xargs)"
}

@test "the pion, summed over time, obeys the vector Ward identity" {
    lq-source --point 0,0,0,0 "$ROUGH" | solve 0.15 0.07 --csw 1 -o solved.lq
    # mu times the sum is -2 kappa Im tr g5 D^-1(0, 0).
    expected=$(lq-select --kind spinor solved.lq | stream-reader | od -An -v -tf8 -w192 |
        awk '(NR - 1) % 192 == 0 { s = n % 4; sum += (s < 2 ? -1 : 1) * $(6 * s + 2 * int(n / 4) + 2); n++ }
            END { printf "%.17g", 0.3 * sum / 0.07 }')
    lq-measure -m pion solved.lq | curve pion | awk '{ sum += $1 } END { printf "%.17g\n", sum }' |
        agrees 1e-11 "$expected"
}

@test "free quarks at rest give every channel its sign, and the PCAC mass its size" {
    # With 1 / (2 kappa) = 4.1 a quark's energy is E = ln 1.1, and the PCAC mass is sinh(2 E) / 2.
    unit_links 2x2x2x128 | lq-source --point 0,0,0,5 | solve 0.12195121951219512 0 |
        lq-measure -m mesons,pcac >table
    lq-stat -q --derive 'm_pcac={pcac_numerator}/{pion}' table >means
    awk '$2 ~ /^m_pcac/ && ($3 == 12 || $3 == 116) { print $4 }' means | agrees 1e-7 0.0958884298 0.0958884298
    pion=$(curve pion <table | sed -n 13p)
    for gamma in g5 gtg5 gk gtgk; do
        curve "meson[gamma=$gamma," <table | sed -n 13p | agrees 1e-3 "$pion"
    done
    # The others need moving quarks.
    unit_links 4x4x4x16 | lq-source --point 0,0,0,0 | solve 0.1 0 | lq-measure -m mesons |
        awk '$4 ~ /gamma=(1|gkg5|gjgk),/ && $5 == 1 { positive += $6 > 1e-6 } END { exit positive != 3 }'
}

@test "walls give on average what the points of their time slice give" {
    lq-gen -L 2x2x2x4 -n 1 --seed 2 --thermalize 20 -o small.lq
    lq-source --point={0,1},{0,1},{0,1},1 small.lq | solve 0.13 0.2 | lq-measure -m mesons,pcac >points
    for seed in {1..40}; do lq-source --wall 1 -n 12 --seed "$seed" small.lq; done |
        solve 0.13 0.2 | lq-measure -m mesons,pcac >walls
    # 44 means of 40 independent rows each: all are within 4.5 errors with a probability of 99.7%.
    awk -F '\t' '/^#|^ensemble/ { next } { sub(/source=.*/, "", $4); key = $4 $5 }
        FILENAME == "points" { exact[key] = $6; next }
        { n[key]++; sum[key] += $6 - exact[key]; squares[key] += ($6 - exact[key]) ^ 2 }
        END { for (key in exact) {
                  mean = sum[key] / 40; error = sqrt((squares[key] / 40 - mean ^ 2) / 39)
                  print key, exact[key], mean, error
                  bad += n[key] != 40 || mean ^ 2 > (4.5 * error) ^ 2; count++
                  if (key ~ /^pion/) bad += error > 0.03 * exact[key]
              }
              exit bad || count != 44 }' points walls
}

@test "lq-stat and lq-fit find the pion's mass, and the PCAC mass is a ratio of means" {
    lq-gen -L 4x4x4x12 --beta 5.7 -n 12 --seed 3 --thermalize 50 | lq-source --wall random |
        lq-twist --kappa 0.14 --mu 0.1 --inverse | lq-measure -m pion,pcac >table
    lq-stat -q --effective-mass pion --derive 'm_pcac={pcac_numerator}/{pion}' table >means 2>warnings
    read -r mass error < <(awk '$2 ~ /^effective_mass/ && $3 == 4 { print $4, $5 }' means)
    fitted=$(lq-fit -q --observable pion --model cosh --range 4:6 --uncorrelated table 2>warnings |
        awk '$2 == "m" || $2 == "mass" { print $3 }')
    near "$fitted" "$mass" "$(awk -v e="$error" 'BEGIN { print 3 * e }')"
    awk '$2 ~ /^m_pcac/ && $3 == 4 && $5 > 0 { print $4 }' means |
        agrees 1e-12 "$(awk '$5 == 4 && $4 ~ /^pcac/ { a += $6 } $5 == 4 && $4 ~ /^pion/ { b += $6 }
            END { printf "%.17g", a / b }' table)"
}

@test "only the inverse of a plain source counts as a solution" {
    lq-source --wall 0 "$ROUGH" -o wall.lq
    refuses() {
        cat >bad.lq
        fails_with 1 "$1" lq-measure -m pion bad.lq
    }
    lq-twist --kappa 0.1 --mu 0.1 wall.lq | refuses "not a solution"
    solve 0.1 0.1 --dagger wall.lq | refuses "not a solution"
    solve 0.1 0.1 wall.lq | lq-twist -a 1 -b 1 | refuses "not a solution"
    lq-twist -a 1 -b 1 wall.lq | solve 0.1 0.1 | refuses "source was changed"
    solve 0.1 0.1 wall.lq | solve 0.1 0.1 | refuses "source was changed"
}
