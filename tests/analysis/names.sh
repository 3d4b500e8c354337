#!/bin/sh
# Names stay text in the terminal, the CSV, the plots and the report.
# shellcheck source=tests/analysis/lib.sh
. "$SOURCE_DIR/tests/analysis/lib.sh"

export MARK="$scratch/ran"
simulate plain 1 3 2 2 0.02 0
cat >rename.sed <<'END'
s|"w0"|"=1+1,\\"x"|g
s|"w1"|"../<script>alert(1)</script>\\n\\u001b[2J\&amp;]]>"|
s|"arena"|"`:>\\"$MARK\\"`"|
s|"ccarray"|"$(:>ran)'\\\\n"|
s|"paged"|"@größe_%s%n{/x}"|
s|"jemalloc"|"# \\"\\t<b>"|
s|"64"|"< :>ran"|g
s|"retained":|"`:>ran`":|g
s|Simulated CPU|`:>ran` <i>|
END
edited plain "./-it's a \$run" run.json -f rename.sed
exits 0 poolbench report -- "-it's a \$run"
mv "./-it's a \$run" run
[ ! -s err ] || fail "gnuplot complained: $(cat err)"
[ -z "$(find . "$BUILD_DIR/plots" -name ran)" ] || fail 'a name was run'
[ "$(find run -type f | wc -l)" -eq 29 ] || fail "unexpected files: $(find run)"

lacks out "$(printf '\033')"
has out 'Take @größe_%s%n{/x} on mimalloc:'
has run/summary.csv "\"'=1+1,\"\"x\",,'@größe_%s%n{/x},\"# \"\"?<b>\",frame_ns,"
exits 0 report_without_plots plain
[ "$(wc -l <run/summary.csv)" -eq "$(wc -l <plain/summary.csv)" ] || fail 'a name broke a row'

lacks run/report.html '<script>alert'
lacks run/report.html '<b>'
lacks run/report.html '<i>'
has run/report.html '&#60;script&#62;alert(1)' "--workload '=1+1,&#34;x'"
for plot in run/plots/*.svg; do
    lacks "$plot" '<script>'
    has "$plot" '@größe_'
done
has run/plots/overview.svg '@größe_%s%n{/x}' "\$(:>ran)"
has run/plots/drain.svg '&lt;script>alert(1)' '=1+1,' '?&lt;b>'
