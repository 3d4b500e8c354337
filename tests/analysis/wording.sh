#!/bin/sh
# What the terminal and the page say: the answer first, in figures that agree and words that are true.
# shellcheck source=tests/analysis/lib.sh
. "$SOURCE_DIR/tests/analysis/lib.sh"

# answer_is PATTERN PATTERN PATTERN: the first three lines of the file out.
answer_is() {
    for number in 1 2 3; do
        sed -n "${number}p" out >sentence
        has_line sentence "$1"
        shift
    done
}

# In each row of the tables of savings, today's figure less the other is the saving as it is written.
savings_add_up() {
    sed -n '/^Usual frames/,/^Memory/p' out | awk '
        $1 ~ /^w[0-9]+$/ { rows++; wrong += ($2 - $4 - $6)^2 > 1e-12 || $3 != $5 || $3 != $7 }
        END { exit rows < 2 || wrong > 0 }' || fail "savings do not add up: $(cat out)"
}

simulate spike 1 6 2 0 0 0 spike_ns=20e6 lightness=0.95 load_points=5
exits 0 poolbench report spike
answer_is '^Take paged on mimalloc: replace your base class .*, and link mimalloc in place of glibc\.$' \
    'of object time in a usual frame .* 10\.1 ms in the slowest frame \(from 20\.1 ms to 10\.0 ms, in w0\)\.$' \
    '^This advice is sure for what was measured: over 6 rounds, the 95% interval'
has out 'The reason to change is the slowest frame.' '167 µs (1% of the 16.7 ms budget)' \
    'in w0: 1 of 200 today, and 0 of 200 with paged on mimalloc' 'does not yet save 1% of your 16.7 ms budget'
has spike/summary.csv 'w0,,vector,glibc,frames_over_budget,1,' 'w0,,paged,mimalloc,frames_over_budget,0,'
has spike/plots/tails.svg '>20.1 ms<' '>budget<'
has spike/plots/timeline.svg maxima 'vector on glibc (today)'
has spike/plots/varied-1.svg '>100<' '>1600<' 'creates_per_frame (log scale)'
! grep -qE 'as fast|x faster' spike/report.html spike/plots/*.svg || fail 'a title promises a faster game'

# A point's description names its value, and does not repeat its workload's.
has spike/report.html 'changed so that creates_per_frame is 400 (objects made in a frame'
[ "$(grep -c '<p>Simulated' spike/report.html)" -eq 2 ] || fail 'a point has the description of its workload'

exits 0 report_without_plots spike --budget 2ms --today ccarray:jemalloc
has out 'Against ccarray on jemalloc' '20.0 µs (1% of the 2.00 ms budget)'
has_line out 'starts to save 1% of your 2.00 ms budget at about [0-9,]+ objects a frame'
has spike/report.html 'Against ccarray on jemalloc' '2.00 ms budget'
has spike/summary.csv 'w0,,paged,mimalloc,frames_over_budget,1,'
cp spike/report.html before.html
refuses vector_keep report spike --today vectr
refuses --budget report spike --budget soon
cmp before.html spike/report.html

exits 0 report_without_plots spike --today paged:mimalloc
answer_is '^Keep paged on mimalloc: you do not need' '^No other setup' '^This advice is sure'

for seed in 1 2 3; do
    simulate several $seed 6 5 0 0.03 0 lightness=0.$((seed * 3))
    exits 0 poolbench recommend several
    savings_add_up
done

simulate light 1 6 1 0 0 0 lightness=0.95
exits 0 report_without_plots light
answer_is '^Keep vector on glibc: paged on mimalloc is better, but .* too small' '^As measured, paged' 'is sure'
has out 'you would replace your base class' '--vary creates_per_frame'

simulate noisy 1 3 2 0 0.5 0
exits 0 report_without_plots noisy
answer_is '^This run cannot tell' '^As measured' '^This is not sure: .* may save anything from .* --rounds 9\.$'

simulate disturbed 1 6 2 0 0.02 0 disturbed_rounds=5
report_without_plots disturbed >out 2>err || true
answer_is '^This run cannot tell' '^No saving can be given, because other programs disturbed' '--resume'
has_line out '^ +w1 +every setup +disturbed +something else used the same core'

# A program's time is its whole frame, and it has no floor, drain or pool order.
simulate programs 1 6 1 0 0.02 0 of_programs=1
exits 0 poolbench report programs
[ ! -s err ] || fail "gnuplot complained: $(cat err)"
answer_is '^Take paged on mimalloc: ship that build' '^Against ccarray on glibc, it saves [0-9.]+ ms in a usual' 'is sure'
for words in 'bject time' floor 'A drain' nan; do
    for file in out programs/plots/*.svg; do
        lacks "$file" "$words"
    done
done
sed 's/src="[^"]*"//' programs/report.html >words.html
lacks words.html 'bject time'
lacks words.html floor

edited light versioned run.json 's/"name":"jemalloc"/&,"version":"5.3.0-test"/; s/"name":"arena"/&,"link_time_optimised":false/'
exits 0 report_without_plots versioned
has versioned/report.html '<td>jemalloc<td>5.3.0-test'
has out 'arena was built without link-time optimisation'
has_line out '^ +arena on glibc .* no link-time optimisation$'
lacks out 'slowed down'

# Two ways to write one value leave no length for an axis, and still get a plot.
simulate pair 1 3 1 0 0 0 load_points=2
edited pair same run.json 's/\([="]\)100"/\11k"/g; s/\([="]\)[2-9]00"/\11000"/g'
exits 0 poolbench report same
[ ! -s err ] || fail "gnuplot complained: $(cat err)"
has same/plots/varied-1.svg '>1k<' '>1000<'

simulate hot 1 8 2 0 0.01 0 heating=0.3
exits 0 report_without_plots hot
has_line out 'The machine slowed down .* took [0-9]+% longer'
