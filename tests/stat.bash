# shellcheck shell=bash disable=SC2016
# For the tests of lq-stat, lq-fit and lq-plot.

# cell NAME COLUMN [X]: from the table on standard input, in the rows whose second cell is NAME.
cell() {
    awk -F '\t' -v name="$1" -v column="$2" -v x="${3:-}" '
        /^#/ { next }
        !header++ { for (i = 1; i <= NF; i++) place[$i] = i; next }
        $2 == name && (x == "" || $3 == x) { print $place[column] }'
}

rows() { grep -v '^#' "$@"; }

# agree A B SHARE: they differ by no more than that share of B.
agree() {
    near "$1" "$2" "$(awk -v b="$2" -v share="$3" 'BEGIN { print (b < 0 ? -b : b) * share }')"
}

# holds_truth TABLE NAME VALUE [X]: the mean or fitted value is within four of its errors.
holds_truth() {
    local column=mean
    grep -q '^ensemble.parameter' "$1" && column=value
    near "$(cell "$2" "$column" "${4:-}" <"$1")" "$3" \
        "$(cell "$2" error "${4:-}" <"$1" | awk '{ print 4 * $1 }')"
}

# measurements CODE: a table like lq-measure's from the output of ar1. For each row the awk code
# calls put(NAME, X, VALUE); $1, $2, ... are the noise.
measurements() {
    awk -v ensemble="${ENSEMBLE:-action=wilson,beta=6,L=4x4x4x16}" -v OFS='\t' '
        function put(name, x, value) { print ensemble, 1, NR, name, x, sprintf("%.17g", value) }
        NR == 1 { print "ensemble", "chain", "config", "observable", "x", "value"; next }
        { '"$1"' }'
}

# pions ROWS SEED: a correlator of mass 0.4 and amplitude 3, with noise that slices partly share.
pions() {
    ar1 "$1" 17 2 "$2" | measurements 'for (t = 0; t < 16; t++)
        put("pion[kappa=0.15,mu=0.01]", t,
            3 * (exp(-0.4 * t) + exp(-0.4 * (16 - t))) * (1 + 0.1 * $17 + 0.03 * $(t + 1)))'
}

on_terminal() { script -qec "$*" /dev/null | tr -d '\r'; }
