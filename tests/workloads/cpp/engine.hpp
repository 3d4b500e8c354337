// The Ref and the pools of a C++ engine, in the way that it would adopt one backend.
// With OWN_POOL they are the engine's own, as in cocos2d-x 3.x; KEEPS_CAPACITY, USES_HEAP and USES_FREE_LISTS
// are small patches to that. Their drain fetches ahead as the backends do; with NEVER_FETCHES_AHEAD it is the
// engine's own. Without OWN_POOL they are those of autopool_ref.hpp, on the backend that is
// linked in.
#ifndef TESTS_WORKLOADS_CPP_ENGINE_HPP
#define TESTS_WORKLOADS_CPP_ENGINE_HPP

#include <autopool_heap.hpp>
#include <autopool_ref.hpp>

#include <cstddef>
#include <vector>

namespace engine {

#ifdef OWN_POOL

// A last-in, first-out list for each size. As in the backend freelist, an empty list is fed by the heap.
class FreeLists {
public:
    static void *take(std::size_t bytes) {
        if (bytes > LARGEST || first(bytes) == nullptr) {
            return autopool_heap_allocate(rounded(bytes));
        }
        void *const memory = first(bytes);
        first(bytes) = *static_cast<void **>(memory);
        return memory;
    }
    static bool keep(void *memory, std::size_t bytes) {
        if (bytes > LARGEST) {
            autopool_heap_free(memory, rounded(bytes));
        } else {
            *static_cast<void **>(memory) = first(bytes);
            first(bytes) = memory;
        }
        return true;
    }

private:
    static constexpr std::size_t STEP = 16, LARGEST = 16 << 10;
    static std::size_t rounded(std::size_t bytes) { return (bytes + STEP - 1) / STEP * STEP; }
    static void *&first(std::size_t bytes) { return firsts_[rounded(bytes) / STEP]; }
    static inline void *firsts_[LARGEST / STEP + 1];
};

class Ref {
public:
#ifdef USES_HEAP
    AUTOPOOL_HEAP_OPERATORS;
#elif defined(USES_FREE_LISTS)
    AUTOPOOL_OPERATORS(FreeLists::take, FreeLists::keep);
#else
    // NOLINTNEXTLINE(cert-dcl54-cpp,misc-new-delete-overloads): the sized delete below matches it
    static void *operator new(std::size_t bytes) { return ::operator new(bytes); }
    static void operator delete(void *memory, std::size_t) noexcept { ::operator delete(memory); }
#endif

    virtual ~Ref() = default;
    void retain() { count_ += 1; }
    void release() {
        if (--count_ == 0) {
            delete this;
        }
    }
    inline void autorelease();

private:
    unsigned count_ = 1;
};

class AutoreleasePool {
public:
    AutoreleasePool() : below_(top) {
        objects_.reserve(RESERVED_ENTRIES);
        top = this;
    }
    AutoreleasePool(const AutoreleasePool &) = delete;
    AutoreleasePool &operator=(const AutoreleasePool &) = delete;
    ~AutoreleasePool() {
        while (!objects_.empty()) {
            clear();
        }
        top = below_;
    }

    void add(Ref *object) { objects_.push_back(object); }
    void clear() {
        std::vector<Ref *> batch;
        batch.swap(objects_);
        auto entry = batch.begin();
#ifndef NEVER_FETCHES_AHEAD
        for (; batch.end() - entry > AHEAD; ++entry) {
            __builtin_prefetch(entry[AHEAD]);
            __builtin_prefetch(reinterpret_cast<char *>(entry[AHEAD]) + sizeof(Ref));
            (*entry)->release();
        }
#endif
        for (; entry != batch.end(); ++entry) {
            (*entry)->release();
        }
#ifdef KEEPS_CAPACITY
        if (objects_.empty()) {
            batch.clear();
            batch.swap(objects_);
        }
#endif
    }

    static inline AutoreleasePool *top = nullptr;

private:
    enum { RESERVED_ENTRIES = 150, AHEAD = 16 };
    AutoreleasePool *below_;
    std::vector<Ref *> objects_;
};

inline void Ref::autorelease() {
    AutoreleasePool::top->add(this);
}

class PoolStack {
public:
    static void drain() { AutoreleasePool::top->clear(); }

private:
    AutoreleasePool root_;
};

#else

using autopool_ref::AutoreleasePool;
using autopool_ref::PoolStack;
using autopool_ref::Ref;

#endif

} // namespace engine

#endif
