# Draws a grid of panels under a legend. The script that loads it sets `draw` to the commands for panel p.
columns = panels < most_columns ? panels : most_columns
rows = (panels + columns - 1) / columns
top = 70 + 22 * ((backends + 6) / 7)
panel_width = (width - 10) / columns
panel_height = rows == 1 ? 340 : 240
height = top + rows * panel_height
eval begin

do for [b = 1:backends] {
    x = 18 + 150 * ((b - 1) % 7)
    y = 74 + 22 * ((b - 1) / 7)
    set object b rectangle from screen across(x), down(y - 6) to screen across(x + 14), down(y + 7) \
        fillcolor rgb colour[b] fillstyle solid noborder noclip
    set label 2 + b shortened(backend[b], 18) at screen across(x + 20), down(y)
}
set grid ytics linestyle 1

do for [p = 1:panels] {
    x = panel_width * ((p - 1) % columns)
    y = top + panel_height * ((p - 1) / columns)
    set lmargin at screen across(x + 76)
    set rmargin at screen across(x + panel_width - 8)
    set tmargin at screen down(y + 32)
    set bmargin at screen down(y + panel_height - 46)
    set title shortened(panel_title[p], panel_width / 8) offset 0, -0.6 font 'sans-serif Bold,12'
    set xlabel x_title[p] offset 0, 0.6 textcolor rgb ink
    set label 1000 y_title[p] at screen across(x + 16), graph 0.5 center rotate textcolor rgb ink
    eval draw
    unset label
    unset object
}
unset multiplot
