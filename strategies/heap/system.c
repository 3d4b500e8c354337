/* The calls of system.h: first for Windows, then for all other systems. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include <autopool/system.h>

/* Of all that modules share. Copies of different versions do not find each other. */
#define SHARED_VERSION "1"

static void lock(void);
static void unlock(void);
static void *thread_value(void);
static bool set_thread_value(void *value, void (*ending)(void *value));

#if defined(__APPLE__)
__attribute__((used, section("__DATA,__autopool" SHARED_VERSION)))
#elif defined(__ELF__)
__attribute__((used, visibility("hidden")))
#endif
autopool_system_module autopool_module = {autopool_start_process, lock, unlock, thread_value,
                                          set_thread_value};

autopool_system_module *autopool_system_this_module(void) {
    return &autopool_module;
}

#ifdef _WIN32

#include <malloc.h>
#include <stdio.h>
#include <windows.h>

bool autopool_system_has_sanitizer(void) {
    return AUTOPOOL_ASAN;
}

void *autopool_system_aligned_malloc(size_t alignment, size_t bytes) {
    return _aligned_malloc(bytes, alignment);
}

void autopool_system_aligned_free(void *memory) {
    _aligned_free(memory);
}

/* Windows cannot release a part of a reservation. So this finds room, releases it and takes the aligned part,
 * unless another thread has taken it meanwhile. */
void *autopool_system_reserve(size_t bytes) {
    void *start = NULL;
    for (int tries = 0; start == NULL && tries < 100; ++tries) {
        void *const room = VirtualAlloc(NULL, 2 * bytes, MEM_RESERVE, PAGE_NOACCESS);
        if (room == NULL) {
            return NULL;
        }
        VirtualFree(room, 0, MEM_RELEASE);
        const uintptr_t aligned = ((uintptr_t)room + bytes - 1) & ~(bytes - 1);
        start = VirtualAlloc((void *)aligned, bytes, MEM_RESERVE, PAGE_NOACCESS);
    }
    return start;
}

void autopool_system_unreserve(void *start, size_t bytes) {
    (void)bytes;
    VirtualFree(start, 0, MEM_RELEASE);
}

bool autopool_system_commit(void *start, size_t bytes) {
    return VirtualAlloc(start, bytes, MEM_COMMIT, PAGE_READWRITE) != NULL;
}

void autopool_system_decommit(void *start, size_t bytes) {
    VirtualFree(start, bytes, MEM_DECOMMIT);
}

void autopool_system_discard(void *start, size_t bytes) {
    const DWORD error = GetLastError();
    VirtualAlloc(start, bytes, MEM_RESET, PAGE_READWRITE);
    VirtualUnlock(start, bytes); /* takes unlocked pages out of the working set, and reports an error */
    SetLastError(error);
}

uint64_t autopool_system_milliseconds(void) {
    return GetTickCount64();
}

uintptr_t autopool_system_thread_id(void) {
    return GetCurrentThreadId();
}

void autopool_system_keep_loaded(const void *address) {
    HMODULE module;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, address,
                       &module);
}

static SRWLOCK mutex = SRWLOCK_INIT;
static DWORD thread_key = TLS_OUT_OF_INDEXES;
static void (*thread_ending)(void *value);

static void lock(void) {
    AcquireSRWLockExclusive(&mutex);
}

static void unlock(void) {
    ReleaseSRWLockExclusive(&mutex);
}

static void *thread_value(void) {
    const DWORD key = AUTOPOOL_LOAD_ACQUIRE(thread_key);
    const DWORD error = GetLastError(); /* TlsGetValue clears it, and a `delete` should not */
    void *const value = key != TLS_OUT_OF_INDEXES ? TlsGetValue(key) : NULL;
    SetLastError(error);
    return value;
}

static void NTAPI on_loader_event(void *module, DWORD event, void *reserved) {
    (void)module;
    (void)reserved;
    void *const value = event == DLL_THREAD_DETACH ? thread_value() : NULL;
    if (value != NULL) {
        TlsSetValue(thread_key, NULL);
        thread_ending(value);
    }
}

/* The loader calls these sections in the order of their names, so this comes after the module's thread_local
 * destructors. FlsAlloc's callback would come before them, and also whenever a fiber is deleted. */
