// The calls that the players make, on real C++ objects: each is a Ref with a virtual destructor, made by new.
#include "harness/worker/timed/calls.h"
#include "tests/workloads/cpp/engine.hpp"
#include "workloads/object.h"

#include <deque>
#include <optional>

namespace {

// The player's bytes follow it. The two together have the size that the workload states.
class Object final : public engine::Ref {
public:
    explicit Object(const autopool_class *type) : type_(type) {}
    ~Object() override {
        if (type_->finalize != nullptr) {
            type_->finalize(nullptr, this + 1);
        }
        dying_bytes = sizeof(Object) + type_->size;
    }

    static void *operator new(std::size_t bytes, const autopool_class *type) {
        return Ref::operator new(bytes + type->size);
    }
    static void operator delete(void *memory) noexcept { Ref::operator delete(memory, dying_bytes); }

private:
    static inline std::size_t dying_bytes = 0;
    const autopool_class *type_;
};
static_assert(sizeof(Object) == OBJECT_HEADER_BYTES, "the players ask for the rest");

Object *ref_of(void *object) {
    return static_cast<Object *>(object) - 1;
}

std::optional<engine::PoolStack> stack;

std::deque<engine::AutoreleasePool> &nested_pools() {
    static std::deque<engine::AutoreleasePool> pools;
    return pools;
}

} // namespace

// They always are.
void played_as_cpp() {}

autopool *played_open() {
    return reinterpret_cast<autopool *>(&stack.emplace());
}

// An engine does not count its objects. One that stays alive shows in the checksum.
std::size_t played_close(autopool *) {
    while (!nested_pools().empty()) {
        nested_pools().pop_back();
    }
    stack.reset();
    return 0;
}

void *played_new(autopool *, const autopool_class *type, std::size_t) {
    return new (type) Object(type) + 1;
}

void *played_autorelease(autopool *, void *object) {
    ref_of(object)->autorelease();
    return object;
}

void *played_create(autopool *pool, const autopool_class *type) {
    return played_autorelease(pool, played_new(pool, type, type->size));
}

void played_retain(autopool *, void *object) {
    ref_of(object)->retain();
}

void played_release(autopool *, void *object) {
    ref_of(object)->release();
}

bool played_push(autopool *, const char *) {
    nested_pools().emplace_back();
    return true;
}

void played_drain(autopool *) {
    engine::PoolStack::drain();
}

void played_pop(autopool *pool) {
    if (nested_pools().empty()) {
        played_drain(pool);
    } else {
        nested_pools().pop_back();
    }
}

std::size_t played_bytes_held(const autopool *) {
    return 0;
}
