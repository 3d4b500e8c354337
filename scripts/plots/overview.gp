# Every setup against today's, best backend first. x is a bar's row, and y its length.
load 'common.gp'
rows = greatest_x[1] + 1.6
height = 150 + int(21 * rows)
eval begin

left = 205
panel_width = (width - left) / panels
set tmargin at screen down(96)
set bmargin at screen down(height - 54)
set yrange [rows - 0.8:-0.8]
unset ytics
set border 1
set format x '%gx'
set arrow from 1, graph 0 to 1, graph 1 nohead linecolor rgb '#c4c4c4' back

do for [p = 1:panels] {
    set lmargin at screen across(left + panel_width * (p - 1))
    set rmargin at screen across(left + panel_width * p - 25)
    reach = 1.2 * greatest_y[p]
    set xrange [0:reach]
    set xtics reach < 3 ? 0.5 : ceil(reach / 6)
    set title panel_title[p] offset 0, -0.5 font 'sans-serif Bold,13'
    set xlabel shortened(x_title[p], 44) offset 0, 0.4 textcolor rgb ink
    plot data index 2 + p using 2:1:(0):2:($1 - 0.44):($1 + 0.44):5 with boxxyerror linecolor rgb variable, \
         '' index 2 + p using 3:1:($4 - $3):(0) with vectors nohead linecolor rgb ink, \
         '' index 2 + p using ($4 < 1.3 * $2 ? $4 : 1.3 * $2):1:(sprintf('%.2f', $2)) \
            with labels left offset 0.4, 0 font ',11' textcolor rgb ink, \
         for [once = p:1] '' index 3 using (0):1:(shortened(strcol(8), 11)) \
            with labels right offset -0.6, 0 font ',11' textcolor rgb '#555555', \
         for [once = p:1] '' index 3 using (0):(abs($1 - $6 - 0.25) < 0.5 ? $6 : NaN):(shortened(strcol(7), 13)) \
            with labels left offset -22.4, 0 font 'sans-serif Bold,13'
    unset label
}
unset multiplot
