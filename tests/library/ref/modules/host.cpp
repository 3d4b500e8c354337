// host FIRST SECOND: two plugins share one state, in a program with a copy of autopool or without one.
#include "../aborts.hpp"
#include "module.h"
#include "tests/platforms/modules.h"

#include <thread>

#ifdef HOST_HAS_COPY
#include <autopool_ref.hpp>
#endif

namespace {

const Module &module_of(void *handle) {
    return *reinterpret_cast<decltype(&test_module)>(find_function(handle, "test_module"))();
}

void objects_cross(const Module &one, const Module &other) {
    int deaths = 0;
    void *const pools = one.open();
    other.autorelease(other.make(&deaths));
    one.autorelease(other.make(&deaths));
    other.autorelease(one.make(&deaths));
    CHECK(deaths == 0);
    one.drain();
    CHECK(deaths == 3);
    void *const handed = one.make(&deaths);
    std::thread([&] { other.release(handed); }).join();
    void *const survivor = other.make(&deaths);
    CHECK(other.close(pools) == 1);
    one.release(survivor);
    CHECK(deaths == 5);
}

} // namespace

int main(int count, char **arguments) {
    std::signal(SIGABRT, report_abort);
    CHECK(count == 3);
    int deaths = 0;
    void *const first = load_module(arguments[1]);
    void *const second = load_module(arguments[2]);
    const Module &stays = module_of(second);
    objects_cross(module_of(first), stays);
    objects_cross(stays, module_of(first));

#ifdef HOST_HAS_COPY
    {
        autopool_ref::PoolStack pools;
        stays.autorelease(stays.make(&deaths));
        static_cast<autopool_ref::Ref *>(stays.make(&deaths))->release();
        CHECK(pools.close() == 0 && deaths == 2);
        deaths = 0;
    }
#endif

    // The plugin that came first opens a thread's pool, and is unloaded before that is drained.
    std::thread([&] {
        module_of(first).autorelease(stays.make(&deaths));
        unload_module(first);
    }).join();
    CHECK(deaths == 1);
    stays.autorelease(stays.make(&deaths));
    stays.drain();
    CHECK(deaths == 2);
    unload_module(second);
    std::puts("all passed");
}
