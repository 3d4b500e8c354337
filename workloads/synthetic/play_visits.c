#include "workloads/synthetic/play_visits.h"

/* In C++ each class has its own instructions, so the processor learns each class's step from object to
 * object, and fetches ahead. So the code for a group of words stands in many places, in a ring, and each
 * class starts at a place of its own. */
enum { PLACES = 16, CODE_PAGE_BYTES = 4096 };

typedef struct visit_rest {
    char *at;
    size_t stride;
    int32_t words;
    int32_t written_words;
    uint64_t seen;
} visit_rest;

/* False after the object's last word. */
[[gnu::always_inline]] static inline bool visit_group(visit_chain *chain, visit_rest *rest) {
#pragma GCC unroll 4
    for (int32_t i = 0; i < VISIT_GROUP_WORDS; ++i, rest->at += rest->stride) {
        /* Or the compiler would make a second path for words that are not written. The processor then fails
         * to fetch ahead for some of the scattered loads, and a sprite takes 70% longer. */
        __asm__ volatile("" : "+r"(rest->written_words));
        rest->seen |= visit_word(chain, rest->at, __builtin_expect(i < rest->written_words, 1));
        if (__builtin_expect(i + 1 == rest->words, 0)) {
            return false;
        }
    }
    visit_chain_add(chain, rest->seen);
    rest->words -= VISIT_GROUP_WORDS;
    rest->written_words -= VISIT_GROUP_WORDS;
    return true;
}

#define PLACE(number)                                                                                        \
    case number:                                                                                             \
        if (!visit_group(chain, &rest)) {                                                                    \
            return rest.seen;                                                                                \
        }                                                                                                    \
        [[fallthrough]]

[[gnu::always_inline]] static inline uint64_t visit_words_of(visit_chain *chain, void *object,
                                                             const game_class *type) {
    visit_rest rest = {object, type->pattern.stride, type->pattern.words, type->pattern.written_words, 0};
    for (uint32_t place = type->first_place;; place = 0) {
        switch (place % PLACES) {
            PLACE(0); /* NOLINT(bugprone-branch-clone): the copies are the purpose */
            PLACE(1);
            PLACE(2);
            PLACE(3);
            PLACE(4);
            PLACE(5);
            PLACE(6);
            PLACE(7);
            PLACE(8);
            PLACE(9);
            PLACE(10);
            PLACE(11);
            PLACE(12);
            PLACE(13);
            PLACE(14);
            PLACE(15);
        default:
            break;
        }
    }
}

typedef struct visit_progress {
    uint64_t link; /* of the visit_chain */
    uint64_t tag_sum;
} visit_progress;

/* Visits `held`, and then the scene from `next` to `end`. Nothing of an object is read before the chain
 * allows it.
 *
 * This calls only itself, so that all of the visit's code lies in one page. Otherwise its speed depends on
 * where the pages lie in physical memory, and copies of one executable differ by up to 45%. */
[[gnu::noinline, gnu::aligned(CODE_PAGE_BYTES)]] static visit_progress visit(visit_progress done, void *held,
                                                                             const game_class *type,
                                                                             const held_object *next,
                                                                             const held_object *end) {
    for (;;) {
        game_object *const object = (game_object *)(void *)((char *)held + done.link);
        if (type->pattern.words != 0) {
            visit_chain chain = visit_chain_start();
            chain.link = done.link;
            visit_chain_add(&chain, visit_words_of(&chain, held, type));
            done.link = chain.link;
            done.tag_sum += ((volatile game_object *)object)->tag;
        }
        for (const visited_run *run = type->visited_runs, *const last = run + type->visited_run_count;
             run != last; ++run) {
            for (uint32_t part = run->first_part; part != run->end_part; ++part) {
                done = visit(done, parts_of(object, type)[part], run->type, nullptr, nullptr);
            }
        }
        if (type->last_visited_type != nullptr) {
            held = parts_of(object, type)[type->last_visited_part];
            type = type->last_visited_type;
        } else if (next != end) {
            held = next->object;
            type += (ptrdiff_t)next++->class_index - type->index;
        } else {
            return done;
        }
    }
}

static void set_last_child_apart(game_class *type) {
    if (type->visited_run_count != 0) {
        visited_run *const run = &type->visited_runs[type->visited_run_count - 1];
        type->last_visited_type = run->type;
        type->last_visited_part = --run->end_part;
        type->visited_run_count -= run->end_part == run->first_part;
    }
}

void visits_prepare(game_class *classes, size_t count) {
    uint32_t place = 0;
    for (game_class *type = classes; type != classes + count; ++type) {
        type->first_place = place;
        place = (place + (type->pattern.words + VISIT_GROUP_WORDS - 1U) / VISIT_GROUP_WORDS) % PLACES;
        uint32_t part = type->side_allocations;
        for (uint32_t i = 0; i < type->child_kind_count; ++i) {
            const listed_class *const kind = &type->child_kinds[i];
            const game_class *const child = &classes[kind->index];
            if (kind->times != 0 && (child->pattern.words != 0 || child->children != 0)) {
                type->visited_runs[type->visited_run_count++] =
                    (visited_run){child, part, part + kind->times};
            }
            part += kind->times;
        }
        set_last_child_apart(type);
    }
}

uint64_t visit_scene(const game_class *classes, const held_object *scene, size_t count) {
    return count != 0 ? visit((visit_progress){0, 0}, scene->object, &classes[scene->class_index], scene + 1,
                              scene + count)
                            .tag_sum
                      : 0;
}
