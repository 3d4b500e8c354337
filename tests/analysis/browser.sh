#!/bin/sh
# The report in headless Chromium: alone in a folder it shows every plot, and its tables sort.
# shellcheck source=tests/analysis/lib.sh
. "$SOURCE_DIR/tests/analysis/lib.sh"

simulate run 1 6 2 2 0 0
exits 0 poolbench report run
browse run/report.html "[plots, document.documentElement.scrollWidth <= innerWidth,
  ...['frame', 'frame', 'backend', 'backend'].map(title => {
    const table = document.querySelector('details table');
    [...table.tHead.rows[0].cells].find(cell => cell.textContent === title).click();
    return table.tBodies[0].rows[0].cells[0].textContent;
  })].join(' ')"
# ccarray's 1.20 ms is the longest frame, though as text it would come before the floor's 300 µs.
has out 'found: 10 true floor ccarray arena vector_keep'
