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

# consume WAY OPTION...
consume() {
    way=$1
    shift
    build_project "$SOURCE_DIR/tests/packaging/consumer" "$way" -DWAY="$way" -DEXAMPLES="$SOURCE_DIR/examples" "$@"
    for backend in slab slab_checked pages pages_checked; do
        plays "$way/on_$backend" "${backend%_checked}"
    done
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

for backend in "$@"; do
    for variant in "$backend" "${backend}_checked"; do
        flags=$(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs "autopool-$variant")
        # shellcheck disable=SC2086
        exits 0 cc -std=c11 "$SOURCE_DIR/examples/minimal/main.c" $flags -o by-pkg-config
        plays ./by-pkg-config "$backend"
    done
done
