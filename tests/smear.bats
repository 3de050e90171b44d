#!/usr/bin/env bats
load helpers

setup_file() {
    export FIELD=$BATS_FILE_TMPDIR/field.lq
    lq-gen -L 4x4x4x6 -n 1 --thermalize 20 --seed 1 -o "$FIELD"
}

# at OBSERVABLE X: its value there, in the table on standard input.
at() {
    awk -F '\t' -v name="$1" -v x="$2" '$4 == name && $5 == x { print $6 }'
}

names() {
    grep -v '^#' | tail -n +2 | cut -f4 | uniq | xargs
}

@test "other programs' files give an independent code's loops, charge, energy and flow" {
    needs_data fields
    count=0
    while read -r file _ size _ _ _ _ rectangle square charge energy flowed_energy flowed_charge _; do
        tolerance=1e-5
        [[ $file != *f64* && $file != *.openqcd ]] || tolerance=1e-11
        input=(-q -L "$size" "$LQ_DATA/fields/$file")
        lq-measure -m rectangle,charge,energy,flow --flow-time 0.5 "${input[@]}" >table
        near "$(value_of rectangle <table)" "$rectangle" $tolerance
        near "$(planar-loop "${input[@]}")" "$square" $tolerance
        near "$(value_of charge <table)" "$charge" $tolerance
        near "$(value_of energy <table)" "$energy" $tolerance
        near "$(at 'flow_t2e[e=clover]' 0.5 <table | awk '{ printf "%.15f", 4 * $1 }')" "$flowed_energy" $tolerance
        near "$(at flow_charge 0.5 <table)" "$flowed_charge" $tolerance
        count=$((count + 1))
    done < <(tail -n +2 "$LQ_DATA/fields/expected.tsv")
    ((count > 10))
}

@test "the Symanzik flow is MILC's" {
    needs_data fields
    theirs() { awk -F '\t' -v name="$1" '$2 == name { print $4 }' "$LQ_DATA/fields/producers.tsv" | tr ' ' '\n'; }
    # MILC's steps of 0.1 are unstable, so each is taken as the first of an adaptive flow.
    cp "$LQ_DATA/fields/milc_4x4x4x8_be.milc" field
    for _ in {0..10}; do
        lq-measure -m charge,energy field >>table
        lq-smear --flow-action symanzik --flow-tolerance 1 --flow-step 0.1 --flow-time 0.1 field -o next
        mv next field
    done
    paste <(awk '$4 ~ /^charge/ { print $6 }' table) <(theirs flow_Q) \
        <(awk '$4 ~ /^energy/ { print $6 }' table) <(theirs flow_E_temporal) <(theirs flow_E_spatial) |
        awk '{ print; t = (NR - 1) / 10 } ($1 - $2) ^ 2 > 1e-6 ^ 2 || (t * t * ($3 - $4 - $5)) ^ 2 > 1e-6 ^ 2 { bad = 1 }
            END { exit bad || NR != 11 }'
}

@test "flow rows are at the multiples of --flow-every whatever the step, and other rows see the field as it came" {
    for options in --flow-step=0.007 --flow-tolerance=1e-6; do
        lq-measure -m flow,plaquette --flow-time 1 --flow-every 0.3 $options "$FIELD" >table
        [[ $(awk '$4 == "flow_charge" { print $5 }' table | xargs) == "0 0.3 0.6 0.9" ]]
        [[ $(value_of plaquette <table) == "$(lq-measure "$FIELD" | value_of plaquette)" ]]
        at 'flow_t2e[e=plaquette]' 0.9 <table >>ends
    done
    flowed=$(lq-smear --flow-time 0.9 "$FIELD" | lq-measure | value_of 'plaquette[flow=0.9]')
    while read -r end; do near "$end" "$(awk -v p="$flowed" 'BEGIN { printf "%.12f", 0.81 * 36 * (1 - p) }')" 1e-5; done <ends
}

@test "a flow goes on from the recorded time" {
    lq-measure -m flow --flow-time 0.5 "$FIELD" | grep -v '^#' | tail -9 >whole
    lq-smear --flow-time 0.1 "$FIELD" | lq-smear --flow-time 0.2 -o flowed.lq
    lq-measure -m flow --flow-time 0.5 flowed.lq | grep -v '^#' | tail -n +2 >rest
    cmp <(cut -f1-5 whole) <(cut -f1-5 rest)
    near "$(tail -1 whole | cut -f6)" "$(tail -1 rest | cut -f6)" 1e-13
    fails_with 1 "has flowed to 0.3" lq-measure -m flow --flow-time 0.2 flowed.lq
}

