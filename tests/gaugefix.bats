#!/usr/bin/env bats
load helpers

setup_file() {
    # Without any order, even a small field has many Gribov copies.
    export FIELD=$BATS_FILE_TMPDIR/field.lq
    lq-gen -L 6 --beta 0 -n 1 --thermalize 20 --seed 1 -o "$FIELD"
}

# values START: the values of the observables whose names start so.
values() {
    awk -F '\t' -v start="$1" 'index($4, start) == 1 { print $6 }'
}

# The functional that lq-gaugefix reaches with these arguments.
functional() {
    lq-gaugefix "$@" --log - -o /dev/null | grep -v '^#' | tail -1 | cut -f6
}

@test "other programs' files reach theta <= 1e-14, with their plaquette" {
    needs_data fields
    while read -r name _ size _; do
        input=(-q -L "$size" "$LQ_DATA/fields/$name")
        plaquette=$(lq-measure "${input[@]}" | value_of plaquette)
        for choice in "--gauge=landau --method=fourier" "--gauge=coulomb --method=overrelax"; do
            read -ra options <<<"$choice"
            lq-gaugefix "${options[@]}" "${input[@]}" | lq-measure >table
            near "$(values theta <table)" 0 1e-14
            near "$(value_of plaquette <table)" "$plaquette" 1e-13
        done
    done < <(tail -n +2 "$LQ_DATA/fields/expected.tsv")
}

@test "other programs' files reach the functionals that those programs found, or better ones" {
    needs_data fields
    count=0
    while IFS=$'\t' read -r file quantity _ value _; do
        found=$(functional --gauge "${quantity%_functional}" "$LQ_DATA/fields/$file")
        echo "$file: $found against $value"
        # The 32-bit files' links are projected here, and were not there.
        awk -v found="$found" -v value="$value" 'BEGIN { exit !(found >= value - 1e-7) }'
        count=$((count + 1))
    done < <(grep -F _functional "$LQ_DATA/fields/producers.tsv")
    ((count == 3))
}

@test "hot, odd-sized and tiny fields converge with the default options" {
    {
        lq-gen -L 8 -n 1 --thermalize 0 --seed 1
        lq-gen -L 6x10x14x18 -n 1 --thermalize 10 --seed 1
        lq-gen -L 2 -n 20 --seed 1
    } | lq-gaugefix | lq-measure -m theta | values theta >thetas
    [[ $(wc -l <thetas) == 22 ]]
    near "$(sort -g thetas | tail -1)" 0 1e-14
}

@test "the result depends neither on the threads nor on the log" {
    lq-gen -L 8 -n 1 --thermalize 10 --seed 1 -o field.lq
    for method in fourier overrelax; do
        OMP_NUM_THREADS=1 lq-gaugefix --method $method --anneal 5 field.lq >one.lq
        OMP_NUM_THREADS=3 lq-gaugefix --method $method --anneal 5 field.lq --log log --log-every 3 >two.lq
        cmp one.lq two.lq
    done
}

@test "single precision is stored, and meets its own tolerance" {
    lq-gaugefix --precision single "$FIELD" -o fixed.lq
    [[ $(lq-info fixed.lq) == *$'\tsingle\t'* ]]
    near "$(lq-measure fixed.lq | values theta)" 0 1e-11
}

@test "running out of iterations is status 3, and keeps only the log" {
    fails_with 3 "(config 20): not converged after 30 iterations: theta is" \
        lq-gaugefix --max-iterations 30 "$FIELD" -o fixed.lq --log log --transform-out g.lq
    [[ $(ls -A) == log && $(tail -1 log | cut -f4) == 30 ]]
}

@test "when one output cannot be written, the others do not appear" {
    fails_with 1 "No space left" lq-gaugefix "$FIELD" -o /dev/full --log log --transform-out g.lq
    fails_with 1 "No space left" lq-gaugefix "$FIELD" -o fixed.lq --log log --transform-out /dev/full
    [[ -z $(ls -A) ]]
}

@test "a run that is told to stop, again and again, leaves nothing behind" {
    for _ in {1..5}; do
        lq-gaugefix --anneal 100000000 "$FIELD" -o fixed.lq --log log --transform-out g.lq 3>&- &
        until [[ -n $(find . -type f -size +0) ]]; do
            kill -0 $!
            sleep 0.01
        done
        kill -TERM $! $! $! $! $! $! $! $! || true
        wait $! || status=$?
        [[ $status == 143 && -z $(ls -A) ]]
    done
}

