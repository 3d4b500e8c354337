/* The machine of machine.h on a real backend. Checking, timing and replaying all make the same calls. */
#include "workloads/trace/play.h"

#include "workloads/object.h"
#include "workloads/trace/machine.h"
#include "workloads/trace/survivors.h"
#include "workloads/trace/touches.h"

#include <inttypes.h>
#include <stdlib.h>

/* An object with a finalizer begins with a tag: its slot and this bit if it is watched, else its step. */
typedef uint32_t object_tag;
enum { TAG_WATCHED = 1 << 30 };

typedef struct played_class {
    autopool_class type;
    uint32_t fill;
    uint32_t watched_twin; /* how far off the class for watched objects is: a plain one needs a finalizer */
} played_class;

typedef void (*finalizer)(autopool *pool, void *object);

/* Finalizers get no context, so there is one player. */
static struct {
    machine base;
    autopool *pool;
    mapped classes; /* of played_class */
    bool plays_uses;
    touch_player touches;
    survivors scene;
    size_t block_fill;
    bool has_old_objects; /* of this pass */
    uint32_t frame;       /* of the trace: the next to play */
    uint64_t made;
    uint64_t made_before; /* what `update` has already reported, or should not */
    uint64_t finalized_sum;
    void (*on_misuse)(const problem *why);
    scenario timed;
} player;

/* Keeps the call of or_exit out of the timed path. */
static inline void *made_or_exit(void *object) {
    return __builtin_expect(object != nullptr, 1) ? object : or_exit(nullptr);
}

/* The uses include those of the constructor, as far as a pattern reaches. */
static inline void *fill(void *memory, size_t bytes, trace_step step) {
    if (!(step.is_touched && player.plays_uses) || bytes > LIMIT_VISITED_BLOCK_BYTES) {
        object_fill(memory, fill_plan_of(bytes));
    }
    return memory;
}

static inline void *target_make(machine *base, trace_step step, uint32_t at) {
    (void)base;
    const played_class *played = (const played_class *)player.classes.data + step.type;
    object_tag tag = at;
    if (step.is_watched) {
        played += played->watched_twin;
        tag = step.operand | TAG_WATCHED;
    }
    void *const object = step.kind == STEP_CREATE ? autopool_create(player.pool, &played->type)
                                                  : autopool_new(player.pool, &played->type);
    fill(made_or_exit(object), played->fill, step);
    if (played->type.finalize != nullptr) {
        *(object_tag *)object = tag;
    }
    player.made += step.kind != STEP_OLD;
    return object;
}

static inline void target_retain(machine *base, void *object) {
    (void)base;
    autopool_retain(player.pool, object);
}

static inline void target_release(machine *base, void *object) {
    (void)base;
    autopool_release(player.pool, object);
}

static inline void target_autorelease(machine *base, void *object) {
    (void)base;
    made_or_exit(autopool_autorelease(player.pool, object));
}

static inline void *target_malloc(machine *base, size_t bytes, uint32_t at) {
    const trace_step step = base->steps[at];
    /* glibc serves calloc from other lists than malloc, so the choice changes where everything lies. */
    void *const block = step.is_zeroed ? calloc(1, bytes + (bytes == 0)) : malloc(bytes + (bytes == 0));
    return fill(made_or_exit(block), bytes < player.block_fill ? bytes : player.block_fill, step);
}

static inline void target_free(machine *base, void *block) {
    (void)base;
    free(block);
}

static inline void target_use(machine *base, trace_step step) {
    if (player.plays_uses) {
        touches_play(&player.touches, base->slots, step);
    }
}

static void target_push(machine *base) {
    made_or_exit(autopool_push(player.pool, nullptr) ? base : nullptr);
}

static void target_pop(machine *base) {
    (void)base;
    autopool_pop(player.pool);
}

static void target_drain(machine *base) {
    (void)base;
    autopool_drain(player.pool);
}

static void finalize(autopool *pool, void *object) {
    (void)pool;
    const object_tag tag = *(const object_tag *)object;
    player.finalized_sum += (uint64_t)tag * tag + 1;
    if ((tag & TAG_WATCHED) != 0) {
        machine_finalize(&player.base, &player.base.slots[tag ^ TAG_WATCHED]);
    }
}

static void unload(void) {
    mapped_free(&player.base.memory);
    mapped_free(&player.classes);
    survivors_close(&player.scene);
    touches_close(&player.touches);
    player.plays_uses = false;
}

