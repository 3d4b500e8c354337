#include "harness/sweep/catalog.h"

#include "harness/home.h"
#include "harness/run/run.h"
#include "harness/sweep/child.h"
#include "workloads/input_limits.h"
#include "workloads/support/text.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

/* The paths of the files in `folder` that match, in order. NULL if it cannot be read. */
static json_t *files_in(const char *folder, const char *pattern, mode_t permission) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    json_t *const paths = count >= 0 ? json_array() : NULL;
    for (int i = 0; i < count; ++i) {
        char *const path = text_format("%s/%s", folder, entries[i]->d_name);
        struct stat file;
        if (fnmatch(pattern, entries[i]->d_name, FNM_PERIOD) == 0 && stat(path, &file) == 0 &&
            S_ISREG(file.st_mode) && (file.st_mode & permission) != 0) {
            json_array_append_new(paths, json_string_nocheck(path));
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
    return paths;
}

static bool add_worker(json_t *by_name, json_t *path, problem *why) {
    json_t *const backend = child_describe(json_string_value(path), NULL, why);
    const char *const name = text_in(backend, "name");
    char label[LIMIT_NAME_BYTES + 1];
    if (backend != NULL && (name == NULL || name[0] == '\0' || strchr(name, ',') != NULL)) {
        problem_set(why, "its backend needs a name, without a comma");
    } else if (backend != NULL && text_copy_label(label, LIMIT_NAME_BYTES, name, why)) {
        json_object_set(backend, "path", path);
        return json_object_set_new(by_name, label, backend) == 0;
    }
    json_decref(backend);
    return problem_at(why, json_string_value(path), 0, "not a usable worker: %s", why->text);
}

static bool add_folder(json_t *by_name, const char *folder, problem *why) {
    json_t *const paths = files_in(folder, "*", S_IXUSR);
    bool added = paths != NULL || problem_at(why, folder, 0, "cannot list its workers: %s", strerror(errno));
    for (size_t i = 0; added && i < json_array_size(paths); ++i) {
        added = add_worker(by_name, json_array_get(paths, i), why);
    }
    json_decref(paths);
    return added;
}

json_t *catalog_backends(problem *why) {
    json_t *const by_name = json_object();
    char *const own = home_path("workers");
    const char *const listed = getenv("POOLBENCH_WORKERS");
    char *const others = or_exit(strdup(listed != NULL ? listed : ""));
    bool found = add_folder(by_name, own, why);
    for (char *rest = others; found && rest != NULL;) {
        const char *const folder = strsep(&rest, ":");
        found = folder[0] == '\0' || add_folder(by_name, folder, why);
    }
    json_t *const floor = json_object_get(by_name, RUN_FLOOR);
    found = found && (floor != NULL || problem_at(why, own, 0, "the worker '" RUN_FLOOR "' is missing"));

    json_t *const backends = found ? json_array() : NULL;
    for (void *at = json_object_iter(by_name); found && at != NULL; at = json_object_iter_next(by_name, at)) {
        if (json_object_iter_value(at) != floor) {
            json_array_append(backends, json_object_iter_value(at));
        }
    }
    json_array_append(backends, floor);
    json_decref(by_name);
    free(others);
    free(own);
    return backends;
}

json_t *catalog_workloads(void) {
    char *const folder = home_path("workloads");
    json_t *const paths = files_in(folder, "*.ini", S_IRUSR);
    json_t *const workloads = json_array();
    for (size_t i = 0; i < json_array_size(paths); ++i) {
        const char *const name = basename(text_at(paths, i));
        json_array_append_new(workloads, json_pack("{ss% sO}", "name", name, strlen(name) - strlen(".ini"),
                                                   "path", json_array_get(paths, i)));
    }
    json_decref(paths);
    free(folder);
    return workloads;
}
