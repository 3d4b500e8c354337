#!/bin/sh
# Users' names stay text, from the command line to the last file, in any locale.
# shellcheck source=tests/harness/common.sh
. "$SOURCE_DIR/tests/harness/common.sh"

mkdir 'a folder' inside
cd inside
# shellcheck disable=SC2016
name='=../`touch ran`$(touch ran)<script>"é'\'
file='../a folder/-my work.ini'
small_workload "$file" "name = $name"
printf '[class %s]\n' "$name" >>"$file"
label=$(printf %s "$name" | tr '=' '@')

LC_ALL=C.UTF-8 LANG=de_DE.UTF-8 exits 0 poolbench sweep --workload "$file" --backend slab --allocator "glibc,$label=mimalloc" \
    --vary retained=0.1,0.5 --rounds 3 --out "$name-run"
[ -z "$(find "$scratch" -name ran)" ] || fail "a name was run"
[ "$(find .. -mindepth 1 -maxdepth 1 | wc -l)" -eq 3 ] || fail "a file was written outside the run's folder"
has out "$label"
has "$name-run/report.html" '&#60;script&#62;'
lacks "$name-run/report.html" '<script>"'
grep -q '<script>"' "$name-run"/plots/*.svg && fail "a plot has a name as markup"
grep -qE '^"?=|,"?@' "$name-run/summary.csv" && fail "a cell of summary.csv is a formula"

two_lines=$(printf 'a\nb')
exits 2 poolbench sweep --allocator "$two_lines=glibc"
has err 'control character'
exits 2 poolbench sweep --workload "$(printf 'gr\366\337e.ini')"
has err 'not UTF-8'