static played_class played_class_of(const trace_class *type, finalizer finalizes, size_t filled) {
    const size_t size = object_body_bytes(type->size);
    return (played_class){{type->name, size, finalizes}, (uint32_t)(filled < size ? filled : size), 0};
}

static void load(const trace *loaded, finalizer finalizes, size_t filled) {
    unload();
    player.block_fill = filled;
    or_exit(machine_open(&player.base, loaded) ? &player : nullptr);
    const uint32_t count = loaded->classes.count;
    played_class *const classes = or_exit(mapped_extend(&player.classes, sizeof *classes * count * 2));
    for (uint32_t index = 0; index < count; ++index) {
        const trace_class *const type = classes_at(&loaded->classes, index);
        classes[index] = played_class_of(type, type->is_plain ? nullptr : finalizes, filled);
        classes[index].watched_twin = type->is_plain ? count : 0;
        classes[count + index] = played_class_of(type, finalize, filled);
    }
}

static void run_to(uint32_t end) {
    player.base.draining = 0;
    machine_run(&player.base, player.base.at, end);
}

/* The player's own work for the next frame. Returns the index of that frame's drain. */
static uint32_t prepare_steps(void) {
    machine *const base = &player.base;
    if (!player.has_old_objects) {
        player.has_old_objects = true;
        machine_make_old_objects(base);
    }
    const uint32_t end = ((const trace_frame *)base->loaded->frames.data)[player.frame].end;
    machine_take_up_early(base, base->at, end);
    return end;
}

/* Plays what is left of the trace, and lets go of everything. The pools go first, with finalizers still doing
 * their steps, so that a backend that was a drain behind has done the same work as the others. */
static void end_pass(void) {
    machine *const base = &player.base;
    const uint32_t step_count = trace_step_count(base->loaded);
    base->at += player.frame != 0 && base->at < step_count; /* the worker has made that drain */
    run_to(step_count);
    base->phase = base->phase == MACHINE_PLAYING ? MACHINE_PAST_THE_END : base->phase;
    while (base->pushed != 0) {
        machine_drain(base, true);
    }
    machine_drain(base, true);

    base->phase = MACHINE_STOPPED;
    for (object_slot *slot = base->slots; slot != base->slots + base->loaded->slot_count; ++slot) {
        for (; slot->owned != 0; --slot->owned) {
            autopool_release(player.pool, slot->object);
        }
        machine_free(base, slot);
        *slot = (object_slot){0};
    }
    survivors_clear(&player.scene);
    player.has_old_objects = false;
    base->early_end = base->skip_end = 0;
    base->deferred_count = base->overdue = base->at = player.frame = 0;
    base->phase = MACHINE_PLAYING;
}

static bool is_without_misuse(problem *why) {
    if (player.base.found.kind == MISUSE_NONE) {
        return true;
    }
    misuse_report(player.base.loaded, player.base.found, why);
    problem_append(why, "; the trace needs another drain order than that of %s", autopool_describe().name);
    return false;
}

static void start(void) {
    player.frame = 0;
    player.made = player.made_before = player.finalized_sum = 0;
}

static void finish(autopool *pool) {
    player.pool = pool;
    end_pass();
    problem why;
    if (!is_without_misuse(&why)) {
        if (player.on_misuse == nullptr) {
            exit((int)problem_print(&why, STATUS_FAILED));
        }
        player.on_misuse(&why);
    }
}

static void prepare(autopool *pool, uint32_t frame) {
    (void)frame;
    if (player.frame == player.base.loaded->facts.trace_frames) {
        const uint64_t made = player.made;
        finish(pool);
        player.made_before += player.made - made;
    }
    player.pool = pool;
    if (player.plays_uses) {
        touches_begin_frame(&player.touches, player.frame);
    } else {
        survivors_update(&player.scene, player.base.slots, player.base.at);
    }
    prepare_steps();
}

static uint64_t update(autopool *pool, uint32_t frame) {
    (void)frame;
    machine *const base = &player.base;
    player.pool = pool;
    survivors_visit(&player.scene);
    base->at += player.frame != 0;
    run_to(((const trace_frame *)base->loaded->frames.data)[player.frame++].end);
    base->draining = base->pushed + 1;
    if (base->at == trace_step_count(base->loaded)) { /* the coming drain is not in the file */
        base->phase = base->phase == MACHINE_PLAYING ? MACHINE_PAST_THE_END : base->phase;
    }
    const uint64_t made = player.made - player.made_before;
    player.made_before = player.made;
    return made;
}

