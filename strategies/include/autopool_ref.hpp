// A cocos2d-x style Ref, for C++11 and later, on whichever autopool backend is linked. See docs/cpp.md.
//
// A Ref that begins an allocation made on a thread with a PoolStack is the backend's object: the backend
// holds its pool entries and runs its destructor. Any other Ref (on the stack, a member, a second base, made
// on a loader thread) counts for itself, and sends a small token to the pool in its place.
#ifndef AUTOPOOL_REF_HPP
#define AUTOPOOL_REF_HPP

#include "autopool.h"

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <new>
#include <unordered_set>

#define AUTOPOOL_REF_SLOW_PATH __attribute__((noinline, cold))
#define AUTOPOOL_REF_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), 1)

namespace autopool_ref {
namespace detail {

struct Allocation {
    std::uintptr_t start;
    std::size_t bytes;
};

// A constructor learns that it is in a fresh allocation only from a note that operator new leaves here.
// `new A(new B)` makes notes wait. One that is dropped for lack of room costs speed alone.
struct Thread {
    enum { MOST_WAITING = 8 };
    autopool *pool;
    Allocation fresh;
    unsigned waiting_count;
    Allocation waiting[MOST_WAITING];
};

inline Thread &thread() noexcept {
    static thread_local Thread state;
    return state;
}

[[noreturn]] AUTOPOOL_REF_SLOW_PATH inline void fail(const char *call, const void *ref, const char *cause) {
    std::fprintf(stderr, "autopool: %s: %s (Ref at %p)\n", call, cause, ref);
    std::abort();
}

[[noreturn]] AUTOPOOL_REF_SLOW_PATH inline void out_of_memory() {
#ifdef __cpp_exceptions
    throw std::bad_alloc();
#else
    fail("allocation", nullptr, "out of memory");
#endif
}

template <class Pointee> Pointee *required(Pointee *result) {
    if (!AUTOPOOL_REF_LIKELY(result != nullptr)) {
        out_of_memory();
    }
    return result;
}

inline autopool *pool_for(const char *call, const void *ref) noexcept {
    autopool *const pool = thread().pool;
    if (!AUTOPOOL_REF_LIKELY(pool != nullptr)) {
        fail(call, ref, "wrong thread: this one has no PoolStack");
    }
    return pool;
}

// Allocations made on threads without a pool. operator delete gets only an address, and asks here.
class Detached {
public:
    AUTOPOOL_REF_SLOW_PATH static void *allocate(const autopool_class *type, std::size_t bytes) noexcept {
        void *const memory = autopool_new_detached(type, bytes);
        if (memory != nullptr && !all().enrol(memory)) {
            autopool_discard(nullptr, memory);
            return nullptr;
        }
        return memory;
    }

    // False if the memory is a pool's.
    static bool discard(void *memory) noexcept {
        if (!all().strike_off(memory)) {
            return false;
        }
        autopool_discard(nullptr, memory);
        return true;
    }

private:
    // Never destroyed: a static object's destructor may yet release a Ref.
    static Detached &all() noexcept {
        alignas(Detached) static unsigned char storage[sizeof(Detached)];
        static Detached *const instance = new (storage) Detached;
        return *instance;
    }

    bool enrol(void *memory) noexcept {
        const std::lock_guard<std::mutex> guard(lock_);
#ifdef __cpp_exceptions
        try {
            members_.insert(memory);
        } catch (const std::bad_alloc &) {
            return false;
        }
#else
        members_.insert(memory);
#endif
        any_.store(true, std::memory_order_relaxed);
        return true;
    }

    bool strike_off(void *memory) noexcept {
        if (!any_.load(std::memory_order_relaxed)) {
            return false;
        }
        const std::lock_guard<std::mutex> guard(lock_);
        const bool found = members_.erase(memory) != 0;
        any_.store(!members_.empty(), std::memory_order_relaxed);
        return found;
    }

