#!/bin/sh
# Bad usage is refused by name, before anything is measured or written.
# shellcheck source=tests/harness/common.sh
. "$SOURCE_DIR/tests/harness/common.sh"

refused "unknown backend 'slap'; the nearest is 'slab'. Valid: arena, ccarray" --backend slap
refused 'besides the floor' --backend floor
refused "unknown workload 'particle'; the nearest is 'particles'. Valid: actions" --workload particle
refused 'gone.ini: No such file' --workload gone.ini
refused 'small is given twice' --workload small.ini,./small.ini
refused "unknown allocator 'tcmalloc'" --allocator tcmalloc
refused "allocator 'glibc' is given twice" --allocator glibc,glibc
refused "allocator 'mine': /nowhere/lib.so: No such file" --allocator mine=/nowhere/lib.so
refused 'libno_malloc.so does not serve malloc' --allocator "fake=$BUILD_DIR/tests/harness/libno_malloc.so"
has err "allocator 'fake'"
refused 'small.ini does not serve malloc' --allocator text=small.ini
refused 'needs its own label' --tune jemalloc:MALLOC_CONF=narenas:1
refused 'LABEL:VARIABLE=VALUE' --tune MALLOC_CONF=narenas:1
refused "unknown key 'sise'; the nearest is 'size'. Valid:" --vary sise=32
refused 'expected KEY=V1,V2' --vary size
refused "'000' looks like part of a number" --vary creates_per_frame=1,000
refused 'varied twice' --vary size=32 --vary Size=64
refused 'small at size=32 is given twice' --workload small.ini --vary size=32,32
refused "--today: unknown backend 'vector'" --backend slab --today vector
refused "--today: unknown allocator 'scudo'" --today slab:scudo
refused '--budget' --budget soon
refused 'only for --program' --allocator system
refused '--warmup is for --program' --warmup 5
refused "unknown preset 'fast'" --preset fast
refused 'outside the limits, 1 to 1000' --rounds 0
refused 'processor 1023 is not available' --cpu 1023
refused 'past the limit of 200000 measurements' --vary "size=$(seq -s, 100 1100)" --vary "lifetime=$(seq -s, 1000)"
refused 'size does not apply to a trace' --workload "$SOURCE_DIR/tests/conformance/nested-pools.trace" --vary size=32
(
    # shellcheck disable=SC3045
    ulimit -v 500000
    refused 'past the limit of 16 GB' --workload small.ini --vary size=64MB --vary creates_per_frame=1M --allocator glibc
    refused 'MB are available' --workload small.ini --vary size=1MB --vary creates_per_frame=1000 --allocator glibc
)

exits 2 poolbench
exits 2 poolbench sweeep
has err "the nearest is 'sweep'"
exits 2 poolbench sweep --workload small.ini --out small.ini/run
has err 'cannot make the folder'
for command in list sweep report recommend compare speedup replay inspect; do
    exits 0 poolbench "$command" --help
    has out Example "poolbench $command"
done
