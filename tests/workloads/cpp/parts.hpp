// What the games of games.hpp are made of.
#ifndef TESTS_WORKLOADS_CPP_PARTS_HPP
#define TESTS_WORKLOADS_CPP_PARTS_HPP

#include "tests/workloads/cpp/engine.hpp"
#include "workloads/object.h"
#include "workloads/support/random.h"

#include <algorithm>
#include <array>
#include <memory>

namespace plain {

inline std::uint64_t checksum;
inline random_source dice = {1};

// Keeps the compiler from dropping an allocation or a store that nothing reads.
inline void use(const void *memory) {
    __asm__ volatile("" : : "r"(memory) : "memory");
}

using Buffer = std::unique_ptr<char[]>;

inline Buffer buffer(std::size_t bytes) {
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
template <std::size_t Size, std::size_t Pointers = 0, class Base = engine::Ref> class Sized : public Base {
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

// Without pointers, and with these bytes touched in a frame.
template <std::size_t Size, std::uint64_t Reads, std::uint64_t Writes> struct Leaf : Sized<Size> {
    void update(visit_chain &chain) { this->touch(chain, Reads, Writes); }
};

// For a scene of several classes.
struct Node : engine::Ref {
    virtual void update(visit_chain &chain) = 0;
};

// Holds nodes in order of arrival, each until its frame.
template <class Held> class Scene {
public:
    Scene() = default;
    Scene(const Scene &) = delete;
    Scene &operator=(const Scene &) = delete;
    ~Scene() { remove_due(UINT32_MAX); }

    void add(Held *node, std::uint32_t due) {
        node->retain(); // NOLINT(clang-analyzer-cplusplus.NewDelete): it loses the count in `borrow`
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
    Held *at(std::uint32_t index) const { return children_[index].node; }

private:
    struct Child {
        Held *node;
        std::uint32_t due;
    };
    std::vector<Child> children_;
};

inline void borrow(engine::Ref *object) {
    object->retain();
    use(object);
    object->release();
}

// A frame's random choices, from 0 to 999. They are made before its clock starts.
template <std::size_t Count> struct Chances {
    std::array<std::uint16_t, Count> chances;
    void prepare() {
        for (std::uint16_t &chance : chances) {
            chance = static_cast<std::uint16_t>(random_below(&dice, 1000));
        }
    }
};

struct UsualSurroundings {
    enum { DRAW_BYTES = 4 << 20, HEAP_AGE = 8 << 20 };
};

struct YoungSurroundings {
    enum { DRAW_BYTES = 256 << 10, HEAP_AGE = 0 };
};

} // namespace plain

#endif
