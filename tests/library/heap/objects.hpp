// Memory from the heap, filled with a byte that shows if another object was given the same place.
#ifndef TESTS_LIBRARY_HEAP_OBJECTS_HPP
#define TESTS_LIBRARY_HEAP_OBJECTS_HPP

#include <autopool_heap.h>

#include "tests/library/check.h"

#include <cstdint>
#include <cstring>
#include <vector>

constexpr std::size_t MB = 1 << 20;

struct Object {
    unsigned char *memory;
    std::size_t size;
    unsigned char mark;
};

inline Object make(std::size_t size, std::size_t mark) {
    const Object object = {static_cast<unsigned char *>(autopool_heap_allocate(size)), size,
                           static_cast<unsigned char>(mark % 255 + 1)};
    CHECK(object.memory != nullptr && reinterpret_cast<std::uintptr_t>(object.memory) % 16 == 0);
    std::memset(object.memory, object.mark, size);
    return object;
}

inline void destroy(const Object &object) {
    CHECK(object.size == 0 || (object.memory[0] == object.mark &&
                               std::memcmp(object.memory, object.memory + 1, object.size - 1) == 0));
    autopool_heap_free(object.memory, object.size);
}

inline std::vector<Object> makeMany(std::size_t count, std::size_t size) {
    std::vector<Object> objects;
    objects.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        objects.push_back(make(size, i));
    }
    return objects;
}

// Keeps one in `kept_one_in`, or none if that is 0.
inline void destroyMost(std::vector<Object> &objects, std::size_t kept_one_in = 0) {
    std::vector<Object> kept;
    for (std::size_t i = 0; i < objects.size(); ++i) {
        if (kept_one_in != 0 && i % kept_one_in == 0) {
            kept.push_back(objects[i]);
        } else {
            destroy(objects[i]);
        }
    }
    objects.swap(kept);
}

// Under AddressSanitizer they are not.
inline bool pagesAreInUse() {
    void *const memory = autopool_heap_try_allocate(1);
    return autopool_heap_try_free(memory, 1);
}

inline void checkAllIsFree() {
    autopool_heap_trim();
    CHECK(autopool_heap_bytes_held() == 0);
}

#endif
