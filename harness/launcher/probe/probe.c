/* A command may start many processes, and one that is linked statically never loads this library. So it is
 * not enough that some process has the allocator: the one that opens the frames file must have it. */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS

#include "harness/launcher/probe/probe.h"
#include "workloads/support/allocator.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EXPORTED [[gnu::visibility("default")]]

/* Copies, since the program may change its environment. The first stays empty if the allocator is wrong. */
static char frames_path[PATH_MAX];
static char proof_path[PATH_MAX];

/* Not through dlsym, which may allocate: an allocator opens files while it starts. */
static int open_directly(int folder, const char *path, int flags, mode_t mode) {
    return (int)syscall(SYS_openat, folder, path, flags | O_LARGEFILE, mode);
}

static void add_to_proof(const char *kind, const char *text) {
    const int file = open_directly(AT_FDCWD, proof_path, O_WRONLY | O_APPEND | O_CLOEXEC, 0);
    dprintf(file, "%s%s\n", kind, text);
    close(file);
}

[[gnu::constructor]] static void check_allocator(void) {
    const char *const frames = getenv(FRAMES_VARIABLE);
    const char *const proof = getenv(PROOF_VARIABLE);
    const char *const library = getenv(MALLOC_VARIABLE);
    if (frames == nullptr || proof == nullptr || library == nullptr) {
        return;
    }
    const int error = errno;
    snprintf(proof_path, sizeof proof_path, "%s", proof);
    problem why;
    if (allocator_is(library, &why)) {
        snprintf(frames_path, sizeof frames_path, "%s", frames);
    } else {
        add_to_proof(PROOF_WRONG, why.text);
    }
    errno = error;
}

/* `path` is volatile so that the test for NULL stays: the C library declares that it never is. */
static void note_opening(const char *volatile path) {
    if (frames_path[0] != '\0' && path != nullptr && strcmp(path, frames_path) == 0) {
        add_to_proof(PROOF_SERVED, allocator_version());
        frames_path[0] = '\0';
    }
}

static int open_file(int folder, const char *path, int flags, va_list rest) {
    const bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
    note_opening(path);
    /* NOLINTNEXTLINE(clang-analyzer-security.VAList): it does not know the va_start of C23. */
    return open_directly(folder, path, flags, has_mode ? va_arg(rest, mode_t) : 0);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved. */
EXPORTED int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int file = open_file(AT_FDCWD, path, flags, rest);
    va_end(rest);
    return file;
}

EXPORTED int openat(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int file = open_file(folder, path, flags, rest);
    va_end(rest);
    return file;
}

EXPORTED int creat(const char *path, mode_t mode) {
    return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

static void find_next(const char *name, void *function) {
    void *const found = dlsym(RTLD_NEXT, name);
    memcpy(function, &found, sizeof found);
}

EXPORTED FILE *fopen(const char *path, const char *mode) {
    FILE *(*next)(const char *, const char *) = nullptr;
    find_next("fopen64", &next);
    note_opening(path);
    return next(path, mode);
}

EXPORTED FILE *freopen(const char *path, const char *mode, FILE *stream) {
    FILE *(*next)(const char *, const char *, FILE *) = nullptr;
    find_next("freopen64", &next);
    note_opening(path);
    return next(path, mode, stream);
}

[[gnu::alias("open")]] EXPORTED int open64(const char *path, int flags, ...);
[[gnu::alias("openat")]] EXPORTED int openat64(int folder, const char *path, int flags, ...);
[[gnu::alias("creat")]] EXPORTED int creat64(const char *path, mode_t mode);
[[gnu::alias("fopen")]] EXPORTED FILE *fopen64(const char *path, const char *mode);
[[gnu::alias("freopen")]] EXPORTED FILE *freopen64(const char *path, const char *mode, FILE *stream);
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
