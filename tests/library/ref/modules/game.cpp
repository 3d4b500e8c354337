// A game whose engine is a shared library. Each has its own copy of autopool.
#include "module.h"
#include "tests/library/check.h"

#include <autopool_ref.hpp>

using autopool_ref::PoolStack;
using autopool_ref::Ref;

int main() {
    const Module &engine = *test_module();
    int deaths = 0;
    PoolStack pools;
    {
        const autopool_ref::AutoreleasePool pool;
        void *const made = engine.make(&deaths);
        engine.autorelease(made);
        CHECK(pool.contains(static_cast<Ref *>(made)));
    }
    CHECK(deaths == 1);
    static_cast<Ref *>(engine.make(&deaths))->autorelease();
    engine.drain();
    delete static_cast<Ref *>(engine.make(&deaths));
    engine.release(new Ref);
    CHECK(deaths == 3 && pools.close() == 0);
    std::puts("all passed");
}
