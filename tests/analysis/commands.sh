#!/bin/sh
# recommend, compare and speedup, on runs without noise, whose right answers are exact.
# shellcheck source=tests/analysis/lib.sh
. "$SOURCE_DIR/tests/analysis/lib.sh"

simulate run 1 6 2 0 0 0
exits 0 poolbench recommend run
has out 'Take paged on mimalloc.' 'mimalloc is 2.42x' 'saves 880 µs' 'Memory price: 1.25x' 'Finalizer order changes' \
    'This holds for Simulated CPU'
has_line out 'the allocator alone +vector on mimalloc +1.21x'
has_line out 'the pool file +vector_keep on mimalloc'
has_line out 'the base class +intrusive on mimalloc'

# advises TEXT OPTION...
advises() {
    wanted=$1
    shift
    exits 0 poolbench recommend run "$@"
    has out "$wanted"
}
advises 'Take paged on jemalloc.' --allocator 'glibc, jemalloc'
advises 'Take intrusive on mimalloc.' --max-memory 11MB
advises 'Take vector_keep on mimalloc.' --max-memory 1.01x
advises 'Keep paged on mimalloc' --today paged:mimalloc
advises 'too small to be worth a change' --today paged:jemalloc
advises 'Keep vector on glibc' --goal memory
advises 'in the slowest 1% of frames' --goal Tail
advises 'saves 587 µs' --weight w1=0
advises '"verdict": "change"' --json
has out '"value": 2.42'
exits 1 poolbench recommend run --max-memory 1MB
has out 'every setup is ruled out' 'past the memory cap'

# refuses TEXT ARGUMENT...
refuses() {
    wanted=$1
    shift
    exits 2 poolbench "$@"
    has err "$wanted"
}
refuses 'frame, tail, memory' recommend run --goal speed
refuses 'w0, w1' recommend run --weight w9=1
refuses 'WORKLOAD=N' recommend run --weight w0=0,5
refuses '--weight' recommend run --weight w0=-1
refuses "backend 'floor'" recommend run --today floor
refuses 'glibc, jemalloc, mimalloc' recommend run --allocator scudo
refuses '--max-memory' recommend run --max-memory lots
refuses 'argument is missing' compare run
refuses 'write 5%' compare run run --threshold 5
refuses '--backend' speedup run run

simulate noisy 1 6 1 0 0.2 0
exits 0 poolbench recommend noisy
has out 'This run is noisy' '--rounds'

simulate slower 2 6 2 0 0 0.15
exits 0 poolbench compare run run
exits 1 poolbench compare run slower
has_line out 'paged +all +all +frame +\+15.0% .* REGRESSION'
[ "$(grep -c REGRESSION out)" -eq 1 ] || fail 'one change is listed more than once'
exits 0 poolbench compare run slower --threshold 20%
exits 0 poolbench compare slower run
has_line out 'paged .* -13.0% .* better'
edited run hungrier samples.jsonl '/"backend":4,/s/"peak_rss_bytes":3/&0/'
exits 1 poolbench compare run hungrier
has_line out 'arena +all +all +peak memory .* REGRESSION'

edited slower other run.json 's/f00d/beef/; s/"arena"/"region"/'
lose other 1 1 0 skipped 'not valid'
exits 1 poolbench compare run other
has_line out 'workload w0 +its definition differs'
has_line out 'backend arena +only in run'
has_line out 'backend region +only in other'
has_line out 'w1, vector on glibc +skipped in other'
edited run alien run.json 's/f00d/beef/g'
refuses 'no cell in common' compare run alien
cp -R run broken
lose broken 0 0 0 failed 'timed out'
exits 1 poolbench compare run broken
has out 'newly fail: 1'

# The rival is picked in the first run, though another is faster in the second.
edited run second samples.jsonl '/"backend":1,/s/"frame_ns":[0-9.]*,/"frame_ns":1000,/'
exits 0 poolbench speedup run second --backend paged --rivals vector,intrusive
has out 'w0,,frame_ns,1.6,1.6,1.6,mimalloc,intrusive,mimalloc,' 'w0,,creates_per_s,1.6,' \
    'w1,,peak_rss_bytes,0.8,0.8,0.8,glibc,vector,glibc,13107200,10485760' '(geometric mean),,drain_ns,1.6,'
# (0.8 / 1.21 - 0.3) / (0.5 / 1.21 - 0.3) is 3.19.
has_line out '^\(median\),,frame_above_floor,3\.(19|20)'

for command in report recommend compare speedup; do
    exits 0 poolbench $command --help
    has out "  poolbench $command results/"
done
