#!/bin/sh
# library.sh BACKEND...: each way in which a project can take the library.
# shellcheck source=tests/packaging/lib.sh
. "$SOURCE_DIR/tests/packaging/lib.sh"

# plays PROGRAM BACKEND
plays() {
    exits 0 "$1"
    printf 'frame 1 on %s\nsprite 11 dies\nframe 2 on %s\nsprite 10 dies\nsprite 21 dies\n' "$2" "$2" >expected
    head -n 5 out | cmp - expected || fail "$1 printed $(cat out)"
}

# prints PROGRAM TEXT
prints() {
    exits 0 "$1"
    has out "$2"
}

# records PROGRAM
records() {
    rm -f recorded.trace
    exits 0 "$1" recorded.trace
    has recorded.trace autopool-trace Sprite drain
}

consumer=$SOURCE_DIR/tests/packaging/consumer

# consume WAY OPTION...
consume() {
    way=$1
    shift
    build_project "$consumer" "$way" -DWAY="$way" -DEXAMPLES="$SOURCE_DIR/examples" "$@"
    for backend in slab slab_checked pages pages_checked; do
        plays "$way/on_$backend" "${backend%_checked}"
    done
    prints "$way/heap" "on the heap"
    prints "$way/ref_on_slab" "the sprite dies"
    prints "$way/ref_on_pages_checked" "the sprite dies"
    records "$way/recorder"
}

consume subdirectory -DFROM="$SOURCE_DIR"
[ -z "$(find subdirectory -name 'libautopool_arena*')" ] || fail "a backend that nothing links was built"
exits 0 cmake --install subdirectory --prefix theirs
[ ! -e theirs ] || fail "the library installs itself into its user's prefix"

publish
consume git -DFROM="$url"

exits 0 cmake --install "$BUILD_DIR" --prefix "$scratch/first place"
mv "first place" prefix
! grep -rIlF -e "$SOURCE_DIR/" -e "$BUILD_DIR/" prefix/lib || fail "installed files name the checkout"
consume package -DCMAKE_PREFIX_PATH="$scratch/prefix"
build_project prefix/share/doc/poolbench/examples/minimal minimal -DCMAKE_PREFIX_PATH="$scratch/prefix"
plays minimal/minimal slab

for header in prefix/include/*.h prefix/include/*.hpp; do
    exits 0 c++ -std=c++11 -fsyntax-only -x c++ "$header"
done

# by_pkg_config PACKAGE COMPILER ARGUMENT...
by_pkg_config() {
    flags=$(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs "$1")
    shift
    # shellcheck disable=SC2086
    exits 0 "$@" $flags -o by-pkg-config
}

for backend in "$@"; do
    for variant in "$backend" "${backend}_checked"; do
        by_pkg_config "autopool-$variant" cc -std=c11 "$SOURCE_DIR/examples/minimal/main.c"
        plays ./by-pkg-config "$backend"
    done
done
by_pkg_config autopool-slab c++ -std=c++11 "$consumer/ref.cpp"
prints ./by-pkg-config "the sprite dies"
by_pkg_config autopool-heap c++ -std=c++11 "$consumer/heap.cpp"
prints ./by-pkg-config "on the heap"

# Without CMake, as in an Android.mk or an Xcode project: the heap's sources, and the recorder's one file.
exits 0 cc -std=c11 -I "$SOURCE_DIR/strategies/include" -c "$SOURCE_DIR"/strategies/heap/*.c
exits 0 c++ -std=c++11 -I "$SOURCE_DIR/strategies/include" "$consumer/heap.cpp" ./*.o -pthread -o from-sources
prints ./from-sources "on the heap"
mkdir copied
cp "$SOURCE_DIR/workloads/recorder/autopool_recorder.h" "$consumer/recorder.c" copied
exits 0 cc -I copied copied/recorder.c -pthread -o copied/recorder
records copied/recorder
