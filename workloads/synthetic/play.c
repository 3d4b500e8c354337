#include "workloads/synthetic/play.h"

#include "workloads/synthetic/schedule.h"
#include "workloads/synthetic/sizing.h"

#include <stdlib.h>
#include <string.h>

#define SPECIALISED static inline __attribute__((always_inline))

typedef struct game_object {
    uint64_t tag; /* its class, and above that a serial number, which the update moves like a position */
    uint32_t velocity;
    uint32_t age;
    void *parts[];
} game_object;
_Static_assert(sizeof(game_object) == OBJECT_HEAD_BYTES, "workload.h states the layout");

enum { SERIAL_STEP = CARD_CLASS + 1, FILL_BYTE = 1 };

typedef struct game_class {
    autopool_class type;
    size_t fill;
    const struct game_class *child;
    uint32_t children;
    uint32_t side_allocations;
    uint32_t side_size;
    uint32_t extra_autoreleases;
    uint32_t traffic;
    uint16_t index;
    bool has_parts_table;
    making make;
} game_class;

/* The loop over a frame's creates is compiled for each of these, so that a simple workload pays for no key
 * that it does not use. */
typedef enum variety {
    ONE_CLASS, /* and nothing retained, so no card is needed */
    LEAVES,    /* made alike, without parts, traffic or further autoreleases */
    ANYTHING
} variety;

static struct {
    uint64_t serial; /* in steps of SERIAL_STEP */
    uint64_t checksum;
    game_object **scene;
    size_t scene_count;
    const uint32_t *next_place;
    uint32_t dealt[2];
    game_class *classes;
    variety variety;
    bool has_trees;
    const workload *loaded;
    frame_plan plan;
    mapped arrays[2]; /* of `scene` and `classes` */
} game;

/* Keeps the compiler from cancelling a retain against a release, or a malloc against a free. */
static inline void use(const void *object) {
    __asm__ volatile("" : : "r"(object) : "memory");
}

static inline void *must(void *memory) {
    if (__builtin_expect(memory == NULL, 0)) {
        or_exit(NULL);
        __builtin_unreachable();
    }
    return memory;
}

static inline const game_class *class_of(const game_object *object) {
    return &game.classes[object->tag & CARD_CLASS];
}

/* The side allocations, then the children. */
static inline void **parts_of(game_object *object, const game_class *type) {
    return type->has_parts_table ? object->parts[0] : object->parts;
}

static void finalize_leaf(autopool *pool, void *object) {
    (void)pool;
    game.checksum += ((const game_object *)object)->tag;
}

