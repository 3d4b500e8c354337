#!/bin/sh
# tool.sh deb|git: poolbench sweeps a user's backend beside its own, away from the checkout.
# shellcheck source=tests/packaging/lib.sh
. "$SOURCE_DIR/tests/packaging/lib.sh"

from_deb() {
    exits 0 cpack --config "$BUILD_DIR/CPackConfig.cmake" -B "$scratch/package"
    exits 0 dpkg-deb --field package/poolbench_*.deb Depends
    has out libc6 libbenchmark libjansson zlib1g gnuplot-nox libjemalloc libmimalloc
    exits 0 dpkg-deb -x package/poolbench_*.deb unpacked
    prefix=$scratch/unpacked/usr
    tool=$prefix/bin/poolbench
    ! grep -lF -e "$SOURCE_DIR/" -e "$BUILD_DIR/" -r "$prefix/lib" || fail "installed files name the checkout"
    for file in include/autopool_heap.hpp include/autopool_recorder.h lib/pkgconfig/autopool-heap.pc; do
        [ -f "$prefix/$file" ] || fail "the package lacks $file"
    done
    # With CMake's oldest policies, under which it would skip link-time optimisation.
    cp -R "$prefix/share/doc/poolbench/examples/own-backend" own-backend
    sed -i 's/cmake_minimum_required(.*)/cmake_minimum_required(VERSION 3.5)/' own-backend/CMakeLists.txt
    build_project own-backend own -DCMAKE_PREFIX_PATH="$prefix"
}

from_git() {
    publish
    build_project published/examples/own-backend own -DPOOLBENCH_URL="$url"
    rm -rf published
    tool=$scratch/own/_deps/poolbench-build/poolbench
}

"from_$1"
exits 0 ctest --test-dir own --output-on-failure
has out contract_pages contract_pages_checked
exits 0 own/workers/pages --describe
has out '"link_time_optimised":true'

mkdir elsewhere
cd elsewhere
exits 0 "$tool" list
has out slab ui-scroll
lacks out "linked 4 KB pages"

export POOLBENCH_WORKERS="$scratch/own/workers"
exits 0 "$tool" sweep --keep-disturbed --workload temporaries --allocator glibc,mimalloc --backend pages,slab --rounds 2 --out run
has run/summary.csv temporaries,,pages,mimalloc,frame_ns temporaries,,slab,glibc,frame_ns temporaries,,floor,
has run/report.html pages
[ -n "$(find run/plots -name '*.svg')" ] || fail "the sweep drew no plot"
