#!/usr/bin/env bash
# A field of more than 4 GiB through a file of each format. It takes some minutes, 10 GB of memory
# and 10 GB under $TMPDIR, so it runs only with LQ_LONG=1.
set -euo pipefail
export LQ_DEVICE=cpu
[[ ${LQ_LONG:-} ]] || { echo "skipped; LQ_LONG=1 runs it" && exit; }

# round_trips EXTENTS PRECISION NAME...
round_trips() {
    local expected name
    lq-gen -L "$1" --precision "$2" -n 1 --seed 1 --thermalize 0 -o two-rows.lq
    lq-convert two-rows.lq --rows 3 -o field.lq
    rm two-rows.lq
    expected=$(stream-reader <field.lq | cksum)
    ((${expected#* } > 1 << 32))
    for name in "${@:3}"; do
        lq-convert field.lq --codec plain -o "$name"
        lq-info "$name" >/dev/null
        [[ $(lq-convert "$name" | stream-reader | cksum) == "$expected" ]]
        echo "$name: $(stat -c %s "$name") bytes, the same ${expected#* } bytes of links"
        rm "$name"
    done
}

round_trips 48x48x48x68 double a.{lq,nersc,ildg,scidac,openqcd,npy,ildg.tar,npy.zip}
round_trips 64x64x64x58 single a.milc
