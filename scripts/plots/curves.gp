# A line for each backend over named steps, on a log scale.
load 'common.gp'
set logscale y
draw = "set xrange [least_x[p] - 0.3:greatest_x[p] + 0.3]; set yrange [least_y[p] / 1.5:greatest_y[p] * 1.5]; \
steps = greatest_y[p] > 300 * least_y[p] ? '1' : '1 2 5'; set ytics ('0.001' 0.001); \
set for [e = -2:12] for [m in steps] ytics add (sprintf('%.12g', m * 10.0**e) m * 10.0**e); \
plot data index 2 + p using 1:2:5:xticlabels(shortened(strcol(7), 10)) with lines linewidth 1.8 linecolor rgb variable, \
     '' index 2 + p using 1:2:5 with points pointtype 7 pointsize 0.5 linecolor rgb variable"
load 'panels.gp'
