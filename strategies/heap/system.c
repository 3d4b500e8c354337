#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include <autopool/system.h>

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

/* Weak, so that a program without them still links. */
#pragma weak dlopen
#pragma weak dladdr
void sanitizer_leak_check(void) __asm__("__lsan_do_leak_check") __attribute__((weak));

bool autopool_system_has_sanitizer(void) {
    return AUTOPOOL_ASAN || sanitizer_leak_check != NULL;
}

void *autopool_system_aligned_malloc(size_t alignment, size_t bytes) {
    void *memory = NULL;
    return posix_memalign(&memory, alignment, bytes) == 0 ? memory : NULL;
}

void autopool_system_aligned_free(void *memory) {
    free(memory);
}

void *autopool_system_reserve(size_t bytes) {
    if (autopool_system_has_sanitizer()) {
        return autopool_system_aligned_malloc(bytes,
                                              bytes); /* it looks for pointers only in malloc's memory */
    }
    char *const mapped = mmap(NULL, 2 * bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) {
        return NULL;
    }
    /* The upper of the aligned places: mappings grow downwards, so neighbours then join into one. */
    const size_t before = bytes - ((uintptr_t)mapped & (bytes - 1));
    munmap(mapped, before);
    if (before != bytes) {
        munmap(mapped + before + bytes, bytes - before);
    }
    return mapped + before;
}

void autopool_system_unreserve(void *start, size_t bytes) {
    if (autopool_system_has_sanitizer()) {
        autopool_system_aligned_free(start);
    } else {
        munmap(start, bytes);
    }
}

bool autopool_system_commit(void *start, size_t bytes) {
    (void)start;
    (void)bytes;
    return true;
}

void autopool_system_discard(void *start, size_t bytes) {
    madvise(start, bytes, MADV_DONTNEED);
}

void autopool_system_decommit(void *start, size_t bytes) {
    autopool_system_discard(start, bytes);
}

bool autopool_system_use_large_pages(void *start, size_t bytes, bool wanted) {
    return madvise(start, bytes, wanted ? MADV_HUGEPAGE : MADV_NOHUGEPAGE) == 0 && wanted;
}

uint64_t autopool_system_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t thread_key;
static bool has_thread_key;

static void lock(void) {
    pthread_mutex_lock(&mutex);
}

static void unlock(void) {
    pthread_mutex_unlock(&mutex);
}

static void *thread_value(void) {
    return AUTOPOOL_LOAD_ACQUIRE(has_thread_key) ? pthread_getspecific(thread_key) : NULL;
}

static bool set_thread_value(void *value, void (*ending)(void *value)) {
    if (!has_thread_key) {
        if (pthread_key_create(&thread_key, ending) != 0) {
            return false;
        }
        pthread_atfork(lock, unlock, unlock);
        AUTOPOOL_STORE_RELEASE(has_thread_key, true);
    }
    return pthread_setspecific(thread_key, value) == 0;
}

__attribute__((used, visibility("hidden"))) autopool_system_module autopool_module = {
    autopool_start_process, lock, unlock, thread_value, set_thread_value};

/* A note in the module's program headers leads to its table, whatever symbols the module hides. The note's
 * type is the version of all that modules share. */
#define NOTE_NAME "autopool"
enum { NOTE_TYPE = 1 };
__asm__(".pushsection .note.autopool, \"a\", %note\n"
        ".balign 4\n"
        ".long 9, 4, 1\n"
        ".asciz \"" NOTE_NAME "\"\n"
        ".balign 4\n"
        ".long autopool_module - .\n"
        ".popsection");

static size_t padded(size_t bytes) {
    return (bytes + 3) & ~(size_t)3;
}

static int find_note(struct dl_phdr_info *module, size_t size, void *found) {
    (void)size;
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; ++part) {
        uintptr_t at = module->dlpi_addr + part->p_vaddr;
        const uintptr_t end = part->p_type == PT_NOTE && part->p_align == 4 ? at + part->p_memsz : at;
        while (at + sizeof(ElfW(Nhdr)) <= end) {
            const ElfW(Nhdr) *const note = (const ElfW(Nhdr) *)at;
            const uintptr_t value = (uintptr_t)(note + 1) + padded(note->n_namesz);
            if (note->n_type == NOTE_TYPE && note->n_namesz == sizeof NOTE_NAME &&
                memcmp(note + 1, NOTE_NAME, sizeof NOTE_NAME) == 0) {
                *(uintptr_t *)found = value + (uintptr_t)(intptr_t)(*(const int32_t *)value);
                return 1;
            }
            at = value + padded(note->n_descsz);
        }
    }
    return 0;
}

autopool_system_module *autopool_system_first_module(void) {
    uintptr_t found = (uintptr_t)&autopool_module;
    dl_iterate_phdr(find_note, &found);
    Dl_info place;
    if (dlopen != NULL && dladdr != NULL && dladdr((void *)found, &place) != 0) {
        dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
    return (autopool_system_module *)found;
}

autopool_system_module *autopool_system_this_module(void) {
    return &autopool_module;
}
