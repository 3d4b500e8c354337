#include "reports.h"

#include <stdarg.h>

enum { PLACES_SHOWN = 3, POOLS_SHOWN = 3, NAME_BYTES = 256 };

static bool wants_origins(void) {
    enum { UNKNOWN, NO, YES };
    static uint32_t answer;
    if (AUTOPOOL_LOAD(answer) == UNKNOWN) {
        const char *const value = getenv("AUTOPOOL_BACKTRACE");
        AUTOPOOL_STORE(answer, value != NULL && value[0] != '\0' && strcmp(value, "0") != 0 ? YES : NO);
    }
    return AUTOPOOL_LOAD(answer) == YES;
}

origin *autopool_checked_origin(void) {
    origin *const made = wants_origins() ? calloc(1, sizeof *made) : NULL;
    if (made != NULL) {
        void *frames[1 + ORIGIN_FRAMES]; /* the first is this function */
        const size_t count = autopool_system_capture_stack(frames, 1 + ORIGIN_FRAMES);
        for (; made->count + 1 < count; ++made->count) {
            made->frames[made->count] = frames[made->count + 1];
        }
    }
    return made;
}

static void print_class(const subject *about) {
    char readable[NAME_BYTES];
    if (about->is_from_typeid) {
        autopool_system_readable_name(about->class_name, readable, sizeof readable);
    }
    fputs(about->is_from_typeid ? readable : about->class_name, stderr);
}

static void print_frames(const origin *made_at) {
    for (size_t i = 0; i < made_at->count; ++i) {
        fputs("      ", stderr);
        autopool_system_print_frame(stderr, made_at->frames[i]);
        fputc('\n', stderr);
    }
}

void autopool_checked_fail(const char *call, const subject *about, const char *format, ...) {
    fprintf(stderr, "autopool: %s: ", call);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    if (about != NULL) {
        fputs(" (", stderr);
        print_class(about);
        fprintf(stderr, " at %p)", about->address);
    }
    fputc('\n', stderr);
    if (about != NULL && about->made_at != NULL) {
        fputs("    made at\n", stderr);
        print_frames(about->made_at);
    }
    abort();
}

static int by_class(const subject *a, const subject *b) {
    const int order = strcmp(a->class_name, b->class_name);
    return order != 0 || a->type == b->type ? order : (uintptr_t)a->type < (uintptr_t)b->type ? -1 : 1;
}

static int by_class_then_place(const subject *a, const subject *b) {
    const int order = by_class(a, b);
    if (order != 0 || a->made_at == NULL || b->made_at == NULL) {
        return order != 0 ? order : (a->made_at == NULL) - (b->made_at == NULL);
    }
    return memcmp((const void *)a->made_at->frames, (const void *)b->made_at->frames,
                  sizeof a->made_at->frames);
}

static int compare_subjects(const void *a, const void *b) {
    return by_class_then_place(a, b);
}

/* Neighbours that compare as equal. */
typedef struct group {
    const subject *first;
    size_t count;
} group;

static int by_count_then_order(const void *left, const void *right) {
    const group *const a = left;
    const group *const b = right;
    return a->count != b->count ? (a->count < b->count ? 1 : -1)
                                : (a->first > b->first) - (a->first < b->first);
}

/* NOLINTBEGIN(clang-analyzer-security.ArrayBound): there are no more groups than objects. */
/* Fills `groups`, the largest first, and returns how many there are. */
static size_t find_groups(group all, int (*compare)(const subject *, const subject *), group *groups) {
    size_t count = 0;
    for (const subject *one = all.first; one != all.first + all.count; ++one) {
        if (count == 0 || compare(groups[count - 1].first, one) != 0) {
            groups[count++] = (group){one, 0};
        }
        groups[count - 1].count += 1;
    }
    qsort(groups, count, sizeof *groups, by_count_then_order);
    return count;
}

static void print_places(group objects, group *places) {
    const size_t count = find_groups(objects, by_class_then_place, places);
    for (size_t i = 0; i < count && i < PLACES_SHOWN; ++i) {
        if (places[i].first->made_at != NULL) {
            fprintf(stderr, "    %zu made at\n", places[i].count);
            print_frames(places[i].first->made_at);
        }
    }
    if (count > PLACES_SHOWN) {
        fprintf(stderr, "    other places: %zu\n", count - PLACES_SHOWN);
    }
}
/* NOLINTEND(clang-analyzer-security.ArrayBound) */

void autopool_checked_print_living(subject *living, size_t count) {
    group *const groups = malloc(2 * count * sizeof *groups);
    if (groups == NULL) {
        return;
    }
    qsort(living, count, sizeof *living, compare_subjects);
    const size_t classes = find_groups((group){living, count}, by_class, groups);
    for (size_t i = 0; i < classes; ++i) {
        fprintf(stderr, "  %zu ", groups[i].count);
        print_class(groups[i].first);
        fputc('\n', stderr);
        print_places(groups[i], groups + count);
    }
    free(groups);
}

void autopool_checked_print_unpopped(const char *call, const autopool_level *top) {
    const size_t count = top->depth - 1;
    fprintf(stderr, "autopool: %s: %zu %s pushed and never popped:", call, count,
            count == 1 ? "pool was" : "pools were");
    for (size_t i = 0; i < count && i < POOLS_SHOWN; ++i, top = top->parent) {
        fprintf(stderr, " \"%s\"", top->name);
    }
    fputs(count > POOLS_SHOWN ? " ...\n" : "\n", stderr);
}
