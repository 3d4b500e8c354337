/* Seeded random programs, run against the model: long ones, and short ones with each allocation refused. */
#include "allocator.h"
#include "model.h"

#include "workloads/support/random.h"

#include <inttypes.h>

enum { CLASSES = 600, RECENT = 16, DEEPEST_POOL = 80, PHASE_STEPS = 2000 };

static random_source dice;
static model_class classes[CLASSES];
static model_object *recent[RECENT];
static size_t dive_to; /* finalizers go on nesting down to this depth */
static uint32_t finalizer_steps_left;

/* Drawn anew every so often, so that a run passes through many kinds of game. */
static struct phase {
    uint32_t first_class;
    uint32_t class_count;
    uint32_t largest_burst;
    uint32_t keep_one_in;
    uint32_t busy_one_in; /* finalizers that use the pool */
    uint32_t population;  /* the scene is thinned out above this */
} phase;

static uint32_t below(uint32_t bound) {
    return random_below(&dice, bound);
}

static bool one_in(uint32_t odds) {
    return below(odds) == 0;
}

/* Small numbers are as likely as large ones. */
static uint32_t up_to_bits(uint32_t bits) {
    return below(UINT32_C(1) << below(bits + 1));
}

static size_t any_size(void) {
    return one_in(100) ? below(140000) : one_in(20) ? up_to_bits(14) : up_to_bits(11);
}

static model_class *any_class(void) {
    return &classes[(phase.first_class + below(phase.class_count)) % CLASSES];
}

static model_object *remember(model_object *object) {
    return recent[below(RECENT)] = object;
}

static void on_any_object(void (*call)(model_object *)) {
    model_object *object = one_in(3) ? NULL : recent[below(RECENT)];
    if (object == NULL && model.object_count != 0) {
        object = remember(model.objects[below((uint32_t)model.object_count)]);
    }
    if (object != NULL) {
        call(object);
    }
}

static void make_one(void) {
    remember(
        model_make(one_in(3) ? BY_CREATE : (model_origin)below(BY_ADOPTION + 1), any_class(), any_size()));
}

static void make_many(void) {
    const model_origin origin = (model_origin)below(BY_NEW_SIZED + 1);
    for (uint32_t bytes = 0, left = below(phase.largest_burst + 1); left > 0 && bytes < 1 << 21; --left) {
        model_class *const kind = any_class();
        model_object *const object = model_make(origin, kind, kind->type.size);
        if (object != NULL) {
            bytes += (uint32_t)object->size;
            model_autorelease(object);
            if (one_in(phase.keep_one_in)) {
                model_retain(remember(object));
            }
        }
    }
}

static void autorelease_again(model_object *object) {
    for (uint32_t left = 1 + up_to_bits(3); left > 0; --left) {
        model_retain(object);
        model_autorelease(object);
    }
}

static void descend(void) {
    static model_class diver;
    model_define(&diver, 40, 1);
    model_object *const object = model_make(BY_NEW, &diver, 0);
    if (object != NULL) {
        model_release(object);
    }
}

static void step(void);

static void take_steps(uint32_t count) {
    for (; count > 0 && finalizer_steps_left > 0; --count) {
        finalizer_steps_left -= 1;
        step();
    }
}

static void in_a_pool_of_its_own(void) {
    if (model_push()) {
        take_steps(below(8));
        if (one_in(3)) {
            model_drain();
            take_steps(below(4));
        }
        model_pop();
    }
}

/* What both a game and a finalizer may do. */
static void step(void) {
    static void (*const calls[])(model_object *) = {
        model_retain,      model_retain,      model_release,     model_release, model_release, model_release,
        model_autorelease, model_autorelease, autorelease_again, model_inspect, model_discard};
    if (one_in(4)) {
        make_one();
    } else if (one_in(30)) {
        in_a_pool_of_its_own();
    } else if (one_in(100)) {
        on_any_object(model_search);
    } else if (one_in(300)) {
        make_many();
    } else {
        on_any_object(calls[below(LENGTH(calls))]);
    }
}

