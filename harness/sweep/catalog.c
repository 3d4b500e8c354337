#include "harness/sweep/catalog.h"

#include "harness/home.h"
#include "harness/sweep/files.h"
#include "workloads/input_limits.h"
#include "workloads/support/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static size_t index_of(const backend_catalog *found, const char *name) {
    size_t index = 0;
    while (index < found->count && strcmp(found->items[index].described.name, name) != 0) {
        ++index;
    }
    return index;
}

static bool check_name(const char *name, problem *why) {
    char label[LIMIT_NAME_BYTES + 1];
    return (name[0] != '\0' && strchr(name, ',') == nullptr)
               ? text_copy_label(label, LIMIT_NAME_BYTES, name, why)
               : problem_set(why, "its backend needs a name, without a comma");
}

static bool add_worker(backend_catalog *found, target *where, const char *path, text_list *texts,
                       problem *why) {
    launch request = {.worker = path};
    texts_add(&request.arguments, "--describe");
    char *text = nullptr;
    const answer given = target_launch(where, &request, &text, why);
    known_backend backend = {.path = texts_add(texts, "%s", path)};
    const bool usable = given == ANSWER_GIVEN && backend_parse(&backend.described, text, texts, why) &&
                        check_name(backend.described.name, why);
    free(text);
    if (!usable) {
        return given != ANSWER_NONE && problem_at(why, path, 0, "not a usable worker: %s", why->text);
    }
    const size_t index = index_of(found, backend.described.name);
    if (index < found->count) {
        found->items[index] = backend;
    } else {
        LIST_APPEND(found->items, found->count, backend);
    }
    return true;
}

static bool add_folder(backend_catalog *found, target *where, const char *folder, text_list *texts,
                       problem *why) {
    text_list paths = {0};
    bool added = files_in(&paths, folder, "*", S_IXUSR) ||
                 problem_at(why, folder, 0, "cannot list its workers: %s", strerror(errno));
    for (size_t i = 0; added && i < paths.count; ++i) {
        added = add_worker(found, where, paths.items[i], texts, why);
    }
    texts_free(&paths);
    return added;
}

bool catalog_backends(backend_catalog *found, target *where, text_list *texts, problem *why) {
    *found = (backend_catalog){0};
    const char *const own = texts_add(texts, "%s/workers", where->build);
    const char *const listed = getenv("POOLBENCH_WORKERS");
    bool added = add_folder(found, where, own, texts, why);
    for (char *rest = texts_add(texts, "%s", listed != nullptr ? listed : ""); added && rest != nullptr;) {
        const char *const folder = strsep(&rest, ":");
        added = folder[0] == '\0' || add_folder(found, where, folder, texts, why);
    }
    const size_t floor = index_of(found, RUN_FLOOR);
    if (!added || floor >= found->count) {
        return added && problem_at(why, own, 0, "the worker '" RUN_FLOOR "' is missing");
    }
    const known_backend last = found->items[floor];
    memmove(&found->items[floor], &found->items[floor + 1], (found->count - floor - 1) * sizeof last);
    found->items[found->count - 1] = last;
    return true;
}

bool catalog_backends_here(backend_catalog *found, text_list *texts, problem *why) {
    *found = (backend_catalog){0};
    target here;
    const bool listed =
        target_open(&here, nullptr, nullptr, nullptr, why) && catalog_backends(found, &here, texts, why);
    target_close(&here);
    return listed;
}

workload_catalog catalog_workloads(void) {
    workload_catalog found = {0};
    char *const folder = home_path("workloads");
    files_in(&found.paths, folder, "*.ini", S_IRUSR);
    for (size_t i = 0; i < found.paths.count; ++i) {
        const char *const name = basename(found.paths.items[i]);
        texts_add(&found.names, "%.*s", (int)(strlen(name) - strlen(".ini")), name);
    }
    free(folder);
    return found;
}

void workload_catalog_free(workload_catalog *self) {
    texts_free(&self->names);
    texts_free(&self->paths);
}
