#!/usr/bin/env bats
# shellcheck disable=SC2016
load helpers
load study

@test "a changed parameter remakes just what depends on it" {
    small_study
    make -j 3
    grep -qF "it's one, 2" quick/history.svg
    grep -q 'Agreement: 1 of 1' quick/report.md
    cmp <(cat quick/gauge/[12].lq | lq-measure -m plaquette | value_of plaquette) \
        <(lq-gen -L 4 -n 30 --every 2 --thermalize 50 --seed 1 | lq-measure | value_of plaquette)
    [[ -z $(made) ]]
    make -n ANNEAL=20 >/dev/null
    make -q tables
    [[ $(made ANNEAL=20) == "comparison.tsv fixed/1.lq fixed/2.lq means.tsv report.md traces.tsv traces/1.tsv traces/2.tsv" ]]
    [[ $(made ANNEAL=20 SEGMENTS=3 tables) == "comparison.tsv fixed/3.lq gauge.tsv gauge/3.lq loops.tsv loops/3.tsv means.tsv others.tsv others/3.tsv traces.tsv traces/3.tsv" ]]
    echo 'theta,NA,NA' >>published.tsv
    [[ $(made ANNEAL=20 SEGMENTS=3 tables) == comparison.tsv ]]
}

@test "measured fields may be deleted, results may be moved, and a new date alone remakes nothing" {
    small_study
    make
    touch published.tsv quick/.steps/gauge/1.lq/command
    [[ -z $(made) ]]
    rm quick/*/*.lq
    mv quick moved
    [[ $(made RESULTS=moved SEGMENTS=1 tables) == "comparison.tsv gauge.tsv loops.tsv means.tsv others.tsv traces.tsv" ]]
}

@test "a variable that is left out replaces nothing, and nor does a second archive" {
    printf 'WORD = plain\nRUNS = 1\njob.said = echo $(WORD)\n' | write_study
    make 'WORD=two words'
    fails_with 2 "quick was made with WORD=two words" make
    fails_with 2 "quick was made with WORD=two words" make archive
    [[ $(<quick/said.tsv) == "two words" ]]
    make archive 'WORD=two words' ARCHIVE=a.tgz
    make archive 'WORD=two words' ARCHIVE=a.tgz
    run -2 make archive WORD=plain ARCHIVE=a.tgz
    [[ $output == *"a.tgz exists"* && $(tar -xzOf a.tgz study/archived/said.tsv) == "two words" ]]
    make
    mkdir hidden && touch hidden/.notes
    fails_with 2 "hidden holds other files" make clean RESULTS=hidden
    fails_with 2 "this study has no variable echo" make echo=1
    fails_with 2 "this study has no variable segments.said" make segments.said=2
}

@test "a script or an input that is replaced counts, however it is named and dated" {
    printf 'table.a = in.txt | ./first.sh | awk -f "more/second.awk"\n' | write_study
    mkdir more
    echo one >in.txt && echo two >old.txt && touch -d 2001-01-01 old.txt
    printf '#!/bin/sh\ncat\n' >first.sh && chmod +x first.sh
    echo '{ print }' >more/second.awk
    expect() { sleep 0.02 && make tables && [[ $(<quick/a.tsv) == "$1" ]] && sleep 0.02; }
    expect one
    mv old.txt in.txt
    expect two
    printf '#!/bin/sh\nrev\n' >first.sh
    expect owt
    echo '{ print $0 "!" }' >more/second.awk
    expect 'owt!'
    make archive
    make verify | grep 'byte for byte'
}

@test "a failed step leaves the older result, and nothing that counts as finished" {
    write_study <<'END'
SIDE = 2
job.loops = lq-gen -L $(SIDE) -n 2 --seed 1 | cat | lq-measure
END
    make
    cp quick/loops.tsv before
    run -2 make SIDE=3
    run -2 make SIDE=3
    cmp before quick/loops.tsv
    [[ $(made SIDE=2) != *loops* ]]
    rm quick/.steps/variables
    echo 'job.half = echo row; false | cat; echo row' | write_study
    run -2 make
    [[ ! -e quick/half.tsv ]]
}

@test "a study that is killed at random moments ends with the tables of an undisturbed one" {
    small_study
    make RESULTS=plain EVERY=30 tables
    RANDOM=1 kills=0
    # The moments grow, so that the study ends on a machine of any speed.
    until timeout --signal KILL "$((kills * 10 + RANDOM % 150))e-3" make -j 2 EVERY=30 tables &>>said; do
        ((++kills < 300))
    done
    echo "$kills kills"
    ((kills >= 3))
    run -1 grep -v '^  \|^lq-gen: going on after\|^make: Nothing to be done' said
    same_tables plain quick
    cmp plain/fixed/2.lq quick/fixed/2.lq
}

@test "a stopped segment goes on from its draft, unless its command has changed" {
    printf 'COUNT = 400\nchain.gauge = lq-gen -L 4 -n $(COUNT) --every 5 --seed 1 -v\n' | write_study
    part=quick/.steps/gauge/1.lq/work/draft.part
    stop_midway() {
        setsid make &>/dev/null 3>&- &
        wait_until_larger $part 200000
        kill -KILL -- -$!
        wait $! || [[ ! -e quick/gauge/1.lq ]]
    }
    stop_midway
    make COUNT=2
    [[ $(lq-measure -m plaquette quick/gauge/1.lq | value_of plaquette | wc -l) == 2 ]]
    rm -r quick
    stop_midway
    ln $part draft
    make
    [[ draft -ef quick/gauge/1.lq ]]
}

@test "a step that outlives its make is neither run twice nor taken for that of a new parameter" {
    write_study <<'END'
WORD = old
job.late = echo $(WORD) >>runs; until [[ -e go ]]; do sleep 0.05; done; echo $(WORD)
END
    for word in old new; do
        rm -rf quick go runs
        make &>/dev/null 3>&- &
        wait_for test -e runs
        kill -KILL $!
        make WORD=$word >said 3>&- &
        wait_for grep -q waiting said
        touch go
        wait $!
        [[ $(<quick/late.tsv) == "$word" && $(xargs <runs) == "$(echo old $word | xargs -n 1 | uniq | xargs)" ]]
    done
}

with_cards() {
    OMP_NUM_THREADS=8 CUDA_VISIBLE_DEVICES=4,7 timeout 60 make "$@"
}

@test "make -j shares out the cores" {
    write_study <<'END'
SEGMENTS = 3
runs.seen = touch at$(SEGMENT); until [[ -e at1 && -e at2 && -e at3 ]]; do sleep 0.05; done; \
    echo $$OMP_NUM_THREADS
END
    with_cards -j 3 LQ_DEVICE=cpu
    [[ $(sort quick/seen.tsv | xargs) == "2 3 3" ]]
    with_cards RESULTS=serial LQ_DEVICE=cpu
    [[ $(sort -u serial/seen.tsv) == 8 ]]
}

@test "make -j gives each step a GPU to itself" {
    write_study <<'END'
SEGMENTS = 4
runs.seen = mkdir on$$CUDA_VISIBLE_DEVICES; touch at$$CUDA_VISIBLE_DEVICES; \
    until [[ -e at4 && -e at7 || -e at4,7 ]]; do sleep 0.05; done; \
    sleep 0.2; rmdir on$$CUDA_VISIBLE_DEVICES; echo $$CUDA_VISIBLE_DEVICES $$OMP_NUM_THREADS
END
    with_cards -j 4 LQ_DEVICE=auto
    [[ $(sort -u quick/seen.tsv | xargs) == "4 4 7 4" ]]
    with_cards -j 4 LQ_DEVICE=gpu:1 RESULTS=one
    [[ $(sort -u one/seen.tsv) == "4,7 8" ]]
}

@test "a pull beyond 3 fails make, and the report says so" {
    small_study
    sed -i 's/0.59682/0.58/' published.tsv
    run -2 make
    [[ $output == *"plaquette is 0.59"*"should be 0.58"* ]]
    grep -q 'DISAGREEMENT: 0 of 1' quick/report.md
}

@test "an archive is verified by a rerun, also elsewhere and from foreign fields" {
    mkdir "it's a \$study" && cd "it's a \$study"
    small_study
    mkdir fields
    lq-gen -L 2 -n 1 --seed 1 | lq-convert -o fields/conf.7.ildg
    sed -i '1i DATA = fields\nmeasure.foreign = conf.7.ildg | lq-measure' Makefile
    export RESULTS=/nowhere DATA=/nowhere
    make archive BETA=5.9 ARCHIVE='my $archive;.tar.gz'
    grep -q 'conf.*	7	plaquette' quick/foreign.tsv
    tar -xf 'my $archive;.tar.gz'
    [[ -s study/archived/history.svg && $(xargs <study/archived/parameters) == "BETA=5.9 SIZE=quick" ]]
    grep -q "$(lq-info --version)" study/archived/versions
    make -j 2 verify ARCHIVE='my $archive;.tar.gz' | grep 'byte for byte'
    mkdir ../elsewhere && cd ../elsewhere
    run -1 lq-study --verify ../it*/my*
    [[ $output == *"fields that the study reads are not here"* ]]
    cp ../it*/fields/conf.7.ildg .
    lq-study --verify ../it*/my* | grep 'byte for byte'
    [[ $(ls) == conf.7.ildg ]]
}

