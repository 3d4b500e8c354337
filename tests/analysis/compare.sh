#!/bin/sh
# The exit status and the JSON of compare.
# shellcheck source=tests/analysis/lib.sh
. "$SOURCE_DIR/tests/analysis/lib.sh"

simulate run 1 6 2 0 0 0
simulate slower 1 6 2 0 0 0.15
gives_json 0 compare run run
has json '"verdict":"no regression"' '"not_comparable":[]'
exits 1 poolbench compare run slower
has out paged '+15.0%'
gives_json 1 compare run slower
has json '{"verdict":"regression"' '"regressions":1,' \
    '"backend":"paged","allocator":null,"workload":null,"point":null,"metric":"frame_ns","ratio":{"value":1.15,'
exits 0 poolbench compare run slower --threshold 20%
gives_json 0 compare slower run
has json '"verdict":"better"'

# The workload adds 10% more, which is only 7% of the whole process.
edited run larger samples.jsonl '/"backend":4,/s/"added_bytes":31457280/"added_bytes":34603008/'
gives_json 1 compare run larger --threshold 8%
has json '"backend":"arena","allocator":null,"workload":null,"point":null,"metric":"added_bytes"'

# The slowest frame alone is ten times as slow.
edited run spiked samples.jsonl '/"backend":5,/s/"frame_tail_ns":\[[0-9]*/&0/'
gives_json 1 compare run spiked
has json '"metric":"frame_slowest_ns","ratio":{"value":10.0,'

# Five times as slow, but with no interval.
simulate short 1 2 2 0 0 0
simulate short-slower 2 2 2 0 0 4
gives_json 3 compare short short-slower
has json '{"verdict":"unsure"'

simulate busy 1 6 2 0 0 0 disturbed_rounds=6
gives_json 3 compare run busy
has json '"cause":"disturbed"' '"regressions":0,'

# The second run was given its allocators in another order, so its floor ran on mimalloc and was faster.
edited run reordered samples.jsonl '/"backend":6,/{s/"allocator":0/"allocator":2/; s/"frame_ns":[0-9.]*,/"frame_ns":200000,/;}'
sed 's/"rounds"/"floor_allocator":2,&/' run/run.json >reordered/run.json
gives_json 0 compare run reordered
has json '"floor":"other allocator"'
for floor_ns in 100000 900000; do
    edited run moved samples.jsonl "/\"backend\":6,/s/\"frame_ns\":[0-9.]*,/\"frame_ns\":$floor_ns,/"
    gives_json 0 compare run moved
    has json '"floor":"moved alone"'
    lacks json '"verdict":"better"'
done
simulate heated 1 6 2 0 0 0 machine_slowdown=0.3
gives_json 0 compare run heated
has json '"floor":"used","floor_change":{"value":1.3,'

# Programs have no floor. One that is slower alone has regressed, but all at once may be the machine.
simulate programs 1 6 1 0 0 0 of_programs=1
simulate one-slower 1 6 1 0 0 0.15 of_programs=1
simulate all-slower 1 6 1 0 0 0 of_programs=1 machine_slowdown=0.3
exits 1 poolbench compare programs one-slower
gives_json 3 compare programs all-slower
has json '"floor":"absent"'

edited slower elsewhere run.json 's/Simulated CPU/Another CPU/'
gives_json 3 compare run elsewhere
has json '"machines_differ":true'

edited run other run.json 's/f00d/beef/; s/"arena"/"region"/'
lose other 1 1 0 skipped 'not valid'
gives_json 3 compare run other
has json '"workload":"w0","point":"","run":"new","cause":"other definition"' \
    '"backend":"arena","allocator":null,"workload":null,"point":null,"run":"old","cause":"in one run only"' \
    '"backend":"region"' '"run":"new","cause":"skipped","reason":"not valid"'
exits 3 poolbench compare run other
edited run alien run.json 's/f00d/beef/g'
refuses 'no cell in common' compare run alien
cp -R run broken
lose broken 0 0 0 failed 'timed out'
gives_json 1 compare run broken
has json '"new_failures":1'

refuses 'argument is missing' compare run
refuses 'write 5%' compare run run --threshold 5
