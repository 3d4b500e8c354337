/* The objects and classes of a workload file, as its player has them. */
#ifndef WORKLOADS_SYNTHETIC_PLAY_OBJECTS_H
#define WORKLOADS_SYNTHETIC_PLAY_OBJECTS_H

#include "workloads/object.h"
#include "workloads/workload.h"

#include <autopool.h>

/* In C++ each class has instructions of its own. So a change of class costs one wrong prediction of a branch,
 * and the processor learns each class's step from object to object. To get the same, the player's code stands
 * in several places, and the classes take them in turn. */
#define EACH_PLACE(step) step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7)
enum { PLACES = 8 };
/* Keeps the compiler from merging the places again. */
#define MARK_PLACE(place) __asm__ volatile("" : : "i"(place))

typedef struct game_object {
    uint64_t tag;  /* its class, and above that a serial number */
    void *parts[]; /* its side allocations and then its children; or a table of them, if they do not fit */
} game_object;
static_assert(sizeof(game_object) == OBJECT_WORD_BYTES, "every body has room for the tag");

typedef struct visit_step visit_step;
typedef struct game_class game_class;
typedef void *class_maker(autopool *pool, const game_class *type);

enum { SIDE_SIZES = 8 };

struct game_class {
    autopool_class type;
    class_maker *make_whole;
    const visit_step *first_step;
    fill_plan fill;
    visit_pattern pattern;
    uint32_t children;
    uint32_t side_allocations; /* besides the table of parts */
    uint32_t temporary_allocations;
    uint32_t extra_autoreleases;
    uint32_t traffic;
    uint16_t index;
    bool has_parts_table;
    bool has_temporaries_or_children;
    making make;
    uint32_t child_kind_count;
    const listed_class *child_kinds;
    fill_plan parts_table;
    fill_plan side_sizes[SIDE_SIZES];
};

static inline void **parts_of(game_object *object, const game_class *type) {
    return type->has_parts_table ? object->parts[0] : object->parts;
}

/* Keeps the compiler from cancelling a retain against a release. */
static inline void use(const void *object) {
    __asm__ volatile("" : : "r"(object) : "memory");
}

[[gnu::always_inline]] static inline void retain_and_release(autopool *pool, void *object) {
    autopool_retain(pool, object);
    use(object);
    autopool_release(pool, object);
}

#endif