@test "verify tells damage, other devices and wrong results apart" {
    small_study
    sed -i '/^runs\|^job\|^SEGMENTS/d' Makefile
    make archive ARCHIVE=good.tar.gz
    # repack FILE SED_SCRIPT: an archive in which that file is changed, with checksums to match.
    repack() {
        sed -i "$2" "study/$1"
        (cd study && cut -c 67- SHA256SUMS | xargs sha256sum >../sums && mv ../sums SHA256SUMS)
        tar -czf other.tar.gz study
    }
    tar -xf good.tar.gz
    echo >>study/archived/means.tsv
    tar -czf other.tar.gz study
    run -1 lq-study --verify other.tar.gz
    [[ $output == *"means.tsv: FAILED"*damaged* ]]
    repack archived/means.tsv ''
    run -1 lq-study --verify other.tar.gz
    [[ $output == *"the same programs and devices gave another means.tsv"* ]]
    repack archived/versions s/cpu/gpu/
    lq-study --verify other.tar.gz | grep 'agree within their errors'
    repack archived/comparison.tsv 's/\t0\.59/\t0.57/'
    run -1 lq-study --verify other.tar.gz
    [[ $output == *DISAGREEMENT* ]]
}

@test "what a user types stays text or is refused, and mistakes are named" {
    small_study
    fails_with 2 "BETA: '6;touch hit' may hold only" make 'BETA=6;touch hit'
    fails_with 2 "RESULTS: 'two words' must be one word" make 'RESULTS=two words'
    fails_with 2 "RESULTS: . holds other files" make clean RESULTS=.
    fails_with 2 "this study has no variable BETTA" make BETTA=6
    fails_with 2 "SIZE: 'ful' is not one of quick full" make SIZE=ful
    fails_with 2 "SEGMENTS: '0' is not a whole number" make SEGMENTS=0
    run -2 make 'SLURM=no;touch hit'
    [[ $output == *"SLURM: 'no;touch hit' is neither yes nor options"* && ! -e hit ]]
    while IFS=@ read -r text message; do
        printf '%b\n' "$text" | write_study
        fails_with 2 "$message" make
    done <<'END'
chain.a = lq-gen -L 4@chain.a needs a --seed
measure.a = gaueg | lq-measure@measure.a: 'gaueg' is neither a file nor the name of fields
table.a = lq-stat@table.a must have the form INPUTS | COMMAND
job.a = true\ntable.a = a | cat@two steps are called a
job.a'b = true@a step's name: 'a'b' may hold only
END
}

