#!/bin/sh
# A sweep that goes well: what it runs, in what surroundings, and what it leaves.
# shellcheck source=tests/harness/common.sh
. "$SOURCE_DIR/tests/harness/common.sh"

exits 0 poolbench list
has out ccarray vector_keep intrusive arena slab floor jemalloc scudo level-load creates_per_frame

backends=$(($(count "$BUILD_DIR"/workers/*) - 1))

# Exit 0 means that all backends and the floor agree on each checksum.
exits 0 poolbench sweep --rounds 1 --allocator glibc --vary frames=2 --vary warmup_frames=1 --vary heap_age=0 --out built-in
lines built-in/samples.jsonl $(((backends + 1) * $(count "$BUILD_DIR"/workloads/*.ini))) '"status":"ok"'
exits 0 poolbench sweep --workload "$SOURCE_DIR/tests/workloads/format-1.ini" --rounds 3 --out all/new
lines all/new/samples.jsonl $((3 * (3 * backends + 1))) '"status":"ok"'
has out Ranking "usual frame" all/new/report.html
has all/new/summary.csv workload,point,backend,allocator,metric,value,low,high every-key,,floor,mimalloc,frame_ns, \
    every-key,,slab,jemalloc,peak_rss_bytes, every-key,,vector,glibc,drain_max_ns,
lacks all/new/summary.csv frame_p99_ns
has all/new/plots/overview.svg '</svg>'
order() {
    grep "\"round\":$1," all/new/samples.jsonl | cut -d, -f2,3
}
[ "$(order 0)" != "$(order 1)" ] || fail "two rounds ran in the same order"

exits 0 poolbench sweep --workload small.ini --backend SLAB --allocator Scudo --rounds 2 --vary 'SIZE=32, 1KB' --vary thing.make=new,manual
has results/*/summary.csv 'small,size=1KB;thing.make=manual,slab,scudo,frame_ns,'
lines results/*/samples.jsonl 16

exits 0 poolbench sweep --workload small.ini --preset full --backend slab --allocator glibc --rounds 1 --out full
has full/summary.csv small,,slab creates_per_frame=10000 size=4096 retained=25%

# Ten paced frames take a sixth of a second, of which the frames' own time has next to nothing.
started=$(date +%s%N)
exits 0 "$BUILD_DIR/workers/slab" small.ini --set pacing=60Hz --benchmark_repetitions=2 --benchmark_format=json
[ $(($(date +%s%N) - started)) -gt 300000000 ] || fail "paced frames did not wait"
has out '"name": "small/iterations:10/manual_time_mean"' drain_ns
exits 1 "$BUILD_DIR/workers/slab" small.ini --benchmark_filter=nothing

# Workers are pinned, and see their own tuning but nothing inherited.
stand_in vector "{ env; grep Cpus_allowed_list /proc/self/status; } >>'$scratch/seen'"
export MIMALLOC_PAGE_RESET=0 MALLOC_ARENA_MAX=7 BENCHMARK_REPETITIONS=3
exits 0 poolbench sweep --workload small.ini --backend vector --allocator jemalloc,lazy=jemalloc --rounds 1 \
    --tune lazy:MALLOC_CONF=dirty_decay_ms:-1,narenas:1 --out tuned
lines seen 1 MALLOC_CONF=dirty_decay_ms:-1,narenas:1
lines seen 2 libjemalloc
lines seen 0 MIMALLOC_PAGE_RESET
lines seen 0 MALLOC_ARENA_MAX
lines seen 0 BENCHMARK_REPETITIONS
[ "$(grep -cE '^Cpus_allowed_list:.[0-9]+$' seen)" -eq 2 ] || fail "a worker was not pinned"
has tuned/summary.csv small,,vector,lazy,frame_ns
unset POOLBENCH_WORKERS

# The floor's allocator is the same in any order, and each allocator's version is recorded.
exits 0 poolbench sweep --workload small.ini --backend vector,slab --allocator glibc,jemalloc,mimalloc --rounds 1 \
    --today ' Slab : JEMALLOC' --budget '4 ms' --out reversed
has reversed/summary.csv ,floor,mimalloc,frame_ns
lacks reversed/summary.csv ,floor,glibc,
has reversed/run.json '"today": "slab:jemalloc"' '"budget_ns": 4000000'
[ "$(grep -cE '^   "version": "[0-9]+\.[0-9]' reversed/run.json)" -eq 3 ] || fail "an allocator has no version"

# A backend that was built without link-time optimisation is not ranked without a word.
lacks out link-time
export POOLBENCH_WORKERS="$BUILD_DIR/tests/unoptimised-workers"
exits 0 poolbench sweep --workload small.ini --backend vector --allocator glibc --rounds 1 --out unoptimised
has out 'vector was built without link-time optimisation'
unset POOLBENCH_WORKERS

# Samples are of one run only.
cp reversed/samples.jsonl tuned
exits 2 poolbench report tuned
has err 'another run'

mkdir 'my libs'
cp "$(poolbench list | grep -o '/.*libmimalloc.*')" 'my libs/a:b.so'
exits 0 poolbench sweep --workload small.ini --backend vector --allocator 'mine=my libs/a:b.so' --rounds 1 --out spaced

exits 0 script -qec "'$BUILD_DIR/poolbench' sweep --keep-disturbed --workload small.ini --backend slab --rounds 1 --out bar" /dev/null
has out '[###############---------------] 2 of 4'
