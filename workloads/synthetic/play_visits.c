#include "workloads/synthetic/play_visits.h"

/* A class's visit is a list of steps. A step's code has its words compiled in, and jumps to the next. So a
 * visit runs almost the instructions that C++ would compile for the class. */
typedef uint64_t step_code(uint64_t link, uint64_t zero, char *at, const visit_step *step);

struct visit_step {
    step_code *code;
    const visit_step *next; /* NULL for the last */
    union {
        size_t stride;           /* between words */
        const visit_step *child; /* the first step of the children's class */
    };
    uint32_t children;
    int32_t advance; /* from this step's first word to the next step's */
};

static struct {
    uint64_t tag_sum;
    mapped steps;
} visits;

[[gnu::always_inline]] static inline char *follow(const char *pointer) {
    return *(char *const *)(const void *)pointer;
}

#define RETURN_THROUGH_NEXT_STEP()                                                                           \
    if (step->next == nullptr) {                                                                             \
        return link;                                                                                         \
    }                                                                                                        \
    [[gnu::musttail]] return step->next->code(link, zero, at + step->advance, step->next)

/* The first step of an object is given the address of a pointer to it. */
#define DEFINE_GROUP(place, is_first, words, written)                                                        \
    static uint64_t visit_##place##_##is_first##_##words##_##written(uint64_t link, uint64_t zero, char *at, \
                                                                     const visit_step *step) {               \
        MARK_PLACE(place);                                                                                   \
        at = ((is_first) ? follow(at) : at) + link;                                                          \
        link = zero & visit_group(at, step->stride, is_first, words, written);                               \
        RETURN_THROUGH_NEXT_STEP();                                                                          \
    }

[[gnu::always_inline]] static inline uint64_t visit_group(char *at, size_t stride, bool is_first,
                                                          size_t words, size_t written) {
    const visit_chain unlinked = {0, 0};
    uint64_t seen = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < words; ++i) {
        seen |= visit_word(&unlinked, at + i * stride, i < written);
        if (is_first && i == 0) {
            visits.tag_sum += seen;
        }
    }
    return seen;
}

// clang-format off
#define EACH_SHAPE(step, ...)                                                                                \
    step(__VA_ARGS__, 1, 0) step(__VA_ARGS__, 1, 1)                                                          \
    step(__VA_ARGS__, 2, 0) step(__VA_ARGS__, 2, 1) step(__VA_ARGS__, 2, 2)                                  \
    step(__VA_ARGS__, 3, 0) step(__VA_ARGS__, 3, 1) step(__VA_ARGS__, 3, 2) step(__VA_ARGS__, 3, 3)          \
    step(__VA_ARGS__, 4, 0) step(__VA_ARGS__, 4, 1) step(__VA_ARGS__, 4, 2) step(__VA_ARGS__, 4, 3)          \
    step(__VA_ARGS__, 4, 4)
// clang-format on
static_assert(VISIT_GROUP_WORDS == 4, "EACH_SHAPE lists every group");

#define DEFINE_GROUPS(place) EACH_SHAPE(DEFINE_GROUP, place, 0) EACH_SHAPE(DEFINE_GROUP, place, 1)
EACH_PLACE(DEFINE_GROUPS)

#define LIST_GROUP(place, is_first, words, written)                                                          \
    [is_first][words][written][place] = visit_##place##_##is_first##_##words##_##written,
#define LIST_GROUPS(place) EACH_SHAPE(LIST_GROUP, place, 0) EACH_SHAPE(LIST_GROUP, place, 1)
static step_code *const group_code[2][VISIT_GROUP_WORDS + 1][VISIT_GROUP_WORDS + 1][PLACES] = {
    EACH_PLACE(LIST_GROUPS)};

/* To an object that is not read, or to a table of parts. */
static uint64_t pass_through(uint64_t link, uint64_t zero, char *at, const visit_step *step) {
    at = follow(at) + link;
    RETURN_THROUGH_NEXT_STEP();
}

static uint64_t visit_children(uint64_t link, uint64_t zero, char *at, const visit_step *step) {
    for (size_t i = 0; i < step->children; ++i) {
        link = step->child->code(link, zero, at + i * sizeof(void *), step->child);
    }
    RETURN_THROUGH_NEXT_STEP();
}

static bool is_visited(const game_class *type) {
    return type->pattern.words != 0 || type->children != 0;
}

static size_t most_steps(const game_class *type) {
    return type->pattern.words / VISIT_GROUP_WORDS + type->child_kind_count + 2;
}

typedef struct step_writer {
    visit_step *end;
    size_t offset; /* of the last step's first word, in its object or table */
    uint8_t places_taken[2][VISIT_GROUP_WORDS + 1][VISIT_GROUP_WORDS + 1];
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
        add_step(self, (visit_step){.code = pass_through});
    }
    for (size_t first = 0; first < pattern.words; first += VISIT_GROUP_WORDS) {
        if (first != 0) {
            move_to(self, first * pattern.stride);
        }
        const size_t words = in_group(pattern.words, first);
        const size_t written = in_group(pattern.written_words, first);
        const size_t place = self->places_taken[first == 0][words][written]++ % PLACES;
        add_step(self, (visit_step){.code = group_code[first == 0][words][written][place],
                                    .stride = pattern.stride});
    }
}

static void add_children(step_writer *self, const game_class *type, const game_class *classes) {
    size_t part = offsetof(game_object, parts);
    if (type->has_parts_table && type->children != 0) {
        move_to(self, part);
        add_step(self, (visit_step){.code = pass_through});
        part = self->offset = 0;
    }
    part += type->side_allocations * sizeof(void *);
    const listed_class *end = type->child_kinds + type->child_kind_count;
    while (end != type->child_kinds && !is_visited(&classes[end[-1].index])) {
        --end;
    }
    for (const listed_class *kind = type->child_kinds; kind != end; part += kind++->times * sizeof(void *)) {
        const uint32_t called = kind->times - (kind + 1 == end);
        if (called != 0 && is_visited(&classes[kind->index])) {
            move_to(self, part);
            add_step(self, (visit_step){.code = visit_children,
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
    mapped_free(&visits.steps);
    visits.steps = mapped_resident(steps * sizeof(visit_step));
    visit_step *first = visits.steps.data;
    for (size_t i = 0; i < count; first += most_steps(&classes[i++])) {
        classes[i].first_step = first;
    }
    step_writer writer = {.end = visits.steps.data};
    for (size_t i = 0; i < count; ++i) {
        visit_step *const next_class = writer.end + most_steps(&classes[i]);
        add_words(&writer, classes[i].pattern);
        add_children(&writer, &classes[i], classes);
        writer.end = next_class;
    }
}

uint64_t visit_scene(const game_class *classes, held_object *scene, size_t count) {
    visit_chain chain = visit_chain_start();
    visits.tag_sum = 0;
    for (held_object *held = scene; held != scene + count; ++held) {
        const visit_step *const step = classes[held->class_index].first_step;
        chain.link = step->code(chain.link, chain.zero, (char *)&held->object, step);
    }
    return visits.tag_sum;
}
