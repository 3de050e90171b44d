#!/usr/bin/env bash
# Sizes, and the times of whole commands on files in the page cache: the best of three runs.
set -euo pipefail
export LQ_DEVICE=cpu LC_ALL=C
cores=$(nproc)

# timed LABEL BYTES THREADS COMMAND
timed() {
    local TIMEFORMAT='%R %U %S'
    for _ in 1 2 3; do
        { time OMP_NUM_THREADS=$3 bash -o pipefail -c "$4" >/dev/null; } 2>&1
    done | sort -n | awk -v label="$1" -v bytes="$2" -v threads="$3" 'NR == 1 {
        printf "%-36s %2d thread(s) %7.3f s %7.3f s of CPU", label, threads, $1, $2 + $3
        print bytes ? sprintf(" %7.0f MB/s", bytes / $1 / 1e6) : "" }'
}

# ratio LABEL FILE: its size against 18 doubles a link on 16^4.
ratio() {
    awk -v label="$1" -v size="$(stat -c %s "$2")" 'BEGIN { printf "%-36s %.3f\n", label, size / (16 ^ 4 * 576) }'
}

echo "size of a thermalised 16^4 field, beta = 6"
lq-gen -L 16 -n 1 --seed 1 --thermalize 100 -o small.lq
lq-convert small.lq -o small.ildg
gzip -6 <small.ildg >small.gz
ratio "ILDG, gzip -6" small.gz
ratio "packed" small.lq
lq-convert small.lq --precision single --rows 3 -o single.lq
awk -v size="$(stat -c %s single.lq)" 'BEGIN { printf "%-36s %.3f\n", "packed, single, three rows", size / (16 ^ 4 * 288) }'
for path in "$LQ_DATA"/fields/{simulateqcd,quda,openqcd}*; do
    [[ -f $path ]] || continue
    lq-convert -q "$path" -o imported.lq
    stat -c %s imported.lq "$path" | xargs |
        awk -v name="${path##*/}" '{ printf "%-36s %.3f\n", name, $1 / $2 }'
done

echo "times"
timed "gzip -6, 16^4" $((16 ** 4 * 576)) 1 "gzip -6 <small.ildg"
timed "gunzip, 16^4" $((16 ** 4 * 576)) 1 "gunzip <small.gz"
timed "pack, 16^4" $((16 ** 4 * 576)) 1 "lq-convert small.ildg --codec packed"
timed "unpack, 16^4" $((16 ** 4 * 384)) 1 "lq-info --verify small.lq"

two_rows=$((32 ** 4 * 384)) three_rows=$((32 ** 4 * 576))
lq-gen -L 32 -n 1 --seed 1 --thermalize 2 -o packed.lq
lq-convert packed.lq --codec plain -o plain.lq
four() {
    echo "$1 $1 $1 $1"
}
for threads in $(printf '%s\n' 1 2 4 "$cores" | sort -nu | awk -v most="$cores" '$1 <= most'); do
    timed "pack, 4 x 32^4" $((4 * two_rows)) "$threads" "lq-convert $(four plain.lq) --codec packed"
    timed "unpack, 4 x 32^4" $((4 * two_rows)) "$threads" "lq-info --verify $(four packed.lq)"
done
timed "read plain, 4 x 32^4" $((4 * two_rows)) 1 "lq-info --verify $(four plain.lq)"
timed "cat, 4 x 32^4" $((4 * two_rows)) 1 "cat $(four plain.lq)"
timed "lq-select between pipes, 4 x 32^4" $((4 * two_rows)) "$cores" \
    "lq-select $(four plain.lq) | lq-select | lq-info --verify"
timed "cat between pipes, 4 x 32^4" $((4 * two_rows)) 1 "cat $(four plain.lq) | cat | cat"
timed "lq-select, packed, 4 x 32^4" $((4 * two_rows)) 1 "lq-select $(four packed.lq) --codec packed"
lq-gen -L 4 -n 1000 --seed 1 --every 1 --codec plain -o many.lq
timed "lq-select between pipes, 1000 x 4^4" "$(stat -c %s many.lq)" "$cores" \
    "lq-select many.lq | lq-select | lq-info --verify"
timed "cat between pipes, 1000 x 4^4" "$(stat -c %s many.lq)" 1 "cat many.lq | cat | cat"

for format in ildg scidac nersc openqcd npy milc; do
    lq-convert -q plain.lq --to $format >field
    bytes=$([[ $format == milc ]] && echo $((three_rows / 2)) || echo $three_rows)
    [[ $format != ildg ]] || timed "read and zlib's CRC, 32^4" "$bytes" 1 "read-and-crc <field"
    timed "read $format, 32^4" "$bytes" 1 "lq-info --verify field"
    timed "convert to $format, 32^4" "$bytes" 1 "lq-convert -q plain.lq --to $format"
done
rm field plain.lq packed.lq

for _ in {1..100}; do cat small.lq; done >hundred.lq
timed "lq-info, 100 x 16^4" 0 1 "lq-info hundred.lq"
timed "lq-info --verify, 100 x 16^4" $((100 * 16 ** 4 * 384)) 1 "lq-info --verify hundred.lq"
