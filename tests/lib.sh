# shellcheck shell=sh
# Sourced by the script tests. Each runs in a scratch folder of its own, whose path has a space in it.
set -eu
: "${SOURCE_DIR:?}" "${BUILD_DIR:?}"
scratch=$(mktemp -d "${TMPDIR:-/tmp}/poolbench test.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Tests share the machine, so their sweeps keep disturbed samples.
poolbench() {
    if [ "${1:-}" = sweep ]; then
        shift
        set -- sweep --keep-disturbed "$@"
    fi
    "$BUILD_DIR/poolbench" "$@"
}

fail() {
    printf 'FAILED: %s\n' "$*" >&2
    exit 1
}

# exits STATUS COMMAND...: leaves what the command printed in the files out and err.
exits() {
    expected=$1
    shift
    status=0
    "$@" >out 2>err || status=$?
    [ "$status" -eq "$expected" ] || fail "$* exited $status, not $expected: $(cat out err)"
}

# has FILE TEXT...
has() {
    file=$1
    shift
    for text in "$@"; do
        grep -qF -- "$text" "$file" || fail "$file lacks '$text': $(head -c 2000 "$file")"
    done
}

# lacks FILE TEXT
lacks() {
    [ -f "$1" ] || fail "$1 is missing"
    ! grep -qF -- "$2" "$1" || fail "$1 has '$2'"
}
