#include "harness/sweep/target.h"

#include "harness/home.h"
#include "harness/launcher/protocol.h"
#include "harness/shell.h"
#include "harness/sweep/libraries.h"
#include "harness/sweep/output_lines.h"

#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Unquoted, so that it is nothing unless the far machine sets it. */
#define EMULATOR "${POOLBENCH_EMULATOR:-}"

enum { QUESTION_SECONDS = 60, SPARE_SECONDS = 60 };

static bool is_readable(const char *folder, const char *name) {
    char *const path = text_format("%s/%s", folder, name);
    const bool found = access(path, R_OK) == 0;
    free(path);
    return found;
}

static bool choose_build(target *self, const char *build, problem *why) {
    struct utsname system;
    uname(&system);
    const char *const architecture = self->is_remote ? self->remote.architecture : system.machine;
    const bool is_foreign = strcmp(architecture, system.machine) != 0;
    self->build = build != nullptr ? text_format("%s", build) : home_path(is_foreign ? architecture : "");
    if (build == nullptr && !is_foreign) {
        self->build[strlen(self->build) - 1] = '\0'; /* the slash before the empty name */
    }
    self->is_cross_build = (build != nullptr || is_foreign) && libraries_are_in(self->build);
    if (is_readable(self->build, LAUNCHER_FILE)) {
        return true;
    }
    return build == nullptr && is_foreign
               ? problem_at(why, self->build, 0,
                            "there are no workers for the far machine, which is %s. scripts/build-aarch64 "
                            "builds them for aarch64, and --build names another build",
                            architecture)
               : problem_at(why, self->build, 0, "this build has no " LAUNCHER_FILE);
}

bool target_open(target *self, const char *on, const char *build, const char *run_id, problem *why) {
    *self = (target){.is_remote = on != nullptr};
    if ((self->is_remote && !remote_open(&self->remote, on, run_id, why)) ||
        !choose_build(self, build, why)) {
        return false;
    }
    char *const launcher = text_format("%s/" LAUNCHER_FILE, self->build);
    self->launcher = target_code(self, launcher, why);
    free(launcher);
    return self->launcher != nullptr && (!self->is_remote || self->loader != nullptr ||
                                         problem_at(why, self->build, 0, "its dynamic loader was not found"));
}

void target_close(target *self) {
    if (self->is_remote) {
        remote_close(&self->remote);
    }
    texts_free(&self->libraries);
    texts_free(&self->here);
    texts_free(&self->there);
    free(self->build);
    *self = (target){0};
}

static const char *send_as(target *self, const char *path, const char *folder, const char *name,
                           problem *why) {
    if (self->is_remote && !remote_send(&self->remote, path, folder, name, why)) {
        return nullptr;
    }
    texts_add(&self->here, "%s", path);
    return self->is_remote ? texts_add(&self->there, "%s/%s/%s", self->remote.folder, folder, name)
                           : texts_add(&self->there, "%s", path);
}

const char *target_file(target *self, const char *path, problem *why) {
    const size_t known = texts_find(&self->here, path);
    if (known != TEXT_ABSENT) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): `there` is as long as `here`. */
        return self->there.items[known];
    }
    /* A folder for each, since a workload is named after its file and two files may have one name. */
    char folder[32];
    snprintf(folder, sizeof folder, "%zu", self->here.count);
    return send_as(self, path, folder, basename(path), why);
}

static bool send_libraries(target *self, const char *path, problem *why) {
    text_list needed = {0};
    bool sent = self->is_cross_build ? libraries_of_build(&needed, self->build)
                                     : libraries_needed_by(&needed, path, why);
    for (size_t i = 0; sent && i < needed.count; ++i) {
        const char *const name = basename(needed.items[i]);
        if (texts_find(&self->libraries, name) == TEXT_ABSENT) {
            const char *const there = send_as(self, needed.items[i], "lib", name, why);
            self->loader = library_is_loader(name) ? there : self->loader;
            texts_add(&self->libraries, "%s", name);
            sent = there != nullptr;
        }
    }
    texts_free(&needed);
    return sent;
}

