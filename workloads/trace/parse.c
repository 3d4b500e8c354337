/* Text to steps, frames and classes. */
#include "workloads/support/lines.h"
#include "workloads/trace/renames.h"
#include "workloads/trace/visits.h"
#include "workloads/trace/words.h"

#include <string.h>

const char *const step_words[STEP_FRAME_USES] = {
    [STEP_NEW] = "new",         [STEP_CREATE] = "create",
    [STEP_OLD] = "old",         [STEP_MALLOC] = "malloc",
    [STEP_FREE] = "free",       [STEP_RETAIN] = "retain",
    [STEP_RELEASE] = "release", [STEP_AUTORELEASE] = "autorelease",
    [STEP_FINALLY] = "finally", [STEP_PUSH] = "push",
    [STEP_POP] = "pop",         [STEP_DRAIN] = "drain",
    [STEP_USE] = "use",
};

/* IDs are looked up a batch at a time, so that their cache misses overlap. */
enum { BATCH_IDS = 32 };

typedef struct waiting_id {
    uint64_t id;
    uint32_t step;
} waiting_id;

typedef struct parser {
    trace *loaded;
    line_reader lines;
    char *rest;       /* of the line */
    problem *why;     /* the cause alone; trace_parse adds the place */
    size_t step_line; /* of the latest step */
    uint32_t version; /* 0 before the first line */
    mapped renames;   /* of trace_rename */
    bool has_end_mark;
    uint32_t timed_frames;
    waiting_id batch[BATCH_IDS];
    uint32_t batch_count;
} parser;

static bool out_of_memory(parser *self) {
    return problem_set(self->why, "out of memory");
}

static bool parse_header(parser *self, const char *word) {
    if (!same_word(word, "autopool-trace")) {
        return problem_set(self->why, "not a trace: it must begin with 'autopool-trace %d'",
                           TRACE_FORMAT_VERSION);
    }
    const char *const version = take_word(&self->rest);
    uint64_t number = 0;
    if (!word_number(version, &number) || number == 0 || number > TRACE_FORMAT_VERSION) {
        return problem_set(self->why, "trace version '%.64s' is unknown; this poolbench reads up to %d",
                           version, TRACE_FORMAT_VERSION);
    }
    self->version = (uint32_t)number;
    return expect_no_word(self->rest, self->why);
}

static bool needs_version(parser *self, uint32_t version, const char *word) {
    return self->version >= version ||
           problem_set(self->why, "'%s' needs 'autopool-trace %u' in the first line", word, version);
}

static bool look_up_batch(parser *self) {
    trace_step *const steps = self->loaded->steps.data;
    for (uint32_t i = 0; i < self->batch_count; ++i) {
        ids_prefetch(&self->loaded->ids, self->batch[i].id);
    }
    for (uint32_t i = 0; i < self->batch_count; ++i) {
        if (!ids_index(&self->loaded->ids, self->batch[i].id, &steps[self->batch[i].step].operand)) {
            return out_of_memory(self);
        }
    }
    self->batch_count = 0;
    return true;
}

static bool parse_id(parser *self, const char *verb, uint64_t *id) {
    const char *const text = take_word(&self->rest);
    if (*text == '\0') {
        return problem_set(self->why, "'%s' needs an ID", verb);
    }
    return (word_number(text, id) && *id != 0) ||
           problem_set(self->why, "'%.64s' is not an ID: a positive integer below 2^64, in digits alone",
                       text);
}

static bool parse_class(parser *self, const char *verb, uint16_t *type) {
    const char *const name = take_word(&self->rest);
    return *name != '\0' ? classes_index(&self->loaded->classes, name, type, self->why)
                         : problem_set(self->why, "'%s' needs a class after the ID", verb);
}

static bool parse_block_size(parser *self, const char *verb, uint16_t *type) {
    const char *const text = take_word(&self->rest);
    uint32_t bytes = 0;
    if (*text == '\0') {
        return problem_set(self->why, "'%s' needs a size after the ID", verb);
    }
    const bool parsed = classes_parse_bytes(text, &bytes, self->why);
    *type = block_type_of(bytes);
    return parsed;
}

