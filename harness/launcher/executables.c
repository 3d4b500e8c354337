#include "harness/launcher/executables.h"

#include "harness/lists.h"
#include "workloads/support/clock.h"
#include "workloads/support/random.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Roughly as a shell would: quotes keep a word together, and nothing is expanded. */
static text_list words_of(const char *command) {
    text_list words = {0};
    char *const word = or_exit(calloc(strlen(command) + 1, 1));
    size_t length = 0;
    char quote = '\0';
    for (const char *at = command; at == command || at[-1] != '\0'; ++at) {
        if (*at == '\0' || (quote == '\0' && strchr(" ;&|()<>", *at) != nullptr)) {
            if (length != 0) {
                texts_add(&words, "%.*s", (int)length, word);
            }
            length = 0;
        } else if (*at == quote || (quote == '\0' && strchr("'\"", *at) != nullptr)) {
            quote = (char)(quote == '\0' ? *at : '\0');
        } else {
            word[length++] = *at;
        }
    }
    free(word);
    return words;
}

static text_list executables_of(const char *command) {
    text_list words = words_of(command);
    text_list found = {0};
    const char *folder = ".";
    for (size_t i = 0, count = words.count; i < count; ++i) {
        const char *const word = words.items[i];
        const char *const path = word[0] == '/' ? word : texts_add(&words, "%s/%s", folder, word);
        struct stat file;
        if (i != 0 && strcmp(words.items[i - 1], "cd") == 0) {
            folder = path;
        } else if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && (file.st_mode & S_IXUSR) != 0) {
            texts_add(&found, "%s", path);
        }
    }
    texts_free(&words);
    return found;
}

uint64_t executables_fingerprint(const char *command) {
    text_list paths = executables_of(command);
    uint64_t fingerprint = 0;
    for (size_t i = 0; i < paths.count; ++i) {
        struct stat file = {0};
        stat(paths.items[i], &file);
        fingerprint = random_mix(fingerprint + (uint64_t)file.st_size);
        fingerprint = random_mix(fingerprint + (uint64_t)file.st_mtim.tv_sec * NS_PER_SECOND +
                                 (uint64_t)file.st_mtim.tv_nsec);
    }
    texts_free(&paths);
    return fingerprint;
}

/* An ELF file that names no loader. */
static bool is_static(int file) {
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    if (pread(file, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_phentsize != sizeof segment) {
        return false;
    }
    for (size_t i = 0; i < header.e_phnum; ++i) {
        if (pread(file, &segment, sizeof segment, (off_t)(header.e_phoff + i * sizeof segment)) !=
                sizeof segment ||
            segment.p_type == PT_INTERP) {
            return false;
        }
    }
    return true;
}

bool executables_are_dynamic(const char *command, problem *why) {
    text_list paths = executables_of(command);
    bool dynamic = true;
    for (size_t i = 0; dynamic && i < paths.count; ++i) {
        const int file = open(paths.items[i], O_RDONLY | O_CLOEXEC);
        dynamic =
            !is_static(file) || problem_set(why, "%s is linked statically, so no allocator can be preloaded",
                                            basename(paths.items[i]));
        close(file);
    }
    texts_free(&paths);
    return dynamic;
}
