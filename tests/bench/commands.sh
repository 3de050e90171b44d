#!/usr/bin/env bash
# Whole commands as one table, worst first. SIZES, DEVICES, ROUTES and MATCH, a pattern for the
# command, choose the rows, and PROGRESS names a file that gets each at once.
# share/doc/performance.md explains the columns.
# shellcheck source=gauge.bash
source "$(dirname "$0")/gauge.bash"
export LC_ALL=C

if on_gpu; then
    : "${SIZES=4 12x12x12x24 16 18x20x22x26 32 48x48x48x96}" "${DEVICES:=gpu cpu}" "${SITES:=2097152}"
    matrices=(37x1000 3000x3000) replicas=20000
else
    : "${SIZES=4 12x12x12x24}" "${DEVICES:=cpu}" "${SITES:=65536}"
    matrices=(37x1000 1000x1000) replicas=320
fi
: "${ROUTES:=pipe file}" "${MATCH:=.}"
here=$(dirname "$0")

# The seconds that a process takes to do nothing on a device.
start_on() {
    for _ in 1 2 3; do
        usage used lq-gen -L 2 -n 1 --thermalize 0 --device "$1" -o /dev/null && cat used
    done | sort -g | awk 'NR == 2 { print $1 }'
}
read -r bandwidth arithmetic < <(host-rates)
machine=("cpu_bandwidth=$bandwidth" "cpu_arithmetic=$arithmetic" "cpu_start=$(start_on cpu)")
! on_gpu || machine+=("gpu_start=$(start_on gpu)")
echo "${machine[*]}"

# run ROUTE COMMAND...: between two other tools, from a packed file to another, or by itself.
run() {
    local tool=(usage used "${@:2}" -v) input=fields output=out
    [[ $* != *gluon* && $* != *ghost* ]] || input=fixed
    [[ $2 != lq-twist ]] || input=sources
    [[ $2 != lq-convert ]] || output=out%d
    case $1:$2 in
    -:*) "${tool[@]}" >/dev/null ;;
    file:lq-gen) "${tool[@]}" -o out ;;
    file:*) "${tool[@]}" $input.packed -o $output ;;
    pipe:lq-gen) "${tool[@]}" | lq-info --verify >/dev/null ;;
    pipe:lq-measure | pipe:lq-info | pipe:lq-convert) lq-select $input | "${tool[@]}" | cat >/dev/null ;;
    pipe:*) lq-select $input | "${tool[@]}" | lq-info --verify >/dev/null ;;
    esac 2>log </dev/null || { cat log >&2 && false; }
    rm -f out*
}

# rows ROUTE SIZE 'NAME=VALUE...' LABEL [OPTION]...: one for each device, but between files only for the first.
rows() {
    local values words device devices=$DEVICES
    read -ra values <<<"$3"
    read -ra words <<<"$4"
    [[ $4 =~ $MATCH ]] || return 0
    [[ $4 =~ ^lq-(source|select|info|convert|stat|fit|plot) ]] && devices=cpu
    [[ $devices != *' '* ]] || devices="auto other"
    [[ $1 != file ]] || devices=${devices% *}
    for device in $devices; do
        [[ $device != other ]] || device=$(grep -q 'device: gpu' log && echo cpu || echo gpu)
        LQ_DEVICE=$device run "$1" "${words[@]}" "${@:5}"
        awk -f "$here/commands.awk" "${machine[@]}" asked="$device" route="$1" size="$2" command="$4" \
            "${values[@]}" used log
    done
}

is_wanted() {
    grep -oE "lq-.*" "$here/commands.txt" | grep -E "$1" | grep -E "$MATCH" >/dev/null
}

# A cold start with a few updates is quick to make and to fix, and no less work to move or smear.
make_inputs() {
    local input
    lq-gen -L "$1" -n "$2" --start cold --thermalize 10 --every 2 --seed 1 --codec plain -o fields
    rm -f fixed sources
    ! is_wanted 'gluon|ghost' || lq-gaugefix fields --tolerance 1e-8 --codec plain -o fixed
    ! is_wanted lq-twist || lq-source fields --gaussian --codec plain -o sources
    for input in fields fixed sources; do
        [[ $ROUTES != *file* || ! -e $input ]] || lq-select $input -o $input.packed
    done
}

# What cat and cp take to move the same fields.
plain_copying() {
    usage used bash -c 'cat fields | cat | cat >/dev/null'
    echo -n "copying_pipe=$(cut -d ' ' -f 1 used)"
    [[ $ROUTES == *file* ]] || return 0
    usage used bash -c 'cp fields.packed out && sync out && rm out'
    echo " copying_file=$(cut -d ' ' -f 1 used)"
}

# Enough fields to make up SITES.
gauge_rows() {
    local size=$1 sites=$((${1//x/*})) steps traffic products peer moved command route copying
    [[ $size == *x* ]] || sites=$((size ** 4))
    local fields=$((SITES / sites > 32 ? 32 : SITES / sites + (SITES < sites)))
    make_inputs "$size" $fields
    copying=$(plain_copying)
    grep -v '^#' "$here/commands.txt" | while read -r steps traffic products peer moved command; do
        local chain=() counts="steps=$steps traffic=$traffic products=$products peer=$peer moved=$moved"
        [[ $command != *--action\ symanzik* ]] || (((${size//x/|}) % 4 == 0)) || continue
        [[ ! $command =~ --every\ ([0-9]+) ]] || chain=(-L "$size" -n "$fields" --thermalize "${BASH_REMATCH[1]}" --seed 1)
        for route in $ROUTES; do
            rows "$route" "$size" "sites=$sites fields=$fields $counts $copying" "$command" "${chain[@]}"
        done
    done
}

other_rows() {
    local shape options own=steps=own
    for options in '' ' --adaptive' ' --couplings bimodal'; do
        rows - 10 $own "lq-pa-ising$options" -L 10 -R $replicas -t 10 -s 1
        rows - 250 $own "lq-pa-ising$options" -L 250 -R $((replicas / 10)) -t 10 -d 0.02 -f 0.2 -s 1
    done
    for shape in "${matrices[@]}"; do
        [[ lq-svd =~ $MATCH ]] || break
        svd-matrix 1 "${shape%x*}" "${shape#*x}" 0 a.npy
        rows - "$shape" $own lq-svd a.npy
        rows - "$shape" $own 'lq-svd --left out.npy' a.npy
        rows - "$shape" $own 'lq-svd --method plain' a.npy
        rows - "$shape" $own 'lq-svd --method blocked' a.npy
        [[ $shape != "${matrices[0]}" ]] || rows - "$shape" $own 'lq-svd --precision double-double' a.npy
    done
    [[ $MATCH == . || $MATCH =~ stat|fit|plot ]] || return 0
    ar1 100000 10 4 1 >table
    for options in lq-stat 'lq-stat --method jackknife' 'lq-stat --method bootstrap' 'lq-plot --format gp'; do
        rows - 100000x10 '' "$options" table
    done
    lq-gen --device cpu -L 8 -n 50 --thermalize 20 --every 1 --seed 1 | lq-measure -m polyakov_correlator >table
    rows - 50x4 '' 'lq-fit --model exp' --observable polyakov_correlator --uncorrelated table
}

printf '%8s %7s %7s %7s %7s %5s %5s  %-6s %-5s %-12s %s\n' ratio seconds floor peer ns/link host card device route size command
{
    for size in $SIZES; do gauge_rows "$size"; done
    [[ $MATCH != . && ! $MATCH =~ ising|svd|stat|fit|plot ]] || other_rows
} | tee "${PROGRESS:-/dev/null}" | sort -gr
