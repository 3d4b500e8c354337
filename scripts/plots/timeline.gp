# Each backend's frame time against the frame's number. On a log scale, a spike does not flatten the rest.
load 'common.gp'
draw = frames_x . log_y . "plot data index 2 + p using 1:2:5 with lines linewidth 1.1 linecolor rgb variable"
load 'panels.gp'
