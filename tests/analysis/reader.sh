#!/bin/sh
# Files as people save them read alike, and damaged ones are refused by name.
# shellcheck source=tests/analysis/lib.sh
. "$SOURCE_DIR/tests/analysis/lib.sh"

simulate run 1 3 1 0 0.02 0
exits 0 poolbench recommend run --json
mv out clean

reads_alike() {
    exits 0 poolbench recommend "$1" --json
    cmp clean out
}
edited run marked run.json '1s/^/\xEF\xBB\xBF/'
tr '\n' '\r' <run/samples.jsonl >marked/samples.jsonl
reads_alike marked
edited run saved samples.jsonl '1s/^/\xEF\xBB\xBF/; s/$/\r/; G'
reads_alike saved
gzip saved/samples.jsonl
reads_alike saved
# Of two lines for one measurement, the later stands.
edited run again samples.jsonl '1i{"run":"simulated-1","case":0,"backend":0,"allocator":0,"round":0,"status":"failed","reason":"x"}'
reads_alike again

# refused FILE SED_SCRIPT TEXT
refused() {
    edited run bad "$1" "$2"
    exits 2 poolbench report bad
    has err "bad/$1" "$3"
}
refused run.json 's/"format":2/"format":3/' 'this is format 3'
refused run.json 's/"rounds":3/"rounds":0/' 'rounds must be'
refused run.json 's/"cases"/"boxes"/' cases
refused run.json 's/"arena"/"vector"/' "'vector' is listed twice"
refused run.json 's/"base class"/"magic"/' "backends[3]: adoption 'magic'"
refused run.json 's/}$//' 'not JSON'
refused run.json "s/\"rounds\":3/\"rounds\":1000/; s/\"allocators\":\[/&$(seq -f '{"name":"a%g"},' 99 | tr -d '\n')/" \
    'more than 200000 measurements'
refused samples.jsonl '3s/"backend":0/"backend":7/' ':3: backend needs a whole number from 0 to 6'
refused samples.jsonl '4s/"frame_ns":/&-/' ':4: frame_ns'
refused samples.jsonl '5s/"frames":200/"frames":0/' ':5: frames'
refused samples.jsonl '6s/"ok"/"fine"/' ':6: status'
refused samples.jsonl '7s/c0ffee/coffee/' ':7: checksum'
refused samples.jsonl '8s/"frame":\[0,/"frame":[/' ':8: the timeline'
refused samples.jsonl '2s/simulated-1/simulated-2/' ':2: this sample is from another run'
refused samples.jsonl '2s/"run":"simulated-1",//' ':2: this sample is from another run'
refused samples.jsonl '3s/"frame_counts":\[/&1,/' ':3: frame_counts'
refused samples.jsonl '9s/}$//' ':9: not JSON'

head -c 2000 saved/samples.jsonl.gz >short.gz
mv short.gz saved/samples.jsonl.gz
exits 2 poolbench report saved
has err 'samples.jsonl.gz: unexpected end of file'
exits 2 poolbench report nowhere
has err 'nowhere/run.json: No such file'

# A real sweep of two traces. Each makes 400,000 objects in one frame of 3,006: the one early, the other late.
gives_json 0 recommend "$SOURCE_DIR/tests/analysis/format-2" --goal tail
has json '{"verdict":"change"' '"cuts_spike":true' '"workload":"early-spike","point":"","role":"counted"'
[ "$(grep -o '"slowest_ns":{"today":2[0-9]\{7\}\.0,' json | wc -l)" -eq 2 ] || fail 'a spike of 20 ms is hidden'
