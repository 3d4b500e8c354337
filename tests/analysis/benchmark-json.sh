#!/bin/sh
# Google Benchmark's own compare.py reads two of our files, and sees the slowdown that is in them.
# shellcheck source=tests/analysis/lib.sh
. "$SOURCE_DIR/tests/analysis/lib.sh"

simulate old 1 9 1 0 0 0
simulate new 2 9 1 0 0 0.25
exits 0 poolbench report old new
exits 0 /usr/bin/python3 /usr/share/benchmark/compare.py --no-color benchmarks old/benchmark.json new/benchmark.json
has_line out '^w0/paged/glibc +\+0\.2500 +\+0\.2500 +500000 +625000'
has_line out '^w0/vector/glibc +\+0\.0000'
has_line out '^w0/paged/glibc_pvalue .* 9 vs 9'
