/* The call of system.h that names a class. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include <autopool/system.h>

#include <string.h>
#if defined(_WIN32)
#include <windows.h>
#elif defined(__APPLE__)
#include <dlfcn.h>
#endif

/* __cxa_demangle, which only a program with a C++ library has. */
typedef char *(*demangler)(const char *name, char *buffer, size_t *room, int *status);

#if defined(_WIN32) /* where the linker does not leave a weak name undefined */
static demangler find_demangler(void) {
    HMODULE library = GetModuleHandleA("libstdc++-6.dll");
    library = library != NULL ? library : GetModuleHandleA("libc++.dll");
    return library != NULL ? (demangler)(uintptr_t)GetProcAddress(library, "__cxa_demangle") : NULL;
}
#elif defined(__APPLE__)
static demangler find_demangler(void) {
    return (demangler)(uintptr_t)dlsym(RTLD_DEFAULT, "__cxa_demangle");
}
#else
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
char *__cxa_demangle(const char *name, char *buffer, size_t *room, int *status) __attribute__((weak));

static demangler find_demangler(void) {
    return __cxa_demangle;
}
#endif

static const char *without_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

void autopool_system_readable_name(const char *typeid_name, char *out, size_t room) {
    const demangler demangle = find_demangler();
    int status = 0;
    char *const demangled = demangle != NULL ? demangle(typeid_name, NULL, NULL, &status) : NULL;
    /* MSVC's names are readable, but begin with a keyword. */
    snprintf(out, room, "%s",
             demangled != NULL ? demangled
                               : without_prefix(without_prefix(typeid_name, "class "), "struct "));
    free(demangled);
}
