// plain WORKLOAD WARMUP FRAMES: three of the built-in workloads, as a C++ programmer would write them out,
// with fewer sprites in sprite-churn-v3. It shares no code with the players but the visit of one object. It
// prints the mean nanoseconds of a frame, and of its drain.
#include "tests/workloads/cpp/engine.hpp"
#include "workloads/object.h"
#include "workloads/support/clock.h"
#include "workloads/support/random.h"

extern "C" {
#include "harness/worker/surroundings.h"
}

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string_view>

namespace {

std::uint64_t checksum;
random_source dice = {1};

// Keeps the compiler from dropping an allocation or a store that nothing reads.
void use(const void *memory) {
    __asm__ volatile("" : : "r"(memory) : "memory");
}

using Buffer = std::unique_ptr<char[]>;

Buffer buffer(std::size_t bytes) {
    Buffer made = std::make_unique<char[]>(bytes);
    use(made.get());
    return made;
}

template <class Made> Made *create() {
    Made *const made = new Made;
    made->autorelease();
    return made;
}

// Nothing of an object is read before the visits before it have ended, not even the pointers to its children.
template <class Visited> Visited *in_turn(const visit_chain &chain, Visited *object) {
    return reinterpret_cast<Visited *>(reinterpret_cast<char *>(object) + chain.link);
}

// A reference that its owner retains.
template <class Held> class Retained {
public:
    Retained() : held_(create<Held>()) { held_->retain(); }
    Retained(const Retained &) = delete;
    Retained &operator=(const Retained &) = delete;
    ~Retained() { held_->release(); }
    void update(visit_chain &chain) const { in_turn(chain, held_)->update(chain); }

private:
    Held *held_;
};

// With its subclass's `Pointers` pointers it has `Size` bytes.
template <std::size_t Size, std::size_t Pointers = 0> class Sized : public engine::Ref {
public:
    Sized() {
        fields_.fill(1);
        use(this);
    }
    ~Sized() override { checksum += fields_[0]; }

    void touch(visit_chain &chain, std::uint64_t reads, std::uint64_t writes) {
        object_visit(&chain, fields_.data(), visit_pattern_of(sizeof fields_, reads, writes));
    }

private:
    std::array<std::uint64_t, (Size - sizeof(engine::Ref)) / sizeof(std::uint64_t) - Pointers> fields_;
};

// Holds nodes in order of arrival, each until its frame.
template <class Node> class Scene {
public:
    Scene() = default;
    Scene(const Scene &) = delete;
    Scene &operator=(const Scene &) = delete;
    ~Scene() { remove_due(UINT32_MAX); }

    void add(Node *node, std::uint32_t due) {
        node->retain();
        children_.push_back({node, due});
    }
    void remove_due(std::uint32_t frame) {
        const auto is_removed = [frame](const Child &child) {
            if (child.due <= frame) {
                child.node->release();
            }
            return child.due <= frame;
        };
        children_.erase(std::remove_if(children_.begin(), children_.end(), is_removed), children_.end());
    }
    void update() {
        visit_chain chain = visit_chain_start();
        for (const Child &child : children_) {
            in_turn(chain, child.node)->update(chain);
        }
    }
    std::uint32_t size() const { return static_cast<std::uint32_t>(children_.size()); }
    Node *at(std::uint32_t index) const { return children_[index].node; }

private:
    struct Child {
        Node *node;
        std::uint32_t due;
    };
    std::vector<Child> children_;
};

void borrow(engine::Ref *object) {
    object->retain();
    use(object);
    object->release();
}

// A frame's random choices, from 0 to 99. They are made before its clock starts.
template <std::size_t Count> struct Chances {
    std::array<std::uint8_t, Count> percents;
    void prepare() {
        for (std::uint8_t &percent : percents) {
            percent = static_cast<std::uint8_t>(random_below(&dice, 100));
        }
    }
};

struct UsualSurroundings {
    enum { DRAW_BYTES = 4 << 20, HEAP_AGE = 8 << 20 };
};

struct YoungSurroundings {
    enum { DRAW_BYTES = 256 << 10, HEAP_AGE = 0 };
};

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
        for (const std::uint8_t percent : percents) {
            if (percent < 70) {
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
        for (const std::uint8_t percent : percents) {
            Sprite *const sprite = create<Sprite>();
            if (percent < 10) {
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
    struct Move : Sized<128> {
        void update(visit_chain &chain) { touch(chain, 128, 64); }
    };
    struct FirstTwo : Sized<112, 2> {
        Retained<Move> move;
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
            borrow(sprite);
            scene.add(sprite, frame + 29 + random_below(&dice, 15));
        }
        scene.update();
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

} // namespace

int main(int argc, char **argv) {
    const std::string_view name = argc == 4 && count_in(argv[3]) != 0 ? argv[1] : "";
    const auto game = name == "alloc-throughput"  ? play<AllocThroughput>
                      : name == "temporaries"     ? play<Temporaries>
                      : name == "sprite-churn-v3" ? play<SpriteChurn>
                      : name == "engine-bullets"  ? play<Bullets>
                                                  : nullptr;
    if (game == nullptr) {
        std::fputs("usage: plain temporaries|sprite-churn-v3|engine-bullets WARMUP FRAMES\n", stderr);
        return 2;
    }
    game(count_in(argv[2]), count_in(argv[3]));
    return checksum != 0 ? 0 : 1;
}