@test "names say how a field was smoothed" {
    [[ $(lq-smear --hyp 0.75,0.6,0.3 "$FIELD" | lq-measure -m charge | names) == "charge[hyp=0.75:0.6:0.3x1]" ]]
    [[ $(lq-smear --flow-time 0.1 "$FIELD" | lq-smear --stout 0.1 --steps 2 --spatial |
        lq-smear --flow-time 0.2 --flow-action symanzik | lq-measure -m energy | names) == "energy[flow=0.1,spatial_stout=0.1x2,flow=0.2,flow_action=symanzik]" ]]
    lq-smear --ape 0.5 "$FIELD" -o smeared.lq
    fails_with 1 "gauge-fixed or smeared" lq-gen --resume smeared.lq
}

@test "names tell apart the orders of two flows, and of smearing and gauge fixing" {
    two_flows() { lq-smear --flow-time 0.1 --flow-action "$1" "$FIELD" | lq-measure -m flow --flow-time 0.1 --flow-action "$2" | names; }
    [[ $(two_flows wilson symanzik) == *" flow_charge[flow=0.1,flow_action=symanzik]" ]]
    [[ $(two_flows symanzik wilson) == *" flow_charge[symanzik_flow=0.1]" ]]
    [[ $(lq-smear --stout 0.1 "$FIELD" | lq-gaugefix | lq-measure -m link_trace | names) == "link_trace[stout=0.1x1,gauge=landau]" ]]
    [[ $(lq-gaugefix "$FIELD" | lq-smear --stout 0.1 | lq-measure -m link_trace | names) == "link_trace[stout=0.1x1,gauge=smeared_landau]" ]]
}

@test "steps at once and one by one agree, with any number of threads" {
    lq-gen -L 8 -n 1 --thermalize 2 --seed 1 -o field.lq
    for kind in --ape=0.5 --stout=0.1 --hyp=0.75,0.6,0.3; do
        OMP_NUM_THREADS=1 lq-smear $kind --steps 2 field.lq | lq-measure | grep -v '^#' | cut -f6 >once
        OMP_NUM_THREADS=3 lq-smear $kind field.lq | lq-smear $kind | lq-measure | grep -v '^#' | cut -f6 | cmp - once
        near "$(lq-smear $kind --steps 2 --precision single field.lq | lq-measure -m plaquette | tail -2 | cut -sf6)" "$(sed -n 2p once)" 1e-6
    done
}

@test "Wilson loops smear a copy, as lq-smear would" {
    lq-measure -m wilson_loop,polyakov_correlator --loop-steps 3 "$FIELD" >table
    [[ $(names <table) == "wilson_loop[r=1,spatial_ape=0.5x3] wilson_loop[r=2,spatial_ape=0.5x3] polyakov_correlator" ]]
    lq-smear --ape 0.5 --steps 3 --spatial "$FIELD" | lq-measure -m wilson_loop | grep '^action' | cmp - <(grep '^action.*wilson_loop' table)
    [[ $(grep -c '^action' table) == 9 ]]
}

@test "a flow that smooths over more than half the lattice warns once" {
    lq-gen -L 6x4x6x8 -n 2 --thermalize 2 --seed 1 -o two.lq
    lq-smear --flow-time 0.5 two.lq -o flowed.lq 2>messages
    lq-measure -m flow --flow-time 0.55 flowed.lq >table 2>>messages
    [[ ! -s messages ]]
    lq-smear --flow-time 0.1 flowed.lq -o further.lq 2>messages
    lq-measure -m flow --flow-time 0.6 two.lq >table 2>>messages
    [[ $(grep -c 'warning: beyond t = 0.5 ' messages) == 2 ]]
}

@test "an unstable flow is refused" {
    fails_with 2 "not stable with steps above" lq-smear --flow-time 1 --flow-step 0.2 "$FIELD"
    fails_with 2 "not stable with steps above 0.09375" lq-smear --flow-time 1 --flow-step 0.1 --flow-action symanzik "$FIELD" -o out.lq
    fails_with 3 "cannot reach a tolerance" lq-smear --flow-time 1 --flow-tolerance 1e-12 --precision single "$FIELD" -o out.lq
    [[ ! -e out.lq ]]
}

@test "bad usage is status 2, with its cause" {
    fails_with 2 "give one of" lq-smear "$FIELD"
    fails_with 2 "give one of" lq-smear --ape 0.5 --stout 0.1 "$FIELD"
    for weights in 0.75,0.6 0.75,0.6,0.3,0 0.75,2,0.3 0.75,,0.3; do
        fails_with 2 "not three numbers" lq-smear --hyp $weights "$FIELD"
    done
    fails_with 2 "not for the flow" lq-smear --flow-time 1 --spatial "$FIELD"
    fails_with 2 "need --flow-time" lq-smear --ape 0.5 --flow-step 0.1 "$FIELD"
    fails_with 2 "-m flow needs --flow-time" lq-measure -m flow "$FIELD"
    fails_with 2 "--max-r is for" lq-measure --max-r 2 "$FIELD"
    fails_with 2 "--max-t 6 does not fit" lq-measure -m wilson_loop --max-t 6 "$FIELD"
}
