/* Reads samples.jsonl. */
#include "harness/run/reading.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

enum { LINE_BYTES_LIMIT = 64 << 20 };

/* Far past any real figure, and small enough that sums of squares stay finite. */
static const double figure_limit = 1e18;

const char *const outcome_names[OUTCOME_COUNT] = {"missing", "ok", "skipped", "failed"};

void sample_free(run_sample *sample) {
    free(sample->reason);
    free(sample->frame_tail_ns.values);
    free(sample->drain_tail_ns.values);
    *sample = (run_sample){0};
}

void timeline_free(run_timeline *timeline) {
    free(timeline->frame.values);
    free(timeline->frame_ns.values);
    free(timeline->rss_bytes.values);
    free(timeline->held_bytes.values);
    *timeline = (run_timeline){0};
}

static bool read_figure(const json_t *value, const char *key, double *figure, problem *why) {
    *figure = json_number_value(value);
    return (json_is_number(value) && *figure >= 0 && *figure <= figure_limit) ||
           problem_set(why, "%s needs a number from 0 to %g", key, figure_limit);
}

static bool read_number(const json_t *object, const char *key, double *figure, problem *why) {
    return read_figure(json_object_get(object, key), key, figure, why);
}

static bool read_numbers(const json_t *object, const char *key, number_list *list, problem *why) {
    const json_t *const array = json_object_get(object, key);
    list->count = json_array_size(array);
    list->values = NEW_ARRAY(double, list->count);
    for (size_t index = 0; index < list->count; ++index) {
        if (!read_figure(json_array_get(array, index), key, &list->values[index], why)) {
            return false;
        }
    }
    return list->count > 0 || problem_set(why, "%s needs a list of numbers", key);
}

static bool read_index(const json_t *object, const char *key, size_t count, size_t *index, problem *why) {
    const json_t *const value = json_object_get(object, key);
    const json_int_t number = json_integer_value(value);
    *index = (size_t)number;
    return (json_is_integer(value) && number >= 0 && number < (json_int_t)count) ||
           problem_set(why, "%s needs a whole number from 0 to %zu", key, count - 1);
}

static bool read_checksum(const json_t *object, uint64_t *checksum, problem *why) {
    const char *const text = json_string_value(json_object_get(object, "checksum"));
    char *end = NULL;
    errno = 0;
    *checksum = text != NULL ? strtoull(text, &end, 16) : 0;
    return (text != NULL && end != text && *end == '\0' && errno == 0) ||
           problem_set(why, "checksum needs a string of up to 16 hexadecimal digits");
}

static bool read_timeline(const json_t *object, run_timeline *timeline, problem *why) {
    timeline_free(timeline);
    if (!read_numbers(object, "frame", &timeline->frame, why) ||
        !read_numbers(object, "frame_ns", &timeline->frame_ns, why) ||
        !read_numbers(object, "rss_bytes", &timeline->rss_bytes, why) ||
        !read_numbers(object, "held_bytes", &timeline->held_bytes, why)) {
        return problem_set(why, "timeline: %s", why->text);
    }
    const size_t count = timeline->frame.count;
    return (timeline->frame_ns.count == count && timeline->rss_bytes.count == count &&
            timeline->held_bytes.count == count) ||
           problem_set(why, "the timeline's lists differ in length");
}

static bool read_sample(const json_t *line, run_sample *sample, problem *why) {
    const char *const status = json_string_value(json_object_get(line, "status"));
    sample_free(sample);
    for (outcome known = OUTCOME_OK; status != NULL && known < OUTCOME_COUNT; ++known) {
        if (strcmp(status, outcome_names[known]) == 0) {
            sample->outcome = known;
        }
    }
    if (sample->outcome == OUTCOME_MISSING) {
        return problem_set(why, "status must be ok, skipped or failed");
    }
    if (sample->outcome != OUTCOME_OK) {
        const char *const reason = json_string_value(json_object_get(line, "reason"));
        sample->reason = make_printable(text_format("%s", reason != NULL ? reason : "no reason was given"));
        return true;
    }
    return read_number(line, "frames", &sample->frames, why) &&
           read_number(line, "creates", &sample->creates, why) &&
           read_number(line, "frame_ns", &sample->frame_ns, why) &&
           read_number(line, "drain_ns", &sample->drain_ns, why) &&
           read_number(line, "cpu_ns", &sample->cpu_ns, why) &&
           read_number(line, "peak_rss_bytes", &sample->peak_rss_bytes, why) &&
           read_number(line, "page_faults", &sample->page_faults, why) &&
           read_numbers(line, "frame_tail_ns", &sample->frame_tail_ns, why) &&
           read_numbers(line, "drain_tail_ns", &sample->drain_tail_ns, why) &&
           read_checksum(line, &sample->checksum, why) &&
           ((sample->frames >= 1 && sample->frame_ns >= 1e-3) ||
            problem_set(why, "frames and frame_ns must be above 0"));
}

static bool read_measurement(run_data *run, const json_t *line, problem *why) {
    size_t case_index = 0;
    size_t round = 0;
    setup which;
    if (!read_index(line, "case", run->case_count, &case_index, why) ||
        !read_index(line, "backend", run->backend_count, &which.backend, why) ||
        !read_index(line, "allocator", run->allocator_count, &which.allocator, why) ||
        !read_index(line, "round", run->rounds, &round, why)) {
        return false;
    }
    run_cell *const cell = &run->cells[cell_number(run, case_index, which)];
    const json_t *const timeline = json_object_get(line, "timeline");
    return read_sample(line, &cell->samples[round], why) &&
           (timeline == NULL || read_timeline(timeline, &cell->timeline, why));
}

static bool read_line(run_data *run, const char *text, size_t length, problem *why) {
    length -= mark_length(text);
    text += mark_length(text);
    if (strspn(text, " \t") == length) {
        return true;
    }
    json_error_t error;
    json_t *const line = json_loadb(text, length, JSON_REJECT_DUPLICATES, &error);
    const bool good = line != NULL ? read_measurement(run, line, why)
                                   : problem_set(why, "not JSON in plain UTF-8: %s", error.text);
    json_decref(line);
    return good;
}

bool samples_read(run_data *run, const char *path, problem *why) {
    gzFile file = gzopen(path, "rbe");
    if (file == NULL) {
        return problem_at(why, path, 0, "%s", strerror(errno));
    }
    size_t capacity = 4096;
    char *text = NEW_ARRAY(char, capacity);
    size_t length = 0;
    size_t number = 1;
    bool good = true;
    for (int byte = gzgetc(file), last = 0; good && byte != -1; last = byte, byte = gzgetc(file)) {
        if (byte == '\n' && last == '\r') {
            continue;
        }
        if (byte == '\n' || byte == '\r') {
            text[length] = '\0';
            good = read_line(run, text, length, why) || problem_at(why, path, number, "%s", why->text);
            length = 0;
            ++number;
        } else if (length == LINE_BYTES_LIMIT) {
            good = problem_at(why, path, number, "the line is longer than %d MB", LINE_BYTES_LIMIT >> 20);
        } else {
            if (length == capacity) {
                capacity *= 2;
                text = or_exit(realloc(text, capacity + 1));
            }
            text[length++] = (char)byte;
        }
    }
    int code = Z_OK;
    const char *const message = gzerror(file, &code); /* it starts with the path */
    good = good && (code == Z_OK || problem_set(why, "%s", message));
    free(text);
    gzclose(file);
    return good;
}
