#!/usr/bin/env bats
load helpers

setup_file() {
    export RUN=$BATS_FILE_TMPDIR/run.lq FIXED=$BATS_FILE_TMPDIR/fixed.lq
    lq-gen -L 4x4x4x8 -n 2 --thermalize 20 --seed 1 -o "$RUN"
    lq-gaugefix "$RUN" -o "$FIXED"
}

# The momenta in a table of one field.
momenta() {
    sed -n 's/.*\[n=\([0-9:]*\).*/\1/p' | xargs
}

unit_links() {
    lq-gen -L "$1" -n 1 --start cold --thermalize 0
}

@test "other programs' files give the numbers of an independent code" {
    needs_data fields
    count=0
    while read -r file _ size plaquette trace re im _ _ _ _ _ _ theta; do
        tolerance=1e-5
        [[ $file != *f64* && $file != *.openqcd ]] || tolerance=1e-11
        lq-measure -q -L "$size" "$LQ_DATA/fields/$file" >table
        near "$(value_of plaquette <table)" "$plaquette" $tolerance
        near "$(value_of link_trace <table)" "$trace" $tolerance
        near "$(value_of polyakov_re <table)" "$re" $tolerance
        near "$(value_of polyakov_im <table)" "$im" $tolerance
        near "$(value_of theta <table)" "$theta" $tolerance
        count=$((count + 1))
    done < <(tail -n +2 "$LQ_DATA/fields/expected.tsv")
    ((count > 10))
}

@test "rows come in the order asked for, once each" {
    lq-select --first 1 "$RUN" | lq-measure -m theta,plaquette -m polyakov,theta >table
    [[ $(grep -v '^#' table | cut -f4 | xargs) == "observable theta plaquette polyakov_re polyakov_im polyakov_abs" ]]
}

@test "fields of different sizes follow each other" {
    { unit_links 2; cat "$RUN"; unit_links 6x2x2x4; } | lq-measure -m plaquette >table
    [[ $(value_of plaquette <table | xargs) == "1 $(lq-measure "$RUN" | value_of plaquette | xargs) 1" ]]
}

@test "damaged, empty and missing input is status 1, and the table has no end" {
    head -c -100 "$RUN" >cut.lq
    { head -c 20000 "$RUN"; printf 'lq'; tail -c +20003 "$RUN"; } >spoilt.lq
    fails_with 1 "cut.lq: record 2" lq-measure cut.lq -o table
    fails_with 1 "spoilt.lq: record 1" lq-measure spoilt.lq -o table
    fails_with 1 "empty" lq-measure -o table </dev/null
    fails_with 1 "No such file" lq-measure absent.lq -o table
    fails_with 1 "No space left" lq-measure "$RUN" -o /dev/full
    [[ ! -e table ]]
    run -1 lq-measure cut.lq
    [[ $output == *plaquette* && $output != *"# end"* ]]
}

@test "bad usage is status 2" {
    fails_with 2 "'plaq' is not one of" lq-measure -m plaq "$RUN"
    fails_with 2 "--momenta is for" lq-measure --momenta all "$RUN"
    for list in 1:0:0 1:0:0:0:0 a:0:0:0 'axis,' axis:x; do
        fails_with 2 "is not all, cylinder" lq-measure -m gluon --momenta $list "$FIXED"
    done
    fails_with 2 "outside the 4x4x4x8 lattice" lq-measure -m gluon --momenta 4:0:0:0 "$FIXED"
    fails_with 2 "not defined at p = 0" lq-measure -m ghost --momenta 0:0:0:0 "$FIXED"
}

@test "propagators refuse a field that is not gauge-fixed" {
    fails_with 1 "gluon propagator needs a gauge-fixed field" lq-measure -m gluon "$RUN"
    lq-transform --random "$FIXED" -o random.lq
    fails_with 1 "ghost propagator needs a gauge-fixed field" lq-measure -m ghost random.lq
}

@test "propagators take a field that another program fixed" {
    needs_data fields
    lq-measure -m gluon,ghost --momenta 1:0:0:0 -L 4x4x4x8 "$LQ_DATA"/fields/nissa_*landau*.ildg >table
    [[ $(momenta <table) == "1:0:0:0 1:0:0:0" ]]
}

@test "momenta are chosen as the manual says" {
    unit_links 4x4x4x8 >unit.lq
    [[ $(lq-measure -m ghost unit.lq | momenta) == "0:0:0:1 1:0:0:0 1:1:1:2 2:2:2:4" ]]
    [[ $(lq-measure -m gluon --momenta axis unit.lq | momenta) == "0:0:0:0 0:0:0:1 1:0:0:0 0:0:0:2 0:0:0:3 2:0:0:0 0:0:0:4" ]]
    [[ $(lq-measure -m gluon --momenta 0:-1:3:7,1:1:0:1 unit.lq | momenta) == 1:1:0:1 ]]
    [[ $(lq-measure -m gluon --momenta all unit.lq | momenta | wc -w) == 50 ]]
    [[ $(unit_links 4 | lq-measure -m gluon | momenta) == "0:0:0:0 1:0:0:0 1:1:0:0 1:1:1:0 1:1:1:1 2:1:1:1 2:2:1:1 2:2:2:1 2:2:2:2" ]]
}

@test "the ghost propagator of unit links is 1 / x" {
    unit_links 4x6x2x8 | lq-measure -m ghost --momenta 1:2:0:3 | grep -F 'ghost[n=1:2:0:3]' >row
    near "$(cut -f5 row)" 8.414213562373 1e-11
    near "$(awk '{ print $5 * $6 - 1 }' row)" 0 1e-11
}

@test "in Coulomb gauge, propagators are at equal time" {
    lq-select --first 1 "$RUN" | lq-gaugefix --gauge coulomb -o coulomb.lq
    [[ $(lq-measure -m ghost coulomb.lq | momenta) == "1:0:0:0 1:1:1:0 2:2:2:0" ]]
    fails_with 2 "NT must be 0" lq-measure -m gluon --momenta 1:0:0:1 coulomb.lq
}

@test "a Coulomb-gauge field is known again after it has been in another format" {
    propagators() { lq-measure -m gluon,ghost --momenta 1:0:0:0 "$1" | grep -F 'n=1:0:0:0,gauge=coulomb]' | cut -f6 | xargs; }
    lq-select --first 1 "$RUN" | lq-gaugefix --gauge coulomb | tee coulomb.lq | lq-convert --to ildg -o coulomb.ildg
    read -r gluon ghost < <(propagators coulomb.lq)
    read -r foreign_gluon foreign_ghost < <(propagators coulomb.ildg)
    near "$foreign_gluon" "$gluon" 1e-12
    near "$foreign_ghost" "$ghost" 1e-9
}

@test "propagators are the same with one thread and three" {
    for threads in 1 3; do
        OMP_NUM_THREADS=$threads lq-measure -m gluon,ghost --momenta axis:1 "$FIXED" -o $threads.tsv
    done
    cmp 1.tsv 3.tsv
}
