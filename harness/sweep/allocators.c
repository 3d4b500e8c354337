#include "harness/sweep/allocators.h"

#include "harness/sweep/files.h"
#include "workloads/input_limits.h"
#include "workloads/support/text.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct known_allocator {
    const char *name;
    const char *folders, *file; /* patterns; NULL if nothing is preloaded */
    const char *note;           /* Debian's package; or, without a file, what it is */
    bool is_default;
} known_allocator;

/* The system's come first. A compiler from elsewhere, such as conda, states no LIBRARY_ARCHITECTURE. */
#define LIBRARY_FOLDERS                                                                                      \
    "{/usr/{lib/" LIBRARY_ARCHITECTURE ",lib/" PROCESSOR                                                     \
    "-linux-gnu,lib64,lib,local/lib}," DEPENDENCY_FOLDER "}"

/* Stands for a fingerprint, so that a label for the system's allocator can be told from one for glibc. */
#define NOT_PROVED "not proved"

/* The floor runs on the first of these that a run has. Its side allocations should cost as little as they
 * can. */
static const known_allocator known[] = {
    {"mimalloc", LIBRARY_FOLDERS, "libmimalloc.so.[0-9]", "libmimalloc-dev", true},
    {"jemalloc", LIBRARY_FOLDERS, "libjemalloc.so.[0-9]", "libjemalloc-dev", true},
    {ALLOCATOR_GLIBC, nullptr, nullptr, "the C library's own", true},
    {"scudo", "/usr/lib/llvm-*/lib/clang/*/lib/{linux," PROCESSOR "-*}",
     "libclang_rt.scudo_standalone{-" PROCESSOR ",}.so", "libclang-rt-dev", false},
    {ALLOCATOR_SYSTEM, nullptr, nullptr, "for --program: whichever malloc the program has", false},
};
enum { KNOWN_COUNT = sizeof known / sizeof known[0] };

typedef struct chooser {
    run_plan *plan;
    const target *where;
    problem *why;
} chooser;

static const known_allocator *find_known(const char *name, problem *why) {
    const size_t found = LIST_CHOOSE(known, KNOWN_COUNT, "allocator", name, why);
    problem_append(why, ", or LABEL=/path/lib.so");
    return found < KNOWN_COUNT ? &known[found] : nullptr;
}

/* NULL if it is not installed. `where` may be NULL, for this machine. */
static const char *locate(const known_allocator *allocator, const target *where, text_list *texts) {
    if (allocator->file == nullptr) {
        return "";
    }
    text_list paths = {0};
    if (where != nullptr && where->is_cross_build) {
        files_in(&paths, texts_add(texts, "%s/lib", where->build), texts_add(texts, "*%s*", allocator->name),
                 S_IRUSR);
    } else {
        glob_t found;
        if (glob(texts_add(texts, "%s/%s", allocator->folders, allocator->file), GLOB_BRACE, nullptr,
                 &found) == 0) {
            texts_add(&paths, "%s", found.gl_pathv[0]);
        }
        globfree(&found);
    }
    const char *const path = paths.count != 0 ? texts_add(texts, "%s", paths.items[0]) : nullptr;
    texts_free(&paths);
    return path;
}

static bool find_library(const chooser *self, run_allocator *made, const char *source, bool may_be_path) {
    text_list *const texts = &self->plan->texts;
    if (may_be_path && strpbrk(source, "/.") != nullptr) {
        char *const path = realpath(source, nullptr);
        if (path == nullptr) {
            return problem_at(self->why, source, 0, "%s", strerror(errno));
        }
        made->library = texts_add(texts, "%s", path);
        free(path);
    } else {
        const known_allocator *const allocator = find_known(source, self->why);
        made->library = allocator != nullptr ? locate(allocator, self->where, texts) : nullptr;
        if (made->library == nullptr) {
            return allocator != nullptr &&
                   problem_set(self->why, "it is not installed; Debian has it in %s", allocator->note);
        }
        if (strcmp(allocator->name, ALLOCATOR_SYSTEM) == 0) {
            made->fingerprint = NOT_PROVED;
            return self->plan->of_programs || problem_set(self->why, "it is only for --program");
        }
    }
    made->fingerprint = file_fingerprint(made->library, texts);
    return text_is_printable(made->library, self->why);
}

