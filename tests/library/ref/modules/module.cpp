#ifndef _WIN32
#pragma GCC visibility push(default)
#endif
#include "module.h"
#ifndef _WIN32
#pragma GCC visibility pop
#endif

#include <autopool_ref.hpp>

using autopool_ref::PoolStack;
using autopool_ref::Ref;

namespace {

struct Sprite : Ref {
    explicit Sprite(int *counter) : deaths(counter) {}
    ~Sprite() override { *deaths += 1; }
    int *deaths;
};

int close_pools(void *pools) {
    const std::size_t left = static_cast<PoolStack *>(pools)->close();
    delete static_cast<PoolStack *>(pools);
    return static_cast<int>(left);
}

} // namespace

const Module *test_module() {
    static const Module module = {
        [](int *deaths) -> void * { return static_cast<Ref *>(new Sprite(deaths)); },
        [](void *ref) { static_cast<Ref *>(ref)->autorelease(); },
        [](void *ref) { static_cast<Ref *>(ref)->release(); },
        PoolStack::drain,
        []() -> void * { return new PoolStack; },
        close_pools,
    };
    return &module;
}
