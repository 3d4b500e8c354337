// What the tests of Ref share. They need only the C and C++ libraries, so that they run on every target.
#ifndef TESTS_REF_COMMON_HPP
#define TESTS_REF_COMMON_HPP

#include "tests/library/check.h"

#include <autopool_ref.hpp>

#include <atomic>

using autopool_ref::AutoreleasePool;
using autopool_ref::PoolStack;
using autopool_ref::Ref;

extern std::atomic<int> alive;

struct Counted {
    Counted() noexcept { alive += 1; }
    Counted(const Counted &) noexcept : Counted() {}
    Counted &operator=(const Counted &) = default;
    ~Counted() { alive -= 1; }
};

struct Node : Ref {
    explicit Node(Ref *owned = nullptr) noexcept : child(owned) {}
    Node(const Node &other) : Ref(other), counted(other.counted) {}
    ~Node() override {
        if (child != nullptr) {
            child->release();
        }
    }
    Ref *child = nullptr;
    Counted counted;
};

struct Protocol {
    virtual ~Protocol() = default;
    long state = 7;
};

struct SecondBase : Protocol, Node {
    using Node::Node;
};

template <class Function> struct Dying : Node {
    explicit Dying(Function function) : atDeath(function) {}
    ~Dying() override { atDeath(); }
    Function atDeath;
};

// A new Ref whose destructor calls `atDeath`.
template <class Function> Ref *dying(Function atDeath) {
    return new Dying<Function>(atDeath);
}

// Every test ends with nothing alive.
inline void run(const char *name, void (*test)()) {
    std::printf("%s\n", name);
    std::fflush(stdout);
    test();
    CHECK(alive == 0);
}

template <void (*test)()> void under_a_stack() {
    PoolStack pools;
    test();
    CHECK(pools.close() == 0);
}

#define RUN(...) run(#__VA_ARGS__, __VA_ARGS__)
#define RUN_UNDER_A_STACK(...) run(#__VA_ARGS__, under_a_stack<__VA_ARGS__>)

void test_objects();
void test_pools(bool has_separate_levels);
void test_threads();

#endif
