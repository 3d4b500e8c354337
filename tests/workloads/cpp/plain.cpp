// plain WORKLOAD WARMUP FRAMES: some of the built-in workloads, as a C++ programmer would write them out,
// with fewer sprites in sprite-churn-v3 and with destructors in alloc-throughput. It shares no code with the
// players but the visit of one object. It prints the mean nanoseconds of a frame, and of its drain.
#include "tests/workloads/cpp/parts.hpp"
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

struct AllocThroughput : UsualSurroundings, Chances<0> {
    struct Object : engine::Ref {
        std::uint64_t tag = 1;
        std::array<char, 40> unset;
        Object() { use(this); }
        ~Object() override { checksum += tag; }
    };

    static void step(std::uint32_t) {
        for (int i = 0; i < 10000; ++i) {
            create<Object>();
        }
    }
};

struct Temporaries : UsualSurroundings, Chances<5000> {
    using String = Sized<56>;
    using Array = Sized<32>;

    void step(std::uint32_t) {
        for (const std::uint16_t chance : chances) {
            if (chance < 700) {
                create<String>();
            } else {
                create<Array>();
            }
        }
    }
};

struct SpriteChurn : UsualSurroundings, Chances<400> {
    struct Sprite : Sized<1328, 1> {
        Buffer name = buffer(40);
        Sprite() {
            for (const std::size_t bytes : {20U, 60U, 30U}) {
                buffer(bytes);
            }
        }
        void update(visit_chain &chain) { touch(chain, 1000, 560); }
    };
    Scene<Sprite> scene;

    void step(std::uint32_t frame) {
        scene.remove_due(frame);
        for (const std::uint16_t chance : chances) {
            Sprite *const sprite = create<Sprite>();
            if (chance < 100) {
                scene.add(sprite, frame + 15 + random_below(&dice, 31));
            }
        }
        scene.update();
        for (std::uint32_t i = 0; i < scene.size() / 20; ++i) {
            borrow(scene.at(random_below(&dice, scene.size())));
        }
    }
};

struct Bullets : YoungSurroundings, Chances<0> {
    struct FirstTwo : Sized<112, 2> {
        Retained<Leaf<128, 128, 64>> move;
        Retained<Sized<96>> fade;
        void update(visit_chain &chain) {
            touch(chain, 112, 64);
            move.update(chain);
        }
    };
    struct Sequence : Sized<112, 2> {
        Retained<FirstTwo> first;
        Retained<Sized<88>> remove;
        void update(visit_chain &chain) {
            touch(chain, 112, 64);
            first.update(chain);
        }
    };
    struct Sprite : Sized<1328, 4> {
        std::array<Buffer, 3> running = {buffer(52), buffer(20), buffer(83)};
        Retained<Sequence> action;
        Sprite() {
            buffer(36);
            buffer(67);
        }
        void update(visit_chain &chain) {
            touch(chain, 1000, 560);
            action.update(chain);
        }
    };
    Scene<Sprite> scene;

    void step(std::uint32_t frame) {
        scene.remove_due(frame);
        for (int i = 0; i < 50; ++i) {
            Sprite *const sprite = create<Sprite>();
            borrow(sprite);
            borrow(sprite); // NOLINT(clang-analyzer-cplusplus.NewDelete): the pool still holds it
            scene.add(sprite, frame + 29 + random_below(&dice, 15));
        }
        scene.update();
    }
};

struct Actions : YoungSurroundings, Chances<50> {
    struct Sprite : Leaf<1328, 960, 512> {
        Sprite() { buffer(24); }
    };
    struct Ease : Sized<96, 1> {
        Retained<Leaf<136, 136, 64>> move;
        void update(visit_chain &chain) {
            touch(chain, 96, 64);
            move.update(chain);
        }
    };
    struct Spawn : Sized<104, 2> {
        Retained<Ease> ease;
        Retained<Leaf<112, 112, 64>> rotate;
        void update(visit_chain &chain) {
            touch(chain, 104, 64);
            ease.update(chain);
            rotate.update(chain);
        }
    };
    struct Sequence : Sized<112, 5> {
        std::array<Buffer, 3> running = {buffer(52), buffer(20), buffer(83)};
        Retained<Spawn> spawn;
        Retained<Sized<136>> scale;
        void update(visit_chain &chain) {
            touch(chain, 112, 64);
            spawn.update(chain);
        }
    };
    Scene<Sprite> sprites;
    Scene<Sequence> actions;

