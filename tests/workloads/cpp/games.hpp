// Some of the built-in workloads, as a C++ programmer would write them out. All objects have destructors, and
// the largest workloads make fewer of them. They share no code with the players but the visit of one object.
#ifndef TESTS_WORKLOADS_CPP_GAMES_HPP
#define TESTS_WORKLOADS_CPP_GAMES_HPP

#include "tests/workloads/cpp/parts.hpp"

namespace plain {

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

// The players were tuned to the games above, and not to those below.

struct Particles : UsualSurroundings, Chances<10000> {
    using Particle = Leaf<48, 48, 48>;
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
    struct Move final : Sized<136, 0, Node> {
        void update(visit_chain &chain) override { touch(chain, 144, 64); }
    };
    struct Pair final : Sized<112, 2, Node> {
        Retained<Move> first, second;
        void update(visit_chain &chain) override {
            touch(chain, 144, 64);
            first.update(chain);
            second.update(chain);
        }
    };
    struct Sequence final : Sized<112, 5, Node> {
        std::array<Buffer, 3> running = {buffer(48), buffer(24), buffer(72)};
        Retained<Pair> first, second;
        void update(visit_chain &chain) override {
            touch(chain, 144, 64);
            first.update(chain);
            second.update(chain);
        }
    };
    struct Call : Sized<144> {
        Call() { buffer(48); }
    };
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
    struct Sequence : Sized<112, 2> {
        Retained<Leaf<96, 96, 64>> fade;
        Retained<Sized<88>> remove;
        void update(visit_chain &chain) {
            touch(chain, 112, 64);
            fade.update(chain);
        }
    };
    template <bool IsLoot> struct Sprite final : Sized<1328, 4, Node> {
        std::array<Buffer, 3> running = {buffer(52), buffer(20), buffer(83)};
        Retained<Sequence> action;
        Sprite() {
            buffer(36);
            buffer(67);
        }
        void update(visit_chain &chain) override {
            touch(chain, 1000, 560);
            action.update(chain);
        }
    };
    Scene<Node> scene;

    void step(std::uint32_t frame) {
        scene.remove_due(frame);
        for (const std::uint16_t chance : chances) {
            Node *const sprite =
                chance < 30 ? static_cast<Node *>(create<Sprite<true>>()) : create<Sprite<false>>();
            borrow(sprite);
            borrow(sprite); // NOLINT(clang-analyzer-cplusplus.NewDelete): the pool still holds it
            scene.add(sprite,
                      frame + (chance < 30 ? 59 + random_below(&dice, 242) : 5 + random_below(&dice, 11)));
        }
        scene.update();
    }
};

} // namespace plain

#endif
