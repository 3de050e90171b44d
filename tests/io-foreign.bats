#!/usr/bin/env bats
load helpers
load io

FORMATS=(nersc ildg scidac milc openqcd npy)

# matches_row FILE: the table on standard input has the numbers that expected.tsv gives for it.
matches_row() {
    awk -F '\t' -v file="$1" -v loose="$([[ $1 =~ f32|milc ]] && echo 1)" '
        NR == FNR && FNR == 1 { for (i = 1; i <= NF; i++) name[i] = $i; name[NF] = "theta" }
        NR == FNR && $1 == file { for (i = 4; i <= NF; i++) want[name[i]] = $i }
        NR > FNR && $4 in want {
            checked++
            if (($6 - want[$4]) ^ 2 > (loose ? 1e-5 : 1e-11) ^ 2) { print file, $4, $6; wrong++ }
        }
        END { exit checked != 5 || wrong }' "$FIELDS/expected.tsv" -
}

@test "real files give their numbers as they are, gzipped, in a tar and through a pipe" {
    needs_data fields
    while read -r name format extents _; do
        [[ $name == file ]] && continue
        measure=(lq-measure -q -m "plaquette,link_trace,polyakov,theta")
        [[ $name == nissa* ]] && measure+=(-L "$extents")
        gzip -1 <"$FIELDS/$name" >field.gz
        tar -cf field.tar -C "$FIELDS" sources.tsv "$name"
        for input in "$FIELDS/$name" field.gz field.tar <(cat "$FIELDS/$name"); do
            "${measure[@]}" "$input" | matches_row "$name"
        done
        [[ $(lq-info -L "$extents" "$FIELDS/$name" | column format) == "$format" ]]
    done <"$FIELDS/expected.tsv"
}

