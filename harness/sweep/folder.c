#include "harness/sweep/folder.h"

#include "harness/run/run.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { FOLDER_MODE = 0777, FILE_MODE = 0666 };

char *folder_new_name(void) {
    for (time_t when = time(nullptr);; ++when) {
        char name[64];
        strftime(name, sizeof name, "results/%Y%m%d-%H%M%S", localtime(&when));
        if (access(name, F_OK) != 0) {
            return or_exit(strdup(name));
        }
    }
}

char *folder_newest(void) {
    glob_t found;
    const bool any = glob("results/[0-9]*-[0-9]*", 0, nullptr, &found) == 0;
    char *const newest = any ? or_exit(strdup(found.gl_pathv[found.gl_pathc - 1])) : nullptr;
    globfree(&found);
    return newest;
}

static int open_folder(const char *folder) {
    return open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static void make_folders(const char *folder) {
    char *const path = text_format("%s/", folder);
    for (char *slash = strchr(path + 1, '/'); slash != nullptr; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        const int error = errno;
        if (mkdir(path, FOLDER_MODE) != 0 && errno == EEXIST) {
            errno = error;
        }
        *slash = '/';
    }
    free(path);
}

bool folder_append(int samples, const char *line) {
    return dprintf(samples, "%s\n", line) >= 0 && fdatasync(samples) == 0;
}

/* run.json appears whole or not at all. */
static bool write_plan(int folder, const run_plan *plan) {
    static const char draft[] = RUN_PLAN_FILE ".part";
    const int file = openat(folder, draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, FILE_MODE);
    char *const text = plan_text(plan);
    const bool written =
        file >= 0 && folder_append(file, text) && renameat(folder, draft, folder, RUN_PLAN_FILE) == 0;
    const int error = errno;
    free(text);
    close(file);
    unlinkat(folder, draft, 0);
    errno = error;
    return written;
}

static const char *results_in(int folder) {
    static const char *const names[] = {RUN_PLAN_FILE, RUN_SAMPLES_FILE, (RUN_SAMPLES_FILE ".gz"),
                                        "summary.csv", "benchmark.json", "report.html",
                                        "plots"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; ++i) {
        if (faccessat(folder, names[i], F_OK, 0) == 0) {
            return names[i];
        }
    }
    return nullptr;
}

exit_status folder_create(const char *folder, const run_plan *plan, problem *why) {
    errno = ENOTDIR;
    make_folders(folder);
    const int error = errno;
    const int opened = open_folder(folder);
    if (opened < 0) {
        problem_at(why, folder, 0, "cannot make the folder: %s", strerror(error));
        return STATUS_BAD_INPUT;
    }
    flock(opened, LOCK_EX);
    const char *const found = results_in(opened);
    exit_status status = STATUS_DONE;
    if (found != nullptr) {
        problem_at(why, folder, 0,
                   "it already has results (%s). Choose another --out, or complete that run with --resume",
                   found);
        status = STATUS_BAD_INPUT;
    } else if (!write_plan(opened, plan)) {
        problem_at(why, folder, 0, "cannot write " RUN_PLAN_FILE ": %s", strerror(errno));
        status = STATUS_FAILED;
    }
    close(opened);
    return status;
}

static bool drop_cut_line(int samples) {
    off_t end = lseek(samples, 0, SEEK_END);
    char last = '\0';
    while (end > 0 && pread(samples, &last, 1, end - 1) == 1 && last != '\n') {
        end -= 1;
    }
    return (end == 0 || last == '\n') && ftruncate(samples, end) == 0;
}

int folder_open_samples(const char *folder, problem *why) {
    char *const path = text_format("%s/" RUN_SAMPLES_FILE, folder);
    char *const packed = text_format("%s.gz", path);
    int samples = -1;
    if (access(path, F_OK) != 0 && access(packed, F_OK) == 0) {
        problem_at(why, packed, 0, "unpack it with gunzip before resuming");
    } else if ((samples = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, FILE_MODE)) < 0 ||
               flock(samples, LOCK_EX | LOCK_NB) != 0 || !drop_cut_line(samples)) {
        problem_at(why, path, 0, "%s",
                   errno == EWOULDBLOCK ? "another sweep is writing it" : strerror(errno));
        close(samples);
        samples = -1;
    }
    free(packed);
    free(path);
    return samples;
}
