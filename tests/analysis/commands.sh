#!/bin/sh
# The options and the JSON of recommend and speedup, on runs without noise, whose right answers are exact.
# shellcheck source=tests/analysis/lib.sh
. "$SOURCE_DIR/tests/analysis/lib.sh"

simulate run 1 6 2 0 0 0
exits 0 poolbench recommend run
has out 'Take paged on mimalloc'

# advises VERDICT BACKEND ALLOCATOR RUN OPTION...
advises() {
    verdict=$1
    winner="\"winner\":{\"backend\":\"$2\",\"allocator\":\"$3\""
    shift 3
    gives_json 0 recommend "$@"
    has json "{\"verdict\":\"$verdict\"" "$winner"
}
advises change paged mimalloc run
# The mean frames are 1 and 2 ms today, and their geometric mean is 1.41 ms.
has json '"speedup":{"value":2.42,' '"frame_saving_us":{"value":829.828,' '"memory_ratio":{"value":1.25,' \
    '"today":1414210.0,"value":584386.0,' '"memory_metric":"added_bytes"' '"changes":true' '"cpu":"Simulated CPU"' \
    '"allocator":{"backend":"vector","allocator":"mimalloc"' '"pool file":{"backend":"vector_keep"' \
    '"base class":{"backend":"intrusive"'
for key in ties cheapest_tie ranking by_effort losses excluded weights today finalizer_order goal margin noise noisy \
    finished machine; do
    has_line out "^  \"$key\": "
done
advises change paged jemalloc run --allocator 'glibc, jemalloc'
advises change intrusive mimalloc run --max-memory 11MB
advises change vector_keep mimalloc run --max-memory 1.04x
advises keep paged mimalloc run --today paged:mimalloc
advises 'too small' paged mimalloc run --today paged:jemalloc
advises change paged mimalloc run --today paged:jemalloc --budget 4ms
advises change paged mimalloc run --today paged:jemalloc --budget '240 Hz'
advises keep ccarray glibc run --goal memory
advises change paged mimalloc run --goal Tail
advises change paged mimalloc run --weight w1=0
has json '"frame_saving_us":{"value":586.777,' '"workload":"w1","point":"","role":"no weight"'
gives_json 1 recommend run --max-memory 1MB
has json '"verdict":"none"' 'memory cap'

# A workload that adds next to nothing rules no setup out, and its memory is given as it is.
edited run tiny samples.jsonl '/"backend":1,/s/"added_bytes":[0-9.]*/"added_bytes":0/; /"backend":5,/s/"added_bytes":[0-9.]*/"added_bytes":5e5/'
advises change paged mimalloc tiny --max-memory 1.2x
has json '"memory_bytes":{"today":0.0,"value":500000.0,"saving":{"value":-500000.0,'

# The heap is the least change to code.
edited run heap run.json 's/"arena","adoption":"allocation"/"vector_heap","adoption":"heap"/'
advises change paged mimalloc heap
has json '"heap":{"backend":"vector_heap","allocator":"mimalloc","effort":"heap"'

# What the sweep was given is the default.
edited run stated run.json 's/"rounds"/"today":"paged:jemalloc","budget_ns":4e6,&/'
advises change paged mimalloc stated
has json '"today":{"backend":"paged","allocator":"jemalloc"' '"budget_ns":4000000.0'
advises 'too small' paged mimalloc stated --budget 16.7ms

simulate spiked 1 6 1 0 0 0 spike_ns=20e6
advises change paged mimalloc spiked
has json '"cuts_spike":true' '"over_budget":{"today":{"frames":1.0,"of":200.0,"at_least":false},"winner":{"frames":0.0,'
advises change paged mimalloc spiked --budget 500us
has json '"over_budget":{"today":{"frames":200.0,'

# The winner saves 293.4 ns an object, and 1% of the budget is 166,667 ns.
simulate loads 1 6 1 0 0 0 load_points=5
advises change paged mimalloc loads
has json '"key":"creates_per_frame"' '"break_even":{"objects":568.0,"where":"between points"}'

simulate programs 1 6 1 0 0 0 of_programs=1
advises change paged mimalloc programs
has json '"today":{"backend":"ccarray"' '"effort":"program"' '"memory_metric":"peak_rss_bytes"'

simulate busy 1 6 1 0 0 0 disturbed_rounds=6
gives_json 1 recommend busy
has json '"verdict":"none","doubt":"disturbed"' '"winner":null'
exits 1 env PATH=/nonexistent "$BUILD_DIR/poolbench" report busy
has err 'not disturbed'
edited busy kept run.json 's/"rounds"/"keep_disturbed":true,&/'
advises unsure paged mimalloc kept

simulate hot 1 6 1 0 0 0 heating=0.3
advises change paged mimalloc hot
has json '"slowdown":{"value":1.29'

edited run plain run.json 's/"name":"paged"/&,"link_time_optimised":false/'
advises change paged mimalloc plain
has json '"without_link_time_optimisation":["paged"]'

refuses 'frame, tail, memory' recommend run --goal speed
refuses 'w0, w1' recommend run --weight w9=1
refuses 'WORKLOAD=N' recommend run --weight w0=0,5
refuses '--weight' recommend run --weight w0=-1
refuses "backend 'floor'" recommend run --today floor
refuses 'glibc, jemalloc, mimalloc' recommend run --allocator scudo
refuses '--max-memory' recommend run --max-memory lots
refuses 'with its unit' recommend run --budget 4
refuses 'not between' recommend run --budget 0ms
refuses '--backend' speedup run run
cp -R run broken
lose broken 1 0 0 failed 'timed out'
refuses 'ccarray on glibc has no result on w1' recommend broken --today ccarray

# The rival is picked in the first run, though another is faster in the second.
edited run second samples.jsonl '/"backend":1,/s/"frame_ns":[0-9.]*,/"frame_ns":1000,/'
exits 0 poolbench speedup run second --backend paged --rivals vector,intrusive
has out 'w0,,frame_ns,1.6,1.6,1.6,mimalloc,intrusive,mimalloc,' 'w0,,creates_per_s,1.6,' \
    'w1,,added_bytes,0.8,0.8,0.8,glibc,vector,glibc,13107200,10485760' 'w1,,peak_rss_bytes,0.89' \
    '(geometric mean),,drain_ns,1.6,'
# (0.8 / 1.21 - 0.3) / (0.5 / 1.21 - 0.3) is 3.19.
has_line out '^\(median\),,frame_above_floor,3\.(19|20)'
exits 0 poolbench speedup run run --backend paged:jemalloc --rivals vector_keep:glibc
has out 'w0,,frame_ns,1.98,1.98,1.98,jemalloc,vector_keep,glibc,'
exits 0 poolbench speedup programs programs --backend paged
has out '(geometric mean),,frame_ns,1.4,'
lacks out frame_above_floor

for command in report recommend compare speedup; do
    exits 0 poolbench $command --help
    has out "  poolbench $command results/"
done