@test "real MILC, QIO and openQCD files come back byte for byte" {
    needs_data fields
    for path in "$FIELDS"/*.{milc,scidac,openqcd} "$FIELDS"/milc_4x4x4x4_f32.ildg; do
        lq-convert "$path" -o packed.lq
        lq-convert packed.lq --to "${path##*.}" | cmp - "$path"
        lq-convert "$path" | lq-convert --to "${path##*.}" | cmp - "$path"
    done
}

@test "real NERSC files come back with their data and their header lines" {
    needs_data fields
    for path in "$FIELDS"/*.nersc; do
        lq-convert "$path" -o packed.lq
        lq-convert packed.lq -o back.nersc
        cmp -i "$(offset_of END_HEADER "$path"):$(offset_of END_HEADER back.nersc)" "$path" back.nersc
        sed '/END_HEADER/q' back.nersc >lines
        [[ $(sed '/END_HEADER/q' "$path" | grep -vxFf lines | grep -cvE '^(PLAQ|LINK_|FLOAT)') == 0 ]]
    done
}

@test "real LIME files come back with their data and all their records" {
    needs_data fields
    for path in "$FIELDS"/{tmlqcd*,nissa*,*foreign*}; do
        format=$(lq-info -q -L 4x4x4x8 "$path" | column format)
        lq-convert -L 4x4x4x8 "$path" | lq-convert --to "$format" -o back
        [[ $(digest back) == $(digest -L 4x4x4x8 "$path") ]]
        lq-info --keys back | cut -f 4 >kept
        lq-info --keys -L 4x4x4x8 "$path" | grep foreign.lime | cut -f 4 >had
        [[ $(grep -vxFf kept had | grep -cvE '^"?(scidac-checksum|ildg-format) ') == 0 ]]
    done
    lq-convert "$FIELDS"/tmlqcd*.ildg --to ildg | grep -ac '<suma>1c231a18</suma><sumb>003c553b<'
}

@test "one real field in MILC's formats converts into MILC's other files" {
    needs_data fields
    lq-convert "$FIELDS"/milc_4x4x4x8_f32.scidac --to milc --byte-order big |
        cmp -i 84 - "$FIELDS"/milc_4x4x4x8_be.milc
    lq-convert "$FIELDS"/milc_4x4x4x4_le.milc --to nersc --rows 2 | grep -ac '^CHECKSUM = ffc4bb26$'
    lq-convert "$FIELDS"/milc_4x4x4x4_le.milc --to scidac | grep -ac '<suma>37affb9c</suma><sumb>2fc07bbf<'
}

@test "a stored boundary sign is taken out once, and only its own format gets it back" {
    needs_data fields
    lq-convert "$FIELDS"/quda* -o a.lq 2>notice
    grep -q "antiperiodic sign" notice
    lq-convert a.lq --to ildg | lq-measure 2>notice | matches_row quda_8x8x8x4_f64.scidac
    [[ ! -s notice ]]
}

@test "every format, precision and byte order gives back the same bits" {
    for precision in double single; do
        fields --precision $precision | lq-convert --rows 3 -o own.lq
        for target in "${FORMATS[@]}" "nersc --byte-order little" "milc --byte-order big" "npy --byte-order big"; do
            [[ $precision$target == doublemilc* ]] && continue
            # shellcheck disable=SC2086
            lq-convert own.lq --to $target -o first
            [[ $(digest first --precision $precision) == $(digest own.lq) ]]
            lq-convert first -o packed.lq
            lq-convert packed.lq --to "${target%% *}" | cmp - first
        done
        for format in nersc ildg; do
            [[ $(lq-convert own.lq --to $format --rows 2 | digest) == $(fields --precision $precision | digest) ]]
        done
    done
}

# link_at FILE OFFSET [big]: the 18 doubles there.
link_at() {
    od -An -tf8 --endian="${3:-little}" -j "$2" -N 144 "$1" | xargs
}

@test "each format puts a link and its checks where its definition says" {
    fields | lq-convert --rows 3 -o own.lq
    stream-reader <own.lq >links
    for format in nersc ildg npy openqcd; do lq-convert own.lq -o a.$format; done
    # The y link of the odd site x, y, z, t = 1, 2, 3, 5.
    place=$((((1 + 2 * (2 + 4 * (3 + 6 * 5))) * 4 + 1) * 144))
    link=$(link_at links $place)
    data=$(($(offset_of END_HEADER a.nersc) + 11))
    [[ $(link_at a.nersc $((data + place)) big) == "$link" ]]
    [[ $(link_at a.ildg $(($(offset_of ildg-binary-data a.ildg) + 128 + place)) big) == "$link" ]]
    [[ $(link_at a.npy $((128 + place))) == "$link" ]]
    grep -ac "'descr': '<c16', 'fortran_order': False, 'shape': (8, 6, 4, 2, 4, 3, 3)" a.npy
    [[ $(link_at a.openqcd $((24 + (((3 + 6 * (2 + 4 * (1 + 2 * 5))) >> 1) * 8 + 4) * 144))) == "$link" ]]

    sum=$(od -An -v -tu4 -w4 --endian=big -j $data a.nersc | awk '{ s = (s + $1) % 2 ^ 32 } END { printf "%.0f", s }')
    grep -ac "^CHECKSUM = $(printf %08x "$sum")$" a.nersc
    plaquette=$(lq-measure own.lq | value_of plaquette)
    near "$(sed -n 's/^PLAQUETTE = //p; /END_HEADER/q' a.nersc)" "$plaquette" 1e-14
    near "$(od -An -tf8 -j 16 -N 8 a.openqcd | awk '{ printf "%.17g", $1 / 3 }')" "$plaquette" 1e-14
}

@test "spinors go through SciDAC and .npy, behind their field or alone" {
    cat <(fields -L 2) "$STORED"/spinor-{single,double}.lq >a.lq
    lq-convert a.lq -o a.scidac
    [[ $(lq-info a.scidac | column kind) == "gauge spinor spinor" ]]
    [[ $(lq-info a.scidac | column config) == "2 2 2" ]]
    [[ $(digest a.scidac) == $(digest a.lq --rows 3) ]]
    lq-convert a.scidac | lq-convert --to scidac | cmp - a.scidac
    [[ $(lq-convert a.lq --to npy | digest) == $(digest a.lq --rows 3) ]]
    fails_with 1 "cannot hold a record of kind 'spinor'" lq-convert a.lq --to nersc
}

@test "a transposed .npy array is read in its own order" {
    # Unit links: with the first index fastest, each matrix element is a run of 64 equal numbers.
    printf '\x93NUMPY\1\0\x76\0%-117s\n' \
        "{'descr': '<c8', 'fortran_order': True, 'shape': (2, 2, 2, 2, 4, 3, 3), }" >a.npy
    for element in {0..8}; do
        if ((element % 4)); then head -c 512 /dev/zero; else printf '\0\0\x80\x3f\0\0\0\0%.0s' {1..64}; fi
    done >>a.npy
    [[ $(lq-measure a.npy | value_of link_trace) == 1 ]]
}

@test "a MILC checkpoint is sorted by its list of sites" {
    fields -L 2 | lq-convert -q -o a.milc
    # Sites 0, 1, 2 of the file belong at 1, 2, 0.
    { head -c 84 a.milc && printf '\1\0\0\0' && printf '%b\0\0\0' '\x01' '\x02' '\x00' \\x0{3..9} \\x0{a..f} &&
        tail -c +89 a.milc; } >listed.milc
    lq-convert a.milc | stream-reader >natural
    lq-convert listed.milc | stream-reader >sorted
    cmp -i 0:288 -n 576 natural sorted
    cmp -i 576:0 -n 288 natural sorted
    cmp -i 864 natural sorted
    overwrite listed.milc 88 '\x02'
    fails_with 1 "does not name each site once" lq-measure listed.milc
}

@test "a wrong checksum or plaquette stops a tool, unless it is told to go on" {
    fields --precision single -o a.lq
    for format in nersc ildg scidac milc; do
        lq-convert a.lq --to $format --byte-order big -o a
        [[ $format == milc || $format == nersc ]] && at=$(($(size a) - 1)) || at=$(($(offset_of binary-data a) + 998 & ~3 | 3))
        flip a "$at"
        fails_with 1 "checksum mismatch: the file states" lq-convert a -o b.lq
        [[ ! -e b.lq ]]
        lq-measure --ignore-checksums a 2>&1 | grep -c "warning: a: checksum mismatch"
    done
    lq-convert a.lq --to nersc | LC_ALL=C sed 's/^PLAQUETTE = .*/PLAQUETTE = 0.4/' >a.nersc
    fails_with 1 "plaquette mismatch: the file states 0.4," lq-measure a.nersc
    lq-convert a.lq --to nersc | LC_ALL=C sed 's/^LINK_TRACE = .*/LINK_TRACE = 0.4/' >a.nersc
    fails_with 1 "link trace mismatch" lq-measure a.nersc
    lq-convert a.lq -o a.openqcd
    flip a.openqcd 20
    fails_with 1 "plaquette mismatch" lq-measure a.openqcd
}

