/* Gives each logged use its ID and its place among the steps, and writes it. */
#ifndef APREC_USES_H
#define APREC_USES_H

#include "steps.h"

typedef struct aprec_use {
    uint32_t id;
    uint32_t pattern;
    uint32_t steps_before; /* in its frame */
    aprec_place place;
} aprec_use;

typedef struct aprec_use_place {
    uint64_t key;
    size_t index; /* in `aprec.uses_before` */
} aprec_use_place;

/* Those that came before the log's event of this index. The pool's own are left to the backend under test. */
static void aprec_convert_uses(size_t event) {
    const bool is_pool_code = aprec.is_adding_to_pool || (aprec.draining && aprec.scopes.count == 1);
    const aprec_logged_use *const logged = APREC_ITEMS(aprec_logged_use, aprec.logged_uses);
    for (; aprec.converted_uses < aprec.logged_uses.count &&
           logged[aprec.converted_uses].events_before <= event;
         ++aprec.converted_uses) {
        const aprec_logged_use use = logged[aprec.converted_uses];
        const aprec_block *const block = aprec_block_at(use.key);
        const aprec_object *const object = block == NULL ? aprec_object_at(use.key) : NULL;
        const uint32_t id = block != NULL ? block->id : (object != NULL ? object->id : 0);
        const uint32_t bytes = block != NULL ? block->bytes : (object != NULL ? object->type.bytes : 0);
        aprec_use *const added =
            id != 0 && use.bytes <= bytes && !is_pool_code ? APREC_APPEND(aprec_use, aprec.uses) : NULL;
        if (added != NULL) {
            added->id = id;
            added->pattern = use.pattern;
            added->steps_before = (uint32_t)aprec.steps.count;
            added->place = aprec_current_scope().place;
        }
    }
}

/* A block that turned out to be an object has no line. */
static void aprec_drop_uses_of_removed_blocks(void) {
    aprec_use *const uses = APREC_ITEMS(aprec_use, aprec.uses);
    size_t kept = 0;
    for (size_t i = 0; i < aprec.uses.count; ++i) {
        if (uses[i].id <= aprec.ids_written || aprec_new_object_of(uses[i].id)->bytes != 0) {
            uses[kept++] = uses[i];
        }
    }
    aprec.uses.count = kept;
}

static inline uint64_t aprec_use_key(const aprec_array *uses, size_t index) {
    const aprec_use *const use = APREC_ITEMS(aprec_use, *uses) + index;
    return (uint64_t)use->pattern << 32 | use->id;
}

typedef struct aprec_repeat {
    size_t first_before, count;
} aprec_repeat;

/* The uses from `first` on, and short of `end`, that the frame before had in the same order. */
static aprec_repeat aprec_find_repeat(size_t first, size_t end) {
    const aprec_use_place *const place = (const aprec_use_place *)aprec_find(
        &aprec.use_places, sizeof *place, aprec_use_key(&aprec.uses, first));
    aprec_repeat found = {place != NULL ? place->index : aprec.uses_before.count, 0};
    while (first + found.count < end && found.first_before + found.count < aprec.uses_before.count &&
           aprec_use_key(&aprec.uses, first + found.count) ==
               aprec_use_key(&aprec.uses_before, found.first_before + found.count)) {
        ++found.count;
    }
    return found;
}

/* Writes one line for uses of the same place, from `first` on and short of `end`. Returns the next use. */
static size_t aprec_format_use_line(char *at, size_t first, size_t end) {
    enum { MOST_LISTED = 9, LEAST_REPEATED = 3 };
    const aprec_use *const uses = APREC_ITEMS(aprec_use, aprec.uses);
    const aprec_place place = uses[first].place;
    size_t next = first;
    for (; next < end && next - first < MOST_LISTED; ++next, ++aprec.uses_written) {
        const aprec_repeat repeat = aprec_find_repeat(next, place.owner == 0 ? end : next);
        if (repeat.count >= LEAST_REPEATED && next == first) {
            at = aprec_put_field(aprec_put_text(at, "repeat"), (uint32_t)repeat.first_before + 1);
            aprec_end_line(aprec_put_field(at, (uint32_t)repeat.count));
            aprec.uses_written += 1;
            return first + repeat.count;
        }
        if (repeat.count >= LEAST_REPEATED) {
            break;
        }
        if (next == first) {
            at = aprec_put_text(aprec_put_finally(aprec_put_finally(at, place.maker), place.owner), "use");
        }
        at = aprec_put_field(aprec_put_field(at, uses[next].id), uses[next].pattern);
    }
    aprec_end_line(at);
    return next;
}

/* Writes the uses from `first` on that come before this step; before the drain, all that are left. Returns
 * the next one. */
static size_t aprec_format_uses(size_t first, size_t step) {
    const aprec_use *const uses = APREC_ITEMS(aprec_use, aprec.uses);
    const size_t most_steps_before = step + 1 < aprec.steps.count ? step : aprec.steps.count;
    for (size_t end = first; first < aprec.uses.count && uses[first].steps_before <= most_steps_before;) {
        const aprec_place place = uses[first].place;
        while (end < aprec.uses.count && uses[end].steps_before <= most_steps_before &&
               uses[end].place.owner == place.owner && uses[end].place.maker == place.maker) {
            ++end;
        }
        char *const at = aprec_begin_line();
        if (at == NULL) {
            break;
        }
        first = aprec_format_use_line(at, first, end);
    }
    return first;
}

static void aprec_keep_uses_for_next_frame(void) {
    aprec_use *const uses = APREC_ITEMS(aprec_use, aprec.uses);
    const aprec_array spare = aprec.uses_before;
    aprec.uses_before = aprec.uses;
    aprec.uses_before.count = 0;
    for (size_t i = 0; i < aprec.uses.count; ++i) {
        if (uses[i].place.owner == 0) {
            uses[aprec.uses_before.count++] = uses[i];
        }
    }
    aprec.uses = spare;
    aprec.uses.count = 0;
    if (aprec.use_places.count != 0) {
        memset(aprec.use_places.slots, 0, aprec.use_places.capacity * sizeof(aprec_use_place));
        aprec.use_places.count = 0;
    }
    for (size_t i = aprec.uses_before.count; i-- > 0 && !aprec.failed;) {
        aprec_use_place *const place = (aprec_use_place *)aprec_insert(&aprec.use_places, sizeof *place,
                                                                       aprec_use_key(&aprec.uses_before, i));
        if (place != NULL) {
            place->index = i;
        }
    }
}

#endif
