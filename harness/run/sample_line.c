#include "harness/run/sample_line.h"

#include <jansson.h>
#include <string.h>

enum { SAMPLE_DIGITS = 8 };

static char *line_of(sample_place place, json_t *sample) {
    json_t *const line =
        or_exit(json_pack("{sI sI sI sI ss}", "case", (json_int_t)place.case_index, "backend",
                          (json_int_t)place.setup.backend, "allocator", (json_int_t)place.setup.allocator,
                          "round", (json_int_t)place.round, "run", place.run_id));
    json_object_update_missing_new(line, sample);
    json_object_del(line, "allocator_version"); /* run.json has it */
    if (place.round != 0) {
        json_object_del(line, "timeline");
    }
    char *const text = or_exit(json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(SAMPLE_DIGITS)));
    json_decref(line);
    return text;
}

char *sample_line(sample_place place, const char *json) {
    return line_of(place, json_loads(json, 0, nullptr));
}

char *failure_line(sample_place place, const char *reason) {
    /* A process's last words may be any bytes. */
    json_t *text = json_string(reason);
    if (text == nullptr) {
        char *const plain = or_exit(strdup(reason));
        for (char *at = plain; *at != '\0'; ++at) {
            *at = (char)((uint8_t)*at > INT8_MAX ? '?' : *at);
        }
        text = json_string(plain);
        free(plain);
    }
    return line_of(place, json_pack("{ss so}", "status", outcome_names[OUTCOME_FAILED], "reason", text));
}
