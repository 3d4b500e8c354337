/* frame_writer FRAME_NS MEGABYTES: a user's program that fills so much memory, and states 100 such frames. */
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 100, PAGE_BYTES = 4096 };

int main(int argc, char **argv) {
    const char *const path = getenv("POOLBENCH_FRAMES");
    FILE *const out = path != nullptr && argc == 3 ? fopen(path, "w") : nullptr;
    if (out == nullptr) {
        return 1;
    }
    /* Where this is not a PIE, taking the address gives the executable a stub named malloc. */
    void *(*volatile const allocate)(size_t) = malloc;
    const size_t bytes = (size_t)strtoul(argv[2], nullptr, 10) << 20;
    volatile char *const memory = allocate(bytes);
    for (size_t at = 0; at < bytes; at += PAGE_BYTES) {
        memory[at] = 1;
    }
    for (int frame = 0; frame < FRAMES; ++frame) {
        fprintf(out, "%s 500\n", argv[1]);
    }
    return fclose(out) == 0 ? 0 : 1;
}