    std::mutex lock_;
    std::unordered_set<void *> members_;
    std::atomic<bool> any_{false};
};

AUTOPOOL_REF_SLOW_PATH inline void make_note_wait(Thread &state) noexcept {
    if (state.waiting_count < Thread::MOST_WAITING) {
        state.waiting[state.waiting_count++] = state.fresh;
    }
}

inline void drop_note(Thread &state) noexcept {
    if (AUTOPOOL_REF_LIKELY(state.waiting_count == 0)) {
        state.fresh.start = 0;
    } else {
        state.fresh = state.waiting[--state.waiting_count];
    }
}

inline void *allocate(const autopool_class *type, std::size_t bytes) noexcept {
    Thread &state = thread();
    if (!AUTOPOOL_REF_LIKELY(state.pool != nullptr)) {
        return Detached::allocate(type, bytes);
    }
    void *const memory = autopool_new_sized(state.pool, type, bytes);
    if (AUTOPOOL_REF_LIKELY(memory != nullptr)) {
        if (!AUTOPOOL_REF_LIKELY(state.fresh.start == 0)) {
            make_note_wait(state);
        }
        state.fresh = Allocation{reinterpret_cast<std::uintptr_t>(memory), bytes};
    }
    return memory;
}

__attribute__((noinline)) inline void deallocate(void *memory) noexcept {
    Thread &state = thread();
    if (memory == nullptr || Detached::discard(memory)) {
        return;
    }
    if (state.fresh.start == reinterpret_cast<std::uintptr_t>(memory)) {
        drop_note(state); // something threw before Ref's constructor ran
    }
    autopool_discard(pool_for("delete", memory), memory);
}

// True if `ref` begins the fresh allocation.
inline bool claim_allocation(std::uintptr_t ref) noexcept {
    Thread &state = thread();
    const Allocation fresh = state.fresh;
    if (AUTOPOOL_REF_LIKELY(ref == fresh.start) || (fresh.start != 0 && ref - fresh.start < fresh.bytes)) {
        drop_note(state);
    }
    return ref == fresh.start;
}

} // namespace detail

// Types aligned beyond what the backends give come from the global allocator.
#ifdef __cpp_aligned_new
#define AUTOPOOL_REF_OVERALIGNED                                                                             \
    static void *operator new(std::size_t bytes, std::align_val_t alignment) {                               \
        return ::operator new(bytes, alignment);                                                             \
    }                                                                                                        \
    static void *operator new(std::size_t bytes, std::align_val_t alignment,                                 \
                              const std::nothrow_t &nothrow) noexcept {                                      \
        return ::operator new(bytes, alignment, nothrow);                                                    \
    }                                                                                                        \
    static void operator delete(void *memory, std::align_val_t alignment) noexcept {                         \
        ::operator delete(memory, alignment);                                                                \
    }                                                                                                        \
    static void operator delete(void *memory, std::align_val_t alignment, const std::nothrow_t &) noexcept { \
        ::operator delete(memory, alignment);                                                                \
    }
#else
#define AUTOPOOL_REF_OVERALIGNED
#endif

// Optional, in the public part of a class: the name that dumps and the checked build give it and its
// subclasses.
#define AUTOPOOL_REF_CLASS(Name)                                                                             \
    static const autopool_class *autopoolClass() noexcept {                                                  \
        static const autopool_class type = {#Name, 0, &::autopool_ref::Ref::finalize};                       \
        return &type;                                                                                        \
    }                                                                                                        \
    static void *operator new(std::size_t bytes) {                                                           \
        return ::autopool_ref::detail::required(::autopool_ref::detail::allocate(autopoolClass(), bytes));   \
    }                                                                                                        \
    static void *operator new(std::size_t bytes, const std::nothrow_t &) noexcept {                          \
        return ::autopool_ref::detail::allocate(autopoolClass(), bytes);                                     \
    }                                                                                                        \
    static void *operator new(std::size_t, void *place) noexcept {                                           \
        return place;                                                                                        \
    }                                                                                                        \
    static void operator delete(void *memory) noexcept {                                                     \
        ::autopool_ref::detail::deallocate(memory);                                                          \
    }                                                                                                        \
    static void operator delete(void *memory, const std::nothrow_t &) noexcept {                             \
        ::autopool_ref::detail::deallocate(memory);                                                          \
    }                                                                                                        \
    static void operator delete(void *, void *) noexcept {}                                                  \
    AUTOPOOL_REF_OVERALIGNED                                                                                 \
    static_assert(true, "takes the caller's semicolon")

class Ref {
public:
    AUTOPOOL_REF_CLASS(Ref);

    // A copy is a new object with count 1, and assignment leaves the count alone.
    Ref() noexcept
        : state_(detail::claim_allocation(reinterpret_cast<std::uintptr_t>(this)) ? BACKEND + 1 : SELF + 1) {}
    Ref(const Ref &) noexcept : Ref() {}
    Ref &operator=(const Ref &) noexcept { return *this; } // NOLINT(cert-oop54-cpp): nothing is assigned
    virtual ~Ref() = default;

    void retain() noexcept {
        if (counter() == SELF || (counter() == BACKEND && held() != 0)) {
            state_ += 1;
            return;
        }
        autopool_retain(detail::pool_for("retain", this), this);
        state_ = BACKEND + 1;
    }

    void release() noexcept {
        if (held() > 1 && (counter() == BACKEND || counter() == SELF)) {
            state_ -= 1;
        } else if (AUTOPOOL_REF_LIKELY(counter() != SELF)) {
            state_ = BACKEND;
            autopool_release(detail::pool_for("release", this), this);
        } else {
            releaseLastOwnCount();
        }
    }

    // Throws std::bad_alloc if the pool cannot grow; the caller then keeps its reference.
    Ref *autorelease() {
        autopool *const pool = detail::pool_for("autorelease", this);
        if (AUTOPOOL_REF_LIKELY(state_ == BACKEND + 1)) {
            detail::required(autopool_autorelease(pool, this));
            state_ = BACKEND;
        } else {
            autoreleaseOtherwise(pool);
        }
        return this;
    }

    // Pending autoreleases are counted, on a thread that has the pool.
    unsigned int getReferenceCount() const noexcept {
        const autopool *const pool = detail::thread().pool;
        if (counter() == SELF || pool == nullptr) {
            return held();
        }
        return static_cast<unsigned int>(autopool_count(pool, this)) + (held() != 0 ? held() - 1 : 0);
    }

    // For AUTOPOOL_REF_CLASS.
    static void finalize(autopool *, void *object) noexcept { static_cast<Ref *>(object)->~Ref(); }

private:
    // Any other value is a dead object's, and the call goes on to the library for the checked build to name.
    enum : std::uint64_t { BACKEND = 0, SELF = std::uint64_t{1} << 32 };

    std::uint64_t counter() const noexcept { return state_ - held(); }
    // With BACKEND: the references that callers hold, which the backend counts as one between them. So only
    // the first retain and the last release reach it. With SELF: every reference.
    std::uint32_t held() const noexcept { return static_cast<std::uint32_t>(state_); }

    static void finalizeToken(autopool *, void *token) noexcept {
        Ref *const ref = *static_cast<Ref **>(token);
        if (ref->counter() != SELF || ref->held() == 0) {
            detail::fail("drain", ref, "over-release: the object died while it was in a pool");
        }
        if (--ref->state_ == SELF) {
            delete ref;
        }
    }

    // Holds one of this object's references. NULL when out of memory.
    void *newToken(autopool *pool) noexcept {
        static const autopool_class type = {"Ref token", sizeof(void *), &finalizeToken};
        void *const token = autopool_new(pool, &type);
        if (token != nullptr) {
            *static_cast<Ref **>(token) = this;
        }
        return token;
    }

    // Through a token where there is a pool, so that the depth guard covers chains of these too.
    __attribute__((noinline)) void releaseLastOwnCount() noexcept {
        if (held() == 0) {
            detail::fail("release", this, "dead object: its destructor is running");
        }
        autopool *const pool = detail::thread().pool;
        if (void *const token = pool != nullptr ? newToken(pool) : nullptr) {
            autopool_release(pool, token);
        } else {
            state_ = SELF;
            delete this;
        }
    }

    __attribute__((noinline)) void autoreleaseOtherwise(autopool *pool) {
        if (counter() == SELF) {
            void *const token = detail::required(newToken(pool));
            if (autopool_autorelease(pool, token) == nullptr) {
                autopool_discard(pool, token);
                detail::out_of_memory();
            }
            return;
        }
        detail::required(autopool_autorelease(pool, this));
        if (held() != 0) {
            autopool_retain(pool, this);
            state_ -= 1;
        }
    }

    // counter() plus held(). As two fields, the fast path's one load of both stalls on their two stores.
    std::uint64_t state_;
};

// Opens an autopool and makes it the calling thread's.
class PoolStack {
public:
    PoolStack() : pool_(open()) { enter(); }
    PoolStack(const PoolStack &) = delete;
    PoolStack &operator=(const PoolStack &) = delete;
    ~PoolStack() { close(); }

    // The calling thread's autopool, for the calls of autopool.h; NULL if it has none.
    static autopool *current() noexcept { return detail::thread().pool; }
    // The end of a frame.
    static void drain() noexcept { autopool_drain(detail::pool_for("drain", nullptr)); }

    // To move to another thread: leave on the old one, then enter on the new.
    void leave() const noexcept {
        if (current() == pool_) {
            detail::thread().pool = nullptr;
        }
    }
    void enter() const noexcept {
        if (current() != nullptr && current() != pool_) {
            detail::fail("PoolStack", nullptr, "this thread already has one");
        }
        autopool_claim(pool_);
        detail::thread().pool = pool_;
    }

    // Drains every pool. Returns how many objects were still alive; those may not be used afterwards.
    std::size_t close() noexcept {
        if (pool_ == nullptr) {
            return 0;
        }
        enter();
        const std::size_t alive = autopool_close(pool_);
        detail::thread().pool = pool_ = nullptr;
        return alive;
    }

private:
    static autopool *open() { return detail::required(autopool_open()); }

    autopool *pool_;
};

// A nested pool, for the length of a scope.
class AutoreleasePool {
public:
    explicit AutoreleasePool(const char *name = nullptr) : pool_(detail::pool_for("push", nullptr)) {
        if (!autopool_push(pool_, name)) {
            detail::out_of_memory();
        }
    }
    AutoreleasePool(const AutoreleasePool &) = delete;
    AutoreleasePool &operator=(const AutoreleasePool &) = delete;
    ~AutoreleasePool() { autopool_pop(pool_); }

    // While this is the top pool.
    void clear() noexcept { autopool_drain(pool_); }

private:
    autopool *pool_;
};

} // namespace autopool_ref

#endif
