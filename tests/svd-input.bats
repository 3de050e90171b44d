#!/usr/bin/env bats
load helpers
load svd

# is VALUE...: standard input is a matrix, or a batch, with these singular values.
is() {
    printf '%s\n' "$@" >exact
    sigma | matches exact 1e-15
}

# refused TEXT: standard input is refused with that cause.
refused() {
    cat >input
    fails_with 1 "$1" lq-svd <input
}

@test "Matrix Market: every layout, field and symmetry" {
    market 'array real general' '3 2' 3 4 0 0 0 2 | is 5 2
    market 'array integer symmetric' '2 2' 3 1 3 | is 4 2
    market 'array real skew-symmetric' '3 3' 1 2 2 | is 3 3 0
    market 'array complex hermitian' '2 2' '3 0' '0 1' '3 0' | is 4 2
    market 'array complex symmetric' '2 2' '4 0' '0 3' '4 0' | is 5 5
    market 'coordinate real general' '% a comment' '' '2 3 3' '2 3 4' '1 1 1' $'2 2\t\t3' | is 5 1
    market 'coordinate pattern symmetric' '2 2 3' '1 1' '2 1' '2 2' | is 2 0
    market 'coordinate complex skew-symmetric' '2 2 1' '2 1 3 4' | is 5 5
    market 'Coordinate Complex Hermitian' '2 2 3' '1 1 3 0' '1 2 0 1' '2 2 3 0' | is 4 2
    { echo '% saved by hand' && market 'coordinate real general' '3 3 1' '1 1 7'; } | is 7 0 0
}

@test "Matrix Market: a header that disagrees with the entries" {
    market 'array real general' '2 2' 1 2 3 | refused 'promises 4 entries, but there are 3'
    market 'array real general' '1 1' 1 2 | refused 'line 4: the header promises only 1'
    market 'array real general' '1 1' '1 2' | refused 'line 3: array real needs 1 on a line'
    market 'array integer general' '1 1' 1.5 | refused 'says integer'
    market 'array real symmetric' '2 3' | refused 'cannot be 2 x 3'
    market 'array complex hermitian' '1 1' '1 2' | refused 'the diagonal is not real'
    market 'coordinate real skew-symmetric' '2 2 1' '1 1 1' | refused 'the diagonal is not zero'
    market 'coordinate real general' '8 8 1' '9 1 1' | refused 'line 3: row 9 is outside 1..8'
    market 'coordinate real general' '8 8 1' '1 0 1' | refused 'column 0 is outside 1..8'
    market 'coordinate real symmetric' '2 2 2' '2 1 1' '1 2 1' | refused 'was given before'
    market 'coordinate real general' '-1 2 0' | refused '-1 is not a size'
    market 'coordinate real general' | refused 'the line of sizes is missing'
    market 'coordinate rational general' | refused "'rational' is not one of"
}

@test "a sparse header whose dense form would not fit is refused at once" {
    market 'coordinate real general' '5000000 5000000 1' '1 1 1' |
        refused 'not enough memory for a dense 5000000 x 5000000 matrix'
}

@test "NaN and infinity are named by row and column in every format" {
    printf '1 2 3\n4 5 nan\n' | refused 'row 2, column 3 is NaN'
    printf '1 1e999\n' | refused 'row 1, column 2 is infinite'
    market 'array real general' '2 2' 1 -inf 3 4 | refused 'row 2, column 1 is infinite'
    market 'coordinate complex general' '2 2 1' '1 2 0 NaN' | refused 'row 1, column 2 is NaN'
    npy '>f4' True '2, 2' 00000000 7fc00000 00000000 00000000 | refused 'row 2, column 1 is NaN'
}