const char *target_code(target *self, const char *path, problem *why) {
    const bool needs_libraries = self->is_remote && texts_find(&self->here, path) == TEXT_ABSENT;
    return !needs_libraries || send_libraries(self, path, why) ? target_file(self, path, why) : nullptr;
}

/* `words` start with one of our executables, which must run on the loader and libraries that were sent. */
static void add_far_command(text_list *parts, const target *self, const text_list *words) {
    text_list whole = {0};
    texts_add(&whole, "%s", self->loader);
    texts_add(&whole, "--library-path");
    texts_add(&whole, "%s/lib", self->remote.folder);
    texts_add_all(&whole, words);
    char *const line = shell_join(&whole);
    texts_add(parts, EMULATOR " %s", line);
    free(line);
    texts_free(&whole);
}

static bool has_answer(const char *output) {
    return output_line(output, ANSWER_RESULT) != nullptr || output_line(output, ANSWER_FAILURE) != nullptr;
}

static char *launch_there(target *self, const text_list *launcher, const text_list *worker, double seconds,
                          problem *why) {
    text_list parts = {0};
    texts_add(&parts, "exec");
    add_far_command(&parts, self, launcher);
    if (worker->count != 0) {
        add_far_command(&parts, self, worker);
    }
    char *const line = texts_join(&parts, " ");
    char *const output = remote_run(&self->remote, line, nullptr, seconds, has_answer, why);
    free(line);
    texts_free(&parts);
    return output;
}

static char *launch_here(text_list *launcher, const text_list *worker, double seconds, problem *why) {
    texts_add_all(launcher, worker);
    const process_result result =
        process_run(&(process_request){.arguments = launcher->items, .seconds = seconds});
    return output_if(&result, has_answer, why);
}

static bool compose(target *self, const launch *request, double seconds, text_list *launcher,
                    text_list *worker, problem *why) {
    const run_allocator *const allocator = request->allocator;
    const char *const library = allocator != nullptr && allocator->library[0] != '\0'
                                    ? target_code(self, allocator->library, why)
                                    : "";
    const char *const executable = request->worker != nullptr ? target_code(self, request->worker, why) : "";
    if (library == nullptr || executable == nullptr) {
        return false;
    }
    texts_add(launcher, "%s", self->launcher);
    texts_add(launcher, "--seconds=%.0f", seconds);
    texts_add_all(launcher, &request->options);
    if (self->is_remote) {
        texts_add(launcher, "--scratch=%s", self->remote.folder);
    }
    if (library[0] != '\0') {
        texts_add(launcher, "--preload=%s", library);
    }
    for (size_t i = 0; allocator != nullptr && i < allocator->tuning.count; ++i) {
        texts_add(launcher, "--set=%s", allocator->tuning.items[i]);
    }
    texts_add(launcher, "--");
    if (request->worker != nullptr) {
        texts_add(worker, "%s", executable);
        if (allocator != nullptr) {
            texts_add(worker, "--malloc=%s", library);
        }
        texts_add_all(worker, &request->arguments);
    }
    return true;
}

answer target_launch(target *self, launch *request, char **text, problem *why) {
    const double seconds = request->seconds > 0 ? request->seconds : QUESTION_SECONDS;
    text_list launcher = {0};
    text_list worker = {0};
    char *output = nullptr;
    if (compose(self, request, seconds, &launcher, &worker, why)) {
        output = self->is_remote ? launch_there(self, &launcher, &worker, seconds + SPARE_SECONDS, why)
                                 : launch_here(&launcher, &worker, seconds + SPARE_SECONDS, why);
    }
    texts_free(&launcher);
    texts_free(&worker);
    texts_free(&request->options);
    texts_free(&request->arguments);
    *text = nullptr;
    if (output == nullptr) {
        return ANSWER_NONE;
    }
    const char *const result = output_line(output, ANSWER_RESULT);
    const char *const line = result != nullptr ? result : output_line(output, ANSWER_FAILURE);
    const int length = (int)strcspn(line, "\r\n");
    if (result != nullptr) {
        *text = text_format("%.*s", length, line);
    } else {
        problem_set(why, "%.*s", length, line);
    }
    free(output);
    return result != nullptr ? ANSWER_GIVEN : ANSWER_FAILED;
}
