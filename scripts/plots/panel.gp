# Draws panel p at `left` and `top`. Its data has four blocks. The last three start with a line that is ignored.
#   block 0  one line, with the fields that are read below
#   block 1  the legend: colour, marker, dash type, line width, name
#   block 2  the rows: position, name, second name, figure, 1 if shaded. For lines, the ticks: x, text
#   block 3  the points: row or legend entry, x, value, low, high, colour, marker
data = file(data_file[p])
unset logscale
set autoscale
stats data index 0 using (kind = int($1), panel_height = int($2), body_top = $3, body_bottom = $4, \
    title_alone = strcol(5), title_in_grid = strcol(6), note = strcol(7), \
    value_title = strcol(8), least = $9, greatest = $10, is_log = int($11), unit = $12, \
    x_title = strcol(13), least_x = $14, greatest_x = $15, is_log_x = int($16), \
    reference = $17, reference_name = strcol(18), entries = int($19), legend_columns = int($20), \
    rows = $21, name_length = $22, second_length = $23, figure_length = $24, 0) nooutput
array colour[entries + 1]
array marker[entries + 1]
array dash[entries + 1]
array thickness[entries + 1]
array entry[entries + 1]
stats data index 1 using (n = $0 == 0 ? entries + 1 : $0, colour[n] = int($1), marker[n] = int($2), \
    dash[n] = int($3), thickness[n] = $4, entry[n] = strcol(5), 0) nooutput

if (is_alone) {
    height = panel_height
    eval svg_terminal
    set output file(own_file[p])
}
set label shortened(is_alone ? title_alone : title_in_grid, 42) at screen across(2), down(12) \
    font 'sans-serif Bold,13'
set label shortened(note, 56) at screen across(2), down(30) textcolor rgb pale_ink
do for [e = 1:entries] {
    x = 2 + panel_width / legend_columns * ((e - 1) % legend_columns)
    y = 48 + 16 * ((e - 1) / legend_columns)
    if (thickness[e] > 0) {
        set arrow from screen across(x), down(y) to screen across(x + 22), down(y) nohead \
            linecolor rgb colour[e] dashtype dash[e] linewidth thickness[e]
    }
    if (marker[e] > 0) {
        set label '' at screen across(x + 11), down(y) point pointtype marker[e] pointsize 0.8 \
            linecolor rgb colour[e] front
    }
    set label shortened(entry[e], (panel_width / legend_columns - 26) / 6.5) at screen across(x + 26), down(y) \
        textcolor rgb ink
}
set tmargin at screen down(body_top)
set bmargin at screen down(body_bottom)
set style fill solid noborder
set style line 1 linecolor rgb '#e4e4e4'
set style line 2 linecolor rgb '#333333' dashtype 2
set tics nomirror out scale 0.4 textcolor rgb ink
set format '%g'
unset key
unset grid

# The distance between ticks, so that a range has at most `most` steps.
step_within(wanted, decade) = decade * (wanted <= decade ? 1 : wanted <= 2 * decade ? 2 : wanted <= 5 * decade ? 5 : 10)
step(span, most) = step_within(real(span) / most, 10.0**floor(log10(real(span) / most)))
# The ticks within a decade, so that even the closest two have room for their labels.
log_marks(decades, most) = decades / log10(2) <= most + 0.5 ? '1 2 5' : decades / log10(3) <= most + 0.5 ? '1 3' : '1'
# Commands that set an axis for the values, with about `most` ticks.
value_axis(axis, most) = sprintf("set %srange [least:greatest]; ", axis) . (!is_log ? \
    sprintf("set %stics autofreq; set %stics step(greatest - least, %d)", axis, axis, most) : \
    sprintf("set logscale %s; unset m%stics; set %stics ('' least); \
        set for [e = -4:9:%d] for [m in '%s'] %stics add (sprintf('%%.12g', m * 10.0**e) m * 10.0**e)", \
        axis, axis, axis, ceil(log10(greatest / least) / (most + 1)), \
        log_marks(log10(greatest / least), most), axis))

load word('bars.gp dots.gp strips.gp lines.gp', kind + 1)
unset label
unset arrow
unset object
