#include "workloads/synthetic/play.h"

#include "workloads/synthetic/play_visits.h"

#include <stdlib.h>
#include <string.h>

#define SPECIALISED [[gnu::always_inline]] static inline

static_assert(VISIT_AUTO == WORKLOAD_UNBOUNDED, "a key's auto is a visit's");

enum { SERIAL_STEP = CHOICE_CLASS + 1 };

/* The loop over a frame's creates is compiled for each of these, so that a simple workload pays for no key
 * that it does not use. */
typedef enum loop_kind {
    LOOP_ONE_CLASS, /* and nothing retained, so no choice is read */
    LOOP_LEAVES,    /* made alike, without parts, traffic, a script or further autoreleases */
    LOOP_GENERAL
} loop_kind;

static struct {
    uint64_t serial; /* in steps of SERIAL_STEP */
    uint64_t checksum;
    game_class *classes;
    loop_kind loop;
    frame_work work;
    mapped class_array;
    frame_schedule schedule;
} game;

/* Keeps the compiler from cancelling a retain against a release, or a malloc against a free. */
static inline void use(const void *object) {
    __asm__ volatile("" : : "r"(object) : "memory");
}

static inline void *must(void *memory) {
    if (__builtin_expect(memory == nullptr, 0)) {
        or_exit(nullptr);
        unreachable();
    }
    return memory;
}

static void finalize_leaf(autopool *pool, void *object) {
    (void)pool;
    game.checksum += ((const game_object *)object)->tag;
}

static void finalize_with_parts(autopool *pool, void *object) {
    finalize_leaf(pool, object);
    const game_class *const type = &game.classes[((const game_object *)object)->tag & CHOICE_CLASS];
    void **const parts = parts_of(object, type);
    for (uint32_t i = 0; i < type->side_allocations; ++i) {
        free(parts[i]);
    }
    for (uint32_t i = 0; i < type->children; ++i) {
        autopool_release(pool, parts[type->side_allocations + i]);
    }
    if (type->has_parts_table) {
        free(parts);
    }
}

static void make_parts(autopool *pool, game_object *object, const game_class *type);

SPECIALISED void retain_and_release(autopool *pool, void *object) {
    autopool_retain(pool, object);
    use(object);
    autopool_release(pool, object);
}

/* C++ knows these when it compiles. A loop over one class reads them once, which comes closest to that. */
typedef struct class_bytes {
    size_t body, fill;
} class_bytes;

SPECIALISED class_bytes bytes_of(const game_class *type) {
    return (class_bytes){type->type.size, type->fill};
}

