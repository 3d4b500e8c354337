#include "workloads/synthetic/play_making.h"

#include "workloads/allocation.h"

#define SPECIALISED [[gnu::always_inline]] static inline

enum { SERIAL_STEP = CHOICE_CLASS + 1 };

/* The loop over a frame's creates is compiled for each of these, so that a simple workload pays for no key
 * that it does not use. */
typedef enum loop_kind {
    LOOP_ONE_CLASS, /* and nothing retained, so no choice is read */
    LOOP_LEAVES,    /* made alike, without parts, traffic, a script or further autoreleases */
    LOOP_PARTS,     /* the same with parts, for classes that are made by `new` */
    LOOP_GENERAL
} loop_kind;

typedef enum finalizer_kind { FOR_LEAF, FOR_ONE_BLOCK, FOR_PARTS, FINALIZER_KINDS } finalizer_kind;

typedef void create_loop(autopool *pool, frame_work *work, size_t count);

static struct {
    uint64_t serial; /* in steps of SERIAL_STEP */
    uint64_t finalized_tags;
    const game_class *classes;
    create_loop *loop;
} made;

static inline void *must(void *memory) {
    if (__builtin_expect(memory == nullptr, 0)) {
        or_exit(nullptr);
        unreachable();
    }
    return memory;
}

SPECIALISED void finalize_leaf(const game_object *object) {
    made.finalized_tags += object->tag;
}

SPECIALISED void finalize_with_one_block(const game_object *object) {
    finalize_leaf(object);
    played_allocation.free_bytes(object->parts[0]);
}

SPECIALISED void finalize_with_parts(autopool *pool, game_object *object) {
    finalize_leaf(object);
    const game_class *const type = &made.classes[object->tag & CHOICE_CLASS];
    void **const parts = parts_of(object, type);
    void **part = parts;
    for (uint32_t i = type->side_allocations; i > 0; --i) {
        played_allocation.free_bytes(*part++);
    }
    for (uint32_t i = type->children; i > 0; --i) {
        autopool_release(pool, *part++);
    }
    if (type->has_parts_table) {
        played_allocation.free_bytes((void *)parts);
    }
}

/* C++ knows these when it compiles. A loop over one class copies them, and so reads them only once. */
typedef struct class_bytes {
    size_t body;
    const fill_plan *fill;
} class_bytes;

SPECIALISED class_bytes bytes_of(const game_class *type) {
    return (class_bytes){type->type.size, &type->fill};
}

SPECIALISED game_object *begin_object(autopool *pool, const game_class *type, class_bytes bytes,
                                      making make) {
    game_object *const object = must(make == MAKE_CREATE ? autopool_create(pool, &type->type)
                                                         : autopool_new_sized(pool, &type->type, bytes.body));
    object_fill(object, *bytes.fill);
    return object;
}

SPECIALISED void hand_to_pool(autopool *pool, void *object, making make) {
    if (make == MAKE_NEW) {
        must(autopool_autorelease(pool, object));
    }
}

SPECIALISED void keep(autopool *pool, void *object, void **owner) {
    autopool_retain(pool, object);
    *owner = object;
}

SPECIALISED void end_making(autopool *pool, void *object, making make) {
    if (make == MAKE_MANUAL) {
        use(object);
        autopool_release(pool, object);
    }
}

SPECIALISED void *allocate_filled(const fill_plan *fill) {
    char *const block = must(played_allocation.allocate_bytes(fill->bytes));
    *(volatile char *)block = OBJECT_FILL_BYTE;
    object_fill(block, *fill);
    return block;
}

SPECIALISED void make_temporaries_and_children(autopool *pool, void **part, const game_class *type) {
    for (uint32_t i = 0; i < type->temporary_allocations; ++i) {
        played_allocation.free_bytes(
            allocate_filled(&type->side_sizes[(type->side_allocations + i) % SIDE_SIZES]));
    }
    for (uint32_t kind = 0; kind < type->child_kind_count; ++kind) {
        const game_class *const child = &made.classes[type->child_kinds[kind].index];
        for (uint32_t i = type->child_kinds[kind].times; i > 0; --i) {
            void *const whole = child->make_whole(pool, child);
            keep(pool, whole, part++);
            end_making(pool, whole, child->make);
        }
    }
}

SPECIALISED void make_parts(autopool *pool, game_object *object, const game_class *type) {
    void **part = object->parts;
    if (__builtin_expect(type->has_parts_table, 0)) {
        part = allocate_filled(&type->parts_table);
        object->parts[0] = (void *)part;
    }
    if (__builtin_expect(type->side_allocations != 0, 1)) {
        part[0] = allocate_filled(&type->side_sizes[0]);
        for (uint32_t i = 1; __builtin_expect(i < type->side_allocations, 0); ++i) {
            part[i] = allocate_filled(&type->side_sizes[i % SIDE_SIZES]);
        }
    }
    if (__builtin_expect(type->has_temporaries_or_children, 0)) {
        make_temporaries_and_children(pool, part + type->side_allocations, type);
    }
}

