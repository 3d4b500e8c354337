#include "workloads/synthetic/play.h"

#include "workloads/synthetic/play_making.h"
#include "workloads/synthetic/play_visits.h"

static_assert(VISIT_AUTO == WORKLOAD_UNBOUNDED, "a key's auto is a visit's");

static struct {
    uint64_t visited_tags; /* their sum */
    game_class *classes;
    frame_work work;
    mapped class_array;
    frame_schedule schedule;
} game;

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
    frame_work work = game.work;
    const uint64_t made_before = making_so_far().objects;
    release_listed(pool);
    make_chosen(pool, &work, work.phase->creates_per_frame);
    make_chosen(pool, &work, work.burst_creates);
    if (work.phase->update == TOGGLE_ON) {
        game.visited_tags += visit_scene(game.classes, work.scene, work.scene_count);
    }
    for (size_t i = 0; i < work.traffic_count; ++i) {
        retain_and_release(pool, work.scene[work.traffic[i]].object);
    }
    return making_so_far().objects - made_before;
}

static void start(void) {
    game.visited_tags = 0;
    making_restart();
    schedule_restart(&game.schedule);
}

static void finish(autopool *pool) {
    game.work = schedule_release_all(&game.schedule);
    release_listed(pool);
}

static uint64_t checksum(void) {
    return game.visited_tags + making_so_far().checksum;
}

/* A constructor makes the same calls each time, so each allocation of an object has its own fixed size. */
static size_t side_bytes(const workload_class *stated, size_t number) {
    static const double offsets[SIDE_SIZES] = {0, -1, 1, -0.5, 0.5, -0.25, 0.25, 0};
    const double bytes =
        (double)stated->side_size * (1 + offsets[number % SIDE_SIZES] * stated->side_size_spread);
    return bytes >= 1 ? (size_t)bytes : 1;
}

/* The table of parts is the first side allocation, or an object would make more than its class states. */
static void plan_allocations(game_class *type, const workload_class *stated) {
    const uint32_t in_table = type->has_parts_table && type->side_allocations != 0;
    type->side_allocations -= in_table;
    const size_t pointer_bytes = (type->side_allocations + type->children) * sizeof(void *);
    const size_t stated_bytes = in_table * side_bytes(stated, 0);
    type->parts_table = fill_plan_of(pointer_bytes > stated_bytes ? pointer_bytes : stated_bytes);
    for (size_t i = 0; i < SIDE_SIZES; ++i) {
        type->side_sizes[i] = fill_plan_of(side_bytes(stated, in_table + i));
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
    game_class type = {.type = {.name = stated->name, .size = body},
                       .fill = fill_plan_of(stated->fill < body ? stated->fill : body),
                       .pattern = visit_pattern_of(body, stated->reads, stated->writes),
                       .children = children,
                       .side_allocations = (uint32_t)stated->side_allocations,
                       .temporary_allocations = (uint32_t)stated->temporary_allocations,
                       .extra_autoreleases =
                           stated->make != MAKE_MANUAL ? (uint32_t)stated->autoreleases - 1 : 0,
                       .traffic = (uint32_t)stated->traffic,
                       .index = (uint16_t)index,
                       .has_parts_table = sizeof(game_object) + parts * sizeof(void *) > body,
                       .has_temporaries_or_children = children + stated->temporary_allocations != 0,
                       .make = stated->make,
                       .child_kind_count = (uint32_t)stated->child_kind_count,
                       .child_kinds = stated->child_kinds};
    plan_allocations(&type, stated);
    return type;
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
    making_prepare(game.classes, loaded);
    return &played;
}
