#!/bin/sh
# report: its files, and runs that are short, unfinished or partly failed.
# shellcheck source=tests/analysis/lib.sh
. "$SOURCE_DIR/tests/analysis/lib.sh"

simulate run 1 6 2 2 0 0
exits 0 poolbench report run
has out 'Take paged on mimalloc:' 'run/report.html'
has_line out '^ +floor .*estimate'
[ "$(head -n 1 run/summary.csv)" = workload,point,backend,allocator,metric,value,low,high ] || fail 'wrong columns'
has run/summary.csv 'w1,,vector,glibc,frame_ns,2000000,2000000,2000000' 'w0,,floor,glibc,drain_ns,75000,' \
    'w0,,vector,glibc,creates_per_s,2000000,' 'w0,size=64;retained=10%,arena,glibc,added_bytes,31457280,' \
    'w0,,vector,glibc,page_faults,0,0,0' frame_p99_ns drain_p99_ns drain_max_ns
[ ! -s err ] || fail "gnuplot complained: $(cat err)"
for plot in overview frame drain throughput tails timeline memory held varied-1 varied-2; do
    has "run/plots/$plot.svg" '</svg>' paged
    [ "$(head -c 4 "run/plots/$plot.png" | tail -c 3)" = PNG ] || fail "$plot.png is no picture"
done
has run/report.html 'Who wins w0, by size and retained' 'paged by 1.40x' 'poolbench sweep --workload w0'

slowest=$(sed -n 's/^{"case":0,"backend":1,"allocator":0,.*"frame_tail_ns":\[\([^]]*\)\].*/\1/p' run/samples.jsonl |
    tr , '\n' | sort -rn)
has run/summary.csv \
    "w0,,vector,glibc,frame_max_ns,$(echo "$slowest" | sed -n 1p),"

for rounds in 1 2; do
    simulate short 1 $rounds 1 0 0.05 0
    exits 0 report_without_plots short
    has out 'no interval' 'may be chance'
    lacks out tied
    has_line short/summary.csv '^w0,,vector,glibc,frame_ns,[0-9.]+,,$'
    lacks short/summary.csv p99
    has short/summary.csv drain_max_ns
done

simulate whole 1 6 2 0 0.02 0
for lines in 0 5 30 150; do
    edited whole part samples.jsonl "$((lines + 1)),\$d"
    printf '{"case":0,"back' >>part/samples.jsonl
    exits 0 report_without_plots part
    has out "$((228 - lines)) of 228 measurements are missing" --resume
done
has out 'Take paged'

cp -R whole lost
lose lost 1 5 2 skipped 'not valid in this order'
exits 0 report_without_plots lost
has out 'not valid in this order' 'Take paged on jemalloc:'
lose lost 0 5 1 failed 'killed by signal 11'
exits 1 poolbench report lost
has out 'killed by signal 11' 'Take paged on glibc:'
has lost/report.html 'killed by signal 11'
lacks lost/summary.csv 'w0,,paged,jemalloc'
lacks lost/benchmark.json 'w0/paged/jemalloc'

edited whole wrong samples.jsonl '/"case":1,"backend":5,"allocator":2,"round":3/s/c0ffee/bad/'
exits 1 report_without_plots wrong
has_line out 'w1 +paged on mimalloc +failed +its checksum'
[ "$(grep -c 'failed  .*checksum' out)" -eq 1 ] || fail 'the cells that agree failed too'
has out 'Take paged on jemalloc:'

edited whole phone run.json 's/Simulated CPU/Phone CPU/'
lose phone 0 5 2 skipped 'not here'
exits 0 report_without_plots whole phone --out both
has_line out '^whole, on Simulated CPU.* Take paged on mimalloc'
has_line out '^phone, on Phone CPU.* Take paged on jemalloc'
has both/report.html 'side by side' 'on Simulated CPU' 'on Phone CPU'

simulate bare 1 6 1 0 0.02 0
exits 0 report_without_plots bare
has out 'gnuplot is not installed' 'poolbench report bare'
has bare/summary.csv frame_ns
has bare/report.html 'Take paged' 'gnuplot is not installed'

# A file that cannot be written leaves the earlier one whole.
cp bare/summary.csv earlier.csv
on_full_disk() (
    trap '' XFSZ
    ulimit -f 8
    exec env PATH=/nonexistent "$BUILD_DIR/poolbench" "$@"
)
exits 1 on_full_disk report bare
has err 'bare/summary.csv: cannot write it'
cmp earlier.csv bare/summary.csv
