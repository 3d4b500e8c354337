// A cocos2d-x style Ref and its pools, on whichever autopool backend is linked. It needs C++11, and neither
// exceptions nor RTTI. docs/cpp.md is the manual.
#ifndef AUTOPOOL_REF_HPP
#define AUTOPOOL_REF_HPP

#include "autopool/ref.h"
#include "autopool_heap.hpp"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <typeinfo>

// Optional, in the public part of a subclass of Ref. It names the class and its subclasses in dumps and
// checks, which otherwise needs RTTI. It also chooses Ref's operator new where another base has its own.
#define AUTOPOOL_REF_CLASS(Name)                                                                             \
    using ::autopool_ref::Ref::operator new;                                                                 \
    using ::autopool_ref::Ref::operator delete;                                                              \
    const char *autopoolClassName() const noexcept override {                                                \
        return #Name;                                                                                        \
    }                                                                                                        \
    static_assert(true, "takes the caller's semicolon")

namespace autopool_ref {

class Ref {
public:
    AUTOPOOL_OPERATORS(autopool_ref_try_allocate, autopool_ref_try_free);

    Ref() noexcept { autopool_ref_construct(this); }
    // A copy is a new object with count 1, and assignment leaves the count alone.
    Ref(const Ref &) noexcept : Ref() {}
    Ref &operator=(const Ref &) noexcept { return *this; } // NOLINT(cert-oop54-cpp): nothing is assigned
    virtual ~Ref() { autopool_ref_destruct(this); }

    void retain() noexcept { autopool_ref_retain(this, autopoolBind); }
    void release() noexcept { autopool_ref_release(this, autopoolDestroy, autopoolBind); }

    // Throws std::bad_alloc if the pool cannot grow; the caller then keeps its reference.
    Ref *autorelease() {
        autopoolRequire(autopool_ref_autorelease(this, autopoolBind));
        return this;
    }

    // Pending autoreleases are counted. It is 0 after the last release.
    unsigned int getReferenceCount() const noexcept { return autopool_ref_get_count(this); }

protected:
    // Runs after the last release and before any destructor, so the object is still whole. It may not retain
    // the object. A plain `delete` does not call it.
    virtual void onLastRelease() {}

    // The C code finds this and the next two right after the vtable pointer, and sets them in one store.
    unsigned int _referenceCount;

private:
    friend class AutoreleasePool;
    friend class PoolStack;

    std::uint16_t autopoolMark_;
    std::uint16_t autopoolSpare_;

    virtual const char *autopoolClassName() const noexcept { return nullptr; }

    static void autopoolDestroy(void *ref) noexcept {
        static_cast<Ref *>(ref)->onLastRelease();
        delete static_cast<Ref *>(ref);
    }

    static const char *autopoolName(const void *memory, bool *isFromTypeid) noexcept {
        const Ref &ref = *static_cast<const Ref *>(memory);
        if (const char *const given = ref.autopoolClassName()) {
            return given;
        }
#if AUTOPOOL_HAS_RTTI
        // Null for a class from a file that was compiled without RTTI.
        if (const std::type_info *const volatile type = &typeid(ref)) {
            *isFromTypeid = true;
            return type->name();
        }
#endif
        *isFromTypeid = false;
        return "Ref";
    }

    static void autopoolBind(autopool_ref_calls *calls) noexcept {
        static_assert(sizeof(Ref) == sizeof(void *) + sizeof _referenceCount + sizeof autopoolMark_ +
                                         sizeof autopoolSpare_,
                      "the members follow the vtable pointer");
        *calls = {autopoolDestroy, autopoolName, autopool_ref_linked_backend()};
    }

