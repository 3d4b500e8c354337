#include "workloads/synthetic/play_visits.h"

/* Nothing of the object is read before the chain allows it. */
static inline __attribute__((always_inline)) visit_progress visit(visit_progress before, void *held,
                                                                  const game_class *type) {
    visit_chain chain = visit_chain_start();
    chain.link = before.link;
    game_object *const object = (game_object *)(void *)((char *)held + chain.link);
    const uint64_t tag = type->pattern.words != 0 ? object->tag : 0;
    object_visit(&chain, held, type->pattern);
    visit_progress done = {chain.link, before.tag_sum + tag};
    for (const visited_run *run = type->visited_runs, *const end = run + type->visited_run_count; run != end;
         ++run) {
        for (uint32_t part = run->first_part; part != run->end_part; ++part) {
            done = run->type->visit(done, parts_of(object, type)[part], run->type);
        }
    }
    return done;
}

/* In C++ each class has its own code, so the processor learns each class's step from object to object, and
 * fetches ahead. Hence these copies. Each has its number in it, or the compiler would merge them. */
#define FOR_EACH_COPY(ACT)                                                                                   \
    ACT(0) ACT(1) ACT(2) ACT(3) ACT(4) ACT(5) ACT(6) ACT(7) ACT(8) ACT(9) ACT(10) ACT(11)
#define DEFINE_COPY(number)                                                                                  \
    static visit_progress visit_##number(visit_progress before, void *held, const game_class *type) {        \
        __asm__ volatile("" : : "i"(number));                                                                \
        return visit(before, held, type);                                                                    \
    }
#define LIST_COPY(number) visit_##number,

FOR_EACH_COPY(DEFINE_COPY)

static visitor *const copies[] = {FOR_EACH_COPY(LIST_COPY)};

void visits_prepare(game_class *classes, size_t count) {
    for (game_class *type = classes; type != classes + count; ++type) {
        type->visit = copies[type->index % (sizeof copies / sizeof copies[0])];
        uint32_t part = type->side_allocations;
        for (const listed_class *kind = type->child_kinds; kind != type->child_kinds + type->child_kind_count;
             ++kind) {
            const game_class *const child = &classes[kind->index];
            if (child->pattern.words != 0 || child->children != 0) {
                type->visited_runs[type->visited_run_count++] =
                    (visited_run){child, part, part + kind->times};
            }
            part += kind->times;
        }
    }
}

uint64_t visit_scene(const game_class *classes, const held_object *scene, size_t count) {
    visit_progress done = {0, 0};
    for (const held_object *at = scene; at != scene + count; ++at) {
        const game_class *const type = &classes[at->class_index];
        done = type->visit(done, at->object, type);
    }
    return done.tag_sum;
}