static void finalize_with_parts(autopool *pool, void *object) {
    finalize_leaf(pool, object);
    const game_class *const type = class_of(object);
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

/* A small constructor is a few stores, not a call: four that may overlap do any size from 16 to 64. */
SPECIALISED void fill(game_object *object, size_t bytes, uint64_t tag) {
    enum { STORE = 16, STORES = 4 };
    char *const start = (char *)object;
    if (bytes < STORE) {
        /* The tag is all. */
    } else if (bytes > (size_t)STORE * STORES) {
        memset(start, FILL_BYTE, bytes);
    } else {
        const size_t last = bytes - STORE;
        memset(start, FILL_BYTE, STORE);
        memset(start + (last < STORE ? last : STORE), FILL_BYTE, STORE);
        memset(start + (last > STORE ? last - STORE : 0), FILL_BYTE, STORE);
        memset(start + last, FILL_BYTE, STORE);
    }
    object->tag = tag;
}

static void make_parts(autopool *pool, game_object *object, const game_class *type);

SPECIALISED void retain_and_release(autopool *pool, void *object) {
    autopool_retain(pool, object);
    use(object);
    autopool_release(pool, object);
}

/* `serial` is its own. If `owner` is not NULL, the object is retained and stored there. */
SPECIALISED void make_object(autopool *pool, const autopool_class *pool_class, const game_class *type,
                             making make, variety kind, plan_card card, uint64_t serial, void **owner) {
    game_object *const object =
        must(make == MAKE_CREATE ? autopool_create(pool, pool_class) : autopool_new(pool, pool_class));
    fill(object, type->fill, kind == ONE_CLASS ? serial : serial | type->index);
    if (kind == ANYTHING && type->type.finalize == finalize_with_parts) {
        make_parts(pool, object, type);
    }
    if (make == MAKE_NEW) {
        must(autopool_autorelease(pool, object));
    }
    if (kind == ANYTHING) {
        for (uint32_t i = make == MAKE_MANUAL ? 0 : type->extra_autoreleases; i > 0; --i) {
            autopool_retain(pool, object);
            must(autopool_autorelease(pool, object));
        }
        for (uint32_t i = type->traffic + ((card & CARD_EXTRA_TRAFFIC) != 0); i > 0; --i) {
            retain_and_release(pool, object);
        }
    }
    if (owner != NULL) {
        autopool_retain(pool, object);
        *owner = object;
    }
    if (make == MAKE_MANUAL) {
        use(object);
        autopool_release(pool, object);
    }
}

static void make_parts(autopool *pool, game_object *object, const game_class *type) {
    if (type->has_parts_table) {
        object->parts[0] = must(malloc((type->side_allocations + type->children) * sizeof(void *)));
    }
    void **part = parts_of(object, type);
    for (uint32_t i = 0; i < type->side_allocations; ++i) {
        *part++ = memset(must(malloc(type->side_size)), FILL_BYTE, type->side_size);
    }
    for (uint32_t i = 0; i < type->children; ++i) {
        make_object(pool, &type->child->type, type->child, type->child->make, ANYTHING, 0,
                    game.serial += SERIAL_STEP, part++);
    }
}

SPECIALISED void play_cards_as(autopool *pool, const plan_card *cards, size_t count, making make,
                               variety kind) {
    const game_class *const classes = game.classes;
    const game_class only = classes[0]; /* a copy, which can stay in registers */
    game_object **scene_end = game.scene + game.scene_count;
    uint64_t serial = game.serial;
    const uint64_t last_serial = game.serial += count * SERIAL_STEP;
    while (serial != last_serial) {
        const plan_card card = kind == ONE_CLASS ? 0 : *cards++;
        const game_class *const type = &classes[card & CARD_CLASS];
        make_object(pool, &type->type, kind == ONE_CLASS ? &only : type, kind == ANYTHING ? type->make : make,
                    kind, card, serial += SERIAL_STEP,
                    (card & CARD_RETAINED) != 0 ? (void **)scene_end++ : NULL);
    }
    game.scene_count = (size_t)(scene_end - game.scene);
}

typedef void card_player(autopool *pool, const plan_card *cards, size_t count);

#define CARD_PLAYER(name, make, kind)                                                                        \
    static void name(autopool *pool, const plan_card *cards, size_t count) {                                 \
        play_cards_as(pool, cards, count, make, kind);                                                       \
    }
CARD_PLAYER(create_one_class, MAKE_CREATE, ONE_CLASS)
CARD_PLAYER(new_one_class, MAKE_NEW, ONE_CLASS)
CARD_PLAYER(manual_one_class, MAKE_MANUAL, ONE_CLASS)
CARD_PLAYER(create_leaves, MAKE_CREATE, LEAVES)
CARD_PLAYER(new_leaves, MAKE_NEW, LEAVES)
CARD_PLAYER(manual_leaves, MAKE_MANUAL, LEAVES)
CARD_PLAYER(make_anything, MAKE_NEW, ANYTHING)

static card_player *const card_players[][3] = {
    [ONE_CLASS] = {create_one_class, new_one_class, manual_one_class},
    [LEAVES] = {create_leaves, new_leaves, manual_leaves},
    [ANYTHING] = {make_anything, make_anything, make_anything},
};

static void deal(autopool *pool, bool in_burst, uint64_t creates) {
    const plan_card *const deck = game.plan.decks[in_burst].data;
    while (creates != 0) {
        const uint32_t first = game.dealt[in_burst] % DECK_CARDS;
        const uint32_t count = creates < DECK_CARDS - first ? (uint32_t)creates : DECK_CARDS - first;
        card_players[game.variety][game.classes[0].make](pool, deck + first, count);
        game.dealt[in_burst] += count;
        creates -= count;
    }
}

static void make_objects(autopool *pool, bool in_burst, uint64_t creates) {
    const uint64_t per_pool = game.loaded->pool_every;
    if (per_pool == 0) {
        deal(pool, in_burst, creates);
        return;
    }
    for (uint64_t made = 0; made < creates; made += per_pool) {
        must(autopool_push(pool, "nested") ? pool : NULL);
        deal(pool, in_burst, creates - made < per_pool ? creates - made : per_pool);
        autopool_pop(pool);
    }
}

static inline uint64_t move(game_object *object) {
    object->age += 1;
    return object->tag += (uint64_t)object->velocity * SERIAL_STEP;
}

static uint64_t move_trees(void *const *objects, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; ++i) {
        sum += move(objects[i]);
        const game_class *const type = class_of(objects[i]);
        if (type->children != 0) {
            sum += move_trees(parts_of(objects[i], type) + type->side_allocations, type->children);
        }
    }
    return sum;
}