    static void autopoolRequire(bool hadMemory) {
        if (AUTOPOOL_UNLIKELY(!hadMemory)) {
#if AUTOPOOL_HAS_EXCEPTIONS
            throw std::bad_alloc();
#else
            autopool_ref_fail("allocation", "out of memory");
#endif
        }
    }
};

// A nested pool, for the length of a scope. Each call acts on this pool, also while others lie above it.
class AutoreleasePool {
public:
    explicit AutoreleasePool(const char *name = nullptr) {
        Ref::autopoolRequire(autopool_ref_scope_push(&scope_, name, Ref::autopoolBind));
    }
    template <class String, class = decltype(std::declval<const String &>().c_str())>
    explicit AutoreleasePool(const String &name) : AutoreleasePool(name.c_str()) {}
    AutoreleasePool(const AutoreleasePool &) = delete;
    AutoreleasePool &operator=(const AutoreleasePool &) = delete;
    ~AutoreleasePool() { autopool_ref_scope_pop(&scope_); }

    // The calling thread's top pool, which may be its root pool.
    static AutoreleasePool &top() noexcept {
        if (autopool_ref_scope *const scope = autopool_ref_top_scope()) {
            return *reinterpret_cast<AutoreleasePool *>(scope);
        }
        const autopool *const pool = autopool_ref_current_pool();
        return pool == nullptr || autopool_depth(pool) == 1 ? unscoped<1>() : unscoped<0>();
    }

    // As object->autorelease(), but into this pool.
    void addObject(Ref *object) {
        Ref::autopoolRequire(autopool_ref_scope_add(&scope_, object, Ref::autopoolBind));
    }
    // Does nothing while this pool is being cleared already.
    void clear() noexcept { autopool_ref_scope_clear(&scope_); }
    bool isClearing() const noexcept { return autopool_ref_scope_is_clearing(&scope_); }
    bool contains(const Ref *object) const noexcept { return autopool_ref_scope_contains(&scope_, object); }

    // Prints all of the calling thread's pools.
    static void dump(std::FILE *out = stderr) noexcept {
        if (const autopool *const pool = autopool_ref_current_pool()) {
            autopool_dump(pool, out);
        }
    }

private:
    explicit AutoreleasePool(autopool_ref_scope scope) noexcept : scope_(scope) {}

    // Never destroyed, since a static object's destructor may use it.
    template <std::size_t depth> static AutoreleasePool &unscoped() noexcept {
        alignas(AutoreleasePool) static unsigned char room[sizeof(AutoreleasePool)];
        static AutoreleasePool *const pool = new (room) AutoreleasePool(autopool_ref_scope{nullptr, depth});
        return *pool;
    }

    autopool_ref_scope scope_{};
};

// Owns the calling thread's pools, and counts the Refs that the thread makes. It is optional: without one, a
// thread's pools open on first use and close when the thread ends.
class PoolStack {
public:
    PoolStack() : stack_(autopool_ref_stack_open(Ref::autopoolBind)) {
        Ref::autopoolRequire(stack_ != nullptr);
    }
    PoolStack(const PoolStack &) = delete;
    PoolStack &operator=(const PoolStack &) = delete;
    ~PoolStack() { close(); }

    // The calling thread's autopool, for the calls of autopool.h; NULL if it has none.
    static autopool *current() noexcept { return autopool_ref_current_pool(); }
    // The end of a frame: clears the calling thread's top pool.
    static void drain() noexcept {
        const autopool_ref_scope top = {nullptr, 0};
        autopool_ref_scope_clear(&top);
    }

    // To move to another thread: leave on the old one, then enter on the new.
    void leave() const noexcept {
        if (stack_ != nullptr) {
            autopool_ref_stack_leave(stack_);
        }
    }
    void enter() const noexcept {
        if (stack_ != nullptr) {
            autopool_ref_stack_enter(stack_);
        }
    }

    // Drains every pool. Returns how many of the objects that were made under this stack are still alive. The
    // Refs among them stay valid.
    std::size_t close() noexcept {
        autopool_ref_stack *const stack = stack_;
        stack_ = nullptr;
        return stack != nullptr ? autopool_ref_stack_close(stack) : 0;
    }

private:
    autopool_ref_stack *stack_;
};

} // namespace autopool_ref

#endif