static bool add(const chooser *self, char *asked) {
    run_plan *const plan = self->plan;
    char *source = asked;
    const char *const name = text_trim(strsep(&source, "="));
    char label[LIMIT_NAME_BYTES + 1];
    if (!text_copy_label(label, LIMIT_NAME_BYTES, name, self->why)) {
        return false;
    }
    if (name[0] == '\0' || strchr(name, ':') != nullptr) {
        return problem_set(self->why, "an allocator needs a label, without a colon");
    }
    if (LIST_CHOOSE(plan->allocators, plan->allocator_count, "allocator", name, self->why) <
        plan->allocator_count) {
        return problem_set(self->why, "allocator '%s' is given twice", name);
    }
    const known_allocator *const by_name = find_known(name, self->why);
    if (source == nullptr && by_name == nullptr) {
        return false;
    }
    run_allocator made = {.name = by_name != nullptr ? by_name->name : name, .version = ""};
    if (!find_library(self, &made, source != nullptr ? text_trim(source) : name, source != nullptr)) {
        return problem_set(self->why, "allocator '%s': %s", name, self->why->text);
    }
    LIST_APPEND(plan->allocators, plan->allocator_count, made);
    return true;
}

static bool tune(const chooser *self, char *asked) {
    run_plan *const plan = self->plan;
    char *setting = asked;
    const char *const label = strsep(&setting, ":");
    if (setting == nullptr || strchr(setting, '=') == nullptr || setting[0] == '=' ||
        strchr(label, '=') != nullptr) {
        return problem_set(self->why,
                           "--tune takes LABEL:VARIABLE=VALUE, as in lazy:MALLOC_CONF=dirty_decay_ms:-1");
    }
    if (find_known(label, self->why) != nullptr) {
        return problem_set(self->why, "a tuned %s needs its own label: --allocator tuned=%s --tune tuned:%s",
                           label, label, setting);
    }
    const size_t index = LIST_CHOOSE(plan->allocators, plan->allocator_count, "allocator", label, self->why);
    return index < plan->allocator_count &&
           texts_add(&plan->allocators[index].tuning, "%s", setting)[0] != '\0';
}

/* In an order that does not depend on the user's: the known ones first, and the others by label. */
static bool comes_before(const char *one, const char *other) {
    problem unused;
    const size_t first = LIST_CHOOSE(known, KNOWN_COUNT, "allocator", one, &unused);
    const size_t second = LIST_CHOOSE(known, KNOWN_COUNT, "allocator", other, &unused);
    return first != second ? first < second : strcmp(one, other) < 0;
}

bool allocators_choose(run_plan *plan, const text_list *asked, const text_list *tunings, const target *where,
                       problem *why) {
    const chooser self = {plan, where, why};
    bool good = true;
    for (size_t i = 0; good && asked->count == 0 && i < KNOWN_COUNT; ++i) {
        good = !known[i].is_default || add(&self, texts_add(&plan->texts, "%s", known[i].name));
    }
    for (size_t i = 0; good && i < asked->count; ++i) {
        good = add(&self, texts_add(&plan->texts, "%s", asked->items[i]));
    }
    for (size_t i = 0; good && i < tunings->count; ++i) {
        good = tune(&self, texts_add(&plan->texts, "%s", tunings->items[i]));
    }
    for (size_t i = 0; i < plan->allocator_count; ++i) {
        if (comes_before(plan->allocators[i].name, plan->allocators[plan->floor_allocator].name)) {
            plan->floor_allocator = i;
        }
    }
    return good;
}

bool allocator_can_be_proved(const run_allocator *allocator) {
    return strcmp(allocator->fingerprint, NOT_PROVED) != 0;
}

void allocator_note_version(run_allocator *allocator, const char *json, text_list *texts) {
    /* Scudo has no call that tells its version, but lies in a folder that is named after LLVM's. */
    static const char folder[] = "/lib/clang/";
    const char *const release = strstr(allocator->library, folder);
    allocator->version = allocator_version_parse(json, texts);
    if (allocator->version[0] == '\0' && release != nullptr) {
        const char *const number = release + strlen(folder);
        allocator->version = texts_add(texts, "LLVM %.*s", (int)strcspn(number, "/"), number);
    }
}

void allocators_print(FILE *out) {
    text_list texts = {0};
    for (const known_allocator *allocator = known; allocator < known + KNOWN_COUNT; ++allocator) {
        const char *const path = locate(allocator, nullptr, &texts);
        fprintf(out, "  %-18s %s%s%s\n", allocator->name,
                path == nullptr ? "not installed; Debian has it in " : "",
                path == nullptr || path[0] == '\0' ? allocator->note : path,
                allocator->is_default ? "" : " (only when named)");
    }
    texts_free(&texts);
}