#ifdef AUTOPOOL_MSVC
#pragma section(".CRT$XLY", read)
__declspec(allocate(".CRT$XLY"))
#else
__attribute__((used, section(".CRT$XLY")))
#endif
static const PIMAGE_TLS_CALLBACK loader_callback = on_loader_event;

static bool set_thread_value(void *value, void (*ending)(void *value)) {
    if (thread_key == TLS_OUT_OF_INDEXES) {
        (void)*(const volatile PIMAGE_TLS_CALLBACK *)&loader_callback; /* or a linker may drop it */
        thread_ending = ending;
        AUTOPOOL_STORE_RELEASE(thread_key, TlsAlloc());
    }
    return TlsSetValue(thread_key, value) != 0;
}

/* The first module to ask leaves its table's address in memory that is named after the process. An export
 * would do too, but one dllexport stops MinGW from exporting the rest of an engine's DLL. */
autopool_system_module *autopool_system_first_module(void) {
    const DWORD error = GetLastError();
    char name[64];
    snprintf(name, sizeof name, "autopool-" SHARED_VERSION "-%lu-%llx", GetCurrentProcessId(),
             (unsigned long long)(uintptr_t)GetProcessHeap());
    HANDLE memory = CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, sizeof(void *), name);
    void *volatile *const shared = MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, 0);
    void *first = shared != NULL ? InterlockedCompareExchangePointer(shared, &autopool_module, NULL) : NULL;
    if (first == NULL) {
        first = &autopool_module;
        autopool_system_keep_loaded(first);
    } else {
        UnmapViewOfFile((void *)(uintptr_t)shared);
        CloseHandle(memory);
    }
    SetLastError(error);
    return first;
}

#else

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#ifdef __ANDROID__
#include <malloc.h>
#endif

#ifdef __APPLE__
bool autopool_system_has_sanitizer(void) {
    return AUTOPOOL_ASAN;
}
#else
void sanitizer_leak_check(void) __asm__("__lsan_do_leak_check") __attribute__((weak));

bool autopool_system_has_sanitizer(void) {
    return AUTOPOOL_ASAN || sanitizer_leak_check != NULL;
}
#endif

void *autopool_system_aligned_malloc(size_t alignment, size_t bytes) {
#ifdef __ANDROID__
    return memalign(alignment, bytes); /* the only such call that every API level has */
#else
    void *memory = NULL;
    return posix_memalign(&memory, alignment, bytes) == 0 ? memory : NULL;
#endif
}

void autopool_system_aligned_free(void *memory) {
    free(memory);
}

/* A leak checker looks for pointers only in malloc's memory, and WebAssembly has no other. */
static bool reserves_from_malloc(void) {
#ifdef __wasm__
    return true;
#else
    return autopool_system_has_sanitizer();
#endif
}