@test "plain rows as people save them" {
    printf '3 4 0\n0 0 2' | is 5 2
    printf '# A\n\n  3\t4  0 # first\n0 0 +2.0D0\n' | is 5 2
    printf '\xef\xbb\xbf3, 4, 0,\r\n"0","0","2",\r\n,,,\r\n' | is 5 2
    printf '3;4;0\r0;0;2\r' | is 5 2
    printf '\xe2\x88\x923.0-120 0.4-119\n' | is 5e-120
    printf '0 1 2 3\n0 0 3 -2\n' | is 3.7416573867739414 3.6055512754639893
    printf '0.0,1,2,2\n4.0,0,0,0\n' | is 4 3
}

@test "plain rows that are ragged or ambiguous" {
    printf '1 2\n\n3\n' | refused 'line 3: row 2 has length 1, but those before it have length 2'
    printf 'a b\n1 2\n' | refused "line 1: 'a' is not a real number"
    printf '1,5;2,5\n' | refused 'a decimal comma must be a point'
    printf '#DIV/0!,2\n3,4\n' | refused "line 1: '#DIV/0!' is not"
    printf '5%% 6%%\n' | refused "line 1: '5%' is not"
    printf '1,,2\n' | refused 'a number is missing'
    printf '\t1\t2\t\n1\t\t3\n' | refused 'line 2: a number is missing between two tabs'
    printf '"1,5","2,5"\n' | refused 'a decimal comma must be a point'
    printf '0,1,2\n0.5,1.0,3.0\n' | refused 'may name the columns'
    printf '1\x002\n' | refused 'not Matrix Market, .npy, a stream or UTF-8 text'
    printf '# nothing\n' | refused 'there are no numbers'
}

@test "long text keeps its numbers and its line count, and one line may be longer still" {
    awk 'BEGIN { for (i = 0; i < 1000000; i++) print "0.5000" }' >column
    is 500 <column
    tr '\n' ' ' <column | is 500
    echo x >>column
    refused "line 1000001: 'x'" <column
}

@test ".npy: both orders, both widths, complex, whole numbers, batches" {
    local zero=00000000 two=40000000 three=40400000 four=40800000
    npy '>f4' False '2, 3' $three $four $zero $zero $zero $two | is 5 2
    npy '>f4' True '2, 3' $three $zero $four $zero $zero $two | is 5 2
    npy '<f8' False '1, 2' 0000000000000840 0000000000001040 | is 5
    npy '>c8' True '2, 1' $three $zero $zero $four | is 5
    npy '<c16' False '1, 1' 0000000000000840 0000000000001040 | is 5
    npy '<i2' False '2, 2' 0400 fdff 0300 0400 | is 5 5
    npy '|u1' False '2, 1, 2' 03 04 05 0c | is 5 13
    npy '|u1' True '2, 1, 2' 03 05 04 0c | is 5 13
    { npy '|i1' False '1, 1' ff && npy '|u1' False '1, 1' ff; } | is 1 255
}

@test ".npy: what is no matrix, or not whole" {
    npy '|u1' False '2,' 01 02 | refused 'a matrix has 2 axes'
    npy '|u1' False '2, 2' 01 02 | refused 'cut short'
    npy '|u1' False '1, 1' 01 02 | refused 'more bytes than'
    npy '<f8' False '5000000, 5000000' | refused 'not enough memory'
}

@test "every format gives the same values, compressed or not" {
    svd-matrix 1 9 5 24 first.npy
    sigma first.npy >expected
    for name in a.npy a.mtx a.lq; do
        svd-matrix 1 9 5 24 $name
        sigma $name | cmp - expected
        gzip <$name | sigma | cmp - expected
    done
}

@test "a stream must be whole and hold a matrix; other records are passed over" {
    lq-gen -L 2 -n 1 --thermalize 0 --seed 1 -o field.lq
    svd-matrix 1 4 4 0 a.lq
    refused 'holds no matrix' <field.lq
    cat field.lq a.lq | sigma | cmp - <(sigma a.lq)
    head -c -1 a.lq | refused 'standard input'
}