static bool parse_operands(parser *self, trace_step *step) {
    const char *const verb = step_word(*step);
    uint64_t id = 0;
    if ((step->kind >= STEP_OLD && step->kind <= STEP_FREE &&
         !needs_version(self, step->is_zeroed ? 3 : 2, verb)) ||
        !parse_id(self, verb, &id) || (self->batch_count == BATCH_IDS && !look_up_batch(self))) {
        return false;
    }
    self->batch[self->batch_count++] = (waiting_id){id, trace_step_count(self->loaded)};
    uint16_t type = 0;
    const bool parsed = step->kind == STEP_MALLOC
                            ? parse_block_size(self, verb, &type)
                            : !step_makes_object(*step) || parse_class(self, verb, &type);
    step->type = type;
    return parsed;
}

static bool parse_known_id(parser *self, const char *verb, uint32_t *index) {
    uint64_t id = 0;
    if (!parse_id(self, verb, &id) || !look_up_batch(self)) {
        return false;
    }
    const uint32_t known = self->loaded->ids.count;
    if (!ids_index(&self->loaded->ids, id, index)) {
        return out_of_memory(self);
    }
    return *index < known || problem_set(self->why, "%s: unknown ID: no line above names it", verb);
}

static bool parse_rename(parser *self) {
    trace_rename *const rename = mapped_extend(&self->renames, sizeof *rename);
    if (rename == nullptr) {
        return out_of_memory(self);
    }
    rename->line = (uint32_t)self->lines.number;
    return parse_known_id(self, "rename", &rename->index) && parse_class(self, "rename", &rename->type) &&
           expect_no_word(self->rest, self->why);
}

static bool append(parser *self, trace_step step) {
    if (trace_step_count(self->loaded) == LIMIT_TRACE_STEPS) {
        return problem_set(self->why, "more than %d steps, the limit", LIMIT_TRACE_STEPS);
    }
    trace_step *const added = mapped_extend(&self->loaded->steps, sizeof step);
    if (added == nullptr) {
        return out_of_memory(self);
    }
    *added = step;
    return true;
}

static bool end_frame(parser *self, uint32_t end) {
    if (self->loaded->facts.trace_frames++ == LIMIT_FRAMES) {
        return problem_set(self->why, "more than %d frames, the limit", LIMIT_FRAMES);
    }
    trace_frame *const frame = mapped_extend(&self->loaded->frames, sizeof *frame);
    if (frame == nullptr) {
        return out_of_memory(self);
    }
    frame->end = end;
    frame->use_lines_end = uses_line_count(&self->loaded->uses);
    uses_end_frame(&self->loaded->uses);
    return true;
}

static bool unknown_step(parser *self, const char *word) {
    if (*word == '\0') {
        return problem_set(self->why, "'finally ID' needs a step after it");
    }
    problem_set(self->why, "'%.64s' is not a step; the steps are", word);
    for (unsigned kind = 0; kind < STEP_FRAME_USES; ++kind) {
        problem_append(self->why, "%s %s", kind != 0 ? "," : "", step_words[kind]);
    }
    return false;
}

/* False if the word is no step. */
static bool find_step(const char *word, trace_step *step) {
    for (unsigned kind = 0; kind < STEP_FRAME_USES; ++kind) {
        if (same_word(word, step_words[kind])) {
            *step = (trace_step){.kind = kind & 15};
            return true;
        }
    }
    *step = (trace_step){.kind = STEP_MALLOC, .is_zeroed = true};
    return same_word(word, step_word(*step));
}

/* Gives the `lines` of the step that comes next. */
static bool count_lines(parser *self, uint32_t *lines) {
    const uint32_t count = (uint32_t)(self->lines.number - self->step_line);
    self->step_line = self->lines.number;
    *lines = count <= STEP_MOST_LINES ? count : 0;
    return count <= STEP_MOST_LINES || append(self, (trace_step){.kind = STEP_GAP, .operand = count});
}

static trace_step *last_step(const parser *self) {
    return (trace_step *)self->loaded->steps.data + trace_step_count(self->loaded) - 1;
}

static bool parse_uses(parser *self, use_line_kind kind) {
    use_table *const uses = &self->loaded->uses;
    const uint32_t first = uses_listed_count(uses);
    do {
        uint32_t index = 0;
        if (!needs_version(self, 3, "use") || !parse_known_id(self, "use", &index) ||
            !uses_parse_use(uses, index, &self->rest, self->why)) {
            return false;
        }
    } while (has_word(self->rest));
    return uses_end_line(uses, first, kind, self->lines.number, self->why);
}

