/* The calls of system.h that tell where an object was made. They have a file of their own, so that only a
 * checked build links the unwinder. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include <autopool/system.h>

#include <inttypes.h>
#include <string.h>

#ifdef _WIN32

#include <windows.h>

size_t autopool_system_capture_stack(void **frames, size_t most) {
    return CaptureStackBackTrace(1, (DWORD)most, frames, NULL);
}

void autopool_system_print_frame(FILE *out, const void *frame) {
    HMODULE module = NULL;
    char path[MAX_PATH] = "?";
    if (GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                               GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                           frame, &module)) {
        GetModuleFileNameA(module, path, sizeof path);
    }
    fprintf(out, "%s+0x%" PRIxPTR, path, (uintptr_t)frame - 1 - (uintptr_t)module);
}

#elif defined(__wasm__)

size_t autopool_system_capture_stack(void **frames,
                                     size_t most) { /* NOLINT(readability-non-const-parameter) */
    (void)frames;
    (void)most;
    return 0;
}

void autopool_system_print_frame(FILE *out, const void *frame) {
    fprintf(out, "%p", frame);
}

#else

#include <dlfcn.h>
#include <unwind.h>
#ifdef __ELF__
#include <link.h>
#pragma weak dladdr
#endif

typedef struct stack_walk {
    void **frames;
    size_t most;
    size_t seen; /* with autopool_system_capture_stack's own frame, which is not stored */
} stack_walk;

static _Unwind_Reason_Code store_frame(struct _Unwind_Context *context, void *data) {
    stack_walk *const walk = data;
    void *const frame = (void *)(uintptr_t)_Unwind_GetIP(context);
    if (frame == NULL || walk->seen > walk->most) {
        return _URC_END_OF_STACK;
    }
    if (walk->seen != 0) {
        walk->frames[walk->seen - 1] = frame;
    }
    walk->seen += 1;
    return _URC_NO_REASON;
}

AUTOPOOL_SLOW_PATH size_t autopool_system_capture_stack(void **frames, size_t most) {
    stack_walk walk = {frames, most, 0};
    _Unwind_Backtrace(store_frame, &walk);
    return walk.seen - (walk.seen != 0);
}

void autopool_system_print_frame(FILE *out, const void *frame) {
    const char *const call = (const char *)frame - 1; /* a frame is where the call returns to */
    Dl_info place;
#ifdef __ELF__
    const bool is_known = dladdr != NULL && dladdr(call, &place) != 0;
    const bool is_moved = is_known && ((const ElfW(Ehdr) *)place.dli_fbase)->e_type != ET_EXEC;
#else
    const bool is_known = dladdr(call, &place) != 0;
    const bool is_moved = is_known;
#endif
    fprintf(out, "%s+0x%" PRIxPTR, is_known ? place.dli_fname : "?",
            (uintptr_t)call - (is_moved ? (uintptr_t)place.dli_fbase : 0));
    if (is_known && place.dli_sname != NULL) {
        char name[256];
        autopool_system_readable_name(place.dli_sname, name, sizeof name);
        /* The C function `f` would be read as the type `float`. */
        fprintf(out, " %s", strncmp(place.dli_sname, "_Z", 2) == 0 ? name : place.dli_sname);
    }
}

#endif
