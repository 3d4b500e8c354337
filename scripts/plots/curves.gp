# A line for each backend over named steps, on a log scale.
load 'common.gp'
draw = log_y . "set xrange [least_x[p] - 0.3:greatest_x[p] + 0.3]; \
plot data index 2 + p using 1:2:5:xticlabels(shortened(strcol(7), 10)) with lines linewidth 1.8 linecolor rgb variable"
load 'panels.gp'
