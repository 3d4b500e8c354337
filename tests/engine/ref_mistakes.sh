# shellcheck shell=sh source-path=SCRIPTDIR
# ref_mistakes.sh PROGRAM
# shellcheck source=../lib.sh
. "$SOURCE_DIR/tests/lib.sh"
program=$1

aborts() {
    exits 134 "$program" "$1"
    shift
    has err "$@"
}

exits 0 "$program" none
[ ! -s err ] || fail "a message without a mistake: $(cat err)"
exits 0 "$program" leak
has err '1 still alive' '1 Sprite'
aborts release 'autopool_release: over-release' '(Sprite at'
aborts autorelease 'over-autorelease' '(Sprite at'
aborts delete 'still in a pool' '(Sprite at'
aborts stale 'dead object' '(Sprite at'
aborts second-base 'over-release'
aborts thread 'autorelease: wrong thread'
aborts two-stacks 'already has one'
