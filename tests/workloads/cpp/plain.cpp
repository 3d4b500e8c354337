// plain WORKLOAD WARMUP FRAMES SEED: plays one of games.hpp. It prints the mean nanoseconds of a frame, and
// of its drain.
#include "tests/workloads/cpp/games.hpp"
#include "workloads/support/clock.h"

extern "C" {
#include "harness/worker/code_pages.h"
#include "harness/worker/surroundings.h"
}

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

using namespace plain;

template <class Game> void play(std::uint32_t warmup_frames, std::uint32_t frames, std::uint32_t seed) {
    enum { ASSET_FRAMES = 4 };
    const mapped scratch = mapped_resident(Game::DRAW_BYTES);
    dice = {seed};
    surroundings_age_heap(Game::HEAP_AGE, seed);
    const engine::PoolStack pools;
    Game game;
    std::uint64_t update_ns = 0;
    std::uint64_t drain_ns = 0;
    for (std::uint32_t frame = 0; frame < warmup_frames + frames; ++frame) {
        game.prepare();
        const std::uint64_t started = clock_ns();
        game.step(frame);
        const std::uint64_t updated = clock_ns();
        if (Game::HEAP_AGE != 0 && frame < warmup_frames &&
            (frame < ASSET_FRAMES || frame + ASSET_FRAMES >= warmup_frames)) {
            surroundings_load_asset();
        }
        surroundings_draw(&scratch);
        const std::uint64_t drawn = clock_ns();
        engine::PoolStack::drain();
        const std::uint64_t drained = clock_ns();
        update_ns += frame < warmup_frames ? 0 : updated - started;
        drain_ns += frame < warmup_frames ? 0 : drained - drawn;
    }
    std::printf("%" PRIu64 " %" PRIu64 "\n", (update_ns + drain_ns) / frames, drain_ns / frames);
}

std::uint32_t count_in(const char *text) {
    return static_cast<std::uint32_t>(std::strtoul(text, nullptr, 10));
}

constexpr struct {
    std::string_view name;
    void (*play)(std::uint32_t warmup_frames, std::uint32_t frames, std::uint32_t seed);
} games[] = {{"alloc-throughput", play<AllocThroughput>},
             {"temporaries", play<Temporaries>},
             {"sprite-churn-v3", play<SpriteChurn>},
             {"engine-bullets", play<Bullets>},
             {"engine-actions", play<Actions>},
             {"ui-scroll", play<UiScroll>},
             {"bullet-hell", play<BulletHell>},
             {"particles", play<Particles>},
             {"actions", play<MixedActions>},
             {"engine-sparks", play<Sparks>},
             {"sprite-churn-v2", play<SmallSpriteChurn>},
             {"engine-list", play<List>}};

} // namespace

int main(int argc, char **argv) {
    code_pages_renew();
    for (const auto &game : games) {
        if (argc == 5 && game.name == argv[1] && count_in(argv[3]) != 0) {
            game.play(count_in(argv[2]), count_in(argv[3]), count_in(argv[4]));
            return checksum != 0 ? 0 : 1;
        }
    }
    std::fputs("usage: plain WORKLOAD WARMUP FRAMES SEED, for a workload of scripts/check-overhead\n",
               stderr);
    return 2;
}
