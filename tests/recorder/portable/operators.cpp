// AUTOPOOL_RECORDER_OPERATORS, and the ready ways to record other allocations.
#define AUTOPOOL_RECORDER_IMPLEMENTATION
#define AUTOPOOL_RECORDER_REPLACE_NEW
#include "engine.h"

namespace {

struct Base {
    AUTOPOOL_RECORDER_OPERATORS;

    Base() { autopool_record_constructed(this); }
    virtual ~Base() { autopool_record_destroyed(this); }
};

struct alignas(256) Aligned : Base {};

void *volatile escaped; // so that the compiler keeps each allocation

template <typename Type> Type *escape(Type *made) {
    escaped = made;
    return static_cast<Type *>(escaped);
}

void keeps_alignment() {
    Base *made[16];
    for (size_t i = 0; i < 16; ++i) {
        made[i] = escape(i % 2 == 0 ? new Aligned : new (std::nothrow) Aligned);
        CHECK(reinterpret_cast<uintptr_t>(escaped) % alignof(Aligned) == 0);
    }
    for (Base *const object : made) {
        delete object;
    }
    empty_frame();
    stop_and_read("operators.trace");
    CHECK(occurrences(" object_256\n") == 16 && occurrences("release ") == 16 && occurrences("malloc") == 0);
}

void tells_objects_from_other_allocations() {
    struct Small : Base {
        char bytes[BYTES - sizeof(Base)];
    };
    char *const letters = escape(new char[24]);
    delete escape(new Small);
    delete escape(new (std::nothrow) Small);
    alignas(Small) char place[sizeof(Small)];
    (new (place) Small)->~Small();
    delete[] letters;
    empty_frame();
    stop_and_read("operators.trace");
    CHECK(has_steps("malloc 1 24;new 2;release 2;new 3;release 3;free 1;drain;"));
}

#ifdef AUTOPOOL_RECORDER_WRAP_MALLOC
void records_malloc() {
    // Through pointers, since a compiler assumes that these functions change none of the recorder's state.
    void *(*const volatile allocate)(size_t, size_t) = calloc;
    void *(*const volatile resize)(void *, size_t) = realloc;
    void (*const volatile release)(void *) = free;
    release(resize(allocate(3, 8), 1000000));
    empty_frame();
    stop_and_read("operators.trace");
    CHECK(has_steps("calloc 1 24;malloc 2 1000000;free 1;free 2;drain;") ||
          has_steps("calloc 1 24;free 1;malloc 2 1000000;free 2;drain;"));
}
#endif

} // namespace

int main() {
    void (*const tests[])() = {
        keeps_alignment,
        tells_objects_from_other_allocations,
#ifdef AUTOPOOL_RECORDER_WRAP_MALLOC
        records_malloc,
#endif
    };
    for (void (*const test)() : tests) {
        CHECK(autopool_record_start("operators.trace") == nullptr);
        test();
    }
    return remove("operators.trace");
}
