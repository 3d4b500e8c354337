#include "harness/sweep/remote.h"

#include "harness/shell.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wordexp.h>

#define DONE "poolbench-done "
#define FOLDER "poolbench-folder "

enum { ATTEMPTS = 3, STEP_SECONDS = 120, TIDY_SECONDS = 15, SLOWEST_BYTES_PER_SECOND = 20000 };

static char *run_once(remote *self, const char *command, const char *input, double seconds,
                      output_check *is_whole, problem *why) {
    text_list words = {0};
    texts_add_all(&words, &self->words);
    texts_add(&words, "%s", command);
    const process_result result =
        process_run(&(process_request){.arguments = words.items, .input = input, .seconds = seconds});
    texts_free(&words);
    char *const output = output_if(&result, is_whole, why);
    if (output == nullptr) {
        problem_set(why, "--on '%s': %s", self->on, why->text);
    }
    return output;
}

char *remote_run(remote *self, const char *command, const char *input, double seconds, output_check *is_whole,
                 problem *why) {
    char *output = nullptr;
    for (unsigned attempt = 0; output == nullptr && attempt < ATTEMPTS && !process_is_interrupted();
         ++attempt) {
        sleep(attempt);
        output = run_once(self, command, input, seconds, is_whole, why);
    }
    return output;
}

static bool is_done(const char *output) {
    return output_line(output, DONE) != nullptr;
}

static char *copy_line(const char *line) {
    return text_format("%.*s", (int)strcspn(line, "\r\n"), line);
}

static bool split_words(remote *self, problem *why) {
    wordexp_t words = {0};
    if (wordexp(self->on, &words, WRDE_NOCMD) == 0) {
        for (size_t i = 0; i < words.we_wordc; ++i) {
            texts_add(&self->words, "%s", words.we_wordv[i]);
        }
        wordfree(&words);
    }
    return self->words.count != 0 ||
           problem_set(why, "--on takes one command with its arguments, such as 'ssh pi' or 'adb shell'");
}

/* Takes the first folder in which a file can be both written and run. The loader's list of folders has no way
 * to quote the characters that are passed over. */
static const char find_folder[] =
    "for base in \"${TMPDIR:-}\" /data/local/tmp /tmp \"${HOME:-}\" \"${PWD:-}\"; do "
    "case $base in *[:\\;\\$]*) continue ;; /*) ;; *) continue ;; esac; "
    "folder=$base/poolbench-%s; "
    "{ rm -rf \"$folder\" && mkdir -m 700 \"$folder\"; } 2>/dev/null || continue; "
    "echo : >\"$folder/try\" && chmod 700 \"$folder/try\" && \"$folder/try\" 2>/dev/null && "
    "echo && echo \"" FOLDER "$folder\" && break; "
    "rm -rf \"$folder\"; "
    "done; echo; echo \"" DONE "$(uname -m)\"";

bool remote_open(remote *self, const char *on, const char *run_id, problem *why) {
    *self = (remote){.on = on};
    if (run_id[0] == '\0' || run_id[strspn(run_id, "0123456789abcdef")] != '\0') {
        return problem_set(why, "the run has no valid id");
    }
    if (!split_words(self, why)) {
        return false;
    }
    process_catch_signals();
    char *const command = text_format(find_folder, run_id);
    char *const output = run_once(self, command, nullptr, STEP_SECONDS, is_done, why);
    free(command);
    if (output == nullptr) {
        return false;
    }
    self->architecture = copy_line(output_line(output, DONE));
    self->folder = output_line(output, FOLDER) != nullptr ? copy_line(output_line(output, FOLDER)) : nullptr;
    free(output);
    if (self->folder == nullptr) {
        return problem_set(
            why, "--on '%s': found no folder in which a file can be written and run; set TMPDIR there", on);
    }
    return self->architecture[0] != '\0' || problem_set(why, "--on '%s': uname -m printed nothing", on);
}

void remote_close(remote *self) {
    if (self->folder != nullptr) {
        char *const folder = shell_quote(self->folder);
        char *const command = text_format("rm -rf %s && echo && echo '" DONE "'", folder);
        problem why;
        char *const output = run_once(self, command, nullptr, TIDY_SECONDS, is_done, &why);
        if (output == nullptr) {
            problem_set(&why, "%s is left on the far machine. Resuming the run removes it", self->folder);
            problem_print(&why, STATUS_FAILED);
        }
        free(output);
        free(command);
        free(folder);
    }
    texts_free(&self->words);
    free(self->architecture);
    free(self->folder);
    *self = (remote){0};
}

bool remote_send(remote *self, const char *path, const char *subfolder, const char *name, problem *why) {
    struct stat file;
    if (stat(path, &file) != 0) {
        return problem_at(why, path, 0, "%s", strerror(errno));
    }
    char *const folder = shell_quote(self->folder);
    char *const copy = shell_quote(name);
    char *const command =
        text_format("cd %s && mkdir -p %s && cd %s && cat >./%s && chmod 700 ./%s && echo && "
                    "echo \"" DONE "$(wc -c <./%s)\"",
                    folder, subfolder, subfolder, copy, copy, copy);
    const double seconds = STEP_SECONDS + (double)file.st_size / SLOWEST_BYTES_PER_SECOND;
    char *const output = remote_run(self, command, path, seconds, is_done, why);
    const long long arrived = output != nullptr ? strtoll(output_line(output, DONE), nullptr, 10) : 0;
    if (output != nullptr && arrived != file.st_size) {
        problem_set(why,
                    "%lld of its %lld bytes arrived; the command of --on must pass its input on unchanged",
                    arrived, (long long)file.st_size);
    }
    const bool sent = output != nullptr && arrived == file.st_size;
    free(output);
    free(command);
    free(copy);
    free(folder);
    return sent || problem_at(why, path, 0, "cannot send it: %s", why->text);
}
