#!/bin/sh
# On C++ objects the players do the same work as on the library's own.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

# checksum WORKER FILE
checksum() {
    exits 0 "$BUILD_DIR/$1" "$2" --sample 1 --set frames=50 --set draw_bytes=0 --set heap_age=0
    grep -o '"checksum":"[0-9a-f]*"' out
}

for backend in vector_heap slab; do
    for file in "$SOURCE_DIR"/tests/workloads/format-?.ini "$SOURCE_DIR/tests/conformance/random-nested.trace"; do
        in_c=$(checksum "workers/$backend" "$file")
        in_cpp=$(checksum "tests/cpp-workers/$backend" "$file")
        [ "$in_cpp" = "$in_c" ] || fail "$backend did other work in C++ on $file"
    done
    for workload in alloc-throughput temporaries sprite-churn-v3 engine-bullets engine-actions ui-scroll bullet-hell \
        particles actions engine-sparks sprite-churn-v2 engine-list; do
        exits 0 "$BUILD_DIR/tests/cpp-plain/$backend" "$workload" 40 10 1
    done
done
