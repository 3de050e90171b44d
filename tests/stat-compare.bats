#!/usr/bin/env bats
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
    tr ' ' '\t' >results <<'END'
ensemble observable x mean error
beta=6,L=4x4x4x4 p NA 1.1 0.03
beta=6,L=8x8x8x8 p NA 2 0.03
beta=6,L=8x8x8x8 c[mu=0.1] 1 5 0.5
beta=6,L=8x8x8x8 c[mu=0.1] 2 3 NA
beta=6,L=8x8x8x8 lost NA NA NA
END
}

# pulls ROW...: those of these published rows, which are observable;value;error.
pulls() {
    printf '%s\n' 'observable;value;error' "$@" >published
    lq-compare --published published results | awk -F '\t' 'NR > 2 && !/^#/ { print $7 == "NA" ? $7 : $7 + 0 }' | xargs
}

@test "a pull is the difference over both errors, at the place that the name gives" {
    [[ $(pulls 'p[L=4x4x4x4];1;0.04' 'p[beta=6.0,L=8x8x8x8];2.06;0' 'c[x=1];4;0' 'c[x=2];3;0') == "2 -2 2 0" ]]
    [[ $(pulls 'p[L=4x4x4x4];1,1;0' 'p[beta=7];1;0' 'p;NA;NA' 'los;1;0') == "0 NA" ]]
    lq-compare --published published --strict --markdown results | grep 'Agreement: 1 of 1'
    lq-compare --published published results -o earlier 2>warnings
    [[ $(<warnings) == "lq-compare: warning: no result is called los, so los is not compared" ]]
    lq-compare --published earlier --markdown results | grep 'Agreement: 2 of 2'
}

@test "a misspelt key, and a table that checks nothing, are warned of" {
    pulls 'p[l=4x4x4x4];1;0' 'c;NA;NA'
    lq-compare --published published --strict results 2>warnings
    grep -F 'no result has the key l=, so p[l=4x4x4x4] is not compared' warnings
    grep 'nothing is checked' warnings
    pulls 'p[eta=6];1;0' 'c;NA;NA' 2>&1 | grep -F 'no result has the key eta='
}

@test "--strict fails beyond three standard errors, and for a result without a value" {
    for row in 'p[L=4x4x4x4];1;0' 'c[x=2];3.0000001;0' 'lost;1;1'; do
        pulls "$row"
        fails_with 1 "should be" lq-compare --published published --strict results
    done
}

@test "a comparison that is ambiguous or empty is refused" {
    for case in 'p;1;1@fits both p[beta=6,L=4x4x4x4] and p[beta=6,L=8x8x8x8]' 'p[beta=7];1;1@fits any of the results' \
        'p[L=4x4x4x4];1;@line 2: the value needs an error' 'p[L=4x4x4x4];1;-1@needs an error' 'p;;1@but no value'; do
        run pulls "${case%@*}"
        fails_with 1 "${case#*@}" lq-compare --published published results
    done
    fails_with 1 "need the columns observable, value and error" lq-compare --published results results
    fails_with 2 "both an input and an output" lq-compare --published published -o published results
}

@test "labels stay text in Markdown" {
    printf 'quantity\tobservable\tvalue\terror\na|<b>\tc[x=1]\t5\t1\n' >published
    lq-compare --published published --markdown results | grep -F '| a\|\<b> '
}

@test "L=4 is 4x4x4x4 and no other lattice, and blanks around pairs do not count" {
    printf 'beta=6,L=4x4x4x8\tp\tNA\t7\t1\nbeta=6,L=44x44x44x44\tp\tNA\t9\t1\n' >>results
    [[ $(pulls 'p[L=4];1;0.04' 'p[beta = 6e0, L=8];2.06;0' 'p[L=44];8;0') == "2 -2 1" ]]
}

@test "an ensemble with a plain name is told by it" {
    printf 'ensemble,observable,mean,error\nA654,m,1,0.5\nH105,m,3,0.5\n' >results
    [[ $(pulls 'm[ensemble=H105];2;0' 'm[ensemble=A654];2;0') == "2 -2" ]]
    lq-compare --published published results -o earlier
    lq-compare --published earlier --markdown results | grep 'Agreement: 2 of 2'
}

@test "a name with several pairs needs no quotes between commas" {
    printf 'observable,value,error\np[beta=6,L=4],1,0.04\nc[mu=0.1,x=1],4,0\n' >published
    lq-compare --published published --markdown results | grep 'Agreement: 2 of 2'
    printf 'observable,value,error\np[beta=6],L=4,1,0.04\n' >published
    fails_with 1 "line 2: 4 cells, but the header in line 1 has 3" lq-compare --published published results
}

@test "each of many results finds its own published value" {
    awk 'BEGIN { print "beta,L,e,e_error"; for (i = 0; i < 3000; i++) print i % 60 / 10 "," int(i / 60) "," i ",1" }' >results
    awk -F , 'NR == 1 { print "observable,value,error" } NR > 1 { print "e[L=" $2 ",beta=" $1 "]," $3 ",0" }' results >published
    [[ $(lq-compare --published published results | cut -f 7 | grep -cx 0) == 3000 ]]
}
