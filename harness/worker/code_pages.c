#include "harness/worker/code_pages.h"

#include <link.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* A write makes the kernel copy the page. */
static void copy_pages(uintptr_t address, size_t bytes) {
    const size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    char *const start = (char *)(address - address % page_bytes);
    const size_t length = bytes + address % page_bytes;
    /* NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): this very code runs from these pages. */
    if (mprotect(start, length, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
        return;
    }
    for (volatile char *at = start; at < start + length; at += page_bytes) {
        *at = *at;
    }
    mprotect(start, length, PROT_READ | PROT_EXEC);
}

static int copy_code(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size, (void)context;
    for (size_t i = 0; i < module->dlpi_phnum; ++i) {
        if (module->dlpi_phdr[i].p_type == PT_LOAD && module->dlpi_phdr[i].p_flags == (PF_R | PF_X)) {
            copy_pages(module->dlpi_addr + module->dlpi_phdr[i].p_vaddr, module->dlpi_phdr[i].p_memsz);
        }
    }
    return 1; /* the executable comes first, and is the only one to copy */
}

void code_pages_renew(void) {
    dl_iterate_phdr(copy_code, nullptr);
}
