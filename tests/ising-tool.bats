#!/usr/bin/env bats
# lq-pa-ising as a command: its files, saving and resuming, and bad input.
load helpers

anneal() {
    lq-pa-ising -L 6 -R 3000 -t 2 -d 0.1 -s 1 "$@"
}

rows() {
    grep -v '^#' "$@"
}

@test "the table starts at beta = 0 and ends exactly at -f" {
    run -0 lq-pa-ising -L 4 -t 1 -s 0
    [[ ${lines[0]} == *' --replicas 20000 '*' --seed 0 '* && ${#lines[@]} == 204 ]]
    [[ ${lines[1]//$'\t'/ } == 'sample run beta e c m_abs m2 m4 beta_free_energy s population ln_z_ratio rho_t families e_min q2 q4 family_entropy binder' ]]
    [[ $(cut -f 3,5,9-14 <<<"${lines[2]}" | xargs) == '0 0 -0.6931471805599453 0.6931471805599453 20000 0 1 20000' ]]
    [[ $(printf '%s\n' "${lines[@]}" | cut -f 3 | sed -n '10p;203p;204p' | xargs) == '0.035 1 # end' ]]
    [[ $(anneal -f 0.25 | rows | cut -f 3 | xargs) == 'beta 0 0.1 0.2 0.25' ]]
}

@test "-o DIR holds PAising's files, with the numbers of the table" {
    anneal -M 2 -f 0.2 -P 5 --reweight --energies -o out/
    [[ $(cd out && LC_ALL=C && echo *) == 'PA_MHR_results_run_0.dat PA_MHR_results_run_1.dat PA_energies_1.dat PA_energies_1_run_1.dat PA_energies_2.dat PA_energies_2_run_1.dat PA_results_run_0.dat PA_results_run_1.dat table.tsv' ]]
    awk '$2 == 1 { for (i = 3; i <= 12; i++) printf "%.5g%s", $i, i < 12 ? " " : "\n" }' out/table.tsv |
        cmp - out/PA_results_run_1.dat
    awk '$2 == 1 { printf "%.5g %.5g %.5g %.5g \n", $3, $20, $21, $22 }' out/table.tsv |
        cmp - out/PA_MHR_results_run_1.dat
    [[ $(awk '{ for (i = 1; i <= NF; i++) sum += $i; printf "%.5g %d", sum / NF / 36, NF }' out/PA_energies_2_run_1.dat) == \
        "$(tail -n 1 out/PA_results_run_1.dat | cut -d ' ' -f 2,9)" ]]
    anneal -M 2 -f 0.2 --reweight -o table.tsv
    cmp table.tsv out/table.tsv
}

@test "a sample is the same alone as among others, and has its own folder" {
    anneal --couplings bimodal --samples 4-5 -o both
    anneal --couplings bimodal --samples 5 -o one
    cmp both/sample_5/PA_results_run_0.dat one/PA_results_run_0.dat
    run -1 cmp both/sample_{4,5}/PA_results_run_0.dat
}

@test "a seed gives one table for any number of threads, and a seed from the system is recorded" {
    for options in '-L 10 -R 9000 --couplings bimodal' '-L 128 -R 100'; do
        read -ra words <<<"$options"
        cmp <(OMP_NUM_THREADS=1 anneal "${words[@]}") <(OMP_NUM_THREADS=3 anneal "${words[@]}")
    done
    lq-pa-ising -L 4 -t 1 -d 0.5 >first
    read -ra history <first
    lq-pa-ising "${history[@]:3}" | cmp - first
    run -1 cmp first <(lq-pa-ising -L 4 -t 1 -d 0.5)
}

@test "resumed runs end as undisturbed ones do" {
    glass=(--dimensions 3 --couplings bimodal --samples 1-2 -M 2)
    anneal "${glass[@]}" -f 0.3 --save early.lq >/dev/null
    lq-pa-ising --resume early.lq -f 0.6 --save - -o /dev/null | lq-pa-ising --resume - --reweight >resumed
    anneal "${glass[@]}" --reweight | rows | cmp - <(rows resumed)
    [[ $(grep -c '^# lq-pa-ising' resumed) == 3 ]]
}

@test "a population saved by release 0.1.0 resumes" {
    lq-pa-ising --resume "$BATS_TEST_DIRNAME/data/population-0.1.0.lq" -t 0 -f 1.000001 | rows >table
    [[ $(cut -f 1,3,15 table | xargs) == 'sample beta e_min 1 0 -0.625 1 0.5 -1.125 1 1 -1.125 1 1.000001 -1.125' ]]
    # Without sweeps, the restored spins and couplings give about the saved energy.
    near "$(awk 'END { print $4 }' table)" -1.078947 0.02
}

@test "saved jobs combine, unless they repeat a run or differ" {
    anneal --save 1.lq >/dev/null
    anneal -s 2 --save 2.lq >/dev/null
    anneal -s 3 -d 0.2 --save steps.lq >/dev/null
    anneal -s 3 -L 4 --save size.lq >/dev/null
    [[ $(cat 1.lq 2.lq | lq-pa-ising --resume - --combine | rows | awk 'END { print $1, $NF }') == '1 2' ]]
    fails_with 1 'would count twice' lq-pa-ising --resume <(cat 1.lq 2.lq 1.lq)
    fails_with 1 'step 1 is at beta = 0.2' lq-pa-ising --resume <(cat 1.lq steps.lq)
    fails_with 1 'it has length=4' lq-pa-ising --resume <(cat 1.lq size.lq)
    fails_with 2 '--replicas 5 conflicts with the saved --replicas 3000' lq-pa-ising --resume 1.lq -R 5
    fails_with 2 'beyond -f 0.5' lq-pa-ising --resume 1.lq -f 0.5
    fails_with 2 'both an input and an output' lq-pa-ising --resume 1.lq --save 1.lq
    fails_with 1 'holds no population' lq-pa-ising --resume <(lq-gen -L 2 -n 1 --thermalize 0)
    fails_with 1 'cut short' lq-pa-ising --resume <(head -c 2000 1.lq)
}

@test "joined samples keep their own folders and seeds, and never mix with a ferromagnet" {
    anneal --couplings bimodal --save 1.lq >/dev/null
    anneal --couplings bimodal --samples 2 -s 7 --save 2.lq -o alone
    cat 1.lq 2.lq | lq-pa-ising --resume - -o out --save joined.lq
    [[ $(echo out/*) == 'out/sample_1 out/sample_2 out/table.tsv' ]]
    cmp alone/PA_results_run_0.dat out/sample_2/PA_results_run_0.dat
    [[ $(grep -a '^seed=' joined.lq | xargs) == 'seed=1 seed=7' ]]
    anneal --save ferro.lq >/dev/null
    fails_with 1 'cannot be joined' lq-pa-ising --resume <(cat ferro.lq 1.lq) --combine
    fails_with 1 'cannot be joined' lq-pa-ising --resume <(cat 1.lq ferro.lq) --combine
    fails_with 1 'must follow one another' lq-pa-ising --resume <(cat 1.lq 2.lq 1.lq)
}

@test "samples that happen to share their couplings resume" {
    # A 2 x 2 lattice has only 256 sets of couplings.
    anneal -L 2 -R 100 -d 1 --couplings bimodal --samples 1-257 --save all.lq | rows >table
    lq-pa-ising --resume all.lq | rows | cmp - table
}

@test "no output replaces another or an input, however it is spelt" {
    fails_with 2 'two outputs' anneal -o table.tsv --density ./table.tsv
    fails_with 2 'two outputs' anneal -o out --save out/table.tsv
    fails_with 2 'two outputs' anneal -o out -M 2 --combine --density out/combined.tsv
    anneal --couplings-out out/table.tsv >/dev/null
    fails_with 2 'both an input and an output' anneal --couplings out/table.tsv -o out
}

@test "runs that an earlier job left in the folder are kept, and pointed out" {
    anneal -M 3 -o out
    [[ -z $(anneal -M 3 -o out 2>&1) ]]
    fails_with 0 'out also holds the files of an earlier job, from run 2 on' anneal -M 2 -o out
    [[ -s out/PA_results_run_2.dat ]]
}

@test "couplings read back in any order, counted from 0 or 1, and as a spreadsheet saves them" {
    anneal --couplings bimodal --couplings-out bonds | rows | cut -f 2- >drawn
    awk '/^[0-9]/ { print $2 + 1, $1 + 1, $3 }' bonds | tac >reversed
    awk 'BEGIN { print "J;i;j;note\r" } /^[0-9]/ { printf "%+d.0;%d;%d;x\r\n", $3, $1, $2 }' bonds >sheet
    for file in bonds reversed sheet; do
        anneal --couplings $file | rows | cut -f 2- | cmp - drawn
    done
}

@test "a malformed couplings file is refused with its cause" {
    anneal --couplings-out table >/dev/null
    grep '^[0-9]' table >bonds
    refuses() {
        sed "$1" bonds >bad
        fails_with 1 "$2" anneal --couplings bad -o out
        [[ ! -e out ]]
    }
    refuses 5d 'bad: there are 71 bonds, but -L 6 --dimensions 2 has 72'
    refuses 5p 'line 73: there are more than the 72 bonds'
    refuses '5s/1$/0.5/' "line 5: the coupling '0.5' is neither 1 nor -1"
    refuses '5s/1$/up/' 'line 5'
    refuses '5s/1$/NA/' 'line 5'
    refuses '5s/^2/20/' 'line 5: sites 20 and 3 are not neighbours'
    refuses '5s/^2/4/' 'line 7: sites 3 and 4 already have their bond'
    refuses '5s/^2/99/' "line 5: '99' is not one of the 36 sites"
    refuses '5s/^2/36/' 'line 5: there is no site 36'
    refuses 's/\t1$//' 'there are 2 columns'
    fails_with 1 'absent' anneal --couplings absent
}

@test "bad values are refused with their cause" {
    fails_with 2 'even L' lq-pa-ising -L 7
    fails_with 2 'limit of 2^30 spins' lq-pa-ising -L 2000 --dimensions 3
    fails_with 2 'not 2 or 3' lq-pa-ising --dimensions 4
    fails_with 2 '--replicas: 0 is below' lq-pa-ising -R 0
    fails_with 2 '--step: 0 is not above 0' lq-pa-ising -d 0
    fails_with 2 '--step: -0.1 is not above 0' lq-pa-ising -d -0.1
    fails_with 2 'limit of 1000000 steps' lq-pa-ising -d 1e-9
    fails_with 2 '--samples needs --couplings bimodal' lq-pa-ising --samples 1-3
    fails_with 2 "'3-1' is neither" lq-pa-ising --couplings bimodal --samples 3-1
    fails_with 2 '--combine needs several' lq-pa-ising --combine
    fails_with 2 '--energies needs a folder' lq-pa-ising --energies
    fails_with 2 'two outputs' lq-pa-ising --save -
    echo kept >file
    fails_with 2 'is a file' lq-pa-ising -o file
    fails_with 1 '2000000000 replicas of 1048576 spins' lq-pa-ising -L 1024 -R 2000000000
    fails_with 1 'No space left' anneal -o /dev/full
}

@test "a population that dies out leaves no table, and a small one gets a warning" {
    fails_with 1 'the population died out' anneal -R 2 -t 1 -d 0.01 -M 1000 -o lost.tsv --save lost.lq
    [[ -z $(ls -A) ]]
    fails_with 0 'warning: the population is too small to trust' anneal -R 200
    [[ -z $(anneal 2>&1 >/dev/null) ]]
}
