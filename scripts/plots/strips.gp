# A small area chart in each row. All have one scale, and none can hide another.
array row_colour[int(rows)]
stats data index 3 using ($0 > 0 ? row_colour[$1 + 1] = int($6) : 0, 0) nooutput
load 'rows.gp'
set xrange [least_x:greatest_x]
set xtics autofreq
set xtics ceil(step(greatest_x - least_x, 3))
plot for [r = 1:rows] data index 3 every :::r::r using 2:($1 + 0.45):($1 + 0.45 - 0.9 * $3 / unit / greatest) \
     with filledcurves linecolor rgb row_colour[r]