static uint64_t move_scene(void) {
    if (game.has_trees) {
        return move_trees((void *const *)game.scene, game.scene_count);
    }
    uint64_t sum = 0;
    for (game_object **at = game.scene, **const end = at + game.scene_count; at != end; ++at) {
        sum += move(*at);
    }
    return sum;
}

static void release_scene(autopool *pool) {
    for (size_t i = 0; i < game.scene_count; ++i) {
        autopool_release(pool, game.scene[i]);
    }
    game.scene_count = 0;
}

static uint64_t update(autopool *pool, uint32_t frame) {
    const workload *const loaded = game.loaded;
    const plan_frame planned = ((const plan_frame *)game.plan.frames.data)[frame];
    const uint64_t serial_before = game.serial;
    const uint32_t *place = game.next_place;
    if (workload_is_due(loaded->teardown_every, frame)) {
        release_scene(pool);
    }
    for (uint32_t i = 0; i < planned.removals; ++i, ++place) {
        game_object *const removed = game.scene[*place];
        game.scene[*place] = game.scene[--game.scene_count];
        autopool_release(pool, removed);
    }
    make_objects(pool, false, loaded->creates_per_frame);
    make_objects(pool, true, workload_is_due(loaded->burst_every, frame) ? loaded->burst_creates : 0);
    if (loaded->update == TOGGLE_ON) {
        game.checksum += move_scene();
    }
    for (uint32_t i = 0; i < planned.traffic; ++i, ++place) {
        retain_and_release(pool, game.scene[*place]);
    }
    game.next_place = place;
    return (game.serial - serial_before) / SERIAL_STEP;
}

static void start(void) {
    game.serial = 0;
    game.checksum = 0;
    game.next_place = game.plan.places.data;
    memset(game.dealt, 0, sizeof game.dealt);
}

static uint64_t checksum(void) {
    return game.checksum + game.serial;
}

static game_class class_for(const workload_class *stated, size_t index) {
    const uint64_t parts = stated->side_allocations + stated->children;
    const uint64_t filled = stated->fill < stated->size ? stated->fill : stated->size;
    void (*const finalize)(autopool *, void *) = parts != 0 ? finalize_with_parts : finalize_leaf;
    return (game_class){
        .type = {stated->name, stated->size, stated->finalizer == TOGGLE_ON ? finalize : NULL},
        .fill = stated->in_scene && filled < OBJECT_HEAD_BYTES ? OBJECT_HEAD_BYTES : filled,
        .child = &game.classes[stated->child_index],
        .children = (uint32_t)stated->children,
        .side_allocations = (uint32_t)stated->side_allocations,
        .side_size = (uint32_t)stated->side_size,
        .extra_autoreleases = (uint32_t)stated->autoreleases - 1,
        .traffic = (uint32_t)stated->traffic,
        .index = (uint16_t)index,
        .has_parts_table = parts != 0 && OBJECT_HEAD_BYTES + parts * OBJECT_POINTER_BYTES > stated->size,
        .make = stated->make};
}

static variety variety_of(const workload *loaded) {
    for (const workload_class *type = loaded->classes; type < loaded->classes + loaded->class_count; ++type) {
        if (type->side_allocations + type->children != 0 || type->autoreleases != 1 || type->traffic > 0 ||
            type->make != loaded->classes[0].make) {
            return ANYTHING;
        }
    }
    return loaded->class_count == 1 && !loaded->classes[0].in_scene ? ONE_CLASS : LEAVES;
}

const scenario *synthetic_scenario(const workload *loaded, uint64_t seed) {
    static scenario played = {
        .start = start, .update = update, .finish = release_scene, .checksum = checksum};
    played.warmup_frames = (uint32_t)loaded->warmup_frames;
    played.frames = (uint32_t)loaded->frames;
    frame_plan_free(&game.plan);
    mapped_free(&game.arrays[0]);
    mapped_free(&game.arrays[1]);
    game.loaded = loaded;
    game.variety = variety_of(loaded);
    game.has_trees = false;
    game.plan = frame_plan_make(loaded, seed);
    game.arrays[0] = mapped_resident(game.plan.largest_scene * sizeof(void *));
    game.arrays[1] = mapped_resident(loaded->class_count * sizeof *game.classes);
    game.scene = game.arrays[0].data;
    game.classes = game.arrays[1].data;
    for (size_t i = 0; i < loaded->class_count; ++i) {
        game.classes[i] = class_for(&loaded->classes[i], i);
        game.has_trees |= loaded->classes[i].in_scene && loaded->classes[i].children != 0;
    }
    return &played;
}
