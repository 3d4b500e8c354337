/* Reads samples.jsonl. */
#include "harness/run/reading.h"
#include "harness/run/sample_json.h"
#include "workloads/support/lines.h"

static bool read_index(const json_t *object, const char *key, size_t count, size_t *index, problem *why) {
    const json_t *const value = json_object_get(object, key);
    const json_int_t number = json_integer_value(value);
    *index = (size_t)number;
    return (json_is_integer(value) && number >= 0 && number < (json_int_t)count) ||
           problem_set(why, "%s needs a whole number from 0 to %zu", key, count - 1);
}

#define OTHER_RUN "this sample is from another run than " RUN_PLAN_FILE

static bool check_run_id(const run_data *run, const json_t *line, problem *why) {
    const char *const stated = json_string_value(json_object_get(line, "run"));
    return strcmp(stated != nullptr ? stated : "", run->plan.id) == 0 || problem_set(why, OTHER_RUN);
}

/* Format 1 has no id, so the number of frames is all that can show a sample to be from another run. */
static bool check_frames(const run_data *run, const run_case *item, const run_sample *sample, problem *why) {
    return run->plan.format > 1 || sample->reason != nullptr || item->frames == 0 ||
           sample->frames == (double)item->frames ||
           problem_set(why, OTHER_RUN ": it has %.0f frames, and %s has %.0f", sample->frames, item->label,
                       (double)item->frames);
}

static bool read_measurement(run_data *run, const json_t *line, problem *why) {
    size_t case_index = 0;
    size_t round = 0;
    setup which;
    if (!check_run_id(run, line, why) || !read_index(line, "case", run->case_count, &case_index, why) ||
        !read_index(line, "backend", run->backend_count, &which.backend, why) ||
        !read_index(line, "allocator", run->allocator_count, &which.allocator, why) ||
        !read_index(line, "round", run->rounds, &round, why)) {
        return false;
    }
    run_cell *const cell = &run->cells[cell_number(run, case_index, which)];
    const json_t *const timeline = json_object_get(line, "timeline");
    return sample_from_json(line, &cell->samples[round], why) &&
           check_frames(run, &run->cases[case_index], &cell->samples[round], why) &&
           (timeline == nullptr || timeline_from_json(timeline, &cell->timeline, why));
}

static bool read_line(run_data *run, const char *text, size_t length, problem *why) {
    if (strspn(text, " \t") >= length) {
        return true;
    }
    json_t *const line = sample_load_json(text, length, why);
    const bool good = line != nullptr && read_measurement(run, line, why);
    json_decref(line);
    return good;
}

/* A carriage return alone ends a line too. A last line without its end was cut off, and is passed over. */
static bool read_lines(run_data *run, const line_reader *lines, size_t *number, problem *why) {
    const char *const last = lines->text + lines->length;
    const bool has_ending =
        last < (const char *)lines->buffer.data + lines->start; /* the reader cut it off */
    for (const char *text = lines->text; text <= last;) {
        const char *const found = memchr(text, '\r', (size_t)(last - text));
        const char *const end = found != nullptr ? found : last;
        ++*number;
        if ((found != nullptr || has_ending) && !read_line(run, text, (size_t)(end - text), why)) {
            return problem_at(why, lines->path, *number, "%s", why->text);
        }
        text = end + 1;
    }
    return true;
}

bool samples_read(run_data *run, const char *path, problem *why) {
    line_reader lines;
    line_result result = lines_open(&lines, path, why) ? lines_next(&lines, why) : LINE_FAILED;
    for (size_t number = 0; result == LINE_READ;) {
        result = read_lines(run, &lines, &number, why) ? lines_next(&lines, why) : LINE_FAILED;
    }
    const bool good = result == LINE_NONE_LEFT &&
                      (!lines.is_truncated || problem_at(why, path, 0, "unexpected end of file"));
    lines_close(&lines);
    return good;
}
