#!/usr/bin/env bats
load helpers
load io

threads() {
    export OMP_NUM_THREADS=$1
}

@test "the example of the specification is a stream" {
    # shellcheck disable=SC2016
    sed -n '/^```hex/,/^```$/ { /```/d; s/#.*//; s/ *\([0-9a-f][0-9a-f]\) */\\x\1/gp }' \
        "$BATS_TEST_DIRNAME/../formats/stream.md" | tr -d '\n' >escaped
    printf '%b' "$(<escaped)" >example.lq
    [[ $(stream-reader <example.lq | od -An -tf8 | xargs) == "1 2 3 4 5 6 7 8" ]]
    [[ $(digest example.lq) == $(stream-reader <example.lq | cksum) ]]
    [[ $(lq-info --keys example.lq | column value) == 'example a\b' ]]
}

@test "stored version-1 files give the payloads that they were written from" {
    count=0
    while read -r sum length name; do
        [[ $(digest "$STORED/$name") == "$sum $length" ]]
        [[ $(stream-reader <"$STORED/$name" | cksum) == "$sum $length" ]]
        count=$((count + 1))
    done <"$STORED/payloads.cksum"
    [[ $count == $(find "$STORED" -name '*.lq' | wc -l) && $count -gt 0 ]]
}

@test "the independent reader finds the plain bytes in packed files of every shape" {
    for precision in double single; do
        fields -L 4x6x6x8 -n 2 --precision $precision --codec plain -o own.lq
        lq-convert own.lq --to ildg | lq-convert --codec plain -o foreign.lq
        for name in own foreign; do
            lq-convert $name.lq -o packed.lq
            (($(size packed.lq) < $(size $name.lq) * 3 / 4))
            cmp <(stream-reader <packed.lq) <(stream-reader <$name.lq)
        done
    done
}

@test "a rebuilt third row is exactly the predicted one, so it takes no room" {
    for precision in double single; do
        fields --precision $precision | lq-convert --rows 2 -o two.lq
        fields --precision $precision | lq-convert --rows 3 -o three.lq
        (($(size three.lq) - $(size two.lq) <= 32))
    done
}

@test "a thermalised field packs to half its size, with the same bytes on any number of threads" {
    lq-gen -L 6 -n 1 --seed 1 --thermalize 30 -o own.lq
    (($(size own.lq) <= 6 ** 4 * 576 / 2))
    lq-convert own.lq -o field.ildg
    OMP_NUM_THREADS=1 lq-convert field.ildg -o one.lq
    OMP_NUM_THREADS=3 lq-convert field.ildg -o three.lq
    cmp one.lq three.lq
    (($(size one.lq) <= 6 ** 4 * 576 * 55 / 100))
}

@test "lq-info lists records and history, and only --verify reads the payloads" {
    fields -n 3 -o a.lq
    cat a.lq a.lq >twice.lq
    [[ $(lq-info twice.lq | column record) == "1 2 3 4 5 6" ]]
    [[ $(lq-info <twice.lq | column config) == "2 3 4 2 3 4" ]]
    [[ $(lq-info twice.lq | grep -c '^# lq-gen .*--seed 5') == 1 ]]
    flip a.lq $(($(size a.lq) / 2))
    lq-info a.lq
    fails_with 1 "a.lq: record 2 (config 3): checksum mismatch in chunk 1" lq-info --verify a.lq
}

@test "the records before damage are delivered, and --salvage finds those behind it" {
    fields -L 4x6x6x8 -n 3 -o whole.lq
    cp whole.lq a.lq
    flip a.lq $(($(size a.lq) / 2))
    run -1 lq-measure -m plaquette a.lq
    [[ $(grep -c plaquette$'\t' <<<"$output") == 1 && $output != *"# end"* ]]
    fails_with 1 "record 2" lq-select a.lq -o b.lq
    [[ ! -e b.lq ]]
    lq-select --salvage <(cat a.lq) -o b.lq 2>warnings
    grep -q "warning: .*record 2 (config 3)" warnings
    [[ $(digest b.lq) == $(lq-select --every 2 whole.lq | digest) ]]
    echo "no stream" >notes
    run -1 lq-select --salvage notes -o c.lq
}

@test "a failed stage does not look like a short ensemble" {
    fields -n 3 -o a.lq
    head -c -100 a.lq >cut.lq
    lq-convert cut.lq >passed.lq || true
    fails_with 1 "record 3: the stream is cut short" lq-info passed.lq
    cat passed.lq a.lq >joined.lq
    fails_with 1 "record 3: the stream is cut short" lq-measure joined.lq
    fails_with 1 "the input is empty" lq-info /dev/null
    fails_with 1 "No space left" lq-convert a.lq -o /dev/full
}

