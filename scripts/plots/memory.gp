# Each backend's memory against the frame's number.
load 'common.gp'
draw = frames_x . linear_y . "plot data index 2 + p using 1:2:5 with lines linewidth 1.6 linecolor rgb variable"
load 'panels.gp'