void *autopool_system_reserve(size_t bytes) {
    if (reserves_from_malloc()) {
        return autopool_system_aligned_malloc(bytes, bytes);
    }
    char *const mapped = mmap(NULL, 2 * bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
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
    if (reserves_from_malloc()) {
        autopool_system_aligned_free(start);
    } else {
        munmap(start, bytes);
    }
}

/* Apple's systems count a page against the program until they are told that it is reusable. */
#ifdef __APPLE__
enum { COMMIT = MADV_FREE_REUSE, DECOMMIT = MADV_FREE_REUSABLE, DISCARD = MADV_FREE };
#else
enum { COMMIT = MADV_NORMAL, DECOMMIT = MADV_DONTNEED, DISCARD = MADV_DONTNEED };
#endif

static void advise(void *start, size_t bytes, int advice) {
    if (advice != MADV_NORMAL && !reserves_from_malloc()) {
        madvise(start, bytes, advice);
    }
}

bool autopool_system_commit(void *start, size_t bytes) {
    advise(start, bytes, COMMIT);
    return true;
}

void autopool_system_decommit(void *start, size_t bytes) {
    advise(start, bytes, DECOMMIT);
}

void autopool_system_discard(void *start, size_t bytes) {
    advise(start, bytes, DISCARD);
}

uint64_t autopool_system_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

uintptr_t autopool_system_thread_id(void) {
    return (uintptr_t)pthread_self();
}

#ifdef __ELF__ /* a program without libdl still links, and has no module to unload */
#pragma weak dlopen
#pragma weak dladdr
#define CAN_UNLOAD_MODULES (dlopen != NULL && dladdr != NULL)
#else
#define CAN_UNLOAD_MODULES true
#endif

void autopool_system_keep_loaded(const void *address) {
#ifdef __wasm__
    (void)address;
#else
    Dl_info place;
    if (CAN_UNLOAD_MODULES && dladdr(address, &place) != 0) {
        dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD); /* and never closed */
    }
#endif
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

#if defined(__APPLE__)

#include <mach-o/dyld.h>

/* From <mach-o/getsect.h>, which cross compilers without Apple's SDK lack. */
uint8_t *getsectiondata(const void *header, const char *segment, const char *section, unsigned long *bytes);

autopool_system_module *autopool_system_first_module(void) {
    for (uint32_t image = 0; image < _dyld_image_count(); ++image) {
        const void *const header = _dyld_get_image_header(image);
        unsigned long bytes = 0;
        void *const found =
            header != NULL ? getsectiondata(header, "__DATA", "__autopool" SHARED_VERSION, &bytes) : NULL;
        if (found != NULL) {
            autopool_system_keep_loaded(found);
            return found;
        }
    }
    return &autopool_module;
}

#elif defined(__ELF__)

#include <link.h>

/* Android on 32-bit ARM has no dl_iterate_phdr before API 21, and its headers then hide the name. */
#if defined(__ANDROID__) && defined(__arm__)
int dl_iterate_phdr(int (*visit)(struct dl_phdr_info *, size_t, void *), void *data) __attribute__((weak));
#define CAN_LIST_MODULES (dl_iterate_phdr != NULL)
#else
#define CAN_LIST_MODULES true
#endif

/* A note in the module's program headers leads to its table, whatever symbols the module hides. */
#define NOTE_NAME "autopool" SHARED_VERSION
__asm__(".pushsection .note.autopool, \"a\", %note\n"
        ".balign 4\n"
        ".long 2f - 1f, 4, 1\n"
        "1: .asciz \"" NOTE_NAME "\"\n"
        "2: .balign 4\n"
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
            if (note->n_namesz == sizeof NOTE_NAME && memcmp(note + 1, NOTE_NAME, sizeof NOTE_NAME) == 0) {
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
    if (CAN_LIST_MODULES) {
        dl_iterate_phdr(find_note, &found);
    }
    autopool_system_keep_loaded((void *)found);
    return (autopool_system_module *)found;
}

#else

autopool_system_module *autopool_system_first_module(void) {
    return &autopool_module;
}

#endif
#endif

#if defined(__linux__) && defined(MADV_HUGEPAGE)

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

/* madvise succeeds even where large pages are turned off. Where small pages are not 4 KB, the large ones are
 * larger than a reservation. */
static bool has_large_pages(void) {
    enum { GET_THP_DISABLE = 42 }; /* older headers lack PR_GET_THP_DISABLE */
    char setting[64] = {0};
    const int file = open("/sys/kernel/mm/transparent_hugepage/enabled", O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    const bool is_on = read(file, setting, sizeof setting - 1) > 0 && strstr(setting, "[never]") == NULL;
    close(file);
    return is_on && sysconf(_SC_PAGESIZE) == 4096 && prctl(GET_THP_DISABLE, 0L, 0L, 0L, 0L) != 1;
}

bool autopool_system_use_large_pages(void *start, size_t bytes, bool wanted) {
    enum { UNKNOWN, YES, NO };
    static int known;
    if (wanted && AUTOPOOL_LOAD(known) == UNKNOWN) {
        AUTOPOOL_STORE(known, has_large_pages() ? YES : NO);
    }
    const bool asks = wanted && AUTOPOOL_LOAD(known) == YES;
    return madvise(start, bytes, asks ? MADV_HUGEPAGE : MADV_NOHUGEPAGE) == 0 && asks;
}

#else

bool autopool_system_use_large_pages(void *start, size_t bytes, bool wanted) {
    (void)start;
    (void)bytes;
    (void)wanted;
    return false;
}

#endif
