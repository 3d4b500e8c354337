#include "harness/sweep/files.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>

bool files_in(text_list *paths, const char *folder, const char *pattern, mode_t permission) {
    struct dirent **entries = nullptr;
    const int count = scandir(folder, &entries, nullptr, alphasort);
    for (int i = 0; i < count; ++i) {
        char *const path = text_format("%s/%s", folder, entries[i]->d_name);
        struct stat file;
        if (fnmatch(pattern, entries[i]->d_name, FNM_PERIOD) == 0 && stat(path, &file) == 0 &&
            S_ISREG(file.st_mode) && (file.st_mode & permission) != 0) {
            texts_add(paths, "%s", path);
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
    return count >= 0;
}

const char *file_fingerprint(const char *path, text_list *texts) {
    FILE *const file = fopen(path, "rb");
    if (file == nullptr) {
        return "";
    }
    uint8_t bytes[1 << 16];
    uLong sum = 0;
    size_t total = 0;
    while (!feof(file) && !ferror(file)) {
        const size_t length = fread(bytes, 1, sizeof bytes, file);
        sum = crc32_z(sum, bytes, length);
        total += length;
    }
    fclose(file);
    return texts_add(texts, "%08lx%08zx", sum, total);
}
