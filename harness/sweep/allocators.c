#include "harness/sweep/allocators.h"

#include "harness/sweep/child.h"
#include "workloads/input_limits.h"
#include "workloads/support/text.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct known_allocator {
    const char *name;
    const char *pattern; /* NULL for the C library's own */
    const char *package;
    bool is_default;
} known_allocator;

#define LIBRARY_FOLDERS "/usr/{lib/" LIBRARY_ARCHITECTURE ",lib64,lib,local/lib}/"

/* The floor runs on the first, and its side allocations should cost as little as they can. */
static const known_allocator known[] = {
    {"mimalloc", LIBRARY_FOLDERS "libmimalloc.so.[0-9]", "libmimalloc-dev", true},
    {"jemalloc", LIBRARY_FOLDERS "libjemalloc.so.[0-9]", "libjemalloc-dev", true},
    {"glibc", NULL, NULL, true},
    {"scudo", "/usr/lib/llvm-*/lib/clang/*/lib/linux/libclang_rt.scudo_standalone-" PROCESSOR ".so",
     "libclang-rt-14-dev", false},
};
enum { KNOWN_COUNT = sizeof known / sizeof known[0] };

static const known_allocator *find_known(const char *name, problem *why) {
    const char *names[KNOWN_COUNT];
    for (size_t i = 0; i < KNOWN_COUNT; ++i) {
        names[i] = known[i].name;
    }
    const size_t found = text_choose("allocator", name, names, KNOWN_COUNT, why);
    problem_append(why, ", or LABEL=/path/lib.so");
    return found < KNOWN_COUNT ? &known[found] : NULL;
}

/* NULL if it is not installed. */
static char *locate(const known_allocator *allocator) {
    if (allocator->pattern == NULL) {
        return or_exit(strdup(""));
    }
    glob_t found;
    char *const path =
        glob(allocator->pattern, GLOB_BRACE, NULL, &found) == 0 ? or_exit(strdup(found.gl_pathv[0])) : NULL;
    globfree(&found);
    return path;
}

static char *library_of(const char *source, bool may_be_path, problem *why) {
    if (may_be_path && strpbrk(source, "/.") != NULL) {
        char *const path = realpath(source, NULL);
        if (path == NULL) {
            problem_at(why, source, 0, "%s", strerror(errno));
        }
        return path;
    }
    const known_allocator *const allocator = find_known(source, why);
    char *const path = allocator != NULL ? locate(allocator) : NULL;
    if (allocator != NULL && path == NULL) {
        problem_set(why, "it is not installed; Debian has it in %s", allocator->package);
    }
    return path;
}

static bool add(json_t *chosen, char *asked, problem *why) {
    char *source = asked;
    const char *name = text_trim(strsep(&source, "="));
    char label[LIMIT_NAME_BYTES + 1];
    if (!text_copy_label(label, LIMIT_NAME_BYTES, name, why)) {
        return false;
    }
    if (name[0] == '\0' || strchr(name, ':') != NULL) {
        return problem_set(why, "an allocator needs a label, without a colon");
    }
    if (list_find(chosen, "allocator", name, why) != NULL) {
        return problem_set(why, "allocator '%s' is given twice", name);
    }
    const known_allocator *const by_name = find_known(name, why);
    if (source == NULL && by_name == NULL) {
        return false;
    }
    char *const library = library_of(source != NULL ? text_trim(source) : name, source != NULL, why);
    const bool found = library != NULL && text_is_printable(library, why);
    if (found) {
        json_array_append_new(chosen, json_pack("{ss ss s[] so}", "name",
                                                by_name != NULL ? by_name->name : name, "library", library,
                                                "tuning", "fingerprint", file_fingerprint(library)));
    }
    free(library);
    return found || problem_set(why, "allocator '%s': %s", name, why->text);
}

static bool tune(json_t *chosen, char *asked, problem *why) {
    char *setting = asked;
    const char *const label = strsep(&setting, ":");
    if (setting == NULL || strchr(setting, '=') == NULL || setting[0] == '=' || strchr(label, '=') != NULL) {
        return problem_set(why,
                           "--tune takes LABEL:VARIABLE=VALUE, as in lazy:MALLOC_CONF=dirty_decay_ms:-1");
    }
    if (find_known(label, why) != NULL) {
        return problem_set(why, "a tuned %s needs its own label: --allocator tuned=%s --tune tuned:%s", label,
                           label, setting);
    }
    const json_t *const allocator = list_find(chosen, "allocator", label, why);
    return allocator != NULL &&
           json_array_append_new(json_object_get(allocator, "tuning"), json_string(setting)) == 0;
}

static bool for_each_text(const json_t *texts, bool (*take)(json_t *, char *, problem *), json_t *chosen,
                          problem *why) {
    bool taken = true;
    for (size_t i = 0; taken && i < json_array_size(texts); ++i) {
        char *const copy = or_exit(strdup(text_at(texts, i)));
        taken = take(chosen, copy, why);
        free(copy);
    }
    return taken;
}

bool allocators_choose(json_t *chosen, const json_t *asked, const json_t *tunings, const char *worker,
                       problem *why) {
    json_t *const defaults = json_array();
    for (size_t i = 0; i < KNOWN_COUNT; ++i) {
        if (known[i].is_default) {
            json_array_append_new(defaults, json_string(known[i].name));
        }
    }
    const bool named = for_each_text(json_array_size(asked) != 0 ? asked : defaults, add, chosen, why);
    json_decref(defaults);
    if (!named || !for_each_text(tunings, tune, chosen, why)) {
        return false;
    }
    for (size_t i = 0; i < json_array_size(chosen); ++i) {
        json_t *const described = child_describe(worker, json_array_get(chosen, i), why);
        if (described == NULL) {
            return problem_set(why, "allocator '%s': %s", text_in(json_array_get(chosen, i), "name"),
                               why->text);
        }
        json_decref(described);
    }
    return true;
}

void allocators_print(FILE *out) {
    for (const known_allocator *allocator = known; allocator < known + KNOWN_COUNT; ++allocator) {
        char *const path = locate(allocator);
        fprintf(out, "  %-18s %s%s%s\n", allocator->name,
                path == NULL      ? "not installed; Debian has it in "
                : path[0] == '\0' ? "the C library's own"
                                  : path,
                path == NULL ? allocator->package : "", allocator->is_default ? "" : " (only when named)");
        free(path);
    }
}
