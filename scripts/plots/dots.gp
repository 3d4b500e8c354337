# A few markers in each row, one below the other, each on a stem and with its interval. x is a marker's offset in its row.
load 'rows.gp'
eval value_axis('x', most_ticks)
plot data index 3 using (least):($1 + $2):($3 / unit - least):(0):6 with vectors nohead linecolor rgb variable, \
     '' index 3 using ($3 / unit):($1 + $2):7:6 with points pointtype variable pointsize 0.8 linecolor rgb variable, \
     '' index 3 using ($4 / unit):($1 + $2):(($5 - $4) / unit):(0) with vectors nohead linecolor rgb ink linewidth 1.3
