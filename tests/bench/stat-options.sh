#!/usr/bin/env bash
# Each algorithm of the tools on tables as a whole command, on small, large and awkward tables.
# shellcheck disable=SC2016 # awk's variables
set -euo pipefail

# long_table ENSEMBLES CODE: from the output of ar1, whose rows are dealt out among the ensembles.
long_table() {
    awk -v ensembles="$1" -v OFS='\t' '
        function put(name, x, value) { print ensemble, 1, config, name, x, sprintf("%.17g", value) }
        NR == 1 { print "ensemble", "chain", "config", "observable", "x", "value"; next }
        { ensemble = "action=wilson,beta=" 6 + NR % ensembles / 1000 ",L=8x8x8x256"
          config = int(NR / ensembles); '"$2"' }'
}

ar1 10 3 1 1 17 >10x3
ar1 1000000 1 4 1 17 >1000000x1
ar1 1000000 1 0.5 1 17 >1000000x1-independent
ar1 10000 100 4 1 17 >10000x100
ar1 100 10000 1 1 17 >100x10000
awk -v OFS='\t' 'NR == 1 { print "chain", $0; next } { print int(NR / 10), $0 }' 1000000x1 >100000-chains
awk -v OFS='\t' 'NR == 1 { print "config", $0 } NR > 1 && NR % 7 { print NR, $0 }' 1000000x1 >1000000-holes
correlator='for (t = 0; t < 256; t++)
    put("pion", t, (exp(-0.1 * t) + exp(-0.1 * (256 - t))) * (1 + 0.1 * $257 + 0.03 * $(t + 1)))'
ar1 4000 257 2 1 | long_table 1 "$correlator" >4000-correlators
ar1 100000 11 0.5 1 | long_table 1000 'for (t = 0; t < 10; t++)
    put("pion", t, exp(-0.3 * t) * (1 + 0.1 * $11 + 0.03 * $(t + 1)))' >1000-ensembles
ar1 200000 2 4 1 | long_table 1 'put("plaquette", "NA", 0.55 + 0.001 * $1)
    put("polyakov_abs", "NA", 1 + 0.1 * $2 * exp(-($1 - 0.2) ^ 2))' >200000-plaquettes
ar1 1000 2 2 1 | long_table 1 'for (t = 0; t < 1000; t++)
    put("flow_t2e", t / 100, t / 2000 * (1 + 0.05 * $1 + 0.01 * $2 * t / 1000))' >1000-flows
ar1 400 48 2 1 | long_table 1 'for (r = 1; r <= 48; r++) for (t = 1; t <= 48; t++)
    put("wilson_loop[r=" r "]", t, exp(-0.05 * r * t) * (1 + 0.01 * $r + 0.01 * $t))' >400-loops
ar1 200 2000 1 1 | long_table 1 'for (n = 1; n <= 2000; n++)
    put("gluon[n=" n ":0:0:0]", int(n / 2), 1 + 0.1 * $n)' >2000-momenta
lq-stat 1000-ensembles >10000-means 2>/dev/null
lq-stat 100x10000 >10000-names 2>/dev/null
lq-fit --model exp 1000-ensembles >1000-fits 2>/dev/null
awk -F '\t' -v OFS='\t' 'BEGIN { print "observable", "value", "error" }
    $2 == "pion" { print "pion[" $1 ",x=" $3 "]", $4, $5 }' 10000-means >10000-published

printf 'seconds\tMB\tcommand\n'
while read -ra command; do
    usage used timeout 20 "${command[@]}" </dev/null >/dev/null 2>&1 || command+=("(status $?)")
    awk -v command="${command[*]}" '{ printf "%.3f\t%.0f\t%s\n", $2, $3 / 1e6, command }' used
done <<'END' | sort -gr
lq-stat 10x3
lq-stat --method bootstrap 10x3
lq-fit --model a+b*x 10x3
lq-plot --format gp 10x3
lq-stat 1000000x1
lq-stat --drop 100 1000000x1
lq-stat --tau-exp 100 1000000x1
lq-stat --derive u=binder(c0) --derive v=var(c0^2) 1000000x1
lq-stat --method jackknife 1000000x1-independent
lq-stat --method bootstrap 1000000x1
lq-stat --method bootstrap 1000000x1-independent
lq-stat 100000-chains
lq-stat 1000000-holes
lq-stat 10000x100
lq-stat --tau-exp 100 10000x100
lq-stat --method jackknife 10000x100
lq-stat --method bootstrap 10000x100
lq-stat 100x10000
lq-stat --tau-exp 10 100x10000
lq-stat --derive d={c}(x+1)-{c} 100x10000
lq-stat --method jackknife 100x10000
lq-stat --method bootstrap 100x10000
lq-stat 1000-ensembles
lq-stat 4000-correlators
lq-stat --derive f=({pion}+{pion}(T-x))/2 --effective-mass f 4000-correlators
lq-stat --effective-mass pion --method jackknife 4000-correlators
lq-stat --effective-mass pion --method bootstrap 4000-correlators
lq-stat --derive chi=V3*var({polyakov_abs}) --reweight 5.995:6.005:0.0002 200000-plaquettes
lq-stat --scale 1000-flows
lq-stat --scale --method jackknife 1000-flows
lq-stat --scale --method bootstrap 1000-flows
lq-stat --creutz --potential 400-loops
lq-stat --derive z=x*{gluon} 2000-momenta
lq-fit --model cosh --range 10:30 4000-correlators
lq-fit --model cosh 4000-correlators
lq-fit --model cosh --uncorrelated 4000-correlators
lq-fit --model A*exp(-m*x)+B*exp(-M*(T-x)) --svd-cut 1e-4 4000-correlators
lq-fit --model exp 1000-ensembles
lq-fit --model a+b*x 10000x100
lq-fit --model a+b*x --range 0:999 --uncorrelated 100x10000
lq-fit --model a+b*x --observable m 1000-fits
lq-compare --published 10000-published 10000-means
lq-plot --format gp 1000000x1
lq-plot --format svg 1000000x1
lq-plot --format gp 10000x100
lq-plot --format gp 100x10000
lq-plot --format gp 4000-correlators
lq-plot --format gp 10000-names
lq-plot --format gp 10000-means
lq-plot --format gp 1000-fits
END
