#include "harness/launcher/frames.h"

#include "harness/launcher/probe/probe.h"
#include "harness/launcher/protocol.h"
#include "harness/lists.h"
#include "workloads/input_limits.h"
#include "workloads/support/frame_times.h"
#include "workloads/support/lines.h"
#include "workloads/support/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { FRAME, DRAIN, MOST_COLUMNS };

static const double longest_frame_ns = LIMIT_PROCESS_SECONDS * 1e9;

typedef struct frame_list {
    uint64_t *times[MOST_COLUMNS];
    size_t count, columns;
    bool has_fractions;
} frame_list;

/* Gives 0 if the line is not one or two numbers. */
static size_t read_numbers(const char *text, double numbers[MOST_COLUMNS]) {
    size_t columns = 0;
    while (columns < MOST_COLUMNS && isdigit((uint8_t)*text)) {
        char *end = nullptr;
        numbers[columns++] = strtod(text, &end);
        if (end > text + strspn(text, "0123456789.eE+-")) {
            return 0;
        }
        text = end + strspn(end, " \t");
    }
    return *text == '\0' ? columns : 0;
}

static bool add_line(frame_list *list, line_reader *reader, problem *why) {
    const bool is_text = strlen(reader->text) == reader->length;
    const char *const text = text_trim(reader->text);
    if (is_text && text[0] == '\0') {
        return true;
    }
    double numbers[MOST_COLUMNS] = {0};
    const size_t columns = is_text ? read_numbers(text, numbers) : 0;
    if (columns == 0) {
        return problem_set(why, "expected FRAME_NS or FRAME_NS DRAIN_NS, and found '%.40s'", text);
    }
    if (list->count != 0 && columns != list->columns) {
        return problem_set(why, "some lines have a drain time and some have none");
    }
    if (numbers[FRAME] > longest_frame_ns) {
        return problem_set(why, "a frame of over an hour; write how long it took, and not the clock's value");
    }
    if (numbers[DRAIN] > numbers[FRAME]) {
        return problem_set(why, "the drain is longer than its frame; the frame's time comes first");
    }
    if (list->count == LIMIT_FRAMES) {
        return problem_set(why, "past the limit of %d frames", LIMIT_FRAMES);
    }
    for (size_t column = 0; column < MOST_COLUMNS; ++column) {
        list->times[column] = list_grow(list->times[column], list->count, sizeof(uint64_t));
        list->times[column][list->count] = (uint64_t)llround(numbers[column]);
    }
    list->has_fractions = list->has_fractions || numbers[FRAME] != floor(numbers[FRAME]);
    list->columns = columns;
    list->count += 1;
    return true;
}

static bool read_frames(frame_list *list, const char *path, problem *why) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return true;
    }
    line_reader reader;
    line_result found = lines_open(&reader, path, why) ? LINE_READ : LINE_FAILED;
    reader.path = FRAMES_VARIABLE;
    while (found == LINE_READ && (found = lines_next(&reader, why)) == LINE_READ) {
        if (!add_line(list, &reader, why)) {
            problem_at(why, FRAMES_VARIABLE, reader.number, "%s", why->text);
            found = LINE_FAILED;
        }
    }
    lines_close(&reader);
    return found != LINE_FAILED;
}

static double mean_of(const uint64_t *times, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; ++i) {
        sum += (double)times[i];
    }
    return sum / (double)count;
}

static uint64_t slowest_of(const uint64_t *times, size_t first, size_t end) {
    uint64_t slowest = 0;
    for (size_t i = first; i < end; ++i) {
        slowest = times[i] > slowest ? times[i] : slowest;
    }
    return slowest;
}

static json_t *sample_of(frame_list *list, size_t warmup, uint64_t rounds) {
    static const char *const keys[MOST_COLUMNS][3] = {{"frame_ns", "frame_tail_ns", "warmup_max_ns"},
                                                      {"drain_ns", "drain_tail_ns", "warmup_drain_max_ns"}};
    const size_t frames = list->count - warmup;
    /* The very first frame has the program's start in it, and is no spike. */
    const size_t first = warmup != 0 ? 1 : 0;
    json_t *const sample =
        json_pack("{ss sI so}", "status", "ok", "frames", (json_int_t)frames, "timeline",
                  /* NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): an empty list was refused. */
                  frame_timeline_json(list->times[FRAME] + warmup, frames));
    for (size_t column = 0; column < list->columns && column < MOST_COLUMNS; ++column) {
        uint64_t *const measured = list->times[column] + warmup;
        frame_times_sort(measured, frames);
        json_object_set_new(sample, keys[column][0], json_real(mean_of(measured, frames)));
        json_object_set_new(sample, keys[column][1],
                            frame_tail_json(measured, frames, (size_t)sample_tail_length(frames, rounds)));
        json_object_set_new(sample, keys[column][2],
                            json_integer((json_int_t)slowest_of(list->times[column], first, warmup)));
    }
    frame_times_sort(list->times[FRAME] + first, list->count - first);
    json_object_set_new(sample, "frame_counts",
                        frame_counts_json(list->times[FRAME] + first, list->count - first));
    return sample;
}

static bool check_frames(const frame_list *list, uint64_t warmup, problem *why) {
    if (list->count == 0) {
        return problem_set(why, "the program wrote no frames to the file that " FRAMES_VARIABLE " names");
    }
    if (warmup >= list->count) {
        return problem_set(why, "the program wrote %zu frames, and --warmup %" PRIu64 " leaves none",
                           list->count, warmup);
    }
    const double mean = mean_of(list->times[FRAME] + warmup, list->count - (size_t)warmup);
    return mean >= (list->has_fractions ? 1000 : 1) ||
           problem_set(why, "the program's frames take %.3g on average; write them in nanoseconds", mean);
}

json_t *frames_sample(const char *path, frames_options options, problem *why) {
    frame_list list = {0};
    json_t *sample = nullptr;
    if (read_frames(&list, path, why)) {
        const uint64_t warmup =
            options.warmup_frames == WARMUP_A_TENTH ? list.count / 10 : options.warmup_frames;
        sample =
            check_frames(&list, warmup, why) ? sample_of(&list, (size_t)warmup, options.rounds) : nullptr;
    }
    free(list.times[FRAME]);
    free(list.times[DRAIN]);
    return sample;
}
