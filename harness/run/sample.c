#include "harness/run/disturbance.h"
#include "harness/run/reading.h"
#include "harness/run/sample_json.h"

#include <errno.h>
#include <math.h>
#include <string.h>

/* Far past any real figure, and small enough that sums of squares stay finite. */
constexpr double FIGURE_LIMIT = 1e18;

const char *const outcome_names[OUTCOME_COUNT] = {"missing", "ok", "disturbed", "skipped", "failed"};

typedef struct number_field {
    const char *key;
    size_t offset;
    bool is_needed;
    double least;
} number_field;

#define FIELD(name) #name, offsetof(run_sample, name)

static const number_field number_fields[] = {
    {FIELD(frames), true, 1},
    {FIELD(frame_ns), true, 1e-3},
    {FIELD(peak_rss_bytes), true, 0},
    {FIELD(creates), false, 0},
    {FIELD(drain_ns), false, 0},
    {FIELD(cpu_ns), false, 0},
    {FIELD(page_faults), false, 0},
    {FIELD(warmup_max_ns), false, 0},
    {FIELD(warmup_drain_max_ns), false, 0},
    {FIELD(busy_wall_ns), false, 0},
    {FIELD(busy_cpu_ns), false, 0},
    {FIELD(added_bytes), false, 0},
    {FIELD(growth_bytes), false, -FIGURE_LIMIT},
};

void sample_free(run_sample *sample) {
    free(sample->reason);
    free(sample->frame_tail_ns.values);
    free(sample->drain_tail_ns.values);
    free(sample->frame_counts.values);
    *sample = (run_sample){0};
}

void timeline_free(run_timeline *timeline) {
    free(timeline->frame.values);
    free(timeline->frame_ns.values);
    free(timeline->rss_bytes.values);
    free(timeline->held_bytes.values);
    *timeline = (run_timeline){0};
}

static bool read_number(const json_t *value, const char *key, double least, double *number, problem *why) {
    *number = json_number_value(value);
    return (json_is_number(value) && *number >= least && *number <= FIGURE_LIMIT) ||
           problem_set(why, "%s needs a number from %g to %g", key, least, FIGURE_LIMIT);
}

static bool read_fields(const json_t *line, run_sample *sample, problem *why) {
    for (size_t index = 0; index < sizeof number_fields / sizeof *number_fields; ++index) {
        const number_field *const field = &number_fields[index];
        const json_t *const value = json_object_get(line, field->key);
        double number = NAN;
        if ((value != nullptr || field->is_needed) &&
            !read_number(value, field->key, field->least, &number, why)) {
            return false;
        }
        memcpy((char *)sample + field->offset, &number, sizeof number);
    }
    return true;
}

static bool read_list(const json_t *object, const char *key, number_list *list, problem *why) {
    const json_t *const array = json_object_get(object, key);
    list->count = json_array_size(array);
    list->values = NEW_ARRAY(double, list->count);
    for (size_t index = 0; index < list->count; ++index) {
        if (!read_number(json_array_get(array, index), key, 0, &list->values[index], why)) {
            return false;
        }
    }
    return list->count > 0 || problem_set(why, "%s needs a list of numbers", key);
}

static bool read_optional_list(const json_t *object, const char *key, number_list *list, problem *why) {
    return json_object_get(object, key) == nullptr || read_list(object, key, list, why);
}

static bool read_pairs(const json_t *object, const char *key, number_list *list, problem *why) {
    const json_t *const array = json_object_get(object, key);
    list->count = 2 * json_array_size(array);
    list->values = NEW_ARRAY(double, list->count);
    bool good = array == nullptr || json_is_array(array);
    for (size_t index = 0; good && index < list->count; ++index) {
        good = read_number(json_array_get(json_array_get(array, index / 2), index % 2), key, 0,
                           &list->values[index], why);
    }
    return good || problem_set(why, "%s needs a list of pairs of numbers", key);
}

static bool read_checksum(const json_t *object, uint64_t *checksum, problem *why) {
    const json_t *const value = json_object_get(object, "checksum");
    const char *const text = json_string_value(value);
    char *end = nullptr;
    errno = 0;
    *checksum = text != nullptr ? strtoull(text, &end, 16) : 0;
    return value == nullptr || (text != nullptr && end != text && *end == '\0' && errno == 0) ||
           problem_set(why, "checksum needs a string of up to 16 hexadecimal digits");
}

bool timeline_from_json(const json_t *object, run_timeline *timeline, problem *why) {
    timeline_free(timeline);
    if (!read_list(object, "frame", &timeline->frame, why) ||
        !read_list(object, "frame_ns", &timeline->frame_ns, why) ||
        !read_optional_list(object, "rss_bytes", &timeline->rss_bytes, why) ||
        !read_optional_list(object, "held_bytes", &timeline->held_bytes, why)) {
        return problem_set(why, "timeline: %s", why->text);
    }
    const size_t counts[] = {timeline->frame_ns.count, timeline->rss_bytes.count, timeline->held_bytes.count};
    for (size_t index = 0; index < sizeof counts / sizeof *counts; ++index) {
        if (counts[index] != 0 && counts[index] != timeline->frame.count) {
            return problem_set(why, "the timeline's lists differ in length");
        }
    }
    return true;
}

/* Format 1 has only the frame's wall time, and a CPU time that includes drawing. That still shows a
 * disturbance that is longer than the drawing. */
static bool shows_disturbance(const run_sample *sample) {
    return isnan(sample->busy_wall_ns) ? sample_is_disturbed(sample->frame_ns, sample->cpu_ns)
                                       : sample_is_disturbed(sample->busy_wall_ns, sample->busy_cpu_ns);
}

bool sample_from_json(const json_t *line, run_sample *sample, problem *why) {
    const char *const status = json_string_value(json_object_get(line, "status"));
    sample_free(sample);
    for (outcome known = OUTCOME_OK; status != nullptr && known < OUTCOME_COUNT; ++known) {
        if (known != OUTCOME_DISTURBED && strcmp(status, outcome_names[known]) == 0) {
            sample->outcome = known;
        }
    }
    if (sample->outcome == OUTCOME_MISSING) {
        return problem_set(why, "status must be ok, skipped or failed");
    }
    if (sample->outcome != OUTCOME_OK) {
        const char *const reason = json_string_value(json_object_get(line, "reason"));
        sample->reason =
            make_printable(text_format("%s", reason != nullptr ? reason : "no reason was given"));
        return true;
    }
    const bool good = read_fields(line, sample, why) &&
                      read_list(line, "frame_tail_ns", &sample->frame_tail_ns, why) &&
                      read_optional_list(line, "drain_tail_ns", &sample->drain_tail_ns, why) &&
                      read_pairs(line, "frame_counts", &sample->frame_counts, why) &&
                      read_checksum(line, &sample->checksum, why);
    if (good && shows_disturbance(sample)) {
        sample->outcome = OUTCOME_DISTURBED;
    }
    return good;
}

json_t *sample_load_json(const char *text, size_t length, problem *why) {
    json_error_t error;
    json_t *const line = json_loadb(text, length, JSON_REJECT_DUPLICATES, &error);
    if (line == nullptr) {
        problem_set(why, "not JSON in plain UTF-8: %s", error.text);
    }
    return line;
}

bool sample_parse(run_sample *sample, const char *json, problem *why) {
    json_t *const line = sample_load_json(json, strlen(json), why);
    const bool good = line != nullptr && sample_from_json(line, sample, why);
    json_decref(line);
    return good;
}
