// The pool classes of cocos2d-x 3.x and 4.0, on autopool_ref.hpp. The engine's pool header includes this file
// in place of its own two classes. docs/cpp.md has the steps.
#ifndef AUTOPOOL_COCOS2DX_HPP
#define AUTOPOOL_COCOS2DX_HPP

#include "autopool_ref.hpp"

// Define it as `ax` for Axmol.
#ifndef AUTOPOOL_ENGINE_NAMESPACE
#define AUTOPOOL_ENGINE_NAMESPACE cocos2d
#endif

namespace AUTOPOOL_ENGINE_NAMESPACE {

using autopool_ref::AutoreleasePool;

// It has no state, so it does not matter that each module has its own.
class PoolManager {
public:
    static PoolManager *getInstance() noexcept {
        static PoolManager instance;
        return &instance;
    }

    // As in the engine, the pools that are still pushed must be from `new`. Objects that survive stay valid.
    static void destroyInstance() noexcept {
        while (autopool_ref_top_scope() != nullptr && !AutoreleasePool::top().isClearing()) {
            // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDelete): with a top scope, top() is no static pool
            delete &AutoreleasePool::top();
        }
        AutoreleasePool::top().clear();
    }

    static PoolManager *sharedPoolManager() noexcept { return getInstance(); }
    static void purgePoolManager() noexcept { destroyInstance(); }

    static AutoreleasePool *getCurrentPool() noexcept { return &AutoreleasePool::top(); }

    static bool isObjectInPools(const autopool_ref::Ref *object) noexcept {
        const autopool *const pool = autopool_ref::PoolStack::current();
        return pool != nullptr && autopool_in_any_pool(pool, object);
    }
};

} // namespace AUTOPOOL_ENGINE_NAMESPACE

#endif