@test "a file that is too short or too long is named as such" {
    for format in "${FORMATS[@]}"; do
        fields | lq-convert -q --to "$format" -o whole
        for length in 60 $(($(size whole) / 2)) $(($(size whole) - 20)); do
            head -c $length whole >short
            fails_with 1 "cut short" lq-measure short
            fails_with 1 "cut short" lq-info <(cat short)
        done
        cat whole <(echo "something else") >long
        fails_with 1 "does not fit its header" lq-measure long
        cat whole <(echo) whole | lq-info --verify | column record | grep -x "1 2"
    done
    fields | lq-convert --to ildg | LC_ALL=C sed 's/<lx>2/<lx>4/' >a.ildg
    fails_with 1 "does not fit the header" lq-measure a.ildg
    fails_with 1 "the file's lattice is 2x4x6x8, but -L gives 4x2x6x8" lq-measure -L 4x2x6x8 whole
}

@test "links that are NaN or far from SU(3) are named" {
    fields | lq-convert -o a.npy
    overwrite a.npy $((128 + 576 * 3 + 144 + 6)) '\xf8\x7f'
    fails_with 1 "site 1,1,0,0: the y link is not finite" lq-convert a.npy
    overwrite a.npy $((128 + 576 * 3 + 144 + 6)) '\x00\x40'
    fails_with 1 "site 1,1,0,0: the y link is far from SU(3)" lq-measure a.npy
}