@test "a field whose result would not fit in memory is refused before the search" {
    limited() { OMP_NUM_THREADS=1 MALLOC_ARENA_MAX=1 prlimit --as=480000000 "$@"; }
    limited lq-gaugefix --version || skip "this build does not start in a small address space"
    lq-gen -L 24 -n 1 --start cold --thermalize 0 -o large.lq
    fails_with 1 "not enough memory for gauge fixing" limited timeout 60 lq-gaugefix --anneal 1000000 large.lq
}

@test "the log follows the schedule, and ends with the result" {
    lq-gaugefix --anneal 3 --temp-max 0.4 --temp-min 0.1 --exponent 0 --log log --log-every 1 "$FIELD" | lq-measure >table
    [[ $(grep -v '^#' log | head -1) == $'chain\tconfig\tcopy\tsweep\ttemperature\tfunctional\ttheta\ttheta_max' ]]
    [[ $(awk '$2 == 20 && $4 <= 4 { printf "%d:%.9g ", $4, $5 }' log) == "1:0.4 2:0.2 3:0.1 4:0 " ]]
    read -r _ _ _ _ _ functional theta largest < <(tail -2 log)
    near "$functional" "$(value_of 'link_trace[gauge=landau,anneal=3]' <table)" 1e-14
    near "$theta" 0 1e-14
    awk -v mean="$theta" -v largest="$largest" 'BEGIN { exit !(largest > mean && largest < 1296 * mean) }'
}

@test "copies are named, and the best and the first are among all" {
    lq-gaugefix --copies 6 --keep all "$FIELD" | lq-measure -m link_trace,plaquette >each
    lq-gaugefix --copies 6 --keep first,best "$FIELD" | lq-measure -m link_trace >two
    lq-gaugefix --copies 6 "$FIELD" | lq-measure -m link_trace,plaquette >best
    [[ $(values link_trace <each | cut -c1-10 | sort -u | wc -l) == 6 ]]
    highest=$(values link_trace <each | sort -g | tail -1)
    first=$(value_of 'link_trace[gauge=landau,copies=6,copy=1]' <each)
    [[ $(value_of 'link_trace[gauge=landau,copies=6]' <best) == "$highest" ]]
    [[ $(value_of 'link_trace[gauge=landau,copies=6,copy=best]' <two) == "$highest" ]]
    [[ $(value_of 'link_trace[gauge=landau,copies=6,copy=first]' <two) == "$first" ]]
    [[ $(lq-gaugefix "$FIELD" | lq-measure | values link_trace) == "$first" ]]
    near "$(value_of 'plaquette[copy=6]' <each)" "$(value_of plaquette <best)" 1e-14
}

@test "a field that is only fixed further keeps the name of its search" {
    name() { lq-gaugefix "$@" rough.lq | lq-measure -m link_trace | grep -o 'link_trace\[.*]'; }
    lq-gaugefix --anneal 4 --copies 2 --precision single "$FIELD" -o rough.lq
    [[ $(name) == 'link_trace[gauge=landau,anneal=4,copies=2]' ]]
    [[ $(name --anneal 3) == 'link_trace[gauge=landau,anneal=3]' ]]
    [[ $(name --gauge coulomb) == 'link_trace[gauge=coulomb]' ]]
}

@test "the history repeats a run" {
    for steps in 0 3; do
        lq-gaugefix --anneal $steps "$FIELD" >first.lq
        read -ra options < <(lq-info first.lq | sed -n 's/^# lq-gaugefix [^ ]* //p')
        lq-gaugefix "${options[@]}" "$FIELD" --codec packed | cmp - first.lq
    done
}

@test "a copy depends on the seed, the field and its number alone" {
    copies() { lq-gaugefix --keep all --anneal 4 "$@" | lq-measure | values link_trace; }
    lq-gen -L 6 -n 1 --thermalize 1 --seed 2 -o other.lq
    [[ $(copies --copies 2 other.lq "$FIELD" | tail -2) == "$(copies --copies 3 "$FIELD" | head -2)" ]]
    [[ $(copies --seed 1 "$FIELD") != "$(copies "$FIELD")" ]]
}

@test "--flips visits every centre sector, and finds the trivial one" {
    # Deep in the deconfined phase, a hot start ends in any sector, and the trivial one is best.
    lq-gen -L 2 --beta 30 -n 1 --seed 1 -o field.lq
    lq-gaugefix --flips --keep all field.lq | lq-measure >each
    [[ $(values polyakov_im <each | cut -c1-6 | sort | uniq -c | awk '{ print $1 }' | xargs) == "27 27 27" ]]
    lq-gaugefix --flips field.lq | lq-measure >best
    near "$(value_of 'polyakov_re[flips=yes]' <best)" "$(value_of polyakov_abs <best)" 0.1
    near "$(value_of plaquette <best)" "$(lq-measure field.lq | value_of plaquette)" 1e-14
}