SPECIALISED void *make_with_parts(autopool *pool, const game_class *type, making make) {
    game_object *const object = begin_object(pool, type, bytes_of(type), make);
    object->tag = (made.serial += SERIAL_STEP) | type->index;
    make_parts(pool, object, type);
    hand_to_pool(pool, object, make);
    return object;
}

/* The caller retains it if it should stay, and then calls end_making. */
SPECIALISED void *make_whole(autopool *pool, const game_class *type) {
    void *const object = make_with_parts(pool, type, type->make);
    for (uint32_t i = type->extra_autoreleases; __builtin_expect(i > 0, 0); --i) {
        autopool_retain(pool, object);
        must(autopool_autorelease(pool, object));
    }
    for (uint32_t i = type->traffic; __builtin_expect(i > 0, 0); --i) {
        retain_and_release(pool, object);
    }
    return object;
}

#define DEFINE_PLACE(place)                                                                                  \
    static void *make_whole_##place(autopool *pool, const game_class *type) {                                \
        MARK_PLACE(place);                                                                                   \
        return make_whole(pool, type);                                                                       \
    }                                                                                                        \
    static void finalize_leaf_##place(autopool *, void *object) {                                            \
        MARK_PLACE(place);                                                                                   \
        finalize_leaf(object);                                                                               \
    }                                                                                                        \
    static void finalize_with_one_block_##place(autopool *, void *object) {                                  \
        MARK_PLACE(place);                                                                                   \
        finalize_with_one_block(object);                                                                     \
    }                                                                                                        \
    static void finalize_with_parts_##place(autopool *pool, void *object) {                                  \
        MARK_PLACE(place);                                                                                   \
        finalize_with_parts(pool, object);                                                                   \
    }
EACH_PLACE(DEFINE_PLACE)

