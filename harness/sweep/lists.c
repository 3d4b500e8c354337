#include "harness/sweep/lists.h"

#include "workloads/support/text.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

void list_split(json_t *list, const char *text) {
    char *const copy = or_exit(strdup(text));
    for (char *rest = copy; rest != NULL;) {
        json_array_append_new(list, json_string(text_trim(strsep(&rest, ","))));
    }
    free(copy);
}

json_t *list_find(const json_t *objects, const char *kind, const char *name, problem *why) {
    const size_t count = json_array_size(objects);
    const char **const names = or_exit(calloc(count + 1, sizeof *names));
    for (size_t i = 0; i < count; ++i) {
        names[i] = text_in(json_array_get(objects, i), "name");
    }
    const size_t found = text_choose(kind, name, names, count, why);
    free(names);
    return json_array_get(objects, found);
}

char **list_as_arguments(const json_t *texts) {
    char **const arguments = or_exit(calloc(json_array_size(texts) + 1, sizeof *arguments));
    for (size_t i = 0; i < json_array_size(texts); ++i) {
        arguments[i] = (char *)(uintptr_t)text_at(texts, i);
    }
    return arguments;
}

json_t *file_fingerprint(const char *path) {
    FILE *const file = fopen(path, "rb");
    if (file == NULL) {
        return json_string("");
    }
    uint8_t bytes[1 << 16];
    uLong sum = 0;
    size_t total = 0;
    for (size_t length = 0; (length = fread(bytes, 1, sizeof bytes, file)) != 0; total += length) {
        sum = crc32_z(sum, bytes, length);
    }
    fclose(file);
    return json_sprintf("%08lx%08zx", sum, total);
}
