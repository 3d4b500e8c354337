#include "workloads/support/allocator.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char *library_of(const char *symbol) {
    Dl_info found;
    ElfW(Sym) *entry = nullptr;
    int known = dladdr1(dlsym(RTLD_DEFAULT, symbol), &found, (void **)&entry, RTLD_DL_SYMENT);
    /* In an executable that is not a PIE, the address may be that of a stub which calls on into a library. */
    if (known != 0 && entry != nullptr && entry->st_shndx == SHN_UNDEF) {
        known = dladdr(dlsym(RTLD_NEXT, symbol), &found);
    }
    return known != 0 ? found.dli_fname : "an unknown library";
}

static bool same_file(const char *one, const char *other) {
    struct stat first;
    struct stat second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool allocator_is(const char *library, problem *why) {
    static const char *const calls[] = {"malloc", "free", "calloc", "realloc", "aligned_alloc"};
    const char *const expected = library[0] != '\0' ? library : library_of("gnu_get_libc_version");
    for (size_t i = 0; i < sizeof calls / sizeof calls[0]; ++i) {
        if (!same_file(library_of(calls[i]), expected)) {
            return problem_set(why, "%s does not serve %s; %s does", expected, calls[i],
                               library_of(calls[i]));
        }
    }
    return true;
}

/* Puts the function `name` in `pointer`, if the library that serves malloc has it. */
static bool find_call(const char *name, void *pointer) {
    void *const found = dlsym(RTLD_DEFAULT, name);
    memcpy(pointer, &found, sizeof found);
    return found != nullptr && same_file(library_of(name), library_of("malloc"));
}

/* Older releases give one digit to each part of the number, and newer ones two. */
static const char *mimalloc_version(int number) {
    static char text[48];
    const int base = number < 1000 ? 10 : 100;
    snprintf(text, sizeof text, "%d.%d.%d", number / base / base, number / base % base, number % base);
    return text;
}

const char *allocator_version(void) {
    const char *(*glibc)(void) = nullptr;
    int (*mimalloc)(void) = nullptr;
    int (*jemalloc)(const char *name, void *old, size_t *old_bytes, void *new, size_t new_bytes) = nullptr;
    if (find_call("gnu_get_libc_version", &glibc)) {
        return glibc();
    }
    if (find_call("mi_version", &mimalloc)) {
        return mimalloc_version(mimalloc());
    }
    const char *version = "";
    if (find_call("mallctl", &jemalloc)) {
        jemalloc("version", &version, &(size_t){sizeof(void *)}, nullptr, 0);
    }
    return version;
}
