# Draws one plot, which is a grid of panels, as SVG and as PNG, and some of its panels alone for the page.
#
# Standard input must be a file. Fields are separated by tabs, and blocks by two blank lines.
#   block 0  panel count, columns, panel width, panel height, title, two lines under it, the SVG's file, the PNG's file
#   block 1  a line for each panel: the file of its data, and the file for its own SVG, or 0 for none
# Each file is given as the number of an open descriptor. panel.gp describes a panel's data.
# Text from the data may be shown, but never passed to eval, load, system or a macro.
set encoding utf8
set datafile separator tab
set datafile commentschars ''
file(descriptor) = sprintf('/proc/self/fd/%d', int(descriptor))

stats file(0) index 0 using (panels = int($1), grid_columns = int($2), panel_width = int($3), cell_height = int($4), \
    heading = strcol(5), first_line = strcol(6), second_line = strcol(7), svg_file = $8, png_file = $9, 0) nooutput
array data_file[panels]
array own_file[panels]
stats file(0) index 1 using (data_file[$0 + 1] = $1, own_file[$0 + 1] = $2, 0) nooutput

ink = '#222222'
pale_ink = '#555555'
bold = 'sans-serif Bold,12'
# From pixels, counted from the top left of the panel, to screen coordinates.
across(pixels) = real(left + pixels) / width
down(pixels) = 1 - real(top + pixels) / height
# Names often differ only at their ends, so a long one loses its middle.
shortened(text, most) = strlen(text) <= most ? text : \
    text[1:int(most) / 2] . '…' . text[strlen(text) - (int(most) - 1) / 2 + 1:strlen(text)]
svg_terminal = "set terminal svg size width, height font 'sans-serif,12' noenhanced background 'white'"

gap = 20
grid_top = 78
zoom = grid_columns > 3 ? 1.25 : 1.5
do for [as_png = 0:1] {
    width = gap + (grid_columns < 3 ? 3 : grid_columns) * (panel_width + gap)
    height = grid_top + ((panels + grid_columns - 1) / grid_columns) * (cell_height + gap / 2)
    if (as_png) {
        set terminal pngcairo size width * zoom, height * zoom font 'sans-serif,12' fontscale 0.75 * zoom \
            linewidth zoom pointscale 1.3 * zoom noenhanced background 'white'
    } else {
        eval svg_terminal
    }
    set output file(as_png ? png_file : svg_file)
    set multiplot
    left = 0
    top = 0
    set label shortened(heading, width / 11.5) at screen across(gap), down(20) font 'sans-serif Bold,18'
    set label shortened(first_line, width / 6.6) at screen across(gap), down(44) textcolor rgb pale_ink
    set label shortened(second_line, width / 6.6) at screen across(gap), down(61) textcolor rgb pale_ink
    is_alone = 0
    do for [p = 1:panels] {
        left = gap + (panel_width + gap) * ((p - 1) % grid_columns)
        top = grid_top + (cell_height + gap / 2) * ((p - 1) / grid_columns)
        load 'panel.gp'
    }
    unset multiplot
}

is_alone = 1
left = 0
top = 0
width = panel_width
do for [p = 1:panels] {
    if (own_file[p] != 0) {
        load 'panel.gp'
    }
}
unset output
