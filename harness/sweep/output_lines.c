#include "harness/sweep/output_lines.h"

#include <stdlib.h>
#include <string.h>

const char *output_line(const char *output, const char *start) {
    for (const char *end = strchr(output, '\n'); end != nullptr;
         output = end + 1, end = strchr(output, '\n')) {
        if (strncmp(output, start, strlen(start)) == 0) {
            return output + strlen(start);
        }
    }
    return nullptr;
}

char *output_if(const process_result *result, output_check *is_whole, problem *why) {
    static const char prefix[] = "poolbench: ";
    if (result->end != PROCESS_INTERRUPTED && is_whole(result->output)) {
        return result->output;
    }
    free(result->output);
    const char *const said = result->last_error_line;
    if (result->end == PROCESS_TIMED_OUT) {
        problem_set(why, "no answer in %.0f s", (double)result->wall_ns / 1e9);
    } else if (said[0] != '\0') {
        problem_set(why, "%s", strncmp(said, prefix, strlen(prefix)) == 0 ? said + strlen(prefix) : said);
    } else {
        problem_set(why, "no answer, and %s %d", result->end == PROCESS_EXITED ? "exit status" : "signal",
                    result->code);
    }
    return nullptr;
}
