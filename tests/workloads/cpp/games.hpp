// Some of the built-in workloads, as a C++ programmer would write them out. All objects have destructors, and
// the largest workloads make fewer of them. They share no code with the players but the visit of one object.
#ifndef TESTS_WORKLOADS_CPP_GAMES_HPP
#define TESTS_WORKLOADS_CPP_GAMES_HPP

#include "tests/workloads/cpp/parts.hpp"

namespace plain {

struct AllocThroughput : UsualSurroundings, Chances<0> {
    struct Small : engine::Ref {
        std::uint64_t tag = 1;
        std::array<char, 40> unset;
        Small() { use(this); }
        ~Small() override { checksum += tag; }
    };

    static void step(std::uint32_t) {
        for (int i = 0; i < 10000; ++i) {
            create<Small>();
        }
    }
};

struct Temporaries : UsualSurroundings, Chances<5000> {
    using String = Object<{.size = 56}>;
    using Array = Object<{.size = 32}>;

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

template <class Sprite> struct SpriteChurnOf : UsualSurroundings, Chances<400> {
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

struct SpriteChurn
    : SpriteChurnOf<Object<{
          .size = 1328, .reads = 1000, .writes = 560, .buffers = {40}, .temporary_buffers = {20, 60, 30}}>> {
};

template <class Action>
using SpriteWith = Object<
    {.size = 1328, .reads = 1000, .writes = 560, .buffers = {52, 20, 83}, .temporary_buffers = {36, 67}},
    Action>;
template <class First, class Second>
using SequenceOf = Object<{.size = 112, .reads = 112, .writes = 64}, First, Second>;
using RemoveSelf = Object<{.size = 88}>;

struct Bullets : YoungSurroundings, Chances<0> {
    using Move = Object<{.size = 128, .reads = 128, .writes = 64}>;
    using Fade = Object<{.size = 96}>;
    using Sprite = SpriteWith<SequenceOf<SequenceOf<Move, Fade>, RemoveSelf>>;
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
    using Sprite = Object<{.size = 1328, .reads = 960, .writes = 512, .temporary_buffers = {24}}>;
    using Move = Object<{.size = 136, .reads = 136, .writes = 64}>;
    using Ease = Object<{.size = 96, .reads = 96, .writes = 64}, Move>;
    using Rotate = Object<{.size = 112, .reads = 112, .writes = 64}>;
    using Spawn = Object<{.size = 104, .reads = 104, .writes = 64}, Ease, Rotate>;
    using Scale = Object<{.size = 136}>;
    using Sequence = Object<{.size = 112, .reads = 112, .writes = 64, .buffers = {52, 20, 83}}, Spawn, Scale>;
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

struct UiScroll : UsualSurroundings, Chances<1000> {
    using String = Object<{.size = 56, .buffers = {40}}>;
    // As in cocos2d-x 2.x, the first allocation points to the second.
    struct Array : engine::Ref {
        struct Items {
            char *first;
            std::size_t count, capacity;
        };
        std::uint64_t tag = 1;
        Items *items = new Items();

        Array() { items->first = new_buffer(24); }
        Array(const Array &) = delete;
        Array &operator=(const Array &) = delete;
        ~Array() override {
            checksum += tag;
            delete[] items->first;
            delete items;
        }
    };
    using Label = Object<{.size = 640,
                          .reads = 400,
                          .writes = 224,
                          .buffers = {40, 20, 60, 30},
                          .temporary_buffers = {50, 35, 45, 40, 40, 20}}>;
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
    using Bullet = Object<{.size = 536, .reads = 400, .writes = 224, .buffers = {24}}>;
    using Move = Object<{.size = 88, .reads = 88, .writes = 32, .buffers = {48, 24, 72}}>;
    using Spark = Object<{.size = 296, .reads = 224, .writes = 112, .buffers = {24}}>;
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

// The players were tuned to the games above, and not to those below.

struct Particles : UsualSurroundings, Chances<10000> {
    using Particle = Object<{.size = 48, .reads = 48, .writes = 48}>;
    Scene<Particle> scene;

    void step(std::uint32_t frame) {
        scene.remove_due(frame);
        for (const std::uint16_t chance : chances) {
            if (Particle *const particle = create<Particle>(); chance < 50) {
                scene.add(particle, frame + 5 + random_below(&dice, 11));
            }
        }
        scene.update();
    }
};

struct MixedActions : UsualSurroundings, Chances<500> {
    using Move = Object<{.size = 136, .reads = 144, .writes = 64}>;
    using Pair = SequenceOf<Move, Move>;
    using Sequence = Object<{.size = 112, .reads = 144, .writes = 64, .buffers = {48, 24, 72}}, Pair, Pair>;
    using Call = Object<{.size = 144, .temporary_buffers = {48}}>;
    Scene<Node> scene;

    template <class Made> static Made *create_twice_pooled() {
        Made *const made = create<Made>();
        made->retain();
        made->autorelease();
        return made;
    }

    void step(std::uint32_t frame) {
        scene.remove_due(frame);
        for (const std::uint16_t chance : chances) {
            if (chance >= 800) {
                borrow(create_twice_pooled<Call>());
                continue;
            }
            Node *const node = chance < 400   ? static_cast<Node *>(create_twice_pooled<Sequence>())
                               : chance < 700 ? static_cast<Node *>(create<Move>())
                                              : create<Pair>();
            if (chance % 10 < 3) {
                scene.add(node, frame + 10 + random_below(&dice, 21));
            }
        }
        scene.update();
        for (std::uint32_t i = 0; i < scene.size() / 5; ++i) {
            borrow(scene.at(random_below(&dice, scene.size())));
        }
    }
};

struct Sparks : YoungSurroundings, Chances<60> {
    using Fade = Object<{.size = 96, .reads = 96, .writes = 64}>;
    using Spark = SpriteWith<SequenceOf<Fade, RemoveSelf>>;
    struct Loot : Spark {};
    Scene<Node> scene;

    void step(std::uint32_t frame) {
        scene.remove_due(frame);
        for (const std::uint16_t chance : chances) {
            Node *const sprite = chance < 30 ? create<Loot>() : create<Spark>();
            borrow(sprite);
            borrow(sprite); // NOLINT(clang-analyzer-cplusplus.NewDelete): the pool still holds it
            scene.add(sprite,
                      frame + (chance < 30 ? 59 + random_below(&dice, 242) : 5 + random_below(&dice, 11)));
        }
        scene.update();
    }
};

struct SmallSpriteChurn : SpriteChurnOf<Object<{.size = 536, .reads = 400, .writes = 224, .buffers = {24}}>> {
};

struct List : YoungSurroundings, Chances<0> {
    using Listener = Object<{.size = 168, .buffers = {112}}>;
    using Atlas = Object<{.size = 96, .reads = VISIT_AUTO, .writes = VISIT_AUTO, .buffers = {2784}}>;
    using Batch =
        Object<{.size = 896,
                .reads = 128,
                .temporary_buffers = {512, 512, 512, 512, 512, 512, 512, 512, 512, 512, 512, 512, 512}},
               Atlas>;
    using Label = Object<{.size = 1744,
                          .reads = 1340,
                          .writes = 680,
                          .buffers = {44, 17, 70, 30, 57, 37, 50, 44, 44, 17, 70, 30, 57, 37, 50},
                          .temporary_buffers = {44, 44, 17, 70, 30, 57, 37, 50, 44, 44, 17,
                                                70, 30, 57, 37, 50, 44, 44, 17, 70, 30}},
                         Listener, Listener, Object<{.size = 1328}>, Batch>;
    using Background = Object<{.size = 1344,
                               .reads = 960,
                               .writes = 512,
                               .buffers = {200, 80},
                               .temporary_buffers = {320, 140, 260}}>;
    using Button = Object<{.size = 1424,
                           .reads = VISIT_AUTO,
                           .writes = VISIT_AUTO,
                           .buffers = {44, 17, 70, 30, 57},
                           .temporary_buffers = {37, 50, 44}},
                          Background, Background, Background, Label, Object<{.size = 296}>>;
    template <std::size_t Size, class... Children>
    using Widget = Object<{.size = Size,
                           .reads = VISIT_AUTO,
                           .writes = VISIT_AUTO,
                           .buffers = {44, 17, 70},
                           .temporary_buffers = {30, 57}},
                          Children...>;
    using Text = Widget<1248, Label>;
    using Layout = Object<{.size = 64, .reads = VISIT_AUTO, .writes = VISIT_AUTO}>;
    using Row = Widget<1728, Layout, Text, Text, Button>;
    Scene<Row> scene;

    void step(std::uint32_t frame) {
        scene.remove_due(frame);
        for (int i = 0; i < 4; ++i) {
            Row *const row = create<Row>();
            for (int layout = 0; layout < 45; ++layout) {
                borrow(row); // NOLINT(clang-analyzer-cplusplus.NewDelete): the pool still holds it
            }
            scene.add(row, frame + 50);
        }
        scene.update();
    }
};

} // namespace plain

#endif
