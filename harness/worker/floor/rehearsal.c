/* Plays a scenario on an ordinary pool: once to learn which objects outlive their frame, and once more to
 * give each a slot and note where it dies. */
#include "harness/worker/floor/script.h"
#include "harness/worker/floor/slots.h"

#include <autopool/wrapped.h>

typedef enum pass { PASS_NONE, PASS_LIFETIMES, PASS_SCRIPT } pass;

/* Stands before each object. */
typedef struct understudy {
    _Alignas(AUTOPOOL_ALIGNMENT) const autopool_class *type;
    size_t serial;
    uint32_t birth_frame;
    floor_slot slot;
} understudy;

static struct {
    pass pass;
    uint32_t frame;
    size_t made;
    mapped survives; /* a bool for each object */
    mapped cues;
    script_head head;
    bool has_too_many_finalizers;
} rehearsal;

static void add_cue(size_t cue) {
    *(script_cue *)or_exit(mapped_extend(&rehearsal.cues, sizeof(script_cue))) = (script_cue)cue;
}

static size_t finalizer_number(finalizer *finalize) {
    for (size_t number = 1; number < CUE_FINALIZERS; ++number) {
        if (rehearsal.head.finalizers[number] == NULL || rehearsal.head.finalizers[number] == finalize) {
            rehearsal.head.finalizers[number] = finalize;
            return number;
        }
    }
    rehearsal.has_too_many_finalizers = true;
    return 0;
}

static void note_death(const understudy *dead) {
    if (rehearsal.pass == PASS_LIFETIMES) {
        ((bool *)rehearsal.survives.data)[dead->serial] = dead->birth_frame != rehearsal.frame;
    } else if (rehearsal.pass == PASS_SCRIPT) {
        slots_free(dead->slot);
    }
}

static void finalize(autopool *pool, void *inner) {
    understudy *const dying = inner;
    if (dying->type->finalize != NULL) {
        if (rehearsal.pass == PASS_SCRIPT) {
            add_cue(dying->slot.offset | finalizer_number(dying->type->finalize));
        }
        dying->type->finalize(pool, dying + 1);
    }
    note_death(dying);
}

void *rehearsal_new(autopool *pool, const autopool_class *type, size_t size) {
    static const autopool_class inner_class = {"understudy", 0, finalize};
    understudy *const made = or_exit(autopool_wrapped.new_sized(pool, &inner_class, sizeof *made + size));
    *made = (understudy){.type = type, .serial = rehearsal.made++, .birth_frame = rehearsal.frame};
    if (rehearsal.pass == PASS_LIFETIMES) {
        or_exit(mapped_extend(&rehearsal.survives, sizeof(bool)));
    } else if (rehearsal.pass == PASS_SCRIPT) {
        made->slot = slots_take(size, ((const bool *)rehearsal.survives.data)[made->serial]);
        add_cue(made->slot.offset);
    }
    return made + 1;
}

void *rehearsal_inner(void *object) {
    return (understudy *)object - 1;
}

void rehearsal_end_call(void) {
    if (rehearsal.pass == PASS_SCRIPT) {
        add_cue(CUE_END);
    }
}

void rehearsal_discard(autopool *pool, void *object) {
    note_death(rehearsal_inner(object));
    autopool_wrapped.discard(pool, rehearsal_inner(object));
}

static void play(const scenario *played, pass which) {
    rehearsal.pass = which;
    rehearsal.made = 0;
    scenario_play(played, &rehearsal.frame);
}

bool rehearsal_write_script(const void *played, mapped *script, problem *why) {
    or_exit(mapped_extend(&rehearsal.cues, sizeof(script_head)));
    play(played, PASS_LIFETIMES);
    play(played, PASS_SCRIPT);
    or_exit(mapped_extend(&rehearsal.cues, CUE_LOOKAHEAD * sizeof(script_cue)));
    rehearsal.head.region_bytes = slots_region_bytes();
    *script = rehearsal.cues;
    *(script_head *)script->data = rehearsal.head;
    return (rehearsal.head.region_bytes <= UINT32_MAX && !rehearsal.has_too_many_finalizers) ||
           problem_set(why, "the floor plays at most 4 GB of live objects, with %d finalizers",
                       CUE_FINALIZERS - 1);
}