static bool parse_finalizer_uses(parser *self) {
    const uint32_t first = uses_listed_count(&self->loaded->uses);
    return parse_uses(self, USES_IN_FINALIZER) &&
           append(self, (trace_step){.kind = STEP_USE,
                                     .type = (uint16_t)(uses_listed_count(&self->loaded->uses) - first),
                                     .operand = first});
}

static bool parse_frame_uses(parser *self, bool is_repeat) {
    use_table *const uses = &self->loaded->uses;
    const uint32_t before = uses->in_this_frame;
    uint32_t lines = 0;
    if (is_repeat ? !uses_parse_repeat(uses, self->rest, self->why) : !parse_uses(self, USES_LISTED)) {
        return false;
    }
    if ((before == 0 || last_step(self)->kind != STEP_FRAME_USES) &&
        (!count_lines(self, &lines) ||
         !append(self, (trace_step){.kind = STEP_FRAME_USES, .lines = lines & STEP_MOST_LINES}))) {
        return false;
    }
    last_step(self)->operand += uses->in_this_frame - before;
    return true;
}

static bool parse_step(parser *self, trace_step step) {
    uint32_t lines = 0;
    if (!count_lines(self, &lines)) {
        return false;
    }
    for (bool is_deferred = false;; is_deferred = true, lines = 0) {
        const step_kind kind = (step_kind)step.kind;
        if (kind == STEP_USE) {
            return parse_finalizer_uses(self);
        }
        if (kind == STEP_OLD && is_deferred) {
            return problem_set(self->why, "'old' cannot follow 'finally': the object exists from the start");
        }
        step.lines = lines & STEP_MOST_LINES;
        if ((step_names_object(step) && !parse_operands(self, &step)) || !append(self, step)) {
            return false;
        }
        if (kind != STEP_FINALLY) {
            return expect_no_word(self->rest, self->why) &&
                   (kind != STEP_DRAIN || is_deferred || end_frame(self, trace_step_count(self->loaded) - 1));
        }
        const char *const word = take_word(&self->rest);
        if (!find_step(word, &step)) {
            return unknown_step(self, word);
        }
    }
}

/* What follows the recorder's "#@". Anything unknown is a comment like any other. */
static void parse_mark(parser *self, char *mark) {
    const char *const word = take_word(&mark);
    uint64_t frame_ns = 0;
    uint64_t drain_ns = 0;
    if (same_word(word, "recording")) {
        self->loaded->is_recording = true;
    } else if (same_word(word, "end")) {
        self->has_end_mark = true;
    } else if (same_word(word, "frame") && word_number(take_word(&mark), &frame_ns) &&
               word_number(take_word(&mark), &drain_ns)) {
        self->timed_frames += 1;
        self->loaded->facts.recorded_frame_ns += (double)frame_ns;
        self->loaded->facts.recorded_drain_ns += (double)drain_ns;
    }
}

/* Ends the line at its comment, having read any mark there. */
static bool strip_comment(parser *self) {
    char *at = self->lines.text;
    const char *const end = at + self->lines.length;
    while (*at != '#' && ((unsigned char)*at >= ' ' || *at == '\t')) {
        ++at;
    }
    if (at == end) {
        return true;
    }
    if (*at == '\r' || (*at == '#' && memchr(at, '\r', (size_t)(end - at)) != nullptr)) {
        return problem_set(self->why, "a line ends in CR alone; save the file with LF or CRLF");
    }
    if (*at != '#') {
        return problem_set(self->why, "byte 0x%02X is not text%s", (unsigned)*at,
                           *at == '\0' ? "; if the file is UTF-16, save it as UTF-8" : "");
    }
    *at = '\0';
    if (at[1] == '@') {
        parse_mark(self, at + 2);
    }
    return true;
}

static bool parse_other_line(parser *self, const char *word) {
    static const struct {
        const char *word;
        bool (*parse)(trace *loaded, char *rest, problem *why);
    } visit_lines[] = {
        {"visit", visits_parse_class}, {"visit-malloc", visits_parse_block}, {"draw", visits_parse_draw}};
    if (same_word(word, "repeat")) {
        return needs_version(self, 3, "repeat") && parse_frame_uses(self, true);
    }
    if (same_word(word, "pattern")) {
        return needs_version(self, 3, "pattern") &&
               uses_parse_pattern(&self->loaded->uses, self->rest, self->why);
    }
    if (same_word(word, "class")) {
        return classes_declare(&self->loaded->classes, self->rest, self->why);
    }
    if (same_word(word, "rename")) {
        return needs_version(self, 2, "rename") && parse_rename(self);
    }
    for (size_t i = 0; i < sizeof visit_lines / sizeof *visit_lines; ++i) {
        if (same_word(word, visit_lines[i].word)) {
            return needs_version(self, 2, visit_lines[i].word) &&
                   visit_lines[i].parse(self->loaded, self->rest, self->why);
        }
    }
    return unknown_step(self, word);
}

