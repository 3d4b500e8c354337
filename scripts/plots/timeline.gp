# A line for each backend against the frame's number.
load 'common.gp'
draw = "span = greatest_x[p] - least_x[p] + 1; decade = 10**floor(log10(span)); \
set xtics span > 5 * decade ? 2 * decade : span > 2 * decade || decade < 10 ? decade : decade / 2; \
set xrange [least_x[p]:least_x[p] + span]; set yrange [0:greatest_y[p] * 1.05]; \
plot data index 2 + p using 1:2:5 with lines linewidth 1.3 linecolor rgb variable"
load 'panels.gp'
