#!/usr/bin/env bats
# shellcheck disable=SC2016 # the quoted programs are awk's, and the quoted commands must not run
load helpers
load stat

# The numbers that the script on standard input gives gnuplot.
marks() { grep -E '^-?[0-9]'; }

@test "a history is drawn as text, SVG, PNG and PDF, with labelled axes" {
    lq-gen -L 4 -n 20 --seed 1 | lq-measure >table
    lq-plot --observable plaq table >text
    for word in plaquette config '*'; do grep -F "$word" text; done
    run ! grep theta text
    for format in svg png pdf; do
        [[ -z $(lq-plot table -o figure.$format 2>&1) ]]
    done
    for word in '>polyakov_abs<' '>config<' '</svg>'; do grep -q "$word" figure.svg; done
    [[ $(head -c 4 figure.png | tail -c 3) == PNG && $(head -c 4 figure.pdf) == %PDF ]]
    cmp <(lq-plot --format gp --observable theta table | marks | awk '{ printf "%.15g\n", $2 }') \
        <(value_of theta <table | awk '{ printf "%.15g\n", $1 }')
}

@test "means are drawn with their errors, and a fit with its curve" {
    pions 200 1 >table
    lq-stat table >means
    lq-plot --format gp means >script
    grep -q yerrorbars script
    agree "$(marks <script | awk '$1 == 5 { print $3 }')" "$(cell 'pion[kappa=0.15,mu=0.01]' error 5 <means)" 1e-5
    lq-fit --model cosh --range 4:12 table >fit
    lq-plot --log-y fit -o figure.svg
    grep -qE '>A = [0-9.()]+, m = 0\.' figure.svg
    agree "$(lq-plot --format gp fit | marks | awk 'NF == 2 && $1 == 8 { print $2 }')" \
        "$(awk '{ p[$2] = $3 } END { printf "%.17g", 2 * p["A"] * exp(-8 * p["m"]) }' fit)" 1e-12
    [[ $(lq-plot --format gp --range 2:3 means | marks | cut -d' ' -f1 | xargs) == "2 3" ]]
}

@test "a fit without degrees of freedom is drawn" {
    pions 50 1 | lq-fit --model cosh --range 3:4 | lq-plot | grep -F 'm = 0.'
}

@test "means of several ensembles are drawn against what tells them apart" {
    printf 'beta p\n5 1\n5 3\n6 4\n6 8\n' | lq-stat --by beta | lq-plot --format gp >script
    grep -F 'xlabel "beta"' script
    [[ $(marks <script | xargs) == "5 2 1 6 6 2" ]]
}

@test "a wide table finds its x and its errors" {
    [[ $(printf 'beta e e_error\n0.5 2 0.25\n' | lq-plot --format gp | marks) == "0.5 2 0.25" ]]
    [[ $(printf 'a b\n7 8\n' | lq-plot --format gp -x a | marks) == "7 8" ]]
    printf 'a\n1\n1\n' | lq-plot | grep -F '*'
}

@test "a long history keeps its extremes" {
    ar1 100000 1 5 1 | sed '54321s/.*/99/' | lq-plot --format gp | marks >kept
    (($(wc -l <kept) < 10000))
    grep -x '54320 99' kept
}

@test "names stay text" {
    local names=('`touch made`' "'; system('touch made'); '" '"; system("touch made"); "' '@x_1^2 \ {/%s} χ<&')
    for name in "${names[@]}"; do
        printf 'ensemble\tobservable\tx\tmean\terror\n"%s"\t"%s"\t1\t2\t1\n' "${name//\"/\"\"}" "${name//\"/\"\"}" >table
        lq-plot table --x-label "$name" -o figure.svg
        lq-plot table >text
        [[ ! -e made && $(grep -cF -- "${name%χ*}" text) == 2 ]]
    done
    grep -F '@x_1^2 \ {/%s} χ&lt;&amp;' figure.svg
}

@test "what cannot be drawn is refused, and leaves no file" {
    printf 'a\n-1\n-2\n' >table
    fails_with 1 "nothing to draw on a logarithmic axis" lq-plot --log-y table -o figure.svg
    fails_with 2 "no observable 'b'" lq-plot --observable b table -o figure.svg
    fails_with 2 "must end in .svg" lq-plot table -o figure.jpg
    fails_with 1 "cannot start gnuplot" env PATH=/nowhere "$LQ_BUILD/bin/lq-plot" table -o figure.svg
    fails_with 1 "No space left" lq-plot table -o /dev/full
    [[ $(ls) == table ]]
}

@test "each of hundreds of fits is drawn with its own points" {
    awk 'BEGIN { print "ensemble config x value"
        for (e = 1; e <= 400; e++) for (i = 0; i < 8; i++) print "e" e, int(i / 2), i % 2, e + (i % 3 - 1) / 100 }' >table
    lq-fit --model constant --uncorrelated table 2>/dev/null | lq-plot --format gp >script
    cmp <(marks <script | awk 'NF == 3 && $1 == 0 { printf "%.0f\n", $2 }') <(seq 400)
}

@test "errors go to the column of exactly their name, wherever they stand" {
    printf 'x e_error E e\n1 0.25 7 3\n2 0.5 8 4\n' | lq-plot --format gp >script
    [[ $(marks <script | xargs) == "1 7 2 8 1 3 0.25 2 4 0.5" ]]
}

@test "rows of runs that take turns stay apart" {
    printf 'chain config observable value\na 1 p 1\nb 1 p 5\nb 1 q 7\na 2 p 2\nb 2 p 6\n' | lq-plot --format gp >script
    [[ $(marks <script | xargs) == "1 1 2 2 1 5 2 6 1 7" ]]
}
