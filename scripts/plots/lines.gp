# A line for each entry of the legend. Each has its own dashes, marker and width, so that one shows through another.
array tick_x[int(rows) + 1]
array tick_text[int(rows) + 1]
stats data index 2 using (tick_x[$0 + 1] = $1, tick_text[$0 + 1] = strcol(2), 0) nooutput
body_left = 64
set lmargin at screen across(body_left)
set rmargin at screen across(panel_width - 20)
set border 3 linecolor rgb '#777777'
set grid ytics linestyle 1
set ytics nomirror out scale 0.4 textcolor rgb ink offset 0.5, 0
eval value_axis('y', 5)
set xrange [least_x:greatest_x]
if (is_log_x) {
    set logscale x
    unset mxtics
}
set xtics autofreq offset 0, 0.3
if (rows == 0) {
    set xtics ceil(step(greatest_x - least_x, 5))
} else {
    # As labels, since gnuplot takes a tick's text for a format.
    set xtics ('' tick_x[2])
    set for [t = 3:rows + 1] xtics add ('' tick_x[t])
    do for [t = 2:rows + 1] {
        set label shortened(tick_text[t], 9) at tick_x[t], screen down(body_bottom + 15) center textcolor rgb ink
    }
}
set errorbars 0.5
set pointintervalbox 0
set label shortened(x_title, 44) at graph 0.5, screen down(body_bottom + 34) center textcolor rgb ink
set label shortened(value_title, 30) at screen across(9), graph 0.5 center rotate textcolor rgb ink
if (reference > 0) {
    set arrow from graph 0, first reference to graph 1, first reference nohead linestyle 2 back
    set label reference_name at screen across(panel_width - 10), first reference center rotate textcolor rgb pale_ink
}
plot for [e = 1:entries] data index 3 every :::e::e using 2:($3 / unit) with lines \
         linecolor rgb colour[e] dashtype dash[e] linewidth thickness[e], \
     for [e = 1:entries * (rows > 0)] '' index 3 every :::e::e using 2:($3 / unit):($4 / unit):($5 / unit) \
         with yerrorbars linecolor rgb colour[e] pointtype marker[e] pointsize 0.8
