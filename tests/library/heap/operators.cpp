// Each form of new and delete on a class with AUTOPOOL_HEAP_OPERATORS. The heap's two calls are replaced by
// ones that count, so that a wrong size or a missing free shows.
#include <autopool_heap.hpp>

#include "tests/library/check.h"

#include <cstdint>
#include <cstdlib>
#include <map>

namespace {

std::map<void *, std::size_t> &living() {
    static std::map<void *, std::size_t> sizes;
    return sizes;
}

bool refusing = false;
int tagged = 0;

void *tryAllocate(std::size_t size) {
    void *const memory = refusing ? nullptr : std::malloc(size);
    if (memory != nullptr) {
        living()[memory] = size;
    }
    return memory;
}

bool tryFree(void *memory, std::size_t size) {
    const auto found = living().find(memory);
    if (found == living().end()) {
        return false;
    }
    CHECK(found->second == size);
    living().erase(found);
    std::free(memory);
    return true;
}

struct Base {
    AUTOPOOL_OPERATORS(tryAllocate, tryFree);
    virtual ~Base() = default;
};

struct Other {
    virtual ~Other() = default;
    double weight = 0;
};

struct Sprite : Other, Base {
    char pixels[300];
};

template <std::size_t alignment> struct alignas(alignment) Throwing : Base {
    Throwing() {
        delete new (std::nothrow) Sprite;
        throw 1;
    }
    char bytes[100];
};

struct Zone {
    alignas(16) char bytes[sizeof(Sprite)];
    bool full;
};

template <class Make> bool throws(Make make) {
    try {
        make();
    } catch (int) {
        return true;
    }
    return false;
}

} // namespace

// Declared after the class, as a leak tracker's are.
void *operator new(std::size_t size, const char *, int line) {
    tagged += line;
    return ::operator new(size);
}

void operator delete(void *memory, const char *, int line) noexcept {
    tagged -= line;
    ::operator delete(memory);
}

void *operator new(std::size_t, Zone &zone) noexcept {
    return zone.full ? nullptr : zone.bytes;
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): it does not follow a virtual destructor to our delete
static void plain_and_nothrow_use_the_heap() {
    Base *const plain = new Sprite;
    Base *const nothrow = new (std::nothrow) Sprite;
    CHECK(living().size() == 2 && living().begin()->second == sizeof(Sprite));
    delete plain;
    delete nothrow;
}

static void other_forms_use_the_global_operators() {
    refusing = true;
    Base *const objects[] = {new Sprite, new (std::nothrow) Sprite, (refusing = false, ::new Sprite),
                             new ("file", 7) Sprite};
    Sprite *const array = new Sprite[3];
    CHECK(living().empty() && tagged == 7);
    for (const Base *const object : objects) {
        delete object;
    }
    delete[] array;
}

static void placement_constructs_in_place() {
    Zone zone = {};
    void *const place = zone.bytes;
    CHECK(new (place) Sprite == place &&new (zone.bytes) Sprite == place &&new (zone) Sprite == place);
    zone.full = true;
    CHECK(new (zone) Sprite == nullptr);
}

static void a_constructor_may_throw() {
    tagged = 0;
    Zone zone = {};
    CHECK(throws([] { return new Throwing<8>; }));
    CHECK(throws([] { return new (std::nothrow) Throwing<8>; }));
    CHECK(throws([] { return new ("file", 7) Throwing<8>; }) && tagged == 0);
    CHECK(throws([&zone] { return new (zone) Throwing<8>; }));
    CHECK(throws([&zone] { return new (zone.bytes) Throwing<8>; }));
}

static void alignment_is_kept() {
#ifdef __cpp_aligned_new
    struct alignas(256) Aligned : Base {};
    for (const Base *const object : {new Aligned, new (std::nothrow) Aligned}) {
        CHECK(reinterpret_cast<std::uintptr_t>(object) % alignof(Aligned) == 0);
        delete object;
    }
    alignas(Aligned) char place[sizeof(Aligned)];
    CHECK(new (place) Aligned == static_cast<void *>(place));
    CHECK(throws([] { return new Throwing<256>; }));
    CHECK(throws([] { return new (std::nothrow) Throwing<256>; }));
#endif
}

// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

int main() {
    for (const auto test : {plain_and_nothrow_use_the_heap, other_forms_use_the_global_operators,
                            placement_constructs_in_place, a_constructor_may_throw, alignment_is_kept}) {
        test();
        CHECK(living().empty());
    }
}
