#include "workloads/support/text.h"

#include <ctype.h>
#include <jansson.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

enum { COMPARED_BYTES = 64 };

static size_t smaller(size_t one, size_t other) {
    return one < other ? one : other;
}

static size_t edit_distance(const char *one, const char *other) {
    const size_t length = strnlen(other, COMPARED_BYTES);
    size_t row[COMPARED_BYTES + 1];
    for (size_t j = 0; j <= COMPARED_BYTES; ++j) {
        row[j] = j;
    }
    for (size_t i = 0; i < COMPARED_BYTES && one[i] != '\0'; ++i) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < length; ++j) {
            const size_t replaced = diagonal + (tolower((uint8_t)one[i]) != tolower((uint8_t)other[j]));
            diagonal = row[j + 1];
            row[j + 1] = smaller(replaced, smaller(row[j], row[j + 1]) + 1);
        }
    }
    return row[length];
}

size_t text_choose(const char *kind, const char *name, const char *const *names, size_t count, problem *why) {
    for (size_t i = 0; i < count; ++i) {
        if (strcasecmp(name, names[i]) == 0) {
            return i;
        }
    }
    const char *nearest = nullptr;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < count; ++i) {
        /* A beginning, such as "creates", is as near as a slip of one letter. */
        const size_t distance =
            strncasecmp(name, names[i], strlen(name)) == 0 ? 1 : edit_distance(name, names[i]);
        if (distance < least) {
            least = distance;
            nearest = names[i];
        }
    }
    problem_set(why, "unknown %s '%.128s'", kind, name);
    if (nearest != nullptr) {
        problem_append(why, "; the nearest is '%s'. Valid:", nearest);
    }
    for (size_t i = 0; i < count; ++i) {
        problem_append(why, "%s %s", i == 0 ? "" : ",", names[i]);
    }
    return count;
}

bool text_is_printable(const char *text, problem *why) {
    json_t *const valid = json_string(text);
    if (valid == nullptr) {
        return problem_set(why, "'%.64s' is not UTF-8", text);
    }
    json_decref(valid);
    for (const char *at = text; *at != '\0'; ++at) {
        if (iscntrl((uint8_t)*at)) {
            return problem_set(why, "'%.64s' has a control character, such as a tab or a line end", text);
        }
    }
    return true;
}

bool text_copy_label(char *label, size_t most, const char *text, problem *why) {
    const size_t length = strlen(text);
    if (length > most) {
        return problem_set(why, "'%.32s...' is past the limit of %zu bytes", text, most);
    }
    memcpy(label, text, length + 1);
    return text_is_printable(text, why);
}

char *text_trim(char *text) {
    while (isspace((uint8_t)*text)) {
        ++text;
    }
    for (size_t length = strlen(text); length > 0 && isspace((uint8_t)text[length - 1]); --length) {
        text[length - 1] = '\0';
    }
    return text;
}
