# shellcheck shell=sh source-path=SCRIPTDIR
# random_recordings.sh RANDOM_ENGINE SEEDS BACKEND...
# shellcheck source=../lib.sh
. "$SOURCE_DIR/tests/lib.sh"
# shellcheck source=../engine/deaths.sh
. "$SOURCE_DIR/tests/engine/deaths.sh"
engine=$1 seeds=$2
shift 2

for seed in $(seq "$seeds"); do
    for version_and_backend in 2:ccarray 3:vector; do
        version=${version_and_backend%:*} own=${version_and_backend#*:}
        for play in wild orderly; do
            trace=$version-$play-$seed.trace
            exits 0 "$engine" "$version" "$play" "$seed" "$trace"
            sort out >real
            [ -s real ] || fail "nothing died in $trace"
            replayed_deaths "$trace" "$own" bytes >replayed
            if [ "${engine##*/}" = watched_engine ]; then
                grep -q '^use ' "$trace" || fail "$trace has no uses"
                exits 0 "$BUILD_DIR/workers/$own" "$trace" --sample 1 --set warmup_frames=0 --set frames=12 --set heap_age=0
                grep -q '"status":"ok"' out || fail "$trace was not measured on $own: $(cat out)"
            fi
            if [ "$play" = orderly ]; then
                cmp -s real replayed || fail "$trace on $own: $(diff real replayed | head)"
                for backend in "$@"; do
                    exits 0 poolbench replay "$trace" --backend "$backend"
                done
            else
                # An entry that is already in the file cannot be taken back, so its object may die late.
                awk 'NR == FNR { frame[$2] = $1; next } !($2 in frame) || $1 < frame[$2]' real replayed >early
                [ ! -s early ] || fail "$trace on $own, too early: $(head early)"
            fi
            rm "$trace"
        done
    done
done
