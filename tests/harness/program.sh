#!/bin/sh
# The user's own programs. Their frame times are made up, so the figures are known.
# shellcheck disable=SC2016
# shellcheck source=tests/harness/common.sh
. "$SOURCE_DIR/tests/harness/common.sh"

cp "$BUILD_DIR/tests/harness/frame_writer_pie" game
cp "$BUILD_DIR/tests/harness/frame_writer_fixed" 'fixed game'
cp "$BUILD_DIR/tests/harness/frame_writer_static" static-game
mkdir temporary
export TMPDIR="$scratch/temporary"

exits 0 poolbench sweep --program 'stock=./game 8000000 40' --program " new = cd temporary && '../fixed game' 4000000 1" \
    --rounds 3 --out run
lines run/samples.jsonl 18 '"status":"ok"'
has run/summary.csv program,,stock,glibc,frame_ns,8000000, program,,new,mimalloc,frame_ns,4000000, \
    program,,new,jemalloc,drain_ns,500,
lacks run/summary.csv floor
has run/run.json '"today": "stock:glibc"'
has run/report.html stock
[ "$(figure run stock,glibc,peak_rss_bytes)" -gt 40000000 ] || fail "the peak leaves out the program's memory"
[ "$(figure run new,glibc,peak_rss_bytes)" -lt 20000000 ] || fail "the peak is not the program's own"
[ -z "$(ls temporary)" ] || fail "the frames were left behind"
exits 0 poolbench recommend run --json
has out '"new"'

# Scenes and sizes; each process is pinned, and has its own allocator alone.
export MALLOC_ARENA_MAX=7
seen='{ echo {workload} {SIZE} "${size:-x}"; env; grep Cpus_allowed_list /proc/self/status; } >>seen'
exits 0 poolbench sweep --program "a=$seen; ./game {size}000 1" --workload bullets,list --vary size=2,30 \
    --allocator lazy=jemalloc --tune lazy:MALLOC_CONF=narenas:1 --rounds 1 --out scenes
has scenes/summary.csv bullets,size=2,a,lazy,frame_ns,2000, list,size=30,a,lazy,frame_ns,30000,
has seen 'bullets 30 x' 'list 2 x'
lines seen 4 MALLOC_CONF=narenas:1
[ "$(grep -c '^LD_PRELOAD=.*libjemalloc' seen)" -eq 4 ] || fail "the allocator was not preloaded"
lines seen 0 MALLOC_ARENA_MAX
[ "$(grep -cE '^Cpus_allowed_list:.[0-9]+$' seen)" -eq 4 ] || fail "a program was not pinned"

# frames NAME OPTION...: sweeps a program that writes the file NAME.
frames() {
    name=$1
    shift
    rm -rf "$name-run"
    exits 0 poolbench sweep --program "a=cat $name >\"\$POOLBENCH_FRAMES\"" --allocator glibc --rounds 1 --out "$name-run" "$@"
}

# The warm-up is left out of the mean, but a spike in it is seen. The very first frame is the program's start.
{ printf '%s\n' 9000000 700000 3000 3000 && yes 1000 | head -n 36; } >spike
frames spike
has spike-run/summary.csv a,glibc,frame_ns,1000, a,glibc,frame_max_ns,700000,
lacks spike-run/summary.csv drain_ns
frames spike --warmup 0
has spike-run/summary.csv a,glibc,frame_ns,243550, a,glibc,frame_max_ns,9000000,

printf '\357\273\2771000 10\r\n\r\n  2e3\t30.0 \r\n3000   20' >untidy
frames untidy
has untidy-run/summary.csv a,glibc,frame_ns,2000, a,glibc,drain_ns,20,

exits 0 poolbench sweep --program 'a=./static-game 5000 1' --allocator system --rounds 1 --out static
has static/summary.csv a,system,frame_ns,5000,

# Resuming, and a program that is rebuilt.
sed -i '7,$d' run/samples.jsonl
touch -r 'fixed game' built
touch -d 2001-01-01 'fixed game'
exits 2 poolbench sweep --resume --out run
has err "the first that differs is 'new'"
touch -r built 'fixed game'
exits 0 poolbench sweep --resume --out run
lines run/samples.jsonl 18
exits 1 poolbench sweep --program 'a=./game 1000 1; touch -d 2002-01-01 game' --out rebuilt
has err 'the program was rebuilt during the sweep'
lines rebuilt/samples.jsonl 0

# Two runs compare by label.
for time in 1000000 1500000; do
    exits 0 poolbench sweep --program "a=./game $time 1" --allocator glibc --rounds 6 --out "run-$time"
    sed -i 's/"busy_wall_ns":[^,}]*/"busy_wall_ns":1/' "run-$time/samples.jsonl" # as on a quiet machine
done
exits 0 poolbench compare run-1000000 run-1000000
exits 1 poolbench compare run-1000000 run-1500000