    void step(std::uint32_t frame) {
        actions.remove_due(frame);
        for (const std::uint16_t chance : chances) {
            if (Sequence *const sequence = create<Sequence>(); chance < 980) {
                actions.add(sequence, frame + std::max(1U, random_below(&dice, 35)));
            }
        }
        for (int i = 0; frame == 0 && i < 1000; ++i) {
            sprites.add(create<Sprite>(), UINT32_MAX);
        }
        sprites.update();
        actions.update();
    }
};

// The players were tuned to the games above, and not to the two below.

struct UiScroll : UsualSurroundings, Chances<1000> {
    struct String : Sized<56, 1> {
        Buffer characters = buffer(40);
    };
    struct Array : engine::Ref {
        Buffer count = buffer(24);
        Buffer items = buffer(24);
    };
    struct Label : Sized<640, 4> {
        std::array<Buffer, 4> parts = {buffer(40), buffer(20), buffer(60), buffer(30)};
        Label() {
            for (const std::size_t bytes : {50U, 35U, 45U, 40U, 40U, 20U}) {
                buffer(bytes);
            }
        }
        void update(visit_chain &chain) { touch(chain, 400, 224); }
    };
    Scene<Label> scene;

    void step(std::uint32_t frame) {
        scene.remove_due(frame);
        for (const std::uint16_t chance : chances) {
            if (chance >= 330) {
                create<String>();
            } else if (chance >= 30) {
                create<Array>();
            } else if (Label *const label = create<Label>(); chance < 3) {
                scene.add(label, frame + 120 + random_below(&dice, 241));
            }
        }
        scene.update();
    }
};

struct BulletHell : UsualSurroundings, Chances<800> {
    struct Node : engine::Ref {
        virtual void update(visit_chain &chain) = 0;
    };
    struct Bullet : Sized<536, 1, Node> {
        Buffer part = buffer(24);
        void update(visit_chain &chain) override { touch(chain, 400, 224); }
    };
    struct Move : Sized<88, 3, Node> {
        std::array<Buffer, 3> running = {buffer(48), buffer(24), buffer(72)};
        void update(visit_chain &chain) override { touch(chain, 88, 32); }
    };
    struct Spark : Sized<296, 1, Node> {
        Buffer part = buffer(24);
        void update(visit_chain &chain) override { touch(chain, 224, 112); }
    };
    Scene<Node> scene;

    void step(std::uint32_t frame) {
        scene.remove_due(frame);
        for (const std::uint16_t chance : chances) {
            if (chance < 800) {
                Node *const node = chance < 400 ? static_cast<Node *>(create<Bullet>()) : create<Move>();
                if (chance % 400 < 320) {
                    scene.add(node, frame + 2 + random_below(&dice, 37));
                }
            } else if (Node *const spark = create<Spark>(); chance < 900) {
                scene.add(spark, frame + 1 + random_below(&dice, 9));
            }
        }
        scene.update();
        for (std::uint32_t i = 0; i < scene.size() / 10; ++i) {
            borrow(scene.at(random_below(&dice, scene.size())));
        }
    }
};

template <class Game> void play(std::uint32_t warmup_frames, std::uint32_t frames) {
    enum { ASSET_FRAMES = 4 };
    const mapped scratch = mapped_resident(Game::DRAW_BYTES);
    surroundings_age_heap(Game::HEAP_AGE, 1);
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
    void (*play)(std::uint32_t warmup_frames, std::uint32_t frames);
} games[] = {{"alloc-throughput", play<AllocThroughput>},
             {"temporaries", play<Temporaries>},
             {"sprite-churn-v3", play<SpriteChurn>},
             {"engine-bullets", play<Bullets>},

             {"engine-actions", play<Actions>},
             {"ui-scroll", play<UiScroll>},
             {"bullet-hell", play<BulletHell>}};

} // namespace

int main(int argc, char **argv) {
    code_pages_renew();
    for (const auto &game : games) {
        if (argc == 4 && game.name == argv[1] && count_in(argv[3]) != 0) {
            game.play(count_in(argv[2]), count_in(argv[3]));
            return checksum != 0 ? 0 : 1;
        }
    }
    std::fputs("usage: plain WORKLOAD WARMUP FRAMES, for a workload of scripts/check-overhead\n", stderr);
    return 2;
}