@test "lq-study copies a study, and overwrites nothing" {
    [[ $(lq-study --list | cut -d ' ' -f 1 | xargs) == "flow ising pion plaquette propagators" ]]
    lq-study ising 'my ising'
    [[ $(find 'my ising' -type f -printf '%f\n' | LC_ALL=C sort | xargs) == "Makefile README.md kaufman.awk published.tsv" ]]
    fails_with 1 "my ising exists already" lq-study flow 'my ising'
    fails_with 2 "there is no study 'scripts', only flow ising" lq-study scripts
}

@test "a study may have a thousand segments, and no more" {
    printf 'chain.a = lq-gen --seed 1\nfields.b = a | lq-gaugefix\n' | write_study
    [[ $(make -n SEGMENTS=1000 tables | grep -c 'script step') == 2001 ]]
    fails_with 2 "from 1 to 1000" make SEGMENTS=1001
}

@test "an input is not taken for the result of the same name" {
    echo 'table.raw = raw.tsv | cat' | write_study
    for value in 1 1 2; do
        sleep 0.02 && echo $value >raw.tsv
        make tables
        [[ $(<quick/raw.tsv) == "$value" ]]
    done
}

@test "a file counts also where no blank sets it off" {
    printf 'job.a = cat <one.txt; sed --file=two.sed /dev/null|cat; echo $$(cat three.txt)\n' | write_study
    touch one.txt two.sed three.txt
    make tables
    for file in one.txt two.sed three.txt; do
        sleep 0.02 && echo p >$file
        [[ $(made tables) == a.tsv ]]
    done
}
