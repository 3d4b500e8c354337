#!/bin/sh
# A sample that shared its core is measured again, and never counts.
# shellcheck disable=SC2016
# shellcheck source=tests/harness/common.sh
. "$SOURCE_DIR/tests/harness/common.sh"

# These workers state their own times, so the real load on the machine does not matter. vector has half of its
# core, in as many attempts as the file "busy" says.
stated='sed "s/\"busy_wall_ns\":[^,]*/\"busy_wall_ns\":$wall/; s/\"busy_cpu_ns\":[^,]*/\"busy_cpu_ns\":1000000000/"'
for backend in floor slab; do
    stand_in $backend "wall=1000000000; \"\$BUILD_DIR/workers/$backend\" \"\$@\" | $stated; exit"
done
stand_in vector 'echo >>attempts; wall=$((1000000000 * (1 + ($(wc -l <attempts) <= $(cat busy)))));
    "$BUILD_DIR/workers/vector" "$@" | '"$stated; exit"

sweep() {
    rm -f attempts
    "$BUILD_DIR/poolbench" sweep --workload small.ini --backend slab,vector --allocator glibc --rounds 2 "$@"
}

echo 2 >busy
exits 0 sweep --out passing
lines attempts 4
lines passing/samples.jsonl 0 '"busy_wall_ns":2000000000'
has passing/summary.csv ,vector,glibc,frame_ns

echo 100 >busy
sweep --out lasting >out 2>err || true
lines attempts 6
has out disturbed
has lasting/summary.csv ,slab,glibc,frame_ns
lacks lasting/summary.csv ,vector,glibc,frame_ns

echo 0 >busy
exits 0 sweep --out lasting --resume
lines attempts 2
has lasting/summary.csv ,vector,glibc,frame_ns

# A program has no such times of its own. This one shares its core with a real busy loop.
core=$(sed -n 's/.*"core": \([0-9]*\).*/\1/p' lasting/run.json)
taskset -c "$core" timeout 600 sh -c 'while :; do :; done' &
loop=$!
"$BUILD_DIR/poolbench" sweep --allocator glibc --rounds 1 --out program \
    --program 'a=i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done; echo 1000 >"$POOLBENCH_FRAMES"' >out 2>err || true
kill $loop
has out disturbed
lacks program/summary.csv frame_ns
