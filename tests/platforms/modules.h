/* Loads a shared library or a DLL, for tests in C and C++. */
#ifndef TESTS_PLATFORMS_MODULES_H
#define TESTS_PLATFORMS_MODULES_H

#include "tests/library/check.h"

#include <stdint.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

static inline void *load_module(const char *path) {
#ifdef _WIN32
    void *const module = LoadLibraryA(path);
#else
    void *const module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
#endif
    CHECK(module != NULL);
    return module;
}

/* An integer, since that converts to any kind of pointer. */
static inline uintptr_t find_function(void *module, const char *name) {
#ifdef _WIN32
    const uintptr_t address = (uintptr_t)GetProcAddress((HMODULE)module, name);
#else
    const uintptr_t address = (uintptr_t)dlsym(module, name);
#endif
    CHECK(address != 0);
    return address;
}

static inline void unload_module(void *module) {
#ifdef _WIN32
    CHECK(FreeLibrary((HMODULE)module));
#else
    CHECK(dlclose(module) == 0);
#endif
}

#endif
