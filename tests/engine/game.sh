# shellcheck shell=sh source-path=SCRIPTDIR
# game.sh FOLDER_OF_THE_GAMES BACKEND...
# shellcheck source=../lib.sh
. "$SOURCE_DIR/tests/lib.sh"
# shellcheck source=deaths.sh
. "$SOURCE_DIR/tests/engine/deaths.sh"
games=$1
shift
frames=330

exits 0 "$games/game" --frames $frames --record game.trace --deaths deaths
has out "frame $frames: score " "$((4 * frames)) enemies came and went, and the script still knows 0" \
    "108 rows saved" "3 objects were cached until exit"
mv out expected
has game.trace 'class Sprite_' 'class Scoreboard_' 'finally ' push '#@ frame ' '#@ end'

# What outlives the last frame is not in the trace.
grep -v "^$frames " deaths | sort >real
replayed_deaths game.trace vector id >replayed
[ "$(wc -l <real)" -gt 10000 ] || fail "too few deaths to mean much"
cmp -s real replayed || fail "the replay's deaths differ from the game's: $(diff real replayed | head)"

exits 0 "$games/game" --frames $frames --record late.trace --record-from 250
[ "$(grep -c '^drain$' late.trace)" -eq 80 ] || fail "late.trace does not have 80 frames"

# The heap changes nothing, and the builds without the recorder time their own frames.
exits 0 env POOLBENCH_FRAMES=frames "$games/game_heap" --frames $frames
cmp -s expected out || fail "the game on the heap: $(diff expected out)"
[ "$(grep -c '^[0-9]* [0-9]*$' frames)" -eq $frames ] || fail "the game on the heap did not time each frame"

for backend in "$@"; do
    exits 0 "$games/game_$backend" --frames $frames
    cmp -s expected out || fail "the game on $backend: $(diff expected out)"
    exits 0 poolbench replay game.trace --backend "$backend"
    exits 0 poolbench replay late.trace --backend "$backend"
done

# A game that is killed as its file reaches a limit leaves a torn frame.
(
    # shellcheck disable=SC3045 # every sh that we know has -c
    ulimit -c 0
    ulimit -f 1000
    "$games/game" --record crashed.trace
) >out 2>&1 && fail "the game outlived its file limit"
lacks crashed.trace '#@ end'
exits 0 poolbench replay crashed.trace --backend vector
cat out err >both
has both 'cut off'

exits 1 "$games/game" --record no/such/folder
has err 'cannot record to no/such/folder: No such file'
exits 2 "$games/game" --frames many
has err usage
