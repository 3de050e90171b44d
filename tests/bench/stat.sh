#!/usr/bin/env bash
# lq-stat as a whole command, beside pyerrors if $PYTHON has it. Processor time, best of five.
set -euo pipefail

seconds() {
    local TIMEFORMAT='%3U %3S'
    for _ in 1 2 3 4 5; do time "$@" >/dev/null 2>&1; done 2>&1 |
        awk '{ print $1 + $2 }' | sort -g | awk 'NR == 1'
}

# Reading and analysing, without the imports, with the faster of numpy's and pandas' readers.
peer_seconds() {
    OMP_NUM_THREADS=1 "${PYTHON:-python3}" - "$1" 2>/dev/null <<'END' || echo NA
import sys, time, numpy, pandas, pyerrors

def analyse(read):
    start = time.process_time()
    for column in read().T:
        pyerrors.Obs([column], ["e"]).gamma_method()
    return time.process_time() - start

readers = [lambda: numpy.loadtxt(sys.argv[1], skiprows=1, ndmin=2),
           lambda: pandas.read_csv(sys.argv[1], sep="\t").to_numpy()]
print("%.3f" % min(analyse(read) for read in 5 * readers))
END
}

printf 'rows\tcolumns\ttau_int\tdigits\tlq-stat\tpyerrors\n'
for shape in "100 1 2 17" "10000 100 4 17" "10000 100 4 8" "1000000 1 4 17" "1000000 1 4 8" \
    "1000000 1 10000 17"; do
    read -r rows columns tau digits <<<"$shape"
    ar1 "$rows" "$columns" "$tau" 1 "$digits" >table
    printf '%s\t' "$rows" "$columns" "$tau" "$digits" "$(seconds lq-stat table)"
    peer_seconds table
done

for options in "--tau-exp 10000" "--method jackknife" "--method bootstrap"; do
    # shellcheck disable=SC2086 # the options are several words
    echo "the last with $options: $(seconds lq-stat $options table) s"
done

[[ -x /usr/bin/time ]] || exit 0
for rows in 100000 1000000 10000000; do
    for tau in 4 $((rows / 100)); do
        ar1 $rows 1 "$tau" 1 >table
        /usr/bin/time -o memory -f %M lq-stat table >/dev/null 2>&1
        echo "$rows rows, tau_int $tau: $(seconds lq-stat table) s, $(cat memory) KiB"
    done
done
