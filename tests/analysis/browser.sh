#!/bin/sh
# Several kinds of report in headless Chromium, each on a laptop's screen and a phone's. browser.js has the checks.
# shellcheck source=tests/analysis/lib.sh
. "$SOURCE_DIR/tests/analysis/lib.sh"

# add_frames DIR FEWEST_PLOTS 'WORDS|WORDS': the words must be on the first screen. A frame holds the report's text
# alone, so nothing else in its folder can help it.
add_frames() {
    for size in 'width=1280 height=720' 'width=390 height=844'; do
        printf '<iframe title="%s" %s data-plots="%s" data-says="%s" srcdoc="' "$1" "$size" "$2" "$3"
        sed 's/&/\&amp;/g; s/"/\&quot;/g' "$1/report.html"
        echo '"></iframe>'
    done >>frames.html
}

echo '<!doctype html><meta charset="utf-8"><script src="browser.js"></script>' >frames.html
cp "$SOURCE_DIR/tests/analysis/browser.js" .

simulate plain 1 6 2 0 0 0 load_points=3
exits 0 poolbench report plain
add_frames plain 20 'Take paged on mimalloc|in a usual frame|in the slowest frame|This advice is sure'

simulate simple 1 6 1 0 0.02 0
edited simple failed run.json 's|"w0"|"<script>alert(1)</script>\&amp;]]>\\"\\\\"|g'
lose failed 0 5 2 failed 'killed by signal 11'

edited simple unfinished samples.jsonl "31,\$d"
exits 0 poolbench report unfinished
add_frames unfinished 9 'cannot tell|The run is unfinished|--resume'

simulate noisy 1 3 1 0 0.5 0
exits 1 poolbench report noisy failed --out several
add_frames failed 9 'Take paged on jemalloc|paged on mimalloc failed|killed by signal 11'
add_frames noisy 9 'cannot tell|This is not sure|This run is noisy'
add_frames several 18 'noisy, on Simulated CPU|cannot tell|failed, on Simulated CPU|Take paged on jemalloc'

[ "$(id -u)" -ne 0 ] || set -- --no-sandbox
exits 0 timeout 300 chromium --headless --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --hide-scrollbars \
    --user-data-dir="$scratch/profile" "$@" --dump-dom "file://$scratch/frames.html"
has_line out 'All [0-9]+ checks passed'
