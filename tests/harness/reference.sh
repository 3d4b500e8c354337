#!/bin/sh
# The stored reference run opens, and its summary follows from its samples.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

reference=$SOURCE_DIR/results/reference
mkdir run
cp "$reference/run.json" "$reference/samples.jsonl.gz" run
exits 0 poolbench report run

# Without the last digits, which may differ with the maths library.
rounded() {
    LC_ALL=C awk -F, 'NR > 1 { printf "%s %s %s %s %s %.3g\n", $1, $2, $3, $4, $5, $6 }' "$1" | grep ' frame_ns '
}
[ "$(rounded run/summary.csv)" = "$(rounded "$reference/summary.csv")" ] || fail "summary.csv is out of date"
