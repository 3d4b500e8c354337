#!/bin/sh
# Runs that were stored in format 1 open whole. Both are real sweeps.
# shellcheck source=tests/analysis/lib.sh
. "$SOURCE_DIR/tests/analysis/lib.sh"

cp -R "$SOURCE_DIR/tests/analysis/format-1" busy
cp -R "$SOURCE_DIR/tests/analysis/full-format-1" full

# The three rounds of this cell took 88664.357 ns, which was disturbed, and 42348.777 and 48461.285 ns.
exits 0 poolbench report busy
has busy/summary.csv 'temporaries,creates_per_frame=500,vector,glibc,frame_ns,45302.05'
has busy/plots/timeline.svg slab
gives_json 0 recommend busy
has json '"verdict":"unsure","doubt":"disturbed"'

# Each line is a metric, its number of rows, and the sum of their values, as the release that wrote the run gave
# them. The p99 and the slowest 1% are now those of a typical process, so they have no sum here.
exits 0 env PATH=/nonexistent "$BUILD_DIR/poolbench" report full # without gnuplot, for speed
LC_ALL=C awk -F, '{ rows[$5]++; sum[$5] += $6 } END { for (m in rows) printf "%s %d %.6g\n", m, rows[m], sum[m] }' \
    full/summary.csv >sums
has sums \
    'creates_per_s 798 4.11433e+10' 'drain_max_ns 798 5.19646e+08' 'drain_ns 798 2.05878e+08' \
    'drain_p99_ns 798 ' 'frame_max_ns 798 2.21242e+09' 'frame_ns 798 8.63112e+08' \
    'frame_p99_ns 798 ' 'frame_tail_ns 798 ' 'page_faults 798 415341' \
    'peak_rss_bytes 798 3.27036e+10'
gives_json 0 recommend full
has json '{"verdict":"change"' '"winner":{"backend":"slab","allocator":"mimalloc"' '"memory_metric":"peak_rss_bytes"' \
    '"finished":true' '"disturbed_samples":0'
exits 0 poolbench compare full full
exits 0 poolbench speedup full full --backend slab

cp busy/samples.jsonl.gz full
refuses 'this sample is from another run' recommend full
