#include "workloads/trace/uses.h"

#include "workloads/input_limits.h"
#include "workloads/support/random.h"
#include "workloads/trace/words.h"

#include <string.h>

static bool take_number(char **rest, const char *name, uint32_t least, uint32_t most, uint32_t *number,
                        problem *why) {
    const char *const text = take_word(rest);
    uint64_t value = 0;
    if (*text == '\0') {
        return problem_set(why, "the line ends where %s should be", name);
    }
    if (!word_number(text, &value) || value < least || value > most) {
        return problem_set(why, "%s is '%.64s', but must be a whole number from %u to %u", name, text, least,
                           most);
    }
    *number = (uint32_t)value;
    return true;
}

static uint32_t pattern_count(const use_table *self) {
    return (uint32_t)(self->patterns.bytes / sizeof(trace_pattern));
}

static bool parse_touch(const char *kind, char **rest, trace_touch *touch, problem *why) {
    uint32_t offset = 0;
    uint32_t work = 0;
    uint32_t instruction = 0;
    touch->is_write = same_word(kind, "write");
    if (!touch->is_write && !same_word(kind, "read")) {
        return problem_set(why, "expected 'read' or 'write', not '%.64s'", kind);
    }
    if (!take_number(rest, "the offset", 0, LIMIT_VISITED_BLOCK_BYTES - 1, &offset, why) ||
        !take_number(rest, "the work", 0, UINT8_MAX, &work, why) ||
        !take_number(rest, "the instruction", 0, UINT16_MAX, &instruction, why)) {
        return false;
    }
    touch->offset = (uint16_t)offset;
    touch->work = (uint8_t)work;
    touch->instruction = (uint16_t)instruction;
    return true;
}

bool uses_parse_pattern(use_table *self, char *rest, problem *why) {
    uint32_t number = 0;
    uint32_t wait = 0;
    if (!take_number(&rest, "the pattern's number", 1, UINT32_MAX, &number, why) ||
        !take_number(&rest, "the wait", 0, LIMIT_PATTERN_WAIT, &wait, why)) {
        return false;
    }
    if (number != pattern_count(self) + 1) {
        return problem_set(why, "patterns are numbered in order, so this one must be %u",
                           pattern_count(self) + 1);
    }
    trace_pattern *const pattern = mapped_extend(&self->patterns, sizeof *pattern);
    if (pattern == nullptr) {
        return problem_set(why, "out of memory");
    }
    pattern->first_touch = uses_touch_count(self);
    const char *kind = take_word(&rest);
    do {
        if (uses_touch_count(self) - pattern->first_touch == LIMIT_PATTERN_TOUCHES) {
            return problem_set(why, "more than %d touches in a pattern, the limit", LIMIT_PATTERN_TOUCHES);
        }
        if (uses_touch_count(self) == LIMIT_TRACE_TOUCHES) {
            return problem_set(why, "more than %d touches in all patterns, the limit", LIMIT_TRACE_TOUCHES);
        }
        trace_touch *const touch = mapped_extend(&self->touches, sizeof *touch);
        if (touch == nullptr) {
            return problem_set(why, "out of memory");
        }
        if (!parse_touch(kind, &rest, touch, why)) {
            return false;
        }
        kind = take_word(&rest);
        touch->wait = (uint8_t)wait;
        touch->is_last = *kind == '\0';
        pattern->bytes = touch->offset < pattern->bytes ? pattern->bytes : touch->offset + 1U;
    } while (*kind != '\0');
    return true;
}

static bool add_line(use_table *self, use_line line, problem *why) {
    const uint32_t in_frame = line.kind != USES_IN_FINALIZER ? line.count : 0;
    if (in_frame > LIMIT_FRAME_USES - self->in_this_frame) {
        return problem_set(why, "more than %d uses in a frame, the limit", LIMIT_FRAME_USES);
    }
    use_line *const added = mapped_extend(&self->lines, sizeof line);
    if (added == nullptr) {
        return problem_set(why, "out of memory");
    }
    *added = line;
    self->in_this_frame += in_frame;
    return true;
}

bool uses_parse_use(use_table *self, uint32_t id_index, char **rest, problem *why) {
    uint32_t number = 0;
    if (!take_number(rest, "the pattern's number", 1, UINT32_MAX, &number, why)) {
        return false;
    }
    if (number > pattern_count(self)) {
        return problem_set(why, "no line above declares pattern %u", number);
    }
    if (uses_listed_count(self) == LIMIT_TRACE_USES) {
        return problem_set(why, "more than %d uses in 'use' lines, the limit", LIMIT_TRACE_USES);
    }
    trace_use *const use = mapped_extend(&self->listed, sizeof *use);
    if (use == nullptr) {
        return problem_set(why, "out of memory");
    }
    *use = (trace_use){id_index, number - 1};
    return true;
}

bool uses_end_line(use_table *self, uint32_t first, use_line_kind kind, size_t number, problem *why) {
    static_assert(LIMIT_TRACE_LINES < 1 << 30, "a use_line holds its number");
    const use_line line = {first, uses_listed_count(self) - first, number & ((1U << 30) - 1), kind & 3U};
    return line.count <= LIMIT_LINE_USES
               ? add_line(self, line, why)
               : problem_set(why, "more than %d uses in a line, the limit", LIMIT_LINE_USES);
}

bool uses_parse_repeat(use_table *self, char *rest, problem *why) {
    uint32_t first = 0;
    uint32_t count = 0;
    if (!take_number(&rest, "the first use", 1, LIMIT_FRAME_USES, &first, why) ||
        !take_number(&rest, "the count", 1, LIMIT_FRAME_USES, &count, why) || !expect_no_word(rest, why)) {
        return false;
    }
    if (first - 1 + count > self->in_frame_before) {
        return problem_set(why, "it repeats up to use %u, but the frame before has only %u",
                           first - 1 + count, self->in_frame_before);
    }
    return add_line(self, (use_line){first - 1, count, 0, USES_REPEATED}, why);
}

void uses_end_frame(use_table *self) {
    self->in_frame_before = self->in_this_frame;
    if (self->in_this_frame > self->most_in_a_frame) {
        self->most_in_a_frame = self->in_this_frame;
    }
    self->in_this_frame = 0;
    self->touch_bytes_of_ended_frames = self->touches.bytes;
}

uint64_t uses_total(const use_table *self) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < uses_line_count(self); ++i) {
        total += ((const use_line *)self->lines.data)[i].count;
    }
    return total;
}

static uint64_t mix_in(uint64_t fingerprint, const void *eight_bytes) {
    uint64_t bits = 0;
    memcpy(&bits, eight_bytes, sizeof bits);
    return random_mix(fingerprint + bits) + 1;
}

uint64_t uses_fingerprint(const use_table *self, uint64_t fingerprint) {
    static_assert(sizeof(trace_touch) == sizeof(uint64_t), "a touch has no padding");
    for (uint32_t i = 0; i < uses_touch_count(self); ++i) {
        fingerprint = mix_in(fingerprint, (const trace_touch *)self->touches.data + i);
    }
    for (uint32_t i = 0; i < uses_line_count(self); ++i) {
        const use_line *const line = (const use_line *)self->lines.data + i;
        fingerprint = mix_in(fingerprint + line->kind, line);
        for (uint32_t use = 0; line->kind != USES_REPEATED && use < line->count; ++use) {
            fingerprint = mix_in(fingerprint, (const trace_use *)self->listed.data + line->first + use);
        }
    }
    return fingerprint;
}
