#!/bin/sh
# A worker that goes wrong costs its own cell alone.
# shellcheck source=tests/harness/common.sh
. "$SOURCE_DIR/tests/harness/common.sh"

# shellcheck disable=SC2016
stand_in arena 'kill -SEGV $$'
stand_in ccarray 'sleep 100'
stand_in intrusive 'ulimit -v 100000; set -- --sample=1 --set=size=8MB small.ini'
stand_in vector_keep 'echo nonsense; exit 0'
exits 1 poolbench sweep --workload small.ini --backend arena,ccarray,intrusive,vector_keep,slab,vector \
    --allocator glibc --rounds 3 --timeout 2 --out run
has out 'Segmentation fault' 'hung: no result in 2 s' 'out of memory' 'without a result'
lines run/samples.jsonl 4 '"status":"failed"'
lines run/samples.jsonl 9 '"status":"ok"'
has run/summary.csv small,,slab,glibc,frame_ns small,,vector,glibc,frame_ns
lacks run/summary.csv ,arena,glibc,frame_ns
rm -r stand-ins

# One that does other work is not ranked.
stand_in arena 'set -- "$@" --seed=99'
exits 1 poolbench sweep --workload small.ini --allocator glibc --rounds 1 --out other-work
has out checksum
lacks other-work/summary.csv ,arena,glibc,frame_ns
rm -r stand-ins

stand_in arena 'echo "size = 80" >>small.ini'
exits 1 poolbench sweep --workload small.ini --backend arena --allocator glibc --rounds 1 --out edited
has out 'the file has changed since the sweep began'

# shellcheck disable=SC2016
stand_in arena 'touch -d 2001-01-01 "$0"'
exits 1 poolbench sweep --workload small.ini --backend arena --allocator glibc --rounds 1 --out rebuilt
has err 'the worker was rebuilt during the sweep'
