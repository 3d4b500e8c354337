#include "workloads/synthetic/visit_steps.h"

static uint64_t tag_sum;

[[gnu::always_inline]] static inline char *follow(const char *pointer) {
    return *(void *const *)(const void *)pointer;
}

#define RETURN_THROUGH_NEXT_STEP()                                                                           \
    if (step->next == nullptr) {                                                                             \
        return link;                                                                                         \
    }                                                                                                        \
    [[clang::musttail]] return step->next->code(link, at + step->advance, step->next)

[[gnu::always_inline]] static inline uint64_t visit_group(char *at, size_t stride, bool is_first,
                                                          size_t words, size_t written) {
    static const visit_chain unlinked = {0, 0};
    uint64_t seen = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < words; ++i) {
        seen |= visit_word(&unlinked, at + i * stride, i < written);
        if (is_first && i == 0) {
            tag_sum += seen;
        }
    }
    return seen;
}

#define DEFINE_GROUP(place, is_first, words, written)                                                        \
    static uint64_t visit_##place##_##is_first##_##words##_##written(uint64_t link, char *at,                \
                                                                     const visit_step *step) {               \
        MARK_PLACE(place);                                                                                   \
        at = ((is_first) ? follow(at) : at) + link;                                                          \
        link = step->zero & visit_group(at, step->stride, is_first, words, written);                         \
        RETURN_THROUGH_NEXT_STEP();                                                                          \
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

step_code *step_for_group(group_shape shape, size_t place) {
    return group_code[shape.is_first][shape.words][shape.written_words][place];
}

#define DEFINE_OTHERS(place)                                                                                 \
    static uint64_t visit_pointer_##place(uint64_t link, char *at, const visit_step *step) {                 \
        MARK_PLACE(place);                                                                                   \
        at = follow(at) + link;                                                                              \
        RETURN_THROUGH_NEXT_STEP();                                                                          \
    }                                                                                                        \
    static uint64_t visit_child_##place(uint64_t link, char *at, const visit_step *step) {                   \
        MARK_PLACE(place);                                                                                   \
        link = step->child->code(link, at, step->child);                                                     \
        RETURN_THROUGH_NEXT_STEP();                                                                          \
    }                                                                                                        \
    static uint64_t visit_children_##place(uint64_t link, char *at, const visit_step *step) {                \
        MARK_PLACE(place);                                                                                   \
        for (size_t i = 0; i < step->children; ++i) {                                                        \
            link = step->child->code(link, at + i * sizeof(void *), step->child);                            \
        }                                                                                                    \
        RETURN_THROUGH_NEXT_STEP();                                                                          \
    }
EACH_PLACE(DEFINE_OTHERS)

#define LIST_OTHERS(place) {visit_pointer_##place, visit_child_##place, visit_children_##place},
static const struct {
    step_code *pointer, *child, *children;
} other_code[PLACES] = {EACH_PLACE(LIST_OTHERS)};

step_code *step_for_children(uint32_t count, size_t place) {
    return count == 1 ? other_code[place].child : other_code[place].children;
}

step_code *step_for_pointer(size_t place) {
    return other_code[place].pointer;
}

/* The alignment gives this file's code the same place within its pages in every worker. How well the
 * processor fetches ahead depends on that place. */
[[gnu::aligned(4096)]] uint64_t steps_take_tag_sum(void) {
    const uint64_t sum = tag_sum;
    tag_sum = 0;
    return sum;
}
