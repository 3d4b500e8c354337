#!/bin/sh
# Runs are never lost, overwritten or mixed.
# shellcheck source=tests/harness/common.sh
. "$SOURCE_DIR/tests/harness/common.sh"

sweep() {
    poolbench sweep --workload small.ini --backend slab,vector --allocator glibc --rounds 6 "$@"
}

# completes FOLDER COMMAND...: the samples that were there stay, and the rest are added.
completes() {
    folder=$1
    shift
    kept=$(wc -l <"$folder/samples.jsonl")
    [ $((kept > 0 && kept < 18)) -eq 1 ] || fail "$folder was not stopped in mid-run"
    head -n "$kept" "$folder/samples.jsonl" >before
    exits 0 "$@"
    lines "$folder/samples.jsonl" 18 '"status":"ok"'
    head -n "$kept" "$folder/samples.jsonl" | cmp - before
    has "$folder/summary.csv" small,,slab,glibc,frame_ns
}

# The third time that it runs, this worker sends the driver, its launcher's parent, the signal in the file "signal".
# shellcheck disable=SC2016
stand_in vector 'echo >>runs; if [ "$(wc -l <runs)" -eq 3 ]; then 
    kill -s "$(cat signal)" "$(cut -d " " -f 4 /proc/$PPID/stat)"; exec sleep 100; fi'

echo INT >signal
exits 130 sweep
has err 'add --resume'
completes results/* poolbench sweep --resume

rm runs
echo KILL >signal
exits 137 sweep --out killed
exits 2 sweep --out killed
has err 'already has results'
exits 2 sweep --out killed --resume --seed 2
has err 'the seed changed'
echo '# rebuilt' >>stand-ins/vector
exits 2 sweep --out killed --resume
has err "the backends changed since it began (the first that differs is 'vector')"
sed -i '$d' stand-ins/vector
echo 'size = 80' >>small.ini
exits 2 poolbench sweep --out killed --resume
has err "the cases changed since it began (the first that differs is 'small')"
small_workload small.ini
exits 2 flock killed/samples.jsonl "$BUILD_DIR/poolbench" sweep --out killed --resume
has err 'another sweep is writing it'
completes killed sweep --out killed --resume

# A limit on file size cuts a line off as a full disk does.
(
    ulimit -f 8
    exits 1 sweep --out full
    has err 'cannot write samples.jsonl' 'add --resume'
)
completes full poolbench sweep --out full --resume
exits 0 poolbench sweep --out full --resume
lines full/samples.jsonl 18

cp -R "$SOURCE_DIR/tests/analysis/format-1" old
gunzip old/samples.jsonl.gz
exits 2 poolbench sweep --out old --resume
has err 'an older poolbench began'

exits 2 poolbench sweep --out nowhere --resume
has err 'cannot resume'
