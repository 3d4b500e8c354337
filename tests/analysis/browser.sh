#!/bin/sh
# The report in headless Chromium: alone in a folder it shows every plot, and its tables sort.
# shellcheck source=tests/analysis/lib.sh
. "$SOURCE_DIR/tests/analysis/lib.sh"

simulate run 1 6 2 2 0 0
exits 0 poolbench report run
cat run/report.html - >page.html <<'END'
<script>
addEventListener('load', () => {
  const table = document.querySelector('details table');
  const first = title => {
    [...table.tHead.rows[0].cells].find(cell => cell.textContent === title).click();
    return table.tBodies[0].rows[0].cells[0].textContent;
  };
  const shown = [...document.images].filter(image => image.naturalWidth > 0).length;
  const fits = document.documentElement.scrollWidth <= innerWidth;
  const found = [shown, fits, first('frame'), first('frame'), first('backend'), first('backend')];
  document.body.textContent = 'found: ' + found.join(' ');
});
</script>
END
rm -r run

set --
[ "$(id -u)" -ne 0 ] || set -- --no-sandbox
exits 0 timeout 120 chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --user-data-dir="$scratch/profile" "$@" \
    --dump-dom "file://$scratch/page.html"
# ccarray's 1.20 ms is the longest frame, though as text it would come before the floor's 300 µs.
has out 'found: 9 true floor ccarray arena vector_keep'
