#include "workloads/synthetic/play_visits.h"

#include "workloads/synthetic/visit_steps.h"

static mapped all_steps;

static bool is_visited(const listed_class *kind, const game_class *classes) {
    const game_class *const type = &classes[kind->index];
    return kind->times != 0 && (type->pattern.words != 0 || type->children != 0);
}

/* Its groups, a table of parts, and each kind of child. */
static size_t most_steps(const game_class *type) {
    return type->pattern.words / VISIT_GROUP_WORDS + type->child_kind_count + 2;
}

typedef struct step_writer {
    visit_step *end;
    size_t offset; /* of the last step's first word, in its object or table */
    /* How many steps of each sort there are. They take the places in turn. */
    size_t pointers, calls;
    size_t groups[2][VISIT_GROUP_WORDS + 1][VISIT_GROUP_WORDS + 1];
} step_writer;

static void add_step(step_writer *self, visit_step step) {
    step.next = self->end + 1;
    *self->end++ = step;
}

static void move_to(step_writer *self, size_t offset) {
    self->end[-1].advance = (int32_t)((ptrdiff_t)offset - (ptrdiff_t)self->offset);
    self->offset = offset;
}

static size_t in_group(size_t words, size_t first) {
    return words <= first ? 0 : words - first < VISIT_GROUP_WORDS ? words - first : VISIT_GROUP_WORDS;
}

static void add_words(step_writer *self, visit_pattern pattern) {
    self->offset = 0;
    if (pattern.words == 0) {
        add_step(self, (visit_step){.code = step_for_pointer(self->pointers++ % PLACES)});
    }
    for (size_t first = 0; first < pattern.words; first += VISIT_GROUP_WORDS) {
        if (first != 0) {
            move_to(self, first * pattern.stride);
        }
        const group_shape shape = {first == 0, in_group(pattern.words, first),
                                   in_group(pattern.written_words, first)};
        const size_t place = self->groups[shape.is_first][shape.words][shape.written_words]++ % PLACES;
        add_step(self, (visit_step){.code = step_for_group(shape, place), .stride = pattern.stride});
    }
}

static void add_children(step_writer *self, const game_class *type, const game_class *classes) {
    size_t part = offsetof(game_object, parts);
    if (type->has_parts_table && type->children != 0) {
        move_to(self, part);
        add_step(self, (visit_step){.code = step_for_pointer(self->pointers++ % PLACES)});
        part = self->offset = 0;
    }
    part += type->side_allocations * sizeof(void *);
    const listed_class *end = type->child_kinds + type->child_kind_count;
    while (end != type->child_kinds && !is_visited(end - 1, classes)) {
        --end;
    }
    for (const listed_class *kind = type->child_kinds; kind != end; part += kind++->times * sizeof(void *)) {
        const uint32_t called = kind->times - (kind + 1 == end);
        if (is_visited(kind, classes) && called != 0) {
            move_to(self, part);
            add_step(self, (visit_step){.code = step_for_children(called, self->calls++ % PLACES),
                                        .child = classes[kind->index].first_step,
                                        .children = called});
        }
    }
    /* The last child needs no call, since nothing is left to do after it. */
    const visit_step *after = nullptr;
    if (end != type->child_kinds) {
        move_to(self, part - sizeof(void *));
        after = classes[end[-1].index].first_step;
    }
    self->end[-1].next = after;
}

void visits_prepare(game_class *classes, size_t count) {
    size_t steps = 0;
    for (size_t i = 0; i < count; ++i) {
        steps += most_steps(&classes[i]);
    }
    mapped_free(&all_steps);
    all_steps = mapped_resident(steps * sizeof(visit_step));
    visit_step *first = all_steps.data;
    for (size_t i = 0; i < count; first += most_steps(&classes[i++])) {
        classes[i].first_step = first;
    }
    step_writer writer = {.end = all_steps.data};
    for (size_t i = 0; i < count; ++i) {
        visit_step *const next_class = writer.end + most_steps(&classes[i]);
        add_words(&writer, classes[i].pattern);
        add_children(&writer, &classes[i], classes);
        writer.end = next_class;
    }
}

uint64_t visit_scene(const game_class *classes, held_object *scene, size_t count) {
    uint64_t link = 0;
    for (held_object *held = scene; held != scene + count; ++held) {
        const visit_step *const step = classes[held->class_index].first_step;
        link = step->code(link, (char *)&held->object, step);
    }
    return steps_take_tag_sum();
}
