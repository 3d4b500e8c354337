#!/bin/sh
# replay, inspect and sweep on traces, through the driver.
# Usage: commands.sh sanitizers=[LIST] BACKEND...
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
sanitizers=${1#sanitizers=}
shift

# The unit tests hold the other backends between these two.
for trace in "$SOURCE_DIR"/tests/conformance/*.trace; do
    for backend in ccarray vector vector_keep; do
        exits 0 poolbench replay "$trace" --backend "$backend" --events
        cmp out "${trace%.trace}.${backend%_keep}" || fail "$backend differs on $trace"
    done
done

sed -n '/^autopool-trace 3$/,/^release 1/p' "$SOURCE_DIR/docs/traces.md" >manual.trace
printf 'autopool-trace 1\nclass s 8\ncreate 1 s\nrelease 1\n' >misuse.trace
for backend in "$@"; do
    exits 0 poolbench replay manual.trace --backend "$backend" --events
    [ "$(cat out)" = '12: 1 2' ] || fail "$backend printed $(cat out)"
    exits 2 poolbench replay misuse.trace --backend "$backend" --events
    has err 'misuse.trace:4: release 1: one too many'
    [ ! -s out ] || fail "$backend printed events for a misuse"
done

# Recordings of the example game in each format, which must open whole in every release.
for stored in 1:3032 2:3067 3:3067; do
    trace=$SOURCE_DIR/tests/trace/format-${stored%:*}.trace.gz
    exits 0 poolbench inspect "$trace"
    has out 'frames             12' "creates            ${stored#*:},"
    for backend in "$@"; do
        exits 0 poolbench replay "$trace" --backend "$backend"
        has out "frames 12, objects ${stored#*:}"
    done
done

# 40 frames of 30 strings and 10 sprites. Each sprite has two actions, and lives for 5 frames. No end mark.
awk 'BEGIN {
    print "autopool-trace 2\n#@ recording\nclass text[2],x=y 56 plain\nclass sprite 536\nclass action 88"
    print "visit sprite 512 128 50%\ndraw 64KB"
    for (frame = 0; frame < 40; frame++) {
        for (i = 0; i < 10; i++) {
            id = frame * 100 + i * 10 + 1
            print "new " id " sprite\nretain " id "\nautorelease " id
            print "malloc " id + 6 " 40\nfinally " id " free " id + 6 "\nmalloc " id + 7 " 24\nfree " id + 7
            for (j = 1; j <= 2; j++) print "create " id + j " action\nretain " id + j "\nfinally " id " release " id + j
            for (j = 3; j <= 5; j++) print "create " id + j " text[2],x=y"
            if (frame >= 5) print "release " id - 500
        }
        print "drain\n#@ frame 16000000 40000"
    }
    printf "create 99"
}' | gzip >'my game.trace.gz'

exits 0 poolbench inspect 'my game.trace.gz' --write-workload game.ini
has out 'Your drain is 40.0 microseconds of a 16 ms frame' 'median 60' '50.0% outlive'
has err 'cut off' '40 whole frames'
has game.ini 'children = 2' 'child = action' 'lifetime = 5' 'retained = 100%' '[class text_2__x_y]' 'finalizer = no'
has game.ini 'reads = 256' 'writes = 64' 'side_allocations = 1' 'temporary_allocations = 1' 'side_size = 32' 'draw_bytes = 65536'
cp game.ini kept.ini
exits 2 poolbench inspect manual.trace --write-workload game.ini
cmp game.ini kept.ini || fail 'inspect overwrote a file'
exits 2 poolbench inspect
exits 0 poolbench inspect --help
has out Examples

# A sanitizer serves malloc itself, so a sweep rightly refuses to measure under one.
[ -z "$sanitizers" ] || exit 0

# A sweep fails unless all backends agree on the checksum.
cp "$SOURCE_DIR/tests/conformance/random-reentrant.trace" .
exits 0 poolbench sweep --workload 'my game.trace.gz,random-reentrant.trace' --allocator glibc --rounds 2 --out traces
has err 'cut off'
for backend in "$@" floor; do
    has traces/summary.csv ",$backend,glibc,frame_ns,"
done
exits 0 poolbench sweep --workload game.ini --backend vector --allocator glibc --rounds 2 --out like
has like/summary.csv 'my_game-like,,vector,glibc,frame_ns,'

printf 'autopool-trace 1\nclass s 8\ncreate 1 s\ncreate 2 s\nfinally 1 retain 2\ndrain\n' >order.trace
exits 2 poolbench replay order.trace --backend ccarray
has err 'order.trace:5: retain 2'
exits 0 poolbench sweep --workload order.trace --backend ccarray,vector --allocator glibc --rounds 2 --out order
cat out err >all
has all 'order.trace:5: retain 2'
has order/summary.csv ',vector,glibc,frame_ns,'
lacks order/summary.csv ',ccarray,glibc,frame_ns,'
exits 2 poolbench sweep --workload misuse.trace --out misuse
has err 'misuse.trace:4:'

# The error to expect is smaller with uses, unless they are not played.
watched=$SOURCE_DIR/tests/trace/format-3.trace.gz
exits 0 poolbench sweep --workload "$watched" --backend vector,slab --allocator glibc --rounds 2 --vary frames=12 --out uses
has uses/run.json '"plays_uses": true'
has uses/report.html 'typically wrong by'
has uses/report.html 'includes work that stands for'
lacks uses/report.html 'leaves out drawing'
exits 0 poolbench sweep --workload "$watched" --backend vector,slab --allocator glibc --rounds 2 --vary frames=12 \
    --vary reads=64 --out visits
has visits/report.html 'typically 40% too high'
has visits/report.html 'leaves out drawing'
