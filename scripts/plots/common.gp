# Reads a plot's description from standard input, which must be a file. The SVG goes to standard output.
# Fields are separated by tabs, and blocks by two blank lines:
#   block 0      panel count, most columns, backend count, title, subtitle
#   block 1      a line for each backend: colour, name
#   block 2      a line for each panel: least x, greatest x, least y, greatest y, title, x title, y title
#   block 2 + p  panel p's points: x, y, low, high, colour, a tick's x, its text, a label
# Text from the data may be shown, but never passed to eval, load, system or a macro.
data = '/proc/self/fd/0'
set encoding utf8
set datafile separator tab
set datafile commentschars ''

stats data index 0 using (panels = int($1), most_columns = int($2), backends = int($3), \
                                   heading = strcol(4), subheading = strcol(5), 0) nooutput
array colour[backends]
array backend[backends]
stats data index 1 using (colour[$0 + 1] = int($1), backend[$0 + 1] = strcol(2), 0) nooutput
array least_x[panels]
array greatest_x[panels]
array least_y[panels]
array greatest_y[panels]
array panel_title[panels]
array x_title[panels]
array y_title[panels]
stats data index 2 using (n = $0 + 1, least_x[n] = $1, greatest_x[n] = $2, least_y[n] = $3, \
    greatest_y[n] = $4, panel_title[n] = strcol(5), x_title[n] = strcol(6), y_title[n] = strcol(7), 0) nooutput

width = 1080
ink = '#333333'
# From pixels, counted from the top left, to screen coordinates.
across(pixels) = real(pixels) / width
down(pixels) = 1 - real(pixels) / height
shortened(text, most) = strlen(text) > most ? text[1:most - 1] . '…' : text
# Starts the picture, once `height` is set.
begin = "set terminal svg size width, height font 'sans-serif,12' noenhanced background 'white'; set multiplot"

set label 1 shortened(heading, 90) at screen 0.015, screen 1 offset 0, -1.35 font 'sans-serif Bold,18'
set label 2 shortened(subheading, 165) at screen 0.015, screen 1 offset 0, -2.75 textcolor rgb '#555555'
set border 3 linecolor rgb '#777777'
set tics nomirror out scale 0.4 textcolor rgb ink
set style fill solid noborder
set style line 1 linecolor rgb '#e4e4e4'
unset key

# Axes for panel p, as commands for eval.
linear_y = "set yrange [0:greatest_y[p] * 1.05]; "
log_y = "set logscale y; set yrange [least_y[p] / 1.5:greatest_y[p] * 1.5]; set ytics ('0.001' 0.001); \
steps = greatest_y[p] > 300 * least_y[p] ? '1' : '1 2 5'; \
set for [e = -2:12] for [m in steps] ytics add (sprintf('%.12g', m * 10.0**e) m * 10.0**e); "
frames_x = "span = greatest_x[p] - least_x[p] + 1; decade = 10**floor(log10(span)); \
set xtics span > 5 * decade ? 2 * decade : span > 2 * decade || decade < 10 ? decade : decade / 2; \
set xrange [least_x[p]:least_x[p] + span]; "