static uint64_t checksum(void) {
    return player.finalized_sum * 31 + player.made;
}

const scenario *trace_scenario(const trace *loaded, trace_options options) {
    load(loaded, finalize, options.fill);
    mapped_settle(&player.base.memory);
    mapped_settle(&player.classes);
    const trace_visit_bytes visit =
        options.visit != nullptr ? *options.visit : (trace_visit_bytes){VISIT_AUTO, VISIT_AUTO};
    player.plays_uses = trace_plays_uses(loaded->facts, visit.reads, visit.writes);
    if (player.plays_uses) {
        touches_open(&player.touches, loaded, OBJECT_HEADER_BYTES, sizeof(object_tag));
    } else {
        survivors_open(&player.scene, loaded, visit.reads, visit.writes);
    }
    player.on_misuse = options.on_misuse;
    player.timed = (scenario){
        .warmup_frames = options.frames != 0 ? options.warmup_frames : loaded->facts.warmup_frames,
        .frames = options.frames != 0 ? options.frames : loaded->facts.frames,
        .start = start,
        .prepare = prepare,
        .update = update,
        .finish = finish,
        .checksum = checksum,
    };
    start();
    return &player.timed;
}

/* Returns how many objects the backend still counts as alive, which should be none. */
static size_t play_once(const trace *loaded, finalizer finalizes) {
    load(loaded, finalizes, 0);
    start();
    player.pool = or_exit(autopool_open());
    for (; player.frame < loaded->facts.trace_frames; ++player.frame) {
        const uint32_t end = prepare_steps();
        run_to(end + (end < trace_step_count(loaded)));
    }
    player.frame = 0; /* so that end_pass skips no drain */
    end_pass();
    const size_t alive = autopool_close(player.pool);
    unload();
    return alive;
}

bool trace_check(const trace *loaded, problem *why) {
    play_once(loaded, finalize);
    return is_without_misuse(why);
}

static struct {
    object_names names;
    uint32_t counted_steps;
    size_t line; /* of the last of those; 0 until the first event */
} event_log;

static void print_and_finalize(autopool *pool, void *object) {
    const machine *const base = &player.base;
    if (base->phase == MACHINE_PLAYING) {
        const size_t line_before = event_log.line;
        while (event_log.counted_steps <= base->at) {
            event_log.line += step_lines(base->steps[event_log.counted_steps++]);
        }
        if (event_log.line != line_before) {
            printf("%s%zu:", line_before != 0 ? "\n" : "", event_log.line);
        }
        const object_tag tag = *(const object_tag *)object;
        const uint32_t *const names =
            (tag & TAG_WATCHED) != 0 ? event_log.names.by_slot.data : event_log.names.by_step.data;
        printf(" %" PRIu64, ids_at(&base->loaded->ids, names[tag & (TAG_WATCHED - 1)]));
    }
    finalize(pool, object);
}

exit_status trace_replay(const trace *loaded, bool events) {
    problem why;
    if (loaded->facts.note != nullptr) {
        problem_print(&loaded->note, STATUS_DONE);
    }
    if (!trace_check(loaded, &why)) {
        return problem_print(&why, STATUS_BAD_INPUT);
    }
    if (events) {
        event_log.names = trace_object_names(loaded);
        event_log.line = event_log.counted_steps = 0;
    }
    const size_t alive = play_once(loaded, events ? print_and_finalize : finalize);
    if (!is_without_misuse(&why)) {
        return problem_print(&why, STATUS_BAD_INPUT);
    }
    if (events) {
        fputs(event_log.line != 0 ? "\n" : "", stdout);
        object_names_free(&event_log.names);
    } else {
        printf("valid on %s: frames %u, objects %" PRIu64 "\n", autopool_describe().name,
               loaded->facts.trace_frames, player.made);
    }
    if (alive != 0) {
        problem_set(&why, "%s kept %zu objects alive that had no reference left", autopool_describe().name,
                    alive);
        return problem_print(&why, STATUS_FAILED);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        problem_set(&why, "cannot write to standard output");
        return problem_print(&why, STATUS_FAILED);
    }
    return STATUS_DONE;
}
