#include "harness/report/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool finish(output *file, bool good, problem *why) {
    if (!good) {
        problem_at(why, file->path, 0, "cannot write it: %s", strerror(errno));
        unlink(file->draft);
    }
    free(file->path);
    free(file->draft);
    return good;
}

bool output_open(output *file, const char *folder, const char *name, problem *why) {
    file->path = text_format("%s/%s", folder, name);
    file->draft = text_format("%s.part", file->path);
    /* Made afresh, since in a folder from someone else the name could be a link to anywhere. */
    unlink(file->draft);
    file->stream = fopen(file->draft, "wxe");
    return file->stream != nullptr || finish(file, false, why);
}

bool output_close(output *file, problem *why) {
    const bool written = ferror(file->stream) == 0;
    return finish(file, fclose(file->stream) == 0 && written && rename(file->draft, file->path) == 0, why);
}
