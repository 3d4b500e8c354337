# What the panels with a row for each setup share: names at the left, and a figure at the right.
# The figures have a column of their own, so that nothing is drawn through them.
name_length = name_length > 15 ? 15 : name_length
second_length = second_length > 9 ? 9 : second_length
second_left = 6 + 8.4 * name_length
body_left = second_left + 6.9 * second_length + 6
body_right = panel_width - 12 - 6.9 * figure_length
most_ticks = int((body_right - body_left) / 32)
row_y(position) = down(body_top + (body_bottom - body_top) * (position + 0.5) / rows)

array row[int(rows) + 1]
array row_name[int(rows) + 1]
array row_second[int(rows) + 1]
array row_figure[int(rows) + 1]
array is_shaded[int(rows) + 1]
stats data index 2 using (n = $0 + 1, row[n] = $1, row_name[n] = strcol(2), row_second[n] = strcol(3), \
    row_figure[n] = strcol(4), is_shaded[n] = int($5), 0) nooutput
do for [r = 2:n] {
    if (is_shaded[r]) {
        set object rectangle from screen across(0), row_y(row[r] - 0.5) \
            to screen across(panel_width), row_y(row[r] + 0.5) \
            fillcolor rgb '#fff1c2' fillstyle solid noborder behind noclip
    }
    set label shortened(row_name[r], 15) at screen across(2), row_y(row[r]) font bold
    set label shortened(row_second[r], 9) at screen across(second_left), row_y(row[r]) textcolor rgb pale_ink
    set label row_figure[r] at screen across(panel_width - 2), row_y(row[r]) right textcolor rgb ink
}

set lmargin at screen across(body_left)
set rmargin at screen across(body_right)
set yrange [rows - 0.5:-0.5]
unset ytics
set border 1 linecolor rgb '#777777'
set xtics offset 0, 0.3
set grid xtics linestyle 1
set label shortened(kind == 2 ? x_title : value_title, 52) at screen across(panel_width - 2), down(body_bottom + 34) \
    right textcolor rgb ink
if (reference > 0) {
    set arrow from reference, graph 0 to reference, graph 1 nohead linestyle 2 front
    set label reference_name at reference, screen down(body_top - 8) center textcolor rgb pale_ink
}