@test "stored transformations lead to the same fields again" {
    lq-gen -L 4 -n 3 --thermalize 5 --seed 1 -o run.lq
    lq-gaugefix --copies 4 --flips --keep all --transform-out g.lq run.lq | lq-measure | grep -v '^#' >fixed
    lq-transform --by g.lq run.lq | lq-measure | grep -v '^#' | cmp - fixed
    lq-select --last 1 run.lq | lq-transform --by g.lq | lq-measure | grep -v '^#' | tail -n +2 | cmp - <(tail -24 fixed)
    fails_with 1 "g.lq has no transformation for this chain" lq-transform --by g.lq "$FIELD"
    fails_with 2 "either --by FILE or --random" lq-transform run.lq
}

@test "each stored copy gets its own transformation" {
    lq-gaugefix --copies 2 --keep all "$FIELD" -o copies.lq
    lq-gaugefix --gauge coulomb --transform-out g.lq copies.lq | lq-measure | grep -v '^#' >fixed
    lq-transform --by g.lq copies.lq | lq-measure | grep -v '^#' | cmp - fixed
    lq-select --last 1 copies.lq | lq-transform --by g.lq | lq-measure | grep -v '^#' | tail -n +2 | cmp - <(tail -6 fixed)
    fails_with 1 "no transformation" lq-transform --by g.lq "$FIELD"
    fails_with 2 "both come from standard input" lq-transform --by - <g.lq
}

@test "a transformation of another field does not pass for gauge fixing" {
    lq-gaugefix --transform-out g.lq "$FIELD" -o fixed.lq
    lq-transform --by g.lq fixed.lq | lq-measure >table
    [[ -n $(value_of 'theta[gauge=transformed]' <table) ]]
}

@test "a random transformation keeps closed loops and undoes the gauge" {
    lq-gaugefix "$FIELD" | tee fixed.lq | lq-transform --random | lq-measure >after
    lq-measure fixed.lq >before
    for loop in plaquette polyakov_re polyakov_im; do
        near "$(value_of $loop <after)" "$(value_of $loop <before)" 1e-15
    done
    # 5184 independent traces, each of variance 1/18
    near "$(value_of 'link_trace[gauge=random]' <after)" 0 0.013
}

@test "spinors are transformed with the field that they follow" {
    needs_data fields
    lq-convert -q "$LQ_DATA"/fields/tmlqcd_4x4x4x8_f64.{ildg,spinor} -L 4x4x4x8 -o pair.lq
    lq-gaugefix pair.lq -o fixed.lq
    lq-transform --random fixed.lq -o random.lq
    for stream in fixed.lq random.lq; do
        near "$(hopping-sum $stream)" "$(hopping-sum pair.lq)" 1e-13
    done
    fails_with 1 "a spinor cannot follow" lq-gaugefix --copies 2 --keep all pair.lq
}

@test "bad usage is status 2, with its cause" {
    fails_with 2 "--temp-min: 0 is below" lq-gaugefix --anneal 10 --temp-min 0 "$FIELD"
    fails_with 2 "--temp-min 0.5 is above --temp-max 0.4" lq-gaugefix --anneal 10 --temp-min 0.5 --temp-max 0.4 "$FIELD"
    fails_with 2 "at least 2 steps" lq-gaugefix --anneal 1 "$FIELD"
    fails_with 2 "--temp-max needs --anneal" lq-gaugefix --temp-max 1 "$FIELD"
    fails_with 2 "double precision cannot reach" lq-gaugefix --tolerance 1e-35 "$FIELD"
    fails_with 2 "single precision cannot reach" lq-gaugefix --tolerance 1e-14 --precision single "$FIELD"
    fails_with 2 "--log-every needs --log" lq-gaugefix --log-every 1 "$FIELD"
    fails_with 2 "--omega" lq-gaugefix --omega 2 "$FIELD"
    fails_with 2 "--copies" lq-gaugefix --copies 0 "$FIELD"
    fails_with 2 "'axial' is not one of" lq-gaugefix --gauge axial "$FIELD"
    fails_with 2 "both go to standard output" lq-gaugefix --log - "$FIELD"
    fails_with 2 "both an input and an output" lq-gaugefix --transform-out "$FIELD" "$FIELD"
}
