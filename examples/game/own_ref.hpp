// The game's own reference counting, in the manner of cocos2d-x 3.x, with the recorder's hooks in place.
#ifndef GAME_OWN_REF_HPP
#define GAME_OWN_REF_HPP

#ifdef GAME_ON_HEAP
#include <autopool_heap.hpp>
#endif
#include <autopool_recorder.h>

#include <cstddef>
#include <new>
#include <vector>

namespace engine {

class Ref {
public:
#ifdef GAME_ON_HEAP
    AUTOPOOL_HEAP_OPERATORS;
#else
    static void *operator new(std::size_t bytes) { return noted(::operator new(bytes), bytes); }
    static void *operator new(std::size_t bytes, const std::nothrow_t &nothrow) noexcept {
        return noted(::operator new(bytes, nothrow), bytes);
    }
    static void operator delete(void *memory) noexcept;
    static void operator delete(void *memory, const std::nothrow_t &) noexcept { operator delete(memory); }
#endif

    Ref() { autopool_record_constructed(this); }
    Ref(const Ref &) : Ref() {}
    Ref &operator=(const Ref &) = delete;
    virtual ~Ref() { autopool_record_destroyed(this); }

    void retain();
    void release();
    Ref *autorelease();
    unsigned int getReferenceCount() const { return _referenceCount; }

protected:
    virtual void onLastRelease() {}

    unsigned int _referenceCount = 1;

private:
    static void *noted(void *memory, std::size_t bytes) noexcept;
};

class AutoreleasePool {
public:
    explicit AutoreleasePool(const char *name = nullptr);
    AutoreleasePool(const AutoreleasePool &) = delete;
    AutoreleasePool &operator=(const AutoreleasePool &) = delete;
    ~AutoreleasePool();

    void addObject(Ref *object);
    void clear();

private:
    friend class PoolManager;

    static AutoreleasePool *top_;
    AutoreleasePool *below_;
    std::vector<Ref *> entries_;
};

class PoolManager {
public:
    // Makes the root pool if there is none.
    static PoolManager *getInstance();
    static void destroyInstance();
    static AutoreleasePool *getCurrentPool() { return AutoreleasePool::top_; }
};

} // namespace engine

#endif
