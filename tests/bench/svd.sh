#!/usr/bin/env bash
# The SVD beside LAPACK and cuSOLVER, and then the whole command.
set -euo pipefail

svd-peers cpu 1 1024 1024 0 dgejsv double-double
svd-peers cpu 1 1024 1024 24 dgejsv
for decades in 0 24; do OMP_NUM_THREADS=1 svd-peers cpu 1 1024 1024 "$decades" dgejsv; done

if lq-svd --device gpu <<<1 >/dev/null; then
    for decades in 0 24; do
        for shape in 1024:1024 2048:2048 4096:4096 16384:512; do
            svd-peers gpu 1 "${shape%:*}" "${shape#*:}" "$decades" gesvdj gesvdp
        done
    done
    for batch in 100000:4 100000:8 20000:16 20000:32; do
        svd-peers gpu "${batch%:*}" "${batch#*:}" "${batch#*:}" 0 gesvdjBatched
    done
    svd-peers gpu 1 1024 1024 0 double-double
fi

for file in A.npy A.mtx; do
    svd-matrix 1 4096 4096 0 "$file"
    TIMEFORMAT="lq-svd --left U.npy --right V.npy $file: %R s"
    time lq-svd -v --left U.npy --right V.npy "$file" 2>&1 >/dev/null | grep -v ' ms: '
done