@test "a field with open boundaries can be moved, but not measured" {
    fields -L 2 | lq-convert -o a.npy
    for site in {8..15}; do
        dd if=/dev/zero of=a.npy bs=16 count=9 seek=$((8 + site * 36 + 27)) conv=notrunc status=none
    done
    lq-convert a.npy --to openqcd | lq-convert -o a.lq
    lq-convert a.lq --to npy | cmp - a.npy
    fails_with 1 "open boundaries" lq-measure a.lq
}

@test "NERSC headers are read as converters leave them" {
    fields | lq-convert --to nersc --byte-order little -o a.nersc
    for edit in 's/LITTLE//' 's/ = /\t=  /' 's/$/\r/' '/^CHECKSUM/d' 's/^\(CHECKSUM\|LINK_TRACE\).*/\1 = 0/' \
        's/^CHECKSUM = /&0x/' 's/^\(PLAQUETTE = .......\).*/\1/'; do
        LC_ALL=C sed "1,/^END_HEADER/ { $edit
            }" a.nersc >b.nersc
        [[ $(digest b.nersc) == $(digest a.nersc) ]]
    done
    LC_ALL=C sed 's/SU3_GAUGE_3x3/SU2_GAUGE/' a.nersc >b.nersc
    fails_with 1 "DATATYPE, '4D_SU2_GAUGE'" lq-measure b.nersc
}

@test "bare ILDG data needs -L, and other LIME records are kept" {
    fields | lq-convert -o a.nersc
    {
        tail -c $((384 * 576)) a.nersc | lime ildg-binary-data
        printf 'a\0b%%41\n\xff' | lime "my state"
    } >bare.ildg
    fails_with 1 "give them with -L" lq-measure bare.ildg
    fails_with 1 "does not fit -L" lq-measure -L 4 bare.ildg
    lq-convert -L 2x4x6x8 bare.ildg -o a.lq 2>notice
    grep -q "no checksum" notice
    lq-convert a.lq -o back.ildg
    cmp <(tail -c 152 bare.ildg) <(tail -c 152 back.ildg)
    [[ $(digest back.ildg) == $(digest a.nersc) ]]
}

@test "a header that claims a huge lattice is refused at once" {
    fields | lq-convert -o a.nersc
    for extent in 200 16384 99999999999999999999; do
        LC_ALL=C sed "s/^\(DIMENSION_. = \).*/\1$extent/" a.nersc >huge.nersc
        run -1 limited lq-measure huge.nersc
        run -1 limited lq-measure <(cat huge.nersc)
        [[ $output =~ "not enough memory"|"limit of 2^32"|"not a lattice extent" ]]
    done
}

@test "500 numbered files are one chain, in any order or one at a time" {
    fields -L 2 --precision single | lq-convert -o seed.ildg
    mapfile -t names < <(seq -f conf.%g 200 10 5190)
    tee "${names[@]}" <seed.ildg >/dev/null
    lq-measure -m plaquette conf.* >table
    [[ $(column config <table | xargs -n 1 | sort -n) == $(seq 200 10 5190) ]]
    gzip conf.5190
    lq-measure -m plaquette "$PWD/conf.5190.gz" | grep -v ^ensemble >>table
    [[ $(grep -v '^#' table | cut -f 1,2 | sort -u) == $'L=2x2x2x2,name=conf.\tconf.\nensemble\tchain' ]]
    [[ $(column config <table) == *" 5190" ]]
}

