# shellcheck shell=sh
# Sourced by this folder's script tests.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

# simulate DIR SEED ROUNDS WORKLOADS GRID_SIDE NOISE SLOWDOWN [KEY=NUMBER]...
simulate() {
    "$BUILD_DIR/tests/analysis/simulate" "$@"
}

# edited FROM TO FILE SED_ARGUMENT...: copies a run, with a change to one of its files.
edited() {
    original=$1/$3
    copy=$2/$3
    rm -rf "$2"
    cp -R "$1" "$2"
    shift 3
    sed "$@" "$original" >"$copy"
    ! cmp -s "$original" "$copy" || fail "sed $* changed nothing"
}

# lose DIR CASE BACKEND ALLOCATOR STATUS REASON: ends a cell in its second round.
lose() {
    printf '{"run":"%s","case":%s,"backend":%s,"allocator":%s,"round":1,"status":"%s","reason":"%s"}\n' \
        "$(sed 's/.*"id":"\([^"]*\)".*/\1/' "$1/run.json")" "$2" "$3" "$4" "$5" "$6" >>"$1/samples.jsonl"
}

# has_line FILE PATTERN: an extended regular expression.
has_line() {
    grep -qE -- "$2" "$1" || fail "$1 has no line like '$2': $(head -c 3000 "$1")"
}

# gives_json STATUS COMMAND ARGUMENT...: leaves the command's JSON in the file json, without its layout.
# Large numbers are written out, since only some versions of jansson give them an exponent.
gives_json() {
    json_status=$1
    shift
    exits "$json_status" poolbench "$@" --json
    sed 's/^ *//; s/": /":/' out | LC_ALL=C awk '
        match($0, /":[0-9.]+e[0-9]+/) {
            $0 = substr($0, 1, RSTART + 1) sprintf("%.1f", substr($0, RSTART + 2, RLENGTH - 2)) substr($0, RSTART + RLENGTH)
        }
        { printf "%s", $0 }' >json
}

# refuses TEXT COMMAND ARGUMENT...
refuses() {
    wanted=$1
    shift
    exits 2 poolbench "$@"
    has err "$wanted"
}

# report_without_plots ARGUMENT...: as if gnuplot were not installed, which is much quicker.
report_without_plots() {
    env PATH=/nonexistent "$BUILD_DIR/poolbench" report "$@"
}