static void in_finalizer(void) {
    if (model.finalizer_depth < dive_to) {
        descend();
        dive_to = 0;
    } else if (model.finalizer_depth == dive_to) {
        dive_to = 0;
        take_steps(below(100));
    } else if (one_in(phase.busy_one_in)) {
        take_steps(1 + below(6));
    }
}

static void thin_out(void) {
    for (size_t left = model.object_count; left > 0 && model.object_count > phase.population; --left) {
        on_any_object(one_in(4) ? model_autorelease : model_release);
    }
}

static void game_step(void) {
    finalizer_steps_left = 300;
    if (one_in(40)) {
        model_drain();
    } else if (one_in(60)) {
        model_pop();
    } else if (one_in(100)) {
        for (uint32_t left = one_in(30) ? DEEPEST_POOL : 1; left > 0 && model.depth < DEEPEST_POOL; --left) {
            model_push();
        }
    } else if (one_in(300)) {
        dive_to = AUTOPOOL_MAX_FINALIZER_DEPTH - up_to_bits(2);
        descend();
        dive_to = 0;
    } else if (one_in(200)) {
        thin_out();
    } else {
        step();
    }
}

static void begin_phase(uint32_t scale_bits) {
    phase.first_class = below(CLASSES);
    phase.class_count = 1 + up_to_bits(10);
    phase.largest_burst = UINT32_C(1) << below(scale_bits);
    phase.keep_one_in = 1 + up_to_bits(9);
    phase.busy_one_in = 1 + up_to_bits(6);
    phase.population = up_to_bits(scale_bits + 1);
    /* A class whose objects have gone may be freed, and another take its address. */
    for (size_t i = 0; i < CLASSES; ++i) {
        if (classes[i].instances == 0) {
            model_define(&classes[i], any_size(), below(3));
        }
    }
    for (uint32_t left = one_in(2) ? DEEPEST_POOL : 0; left > 0 && model.depth > 1; --left) {
        model_pop();
    }
}

/* Plays until the backend has had `calls` calls. Allocations are refused now and then if `starved`. */
static void play(uint64_t seed, uint64_t calls, uint32_t scale_bits, bool starved) {
    const size_t blocks = allocator_now().blocks;
    dice.state = random_mix(seed);
    model.calls = 0;
    if (model_open()) {
        model.in_finalizer = in_finalizer;
        for (uint64_t steps = 0; model.calls < calls; ++steps) {
            if (steps % PHASE_STEPS == 0) {
                begin_phase(scale_bits);
            }
            if (starved && one_in(50)) {
                allocator_refuse(up_to_bits(6), up_to_bits(8));
            }
            game_step();
        }
        model_close();
    }
    for (size_t i = 0; i < RECENT; ++i) {
        recent[i] = NULL;
    }
    allocator_refuse(0, 0);
    CHECK(allocator_now().blocks == blocks);
}

static void random_programs_match_the_model(autopool *unused) {
    (void)unused;
    const uint64_t calls = options.steps != 0 ? options.steps : 2000000;
    play(options.seed, calls / 2, 14, false);
    play(options.seed + 1, calls / 4, 6, false);
    play(options.seed + 2, calls / 4, 12, true);
    printf("%" PRIu64 " calls, ", calls);
}

/* Each request is refused once alone, and once with all that follow it. */
static void every_allocation_may_fail(autopool *unused) {
    (void)unused;
    const uint64_t wanted = options.steps != 0 ? options.steps : 3000;
    const uint64_t calls = 1000;
    uint64_t faults = 0;
    for (uint64_t seed = options.seed; faults < wanted; ++seed) {
        const uint64_t before = allocator_now().requests;
        play(seed, calls, 8, false);
        const uint64_t requests = allocator_now().requests - before;
        CHECK(requests != 0);
        for (uint64_t run = 0; run < 2 * requests; ++run) {
            const uint64_t refusals = allocator_now().refusals;
            allocator_refuse(run / 2, run % 2 == 0 ? 1 : UINT64_MAX);
            play(seed, calls, 8, false);
            faults += allocator_now().refusals > refusals;
        }
    }
    printf("%" PRIu64 " faults, ", faults);
}

void random_cases(void) {
    RUN(random_programs_match_the_model);
    RUN(every_allocation_may_fail);
}