/* `serial` is its own. The caller retains it if it should stay, and then calls end_making. */
SPECIALISED void *make_object(autopool *pool, const game_class *type, class_bytes bytes, making make,
                              loop_kind loop, create_choice choice, uint64_t serial) {
    game_object *const object = must(make == MAKE_CREATE ? autopool_create(pool, &type->type)
                                                         : autopool_new_sized(pool, &type->type, bytes.body));
    object_fill(object, bytes.fill);
    object->tag = loop == LOOP_ONE_CLASS ? serial : serial | type->index;
    if (loop == LOOP_GENERAL && type->allocates_more) {
        make_parts(pool, object, type);
    }
    if (make == MAKE_NEW) {
        must(autopool_autorelease(pool, object));
    }
    if (loop == LOOP_GENERAL) {
        for (uint32_t i = make == MAKE_MANUAL ? 0 : type->extra_autoreleases; i > 0; --i) {
            autopool_retain(pool, object);
            must(autopool_autorelease(pool, object));
        }
        for (uint32_t i = type->traffic + ((choice & CHOICE_EXTRA_TRAFFIC) != 0); i > 0; --i) {
            retain_and_release(pool, object);
        }
    }
    return object;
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

static inline void *allocate_beside(const game_class *type, uint32_t number) {
    const size_t bytes = type->side_sizes[number % SIDE_SIZES];
    char *const block = must(malloc(bytes));
    object_fill(block, bytes);
    *block = OBJECT_FILL_BYTE;
    return block;
}

static void make_parts(autopool *pool, game_object *object, const game_class *type) {
    if (type->has_parts_table) {
        object->parts[0] = must(malloc((type->side_allocations + type->children) * sizeof(void *)));
    }
    void **part = parts_of(object, type);
    for (uint32_t i = 0; i < type->side_allocations; ++i) {
        *part++ = allocate_beside(type, i);
    }
    for (uint32_t i = 0; i < type->temporary_allocations; ++i) {
        void *const temporary = allocate_beside(type, type->side_allocations + i);
        use(temporary);
        free(temporary);
    }
    for (uint32_t kind = 0; kind < type->child_kind_count; ++kind) {
        const game_class *const child = &game.classes[type->child_kinds[kind].index];
        for (uint32_t i = type->child_kinds[kind].times; i > 0; --i) {
            void *const made = make_object(pool, child, bytes_of(child), child->make, LOOP_GENERAL, 0,
                                           game.serial += SERIAL_STEP);
            keep(pool, made, part++);
            end_making(pool, made, child->make);
        }
    }
}

SPECIALISED void make_chosen_as(autopool *pool, const create_choice *choices, size_t count,
                                making common_make, loop_kind loop) {
    const game_class *const classes = game.classes;
    const class_bytes of_first = bytes_of(classes);
    held_object *in_scene = game.work.new_in_scene;
    uint64_t serial = game.serial;
    const uint64_t last_serial = game.serial += count * SERIAL_STEP;
    while (serial != last_serial) {
        const create_choice choice = loop == LOOP_ONE_CLASS ? 0 : *choices++;
        const game_class *const type = &classes[choice & CHOICE_CLASS];
        const making make = loop == LOOP_GENERAL ? type->make : common_make;
        const class_bytes bytes = loop == LOOP_ONE_CLASS ? of_first : bytes_of(type);
        void *const object = make_object(pool, type, bytes, make, loop, choice, serial += SERIAL_STEP);
        if ((choice & CHOICE_RETAINED) != 0) {
            keep(pool, object, &in_scene++->object);
        }
        if (loop == LOOP_GENERAL && (choice & CHOICE_SCRIPT_HELD) != 0) {
            keep(pool, object, &game.work.new_in_script++->object);
        }
        end_making(pool, object, make);
    }
    game.work.new_in_scene = in_scene;
}

typedef void create_loop(autopool *pool, const create_choice *choices, size_t count);

#define CREATE_LOOP(name, make, loop)                                                                        \
    static void name(autopool *pool, const create_choice *choices, size_t count) {                           \
        make_chosen_as(pool, choices, count, make, loop);                                                    \
    }
CREATE_LOOP(create_one_class, MAKE_CREATE, LOOP_ONE_CLASS)
CREATE_LOOP(new_one_class, MAKE_NEW, LOOP_ONE_CLASS)
CREATE_LOOP(manual_one_class, MAKE_MANUAL, LOOP_ONE_CLASS)
CREATE_LOOP(create_leaves, MAKE_CREATE, LOOP_LEAVES)
CREATE_LOOP(new_leaves, MAKE_NEW, LOOP_LEAVES)
CREATE_LOOP(manual_leaves, MAKE_MANUAL, LOOP_LEAVES)
CREATE_LOOP(make_anything, MAKE_NEW, LOOP_GENERAL)

static create_loop *const create_loops[][3] = {
    [LOOP_ONE_CLASS] = {create_one_class, new_one_class, manual_one_class},
    [LOOP_LEAVES] = {create_leaves, new_leaves, manual_leaves},
    [LOOP_GENERAL] = {make_anything, make_anything, make_anything},
};

static void make_chosen(autopool *pool, const create_choice *choices, size_t count) {
    create_loop *const loop = create_loops[game.loop][game.classes[0].make];
    const size_t per_pool = game.work.phase->pool_every;
    if (per_pool == 0) {
        loop(pool, choices, count);
        return;
    }
    for (size_t made = 0; made < count; made += per_pool) {
        must(autopool_push(pool, "nested") ? pool : nullptr);
        loop(pool, choices + made, count - made < per_pool ? count - made : per_pool);
        autopool_pop(pool);
    }
}

static void release_listed(autopool *pool) {
    for (void *const *at = game.work.releases, *const *const end = at + game.work.release_count; at != end;
         ++at) {
        autopool_release(pool, *at);
    }
}

static void prepare(autopool *pool, uint32_t frame) {
    (void)pool;
    (void)frame;
    game.work = schedule_next_frame(&game.schedule);
}

static uint64_t update(autopool *pool, uint32_t frame) {
    (void)frame;
    const frame_work work = game.work;
    const uint64_t serial_before = game.serial;
    release_listed(pool);
    make_chosen(pool, work.choices, work.phase->creates_per_frame);
    make_chosen(pool, work.choices + work.phase->creates_per_frame, work.burst_creates);
    if (work.phase->update == TOGGLE_ON) {
        game.checksum += visit_scene(game.classes, work.scene, work.scene_count);
    }
    for (size_t i = 0; i < work.traffic_count; ++i) {
        retain_and_release(pool, work.scene[work.traffic[i]].object);
    }
    return (game.serial - serial_before) / SERIAL_STEP;
}

static void start(void) {
    game.serial = 0;
    game.checksum = 0;
    schedule_restart(&game.schedule);
}

static void finish(autopool *pool) {
    game.work = schedule_release_all(&game.schedule);
    release_listed(pool);
}

static uint64_t checksum(void) {
    return game.checksum + game.serial;
}

/* A constructor makes the same calls each time, so each allocation of an object has its own fixed size. */
static void spread_side_sizes(game_class *type, const workload_class *stated) {
    static const double offsets[SIDE_SIZES] = {0, -1, 1, -0.5, 0.5, -0.25, 0.25, 0};
    for (size_t i = 0; i < SIDE_SIZES; ++i) {
        const double bytes = (double)stated->side_size * (1 + offsets[i] * stated->side_size_spread);
        type->side_sizes[i] = bytes >= 1 ? (uint32_t)bytes : 1;
    }
}

static game_class class_for(const workload_class *stated, size_t index) {
    uint32_t children = 0;
    for (size_t i = 0; i < stated->child_kind_count; ++i) {
        children += stated->child_kinds[i].times;
    }
    const size_t parts = stated->side_allocations + children;
    const size_t least_body = sizeof(game_object) + (parts != 0 ? sizeof(void *) : 0);
    const size_t body =
        object_body_bytes(stated->size) > least_body ? object_body_bytes(stated->size) : least_body;
    void (*const finalize)(autopool *, void *) = parts != 0 ? finalize_with_parts : finalize_leaf;
    game_class type = {.type = {.name = stated->name,
                                .size = body,
                                .finalize = stated->finalizer == TOGGLE_ON ? finalize : nullptr},
                       .fill = stated->fill < body ? stated->fill : body,
                       .pattern = visit_pattern_of(body, stated->reads, stated->writes),
                       .children = children,
                       .side_allocations = (uint32_t)stated->side_allocations,
                       .temporary_allocations = (uint32_t)stated->temporary_allocations,
                       .extra_autoreleases = (uint32_t)stated->autoreleases - 1,
                       .traffic = (uint32_t)stated->traffic,
                       .index = (uint16_t)index,
                       .has_parts_table = sizeof(game_object) + parts * sizeof(void *) > body,
                       .allocates_more = parts + stated->temporary_allocations != 0,
                       .make = stated->make,
                       .child_kind_count = (uint32_t)stated->child_kind_count,
                       .child_kinds = stated->child_kinds};
    spread_side_sizes(&type, stated);
    return type;
}

static loop_kind loop_for(const workload *loaded) {
    for (size_t i = 0; i < loaded->class_count; ++i) {
        const workload_class *const type = &loaded->classes[i];
        if (game.classes[i].allocates_more || type->autoreleases != 1 || type->traffic > 0 ||
            type->script_held > 0 || type->make != loaded->classes[0].make) {
            return LOOP_GENERAL;
        }
    }
    return loaded->class_count == 1 && loaded->classes[0].retained == 0 ? LOOP_ONE_CLASS : LOOP_LEAVES;
}

const scenario *synthetic_scenario(const workload *loaded, uint64_t seed) {
    static scenario played = {
        .start = start, .prepare = prepare, .update = update, .finish = finish, .checksum = checksum};
    played.warmup_frames = (uint32_t)loaded->warmup_frames;
    played.frames = (uint32_t)loaded->frames;
    schedule_close(&game.schedule);
    schedule_open(&game.schedule, loaded, seed);
    mapped_free(&game.class_array);
    game.class_array = mapped_resident(loaded->class_count * sizeof *game.classes);
    game.classes = game.class_array.data;
    for (size_t i = 0; i < loaded->class_count; ++i) {
        game.classes[i] = class_for(&loaded->classes[i], i);
    }
    visits_prepare(game.classes, loaded->class_count);
    game.loop = loop_for(loaded);
    return &played;
}
