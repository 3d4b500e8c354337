# A bar for each row, with its interval.
load 'rows.gp'
eval value_axis('x', most_ticks)
plot data index 3 using ($3 / unit):1:(0):($3 / unit):($1 - 0.4):($1 + 0.4):6 with boxxyerror linecolor rgb variable, \
     '' index 3 using ($4 / unit):1:(($5 - $4) / unit):(0) with vectors nohead linecolor rgb ink linewidth 1.3