@test "a record that goes through in pieces is cut short if any piece is damaged" {
    threads 3
    fields -L 12 -n 2 --thermalize 0 --codec plain -o whole.lq
    for place in $(($(size whole.lq) * 3 / 4)) $(($(size whole.lq) - 41)); do
        cp whole.lq a.lq
        flip a.lq "$place"
        for command in lq-select 'lq-select --codec packed' 'lq-source --wall 0'; do
            run -1 bash -o pipefail -c "$command a.lq | cat >passed.lq"
            [[ $output == *"a.lq: record 2 (config 1): checksum mismatch in chunk"* ]]
            fails_with 1 "(config 1): the input is cut short" lq-info passed.lq
            [[ $(lq-select --salvage --kind gauge passed.lq | lq-info | column config) == 0 ]]
        done
        fails_with 1 "record 2 (config 1): checksum mismatch" lq-select --config 0 a.lq -o b.lq
    done
    run -1 lq-select whole.lq -o /dev/full
    [[ $output == "lq-select: cannot write /dev/full: No space left on device" ]]
}

# Behind --last, and from a foreign file, a record is held whole.
@test "a record that goes through in pieces comes out as one that is held" {
    fields -L 12x12x12x14 --thermalize 0 | lq-source --point 1,2,3,4 --precision half -o packed.lq
    lq-select packed.lq --codec plain -o plain.lq
    for codec in plain packed; do
        expected=$(lq-select --last 1 plain.lq --codec $codec | stream-reader | cksum)
        for threads in 1 3; do
            threads "$threads"
            [[ $(lq-select packed.lq --codec $codec | stream-reader | cksum) == "$expected" ]]
            [[ $(lq-select <(cat plain.lq) --codec $codec | stream-reader | cksum) == "$expected" ]]
        done
    done
    lq-select plain.lq -o again.lq
    (($(size again.lq) < $(size packed.lq) + 1000 && $(size packed.lq) < $(size plain.lq) * 3 / 4))
    lq-select --kind gauge plain.lq | lq-convert -o field.ildg
    [[ $(lq-source --wall random field.ildg | digest) == $(lq-convert field.ildg | lq-source --wall random | digest) ]]
}

@test "the tools that only pass a field on or check it do not hold it" {
    threads 1
    lq-gen -L 20 -n 1 --start cold --thermalize 0 | usage 1 lq-select | usage 2 lq-source --point 0,0,0,0 |
        usage 3 lq-info --verify >table
    cat 1 2 3 | awk '$3 > 20 ^ 4 * 384 / 2 { held = 1 } END { exit held || NR != 3 }'
}

picked() {
    lq-select "$@" | lq-info | column config
}

@test "lq-select applies its conditions in order" {
    fields -L 2 -n 10 -o a.lq
    [[ $(picked a.lq --first 2) == "2 3" ]]
    [[ $(picked a.lq --last 3) == "9 10 11" ]]
    [[ $(picked a.lq --last 1) == 11 ]]
    [[ $(picked a.lq --last 99 --drop 8) == "10 11" ]]
    [[ $(picked a.lq --drop 1 --every 4) == "3 7 11" ]]
    [[ $(picked a.lq --config 4-6) == "4 5 6" ]]
    [[ $(picked a.lq --config 10-) == "10 11" ]]
    [[ $(picked a.lq --config 7) == 7 ]]
    [[ $(picked a.lq --last 2 --first 3 --every 2 --drop 1 --config 3-) == "6 8" ]]
    [[ $(picked a.lq --kind spinor) == "" ]]
    [[ $(lq-select a.lq --last 2 | digest) == $(lq-select a.lq --drop 8 | digest) ]]
    fails_with 2 "--config" lq-select a.lq --config 5-3
    fails_with 2 "--every" lq-select a.lq --every 0
}

@test "spinors go with their gauge field" {
    for config in 1 2 3; do
        fields -L 2 --thermalize $config
        cat "$STORED"/spinor-{single,double}.lq
    done >a.lq
    [[ $(lq-select a.lq --drop 1 --first 1 | lq-info | column kind) == "gauge spinor spinor" ]]
    [[ $(lq-select a.lq --last 1 | lq-info | column kind) == "gauge spinor spinor" ]]
    [[ $(picked a.lq --kind gauge --every 2) == "1 3" ]]
    [[ $(lq-select a.lq --kind spinor --first 3 | lq-info | column precision) == "single double single" ]]
}

@test "lq-select --first does not read on" {
    fields -L 2 -o a.lq
    { while cat a.lq; do :; done || true; } | timeout 20 lq-select --first 2 -o b.lq
    [[ $(lq-info b.lq | column config) == "2 2" ]]
}

@test "memory does not grow with the number of records" {
    fields -L 8 --start cold --thermalize 0 -o a.lq
    mapfile -t names < <(printf 'a.lq\n%.0s' {1..700})
    limited lq-convert "${names[@]}" | limited lq-select --drop 698 | limited lq-info --verify >table
    [[ $(column record <table) == "1 2" ]]
}