static bool parse_line(parser *self) {
    if (!strip_comment(self)) {
        return false;
    }
    self->rest = self->lines.text;
    const char *const word = take_word(&self->rest);
    if (*word == '\0') {
        return true;
    }
    if (self->version == 0) {
        return parse_header(self, word);
    }
    trace_step step;
    if (!find_step(word, &step)) {
        return parse_other_line(self, word);
    }
    return step.kind == STEP_USE ? parse_frame_uses(self, false) : parse_step(self, step);
}

static bool is_cut_off(const parser *self) {
    return self->lines.is_truncated || (self->loaded->is_recording && !self->has_end_mark);
}

static bool is_half_line(const parser *self) {
    return !self->lines.has_newline && is_cut_off(self) && !same_word(self->lines.text, "#@ end");
}

static bool keep_whole_frames(parser *self) {
    trace *const loaded = self->loaded;
    const uint32_t frames = loaded->facts.trace_frames;
    const char *const sign = self->lines.is_truncated ? "the gzip stream stops early" : "no '#@ end' mark";
    if (frames == 0) {
        return problem_set(self->why, "cut off (%s) before the end of its first frame", sign);
    }
    const trace_frame last = ((const trace_frame *)loaded->frames.data)[frames - 1];
    loaded->steps.bytes = ((size_t)last.end + 1) * sizeof(trace_step);
    loaded->uses.lines.bytes = last.use_lines_end * sizeof(use_line);
    loaded->uses.touches.bytes = loaded->uses.touch_bytes_of_ended_frames;
    problem_at(&loaded->note, loaded->path, 0, "cut off (%s); using its %u whole frame%s, up to line %zu",
               sign, frames, frames != 1 ? "s" : "", trace_line_of(loaded, last.end));
    loaded->facts.note = loaded->note.text;
    return true;
}

static bool finish(parser *self) {
    trace_facts *const facts = &self->loaded->facts;
    if (!look_up_batch(self)) {
        return false;
    }
    if (mapped_extend(&self->loaded->uses.listed, USES_LOOKAHEAD * sizeof(trace_use)) == nullptr) {
        return out_of_memory(self);
    }
    if (self->timed_frames != 0) {
        facts->recorded_frame_ns /= self->timed_frames;
        facts->recorded_drain_ns /= self->timed_frames;
    }
    if (is_cut_off(self)) {
        return keep_whole_frames(self);
    }
    if (self->version == 0) {
        return problem_set(self->why, "the file is empty; a trace begins with 'autopool-trace %d'",
                           TRACE_FORMAT_VERSION);
    }
    return facts->trace_frames != 0 || end_frame(self, trace_step_count(self->loaded));
}

static bool parse_lines(parser *self) {
    const char *const path = self->loaded->path;
    line_result result = LINE_READ;
    while ((result = lines_next(&self->lines, self->why)) == LINE_READ && !is_half_line(self)) {
        if (!parse_line(self)) {
            const bool has_odd_space = memmem(self->lines.text, self->lines.length, "\xC2\xA0", 2) != nullptr;
            return problem_at(self->why, path, self->lines.number, "%s%s", self->why->text,
                              has_odd_space ? " (the line has a no-break space; use a plain one)" : "");
        }
    }
    return result != LINE_FAILED && (finish(self) || problem_at(self->why, path, 0, "%s", self->why->text));
}

bool trace_parse(trace *self, problem *why) {
    self->facts.draw_bytes = TRACE_NOT_STATED;
    parser state = {.loaded = self, .why = why};
    const bool parsed = lines_open(&state.lines, self->path, why) && parse_lines(&state) &&
                        renames_apply(self, &state.renames, why);
    mapped_free(&state.renames);
    lines_close(&state.lines);
    mapped_free(&self->ids.buckets);
    return parsed;
}
