#!/bin/sh
# --on, with this machine's shell standing in for another's.
# shellcheck disable=SC2016
# shellcheck source=tests/harness/common.sh
. "$SOURCE_DIR/tests/harness/common.sh"

# link NAME CODE: a command for --on. It runs CODE, which must run the command "$1", in another folder.
mkdir "far's folder" tools
link() {
    printf '#!/bin/sh\nexport TMPDIR="$PWD/far'\''s folder" PATH="$PWD/tools:$PATH"\ncd /\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

tidy() {
    [ -z "$(ls "far's folder")" ] || fail "files were left on the far side"
}

small_build slab
sweep() {
    poolbench sweep --build small-build --rounds 2 "$@"
}

# Like an old adb, it gives no exit status, mixes both outputs and ends lines with CR LF. Its login prints text too.
link rough 'printf "Welcome"; sh -c "$1" 2>&1 | sed "s/\$/\r/"; exit 0'
name='-a `touch ran` $(touch ran) "é'\'
small_workload "./$name.ini"
cp "$(poolbench list | grep -o '/.*libmimalloc.*')" "./$name.so"
exits 0 sweep --on ./rough --workload "./$name.ini" --vary 'size=1 KB' --allocator "glibc,mine=./$name.so" \
    --tune "mine:NOTE=$name" --out run
lines run/samples.jsonl 6 '"status":"ok"'
has out "$name"
[ -z "$(find . -name ran)" ] || fail "a name was run"
tidy
exits 0 poolbench report run

link plain 'exec sh -c "$1"'
exits 2 sweep --on ./plain --allocator "fake=$BUILD_DIR/tests/harness/libno_malloc.so"
has err 'does not serve malloc'
tidy

# Another device of the same model.
sed -i '4,$d' run/samples.jsonl
printf '#!/bin/sh\n[ "$1" != ro.serialno ] || echo 42\n' >tools/getprop
chmod +x tools/getprop
exits 2 poolbench sweep --resume --out run
has err "the machine's device changed"
tidy
rm tools/getprop
exits 0 poolbench sweep --resume --out run
lines run/samples.jsonl 6 '"status":"ok"'
rm -r run

# Ctrl-C still removes what was sent.
link interrupted 'case $1 in *--sample=*) kill -s INT $PPID && exec sleep 100 ;; esac; exec sh -c "$1"'
exits 130 sweep --on ./interrupted --workload small.ini --allocator glibc --out stopped
has err 'add --resume'
lines stopped/samples.jsonl 0
tidy

link changing 'tr -d "\r" | sh -c "$1"'
refused 'must pass its input on unchanged' --on ./changing
tidy
link refusing 'echo "no route to host" >&2; exit 255'
refused "--on './refusing': no route to host" --on ./refusing
refused 'cannot start it: ./missing' --on ./missing
refused 'takes one command' --on 'ssh pi | cat'
printf '#!/bin/sh\necho riscv64\n' >tools/uname
chmod +x tools/uname
refused 'no workers for the far machine, which is riscv64' --on ./plain
tidy
