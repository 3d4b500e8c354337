// What the games of games.hpp are made of.
#ifndef TESTS_WORKLOADS_CPP_PARTS_HPP
#define TESTS_WORKLOADS_CPP_PARTS_HPP

#include "tests/workloads/cpp/engine.hpp"
#include "workloads/object.h"
#include "workloads/support/random.h"

#include <algorithm>
#include <array>

namespace plain {

inline std::uint64_t checksum;
inline random_source dice;

// Keeps the compiler from dropping an allocation or a store that nothing reads.
inline void use(const void *memory) {
    __asm__ volatile("" : : "r"(memory) : "memory");
}

inline char *new_buffer(std::size_t bytes) {
    char *const made = new char[bytes]();
    use(made);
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

struct Node : engine::Ref {
    virtual void update(visit_chain &chain) = 0;
};

// What a workload file states of a class. Each buffer is given by its bytes.
struct Shape {
    static constexpr std::size_t MOST_BUFFERS = 24;
    std::size_t size;
    std::uint64_t reads = 0, writes = 0;
    std::array<std::size_t, MOST_BUFFERS> buffers = {}, temporary_buffers = {};
};

// Its pointers lie in its first bytes, which a visit reads anyway. Anywhere else they would cost a cache line
// that the workload file does not state. It lets go of them first to last, as cocos2d-x does.
template <Shape shape, class... Children> class Object : public Node {
public:
    Object() {
        fields_.fill(this);
        use(this);
#pragma GCC unroll 24
        for (std::size_t i = 0; i < BUFFERS; ++i) {
            fields_[1 + i] = new_buffer(shape.buffers[i]);
        }
#pragma GCC unroll 24
        for (std::size_t i = 0; i < count_of(shape.temporary_buffers); ++i) {
            delete[] new_buffer(shape.temporary_buffers[i]);
        }
        [[maybe_unused]] void **child = fields_.data() + 1 + BUFFERS;
        ((*child++ = create_retained<Children>()), ...);
    }
    Object(const Object &) = delete;
    Object &operator=(const Object &) = delete;
    ~Object() override {
        checksum += fields_[0] != nullptr;
#pragma GCC unroll 24
        for (std::size_t i = 0; i < BUFFERS; ++i) {
            delete[] static_cast<char *>(fields_[1 + i]);
        }
        for (std::size_t i = 0; i < sizeof...(Children); ++i) {
            static_cast<engine::Ref *>(fields_[1 + BUFFERS + i])->release();
        }
    }

    void update(visit_chain &chain) final {
        if constexpr (shape.reads != 0) {
            object_visit(&chain, fields_.data(), visit_pattern_of(sizeof fields_, shape.reads, shape.writes));
            [[maybe_unused]] void *const *child = fields_.data() + 1 + BUFFERS;
            (in_turn(chain, static_cast<Children *>(static_cast<engine::Ref *>(*child++)))->update(chain),
             ...);
        }
    }

private:
    static constexpr std::size_t count_of(const std::array<std::size_t, Shape::MOST_BUFFERS> &buffers) {
        return static_cast<std::size_t>(std::ranges::find(buffers, 0U) - buffers.begin());
    }
    template <class Child> static engine::Ref *create_retained() {
        engine::Ref *const child = create<Child>();
        child->retain();
        return child;
    }

    static constexpr std::size_t BUFFERS = count_of(shape.buffers);
    std::array<void *, (shape.size - sizeof(Node)) / sizeof(void *)> fields_;
    static_assert(sizeof fields_ > (BUFFERS + sizeof...(Children)) * sizeof(void *));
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
