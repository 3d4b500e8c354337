# Bars with intervals, grouped by allocator.
load 'common.gp'
set boxwidth 0.9 absolute
set xtics scale 0
draw = linear_y . "set xrange [least_x[p] - 1:greatest_x[p] + 1]; \
plot data index 2 + p using 1:2:5 with boxes linecolor rgb variable, \
     '' index 2 + p using 1:3:(0):($4 - $3) with vectors nohead linecolor rgb ink, \
     '' index 2 + p using 6:(0):xticlabels(shortened(strcol(7), 14)) with lines linewidth 0"
load 'panels.gp'