#define LIST_PLACE(place)                                                                                    \
    {make_whole_##place,                                                                                     \
     {finalize_leaf_##place, finalize_with_one_block_##place, finalize_with_parts_##place}},
static const struct {
    class_maker *make_whole;
    void (*finalize[FINALIZER_KINDS])(autopool *pool, void *object);
} places[PLACES] = {EACH_PLACE(LIST_PLACE)};

/* The tests of a chain are predicted better than a jump through a table, and are what a game's code has. The
 * empty asm keeps the compiler from making such a table. */
SPECIALISED bool is_place(size_t place, size_t tested) {
    __asm__("" : "+r"(place));
    return tested == PLACES - 1 || place == tested;
}

#define MAKE_IN_PLACE(tested)                                                                                \
    if (is_place(place, tested)) {                                                                           \
        object = make_with_parts(pool, type, MAKE_NEW);                                                      \
        MARK_PLACE(tested);                                                                                  \
    } else

static void new_with_parts(autopool *pool, frame_work *work, size_t count) {
    for (const create_choice *at = work->choices, *const end = at + count; at != end; ++at) {
        const game_class *const type = &made.classes[*at & CHOICE_CLASS];
        const size_t place = *at % PLACES;
        void *object;
        EACH_PLACE(MAKE_IN_PLACE) {
            unreachable();
        }
        if ((*at & CHOICE_RETAINED) != 0) {
            keep(pool, object, &work->new_in_scene++->object);
        }
    }
}

static void make_anything(autopool *pool, frame_work *work, size_t count) {
    for (const create_choice *at = work->choices, *const end = at + count; at != end; ++at) {
        const game_class *const type = &made.classes[*at & CHOICE_CLASS];
        void *const object = type->make_whole(pool, type);
        if ((*at & CHOICE_EXTRA_TRAFFIC) != 0) {
            retain_and_release(pool, object);
        }
        if ((*at & CHOICE_RETAINED) != 0) {
            keep(pool, object, &work->new_in_scene++->object);
        }
        if ((*at & CHOICE_SCRIPT_HELD) != 0) {
            keep(pool, object, &work->new_in_script++->object);
        }
        end_making(pool, object, type->make);
    }
}

SPECIALISED void *make_leaf(autopool *pool, const game_class *type, class_bytes bytes, making make,
                            uint64_t tag) {
    game_object *const object = begin_object(pool, type, bytes, make);
    object->tag = tag;
    hand_to_pool(pool, object, make);
    return object;
}

SPECIALISED void make_alike(autopool *pool, size_t count, making make, fill_plan fill) {
    const game_class *const type = made.classes;
    const class_bytes bytes = {type->type.size, &fill};
    uint64_t serial = made.serial;
    const uint64_t last_serial = made.serial += count * SERIAL_STEP;
    while (serial != last_serial) {
        end_making(pool, make_leaf(pool, type, bytes, make, serial += SERIAL_STEP), make);
    }
}

SPECIALISED void make_one_class(autopool *pool, frame_work *, size_t count, making make) {
    if (made.classes->fill.bytes < OBJECT_STORE_BYTES) {
        make_alike(pool, count, make, (fill_plan){0});
    } else {
        make_alike(pool, count, make, made.classes->fill);
    }
}

/* This has no branch on the class. Reading the sizes costs it about as much as that branch costs C++. */
SPECIALISED void make_leaves(autopool *pool, frame_work *work, size_t count, making make) {
    const game_class *const classes = made.classes;
    uint64_t serial = made.serial;
    made.serial += count * SERIAL_STEP;
    for (const create_choice *at = work->choices, *const end = at + count; at != end; ++at) {
        const size_t index = *at & CHOICE_CLASS;
        const game_class *const type = &classes[index];
        void *const object = make_leaf(pool, type, bytes_of(type), make, (serial += SERIAL_STEP) + index);
        if ((*at & CHOICE_RETAINED) != 0) {
            keep(pool, object, &work->new_in_scene++->object);
        }
        end_making(pool, object, make);
    }
}

#define CREATE_LOOP(name, loop, make)                                                                        \
    static void name(autopool *pool, frame_work *work, size_t count) {                                       \
        loop(pool, work, count, make);                                                                       \
    }
CREATE_LOOP(create_one_class, make_one_class, MAKE_CREATE)
CREATE_LOOP(new_one_class, make_one_class, MAKE_NEW)
CREATE_LOOP(manual_one_class, make_one_class, MAKE_MANUAL)
CREATE_LOOP(create_leaves, make_leaves, MAKE_CREATE)
CREATE_LOOP(new_leaves, make_leaves, MAKE_NEW)
CREATE_LOOP(manual_leaves, make_leaves, MAKE_MANUAL)

static create_loop *const create_loops[][3] = {
    [LOOP_ONE_CLASS] = {create_one_class, new_one_class, manual_one_class},
    [LOOP_LEAVES] = {create_leaves, new_leaves, manual_leaves},
    [LOOP_PARTS] = {make_anything, new_with_parts, make_anything},
    [LOOP_GENERAL] = {make_anything, make_anything, make_anything},
};

static loop_kind loop_for(const game_class *classes, const workload *loaded) {
    loop_kind kind =
        loaded->class_count == 1 && loaded->classes[0].retained == 0 ? LOOP_ONE_CLASS : LOOP_LEAVES;
    for (size_t i = 0; i < loaded->class_count; ++i) {
        const workload_class *const type = &loaded->classes[i];
        if (type->autoreleases != 1 || type->traffic > 0 || type->script_held > 0 ||
            type->make != loaded->classes[0].make) {
            return LOOP_GENERAL;
        }
        kind = classes[i].has_temporaries_or_children || type->side_allocations != 0 ? LOOP_PARTS : kind;
    }
    return kind;
}

static finalizer_kind finalizer_for(const game_class *type) {
    if (type->has_parts_table || type->children != 0 || type->side_allocations > 1) {
        return FOR_PARTS;
    }
    return type->side_allocations == 1 ? FOR_ONE_BLOCK : FOR_LEAF;
}

void making_prepare(game_class *classes, const workload *loaded) {
    for (size_t i = 0; i < loaded->class_count; ++i) {
        game_class *const type = &classes[i];
        type->make_whole = places[i % PLACES].make_whole;
        if (loaded->classes[i].finalizer == TOGGLE_ON) {
            type->type.finalize = places[i % PLACES].finalize[finalizer_for(type)];
        }
    }
    made.classes = classes;
    made.loop = create_loops[loop_for(classes, loaded)][classes[0].make];
}

void making_restart(void) {
    made.serial = made.finalized_tags = 0;
}

making_totals making_so_far(void) {
    return (making_totals){made.serial / SERIAL_STEP, made.finalized_tags + made.serial};
}

void make_chosen(autopool *pool, frame_work *work, size_t count) {
    const size_t per_pool = work->phase->pool_every;
    for (size_t left = count; left != 0;) {
        const size_t now = per_pool != 0 && per_pool < left ? per_pool : left;
        must(per_pool == 0 || autopool_push(pool, "nested") ? pool : nullptr);
        made.loop(pool, work, now);
        if (per_pool != 0) {
            autopool_pop(pool);
        }
        work->choices += now;
        left -= now;
    }
}