@test "the number in the file wins, then the one in the name, then the place" {
    fields -L 2 | lq-convert -o conf.77.nersc
    lq-convert -q conf.77.nersc -o conf.78.milc
    cp conf.78.milc plain.milc
    [[ $(lq-info conf.77.nersc conf.78.milc plain.milc <(cat plain.milc) | column config) == "2 78 3 4" ]]
    [[ $(lq-info --ensemble E --chain C plain.milc | cut -sf 8,9 | tail -n 1) == $'E\tC' ]]
    [[ $(fields -L 2 -n 3 | lq-convert --to ildg | lq-info | column config) == "2 3 4" ]]
}

@test "files of one name in two folders are two ensembles" {
    mkdir weak strong
    fields -L 2 -n 2 | lq-convert --to ildg -o 'weak/conf.%d'
    fields -L 2 --beta 1 --thermalize 9 | lq-convert --to ildg -o 'strong/conf.%d'
    [[ $(lq-info weak/conf.2 strong/* ./weak/conf.3 | column chain) == "conf. strong/conf. conf." ]]
}

@test "a file for each record overwrites neither another record nor an input" {
    fields -L 2 -n 2 -o a.lq
    lq-convert a.lq -o 'cfg%%s.%03d.%{record}.ildg'
    [[ $(lq-info cfg%s.002.1.ildg cfg%s.003.2.ildg | column format) == "ildg ildg" ]]
    fails_with 2 "an earlier record went to b.2" lq-convert a.lq a.lq -o 'b.%d'
    fails_with 2 "b.3 is both an input and an output" lq-convert b.3 -o 'b.%d'
    fails_with 2 "holds only one field" lq-convert a.lq -o all.nersc
    [[ ! -e all.nersc ]]
    fails_with 2 "no double precision" lq-convert a.lq --to milc --precision double
    fails_with 2 "never little-endian" lq-convert a.lq --to ildg --byte-order little
}

@test "awkward names stay text in headers, tables, XML and output names" {
    name=$'a"b\tc\nEND_HEADER\n%s%n<x>&.'
    fields -L 2 | lq-convert -q --to milc >"${name}7"
    lq-convert "${name}7" -o a.lq
    [[ $(lq-measure -m plaquette a.lq | grep -v '^#' | awk -F '\t' '{ print NF }' | xargs) == "6 6" ]]
    [[ $(lq-info "${name}7" | wc -l) == 3 ]]
    for format in nersc ildg scidac; do
        lq-convert a.lq -o a.$format
        [[ $(digest a.$format) == $(digest a.lq) && $(lq-info a.$format | column config) == 7 ]]
    done
    grep -acF '<chain>a"b\tc\nEND_HEADER\n%s%n&lt;x&gt;&amp;.</chain>' a.scidac
    mkdir out
    lq-convert a.nersc --chain '../up/x' -o 'out/%{chain}%n.%d'
    lq-convert a.lq -o '100%s.lq'
    [[ -f out/_up_x%n.7 && -f 100%s.lq ]]
}

@test "other programs' SciDAC files are not joined at the cost of their numbers" {
    needs_data fields
    cp "$FIELDS"/milc_4x4x4x8_f32.scidac conf.500
    cp conf.500 conf.510
    fails_with 1 "would lose this field's number" lq-convert conf.500 conf.510 -o both.scidac
    [[ ! -e both.scidac ]]
    lq-convert conf.500 conf.510 -o 'new.%d.scidac'
    [[ $(lq-info new.*.scidac | column config) == "500 510" ]]
}

@test "joined files are listed with their own sizes" {
    fields -n 3 | lq-convert --to ildg -o 'c.%d'
    [[ $(cat c.2 c.3 c.4 | lq-info | column bytes) == $(stat -c %s c.2 c.3 c.4 | xargs) ]]
}

@test "a salvage finds the joined fields behind a damaged one, under their own numbers" {
    for format in milc nersc openqcd npy ildg; do
        fields -n 4 | lq-convert -q --to $format | cat >whole
        read -r each _ < <(lq-info whole | column bytes)
        read -ra numbers < <(lq-info whole | column config)
        for place in $((each * 3 / 2)) "$each"; do
            cp whole joined
            overwrite joined "$place" '\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f'
            lq-select --salvage joined -o saved.lq
            [[ $(lq-info saved.lq | column config) == "${numbers[0]} ${numbers[2]} ${numbers[3]}" ]]
            [[ $(lq-select --last 2 saved.lq | digest) == $(lq-select --last 2 whole | digest) ]]
        done
    done
}

@test "a salvage gets past damage to any LIME record, and gives no field another's labels" {
    fields -L 2x2x2x4 -n 4 -o chain.lq
    { lq-select --first 1 chain.lq && lq-select --config 3 chain.lq | lq-smear --ape 0.5 &&
        lq-select --drop 2 chain.lq; } >mixed.lq
    lq-select --config 2 mixed.lq >others.lq
    lq-select --drop 2 mixed.lq >>others.lq
    for format in ildg scidac; do
        lq-convert --to $format mixed.lq | cat >whole
        read -r first second _ < <(lq-info whole | column bytes)
        expected=$(lq-convert --to $format others.lq | lq-measure -m plaquette | grep -v '^#')
        count=0
        mapfile -t heads < <(LC_ALL=C grep -aboP 'Eg\x89\xab' whole | cut -d : -f 1)
        for head in "${heads[@]}"; do
            ((head >= first && head < first + second)) || continue
            places=(0 8 13) # the magic, and two bytes of the length
            [[ $(tail -c +$((head + 17)) whole | head -c 18 | tr -d '\0') != *-binary-data ]] || places+=(16)
            for place in "${places[@]}"; do
                cp whole joined
                flip joined $((head + place))
                [[ $(lq-select --salvage <joined 2>warnings | lq-measure -m plaquette | grep -v '^#') == "$expected" ]]
                grep -q warning warnings
                count=$((count + 1))
            done
        done
        ((count >= 13))
        for cut in 20 150 400; do
            [[ $(head -c $((first + cut)) whole | lq-select --salvage | lq-info | column config) == 2 ]]
        done
    done
}

@test "files with room for it keep the gauge of each field" {
    fields -L 2 | lq-gaugefix --anneal 5 --copies 2 --flips --keep first,best -o fixed.lq
    labels=$(lq-measure -m link_trace,polyakov fixed.lq | column observable)
    [[ $labels == *"link_trace[gauge=landau,anneal=5,copies=2,flips=yes,copy=best]"* ]]
    for format in nersc ildg scidac; do
        [[ $(lq-convert --to $format fixed.lq | lq-measure -m link_trace,polyakov | column observable) == "$labels" ]]
    done
}

@test "a third row that is added on the way out is the one that lq would store" {
    for precision in double single; do
        fields --precision $precision -o two.lq
        for format in nersc ildg npy $([[ $precision == double ]] && echo openqcd || echo milc); do
            cmp <(lq-convert two.lq --to "$format") <(lq-convert two.lq --rows 3 | lq-convert --to "$format")
        done
    done
}

@test "a field that several threads read and write is the same, and its damage is found" {
    export OMP_NUM_THREADS=3
    fields -L 16x16x16x18 --thermalize 0 --precision single | lq-convert --rows 3 --codec plain -o a.lq
    expected=$(stream-reader <a.lq | cksum)
    for format in lq nersc ildg milc; do
        lq-convert -q a.lq --to $format --codec plain -o file
        [[ $(digest file) == "$expected" && $(digest < <(cat file)) == "$expected" ]]
        lq-convert -q a.lq --to $format --codec plain | cmp - file
        run -1 lq-info --verify <(head -c 5000000 file)
        [[ $output == *"cut short"* ]]
        flip file 5000000
        run -1 lq-info --verify file
    done
}
