# shellcheck shell=sh
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

# small_workload FILE [LINE...]: one that is over in a few milliseconds. The lines go in [workload].
small_workload() {
    file=$1
    shift
    printf '%s\n' '[workload]' 'creates_per_frame = 50' 'frames = 10' 'draw_bytes = 4KB' 'heap_age = 16KB' "$@" \
        '[class thing]' 'retained = 20%' 'lifetime = 4' >"$file"
}
small_workload small.ini

# count FILE...
count() {
    echo $#
}

# lines FILE COUNT [TEXT]
lines() {
    found=$(grep -cF -- "${3:-}" "$1" || true)
    [ "$found" -eq "$2" ] || fail "$1 has $found lines with '${3:-}', not $2"
}

# stand_in BACKEND SHELL_CODE: puts a script in place of a worker. The code runs before each measurement.
stand_in() {
    mkdir -p stand-ins
    # shellcheck disable=SC2016
    printf '#!/bin/sh\ncase "$*" in *--sample*) %s ;; esac\nexec "$BUILD_DIR/workers/%s" "$@"\n' "$2" "$1" >"stand-ins/$1"
    chmod +x "stand-ins/$1"
    export POOLBENCH_WORKERS="$scratch/stand-ins"
}

# refused TEXT OPTION...
refused() {
    message=$1
    shift
    exits 2 poolbench sweep --out run "$@"
    has err "$message"
    [ ! -e run ] || fail "sweep $* left a folder"
}

# figure FOLDER BACKEND,ALLOCATOR,METRIC: its value in summary.csv, as a whole number.
figure() {
    grep -F ",$2," "$1/summary.csv" | LC_ALL=C awk -F, '{ printf "%.0f", $6 }'
}

# small_build BACKEND: makes small-build/, for --build. It has few files, so they are quick to send.
small_build() {
    mkdir -p small-build/workers
    cp "$BUILD_DIR/poolbench-launcher" "$BUILD_DIR/poolbench-probe.so" small-build
    cp "$BUILD_DIR/workers/floor" "$BUILD_DIR/workers/$1" small-build/workers
}
