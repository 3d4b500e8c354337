#!/bin/sh
# A program that goes wrong fails its own cell, with the cause. Bad usage is refused.
# shellcheck disable=SC2016
# shellcheck source=tests/harness/common.sh
. "$SOURCE_DIR/tests/harness/common.sh"

cp "$BUILD_DIR/tests/harness/frame_writer_pie" game
cp "$BUILD_DIR/tests/harness/frame_writer_static" static-game

# fails CAUSE COMMAND OPTION...
fails() {
    cause=$1
    command=$2
    shift 2
    rm -rf run
    exits 1 poolbench sweep --program 'good=./game 1000 1' --program "bad=$command" --allocator mimalloc --rounds 2 \
        --out run "$@"
    has err "program, bad on mimalloc: failed: " "$cause"
    lines run/samples.jsonl 1 '"status":"failed"'
    has run/summary.csv good,mimalloc,frame_ns
    lacks run/summary.csv bad,mimalloc,frame_ns
}

# writes CAUSE FORMAT OPTION...
writes() {
    # shellcheck disable=SC2059
    printf -- "$2" >written
    cause=$1
    shift 2
    fails "$cause" 'cat written >"$POOLBENCH_FRAMES"' "$@"
}

fails 'crashed: Segmentation fault' './game 1000 1; sh -c "kill -SEGV \$\$"; exit'
fails 'exited with status 3: no level 7' './game 1000 1; echo no level 7 >&2; exit 3'
fails 'exited with status 127' ./missing
fails 'wrote no frames' true
fails 'more than 128 MB of frames' 'truncate -s 129M "$POOLBENCH_FRAMES"; sleep 100'
fails 'static-game is linked statically' 'POOLBENCH_FRAMES=/dev/stdout ./static-game 1000 1 >"$POOLBENCH_FRAMES"'
fails 'did not reach the process' './static-gam? 1000 1'
fails 'did not reach the process' 'LD_PRELOAD= ./game 1000 1'
fails 'does not serve malloc' 'LD_PRELOAD=${LD_PRELOAD%:*} ./game 1000 1'
writes "POOLBENCH_FRAMES:2: expected FRAME_NS or FRAME_NS DRAIN_NS, and found '16 ms'" '1000\n16 ms\n'
for rubbish in -5 nan 0x10 1,000 '1 1 1' '1\000' '\377\001'; do
    writes 'POOLBENCH_FRAMES:1: expected' "$rubbish\n"
done
writes 'some lines have a drain time' '1000 10\n1000\n'
writes 'the drain is longer than its frame' '10 1000\n'
writes "not the clock's value" '1798000000000000000\n'
writes 'write them in nanoseconds' '16.7\n16.6\n'
writes '--warmup 2 leaves none' '1000\n1000\n' --warmup 2

# What a hung program started ends with it.
exits 1 poolbench sweep --program 'a=flock held sleep 100 & wait' --allocator glibc --timeout 1 --out hung
has err 'the program hung: no result in 1 s'
flock -w 20 held true || fail "a process was left running"

rm -r run
refused 'takes LABEL=COMMAND' --program ./game
refused 'takes LABEL=COMMAND' --program './game --level=3'
refused 'takes LABEL=COMMAND' --program a=
refused 'no colon or comma' --program a:b=./game
refused "program 'A' is given twice" --program a=./game --program A=./game
refused 'cannot go with --backend' --program a=./game --backend slab
refused 'needs {workload}' --program a=./game --workload particles
refused 'name the workloads with --workload' --program 'a=./game {workload}'
refused "the command of 'b' needs {size}" --program 'a=./game {size}' --program b=./game --vary size=1,2
refused 'may have only letters' --program 'a=./game "{workload}"' --workload '$(touch ran)'
refused 'list is given twice' --program 'a=./game {workload}' --workload list,list
refused "unknown program 'vector'" --program a=./game --today vector
refused 'does not serve malloc' --program a=./game --allocator "fake=$BUILD_DIR/tests/harness/libno_malloc.so"
