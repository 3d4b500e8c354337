#!/bin/sh
# worker.sh [SANITIZERS]: what a real worker reports. Sanitizers have their own allocator and memory.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

# sample BACKEND FILE [OPTION...]
sample() {
    backend=$1
    shift
    exits 0 "$BUILD_DIR/workers/$backend" --sample 1 --set draw_bytes=0 "$@"
}

# field KEY: of the last sample.
field() {
    sed -n "s/.*\"$1\":\"*\([-0-9a-f]*\).*/\1/p" out
}

# within KEY LEAST MOST
within() {
    if [ "$(field "$1")" -lt "$2" ] || [ "$(field "$1")" -gt "$3" ]; then
        fail "$1 is $(field "$1"), not between $2 and $3"
    fi
}

counted_frames() {
    sed 's/.*"frame_counts":\[\[\(.*\)\]\].*/\1/; s/\],\[/\n/g' out | awk -F, '{ sum += $2 } END { print sum }'
}

exits 0 "$BUILD_DIR/workers/slab" --describe
has out '"link_time_optimised":true'
[ -n "${1:-}" ] || has out "\"allocator_version\":\"$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)\""
exits 0 "$BUILD_DIR/tests/workloads/not_inlined" --describe
has out '"link_time_optimised":false'

# A spike in the warm-up is reported, even in the very first frame. No machine makes so many objects in 0.1 ms.
printf '%s\n' '[workload]' 'creates_per_frame = 10' 'burst_every = once' 'burst_creates = 400k' \
    'warmup_frames = 5' 'frames = 20' '[class a]' >spike.ini
sample vector spike.ini
within warmup_max_ns 100000 1000000000000
[ "$(counted_frames)" -eq 25 ] || fail "the spike is not among the counted frames"
sample vector spike.ini --set burst_creates=0
[ "$(counted_frames)" -eq 24 ] || fail "the start of the process is counted as a frame"

# Each frame keeps 100 KB more: 10 MB in the warm-up, and 10 MB after it. The background does not count.
printf '%s\n' '[workload]' 'creates_per_frame = 100' 'warmup_frames = 100' 'frames = 100' 'heap_age = 0' \
    '[class a]' 'size = 1000' 'retained = 100%' 'lifetime = forever' >growing.ini
sample slab growing.ini
if [ -z "${1:-}" ]; then
    within added_bytes 19000000 24000000
    within growth_bytes 9000000 12500000
    sample slab growing.ini --set heap_age=64MB --set creates_per_frame=1
    within added_bytes 0 3000000
    sample floor growing.ini
    within page_faults 0 10

    # Only a workload file in C++ allocates through the global operators.
    printf '%s\n' '[workload]' 'frames = 1' 'heap_age = 0' '[class a]' 'size = 777' 'side_allocations = 1' \
        'side_size = 777' >watched.ini
    for language in c++ c; do
        exits 0 env LD_PRELOAD="$BUILD_DIR/tests/workloads/libwatch_new.so" "$BUILD_DIR/workers/vector" watched.ini \
            --sample 1 --set language=$language
        sort -u err >$language.calls
    done
    has c++.calls 'an object' 'an array'
    lacks c.calls 'an '
fi

# The timeline has the objects' bytes, whether or not the timed frames count them.
for language in c++ c; do
    sample vector growing.ini --set language=$language
    sed 's/"held_bytes":\[[0-9,]*,\([0-9]*\)\]/"last_held":\1/' out >held && mv held out
    within last_held 19800000 20100000
done
sample vector growing.ini --no-timeline
lacks out timeline

# Every backend and the floor do the same work on each format, and on the built-in workload with the most keys.
for file in "$SOURCE_DIR"/tests/workloads/format-?.ini "$SOURCE_DIR/workloads/campaign.ini"; do
    sample floor "$file" --set warmup_frames=2 --set frames=90
    expected_checksum=$(field checksum)
    for worker in "$BUILD_DIR"/workers/*; do
        sample "${worker##*/}" "$file" --set warmup_frames=2 --set frames=90
        [ "$(field checksum)" = "$expected_checksum" ] || fail "$worker did other work than the floor on $file"
    done
done

# Refs and C objects do the same work: also with nested pools, with finalizers that use the pools, and on a chain that
# is deeper than the depth guard.
awk 'BEGIN {
    print "autopool-trace 1\nclass link 48\ncreate 1 link"
    for (id = 2; id <= 1000; ++id) print "new " id " link\nfinally " id - 1 " release " id
    print "drain"
}' >chain.trace
for input in "$SOURCE_DIR/tests/workloads/format-2.ini" "$SOURCE_DIR"/tests/conformance/random-*.trace chain.trace; do
    for name in slab arena; do
        sample "$name" "$input" --set frames=50 --set language=C
        has out '"status":"ok"'
        expected_checksum=$(field checksum)
        sample "$name" "$input" --set frames=50
        [ "$(field checksum)" = "$expected_checksum" ] || fail "$name did other work with Refs on $input"
    done
done
