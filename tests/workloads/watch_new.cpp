// To preload. It says on standard error when a program has taken 777 bytes from one of the global operators.
#include <cstdio>
#include <cstdlib>
#include <new>

namespace {

void *allocate(std::size_t bytes, const char *name) {
    if (bytes == 777) {
        std::fputs(name, stderr);
    }
    return std::malloc(bytes);
}

} // namespace

void *operator new(std::size_t bytes) {
    return allocate(bytes, "an object\n");
}

void *operator new[](std::size_t bytes) {
    return allocate(bytes, "an array\n");
}

void operator delete(void *memory) noexcept {
    std::free(memory);
}

void operator delete[](void *memory) noexcept {
    std::free(memory);
}

void operator delete(void *memory, std::size_t) noexcept {
    std::free(memory);
}

void operator delete[](void *memory, std::size_t) noexcept {
    std::free(memory);
}
