#include "harness/sweep/libraries.h"

#include "harness/process.h"
#include "harness/sweep/files.h"
#include "workloads/support/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LDD_SECONDS = 60 };

bool library_is_loader(const char *name) {
    return strncmp(name, "ld-", strlen("ld-")) == 0;
}

static void forget_preloads(const void *context) {
    (void)context;
    unsetenv("LD_PRELOAD");
}

/* A line is "NAME => PATH (ADDRESS)", or "PATH (ADDRESS)" for the loader. */
static void add_paths(text_list *paths, char *listing) {
    static const char arrow[] = " => ";
    while (listing != nullptr) {
        char *const line = strsep(&listing, "\n");
        char *const address = strrchr(line, '(');
        char *const path = strstr(line, arrow) != nullptr ? strstr(line, arrow) + strlen(arrow) : line;
        if (address != nullptr && strchr(path, '/') != nullptr) {
            *address = '\0';
            texts_add(paths, "%s", text_trim(path));
        }
    }
}

bool libraries_needed_by(text_list *paths, const char *path, problem *why) {
    text_list words = {0};
    texts_add(&words, "ldd");
    texts_add(&words, "--");
    texts_add(&words, "%s", path);
    const process_result result = process_run(
        &(process_request){.arguments = words.items, .seconds = LDD_SECONDS, .prepare = forget_preloads});
    add_paths(paths, result.output);
    free(result.output);
    texts_free(&words);
    return (result.end == PROCESS_EXITED && result.code == 0) ||
           problem_at(why, path, 0, "ldd cannot list its libraries: %s", result.last_error_line);
}

bool libraries_of_build(text_list *paths, const char *build) {
    char *const folder = text_format("%s/lib", build);
    const bool listed = files_in(paths, folder, "*.so*", S_IRUSR);
    free(folder);
    return listed;
}

bool libraries_are_in(const char *build) {
    text_list paths = {0};
    const bool any = libraries_of_build(&paths, build) && paths.count != 0;
    texts_free(&paths);
    return any;
}
