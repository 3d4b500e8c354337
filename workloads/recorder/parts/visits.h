/* Finds how much of each surviving object a frame reads and writes. In one frame of eight, on average,
 * accesses.h notes every word that the frame thread touches. This adds those up by class. */
#ifndef APREC_VISITS_H
#define APREC_VISITS_H

#include "text.h"

enum { APREC_WORD_BYTES = 8, APREC_CACHE_LINE_BYTES = 64, APREC_SPAN_BYTES = 64 * APREC_WORD_BYTES };

/* One bit for each word. */
typedef struct aprec_span {
    uint64_t key; /* its address over APREC_SPAN_BYTES, plus 1 */
    uint64_t touched, written;
} aprec_span;

typedef struct aprec_class_visits {
    uint64_t key;
    aprec_visits sum;
    uint32_t label; /* 0 for blocks */
    uint32_t bytes;
    bool has_changed;
} aprec_class_visits;

static inline uint64_t aprec_span_key(uintptr_t address) {
    return (uint64_t)(address / APREC_SPAN_BYTES) + 1;
}

static inline uint64_t aprec_word_bit(uintptr_t address) {
    return (uint64_t)1 << (address % APREC_SPAN_BYTES / APREC_WORD_BYTES);
}

/* Lines are counted from `start`, so that the result does not depend on where the memory lies. */
static aprec_visits aprec_count_lines(uintptr_t start, uint32_t bytes) {
    aprec_visits found = {1, 0, 0, 0};
    const aprec_span *span = NULL;
    for (uint32_t line = 0; line < bytes; line += APREC_CACHE_LINE_BYTES) {
        uint64_t touched = 0, written = 0;
        for (uint32_t at = line; at < bytes && at < line + APREC_CACHE_LINE_BYTES; at += APREC_WORD_BYTES) {
            if (at == 0 || (start + at) % APREC_SPAN_BYTES < APREC_WORD_BYTES) {
                span = (const aprec_span *)aprec_find(&aprec.spans, sizeof *span, aprec_span_key(start + at));
            }
            if (span != NULL) {
                touched |= span->touched & aprec_word_bit(start + at);
                written |= span->written & aprec_word_bit(start + at);
            }
        }
        found.lines += touched != 0;
        found.written_lines += written != 0;
    }
    found.visited = found.lines != 0;
    return found;
}

#define APREC_SUBTRACT (~(uint64_t)0)

/* `times` is 1 or APREC_SUBTRACT. */
static void aprec_add_visits(aprec_visits *sum, aprec_visits added, uint64_t times) {
    sum->watched += added.watched * times;
    sum->visited += added.visited * times;
    sum->lines += added.lines * times;
    sum->written_lines += added.written_lines * times;
}

static void aprec_add_class_visits(uint32_t label, uint32_t bytes, aprec_visits added, uint64_t times) {
    const uint64_t key = ((uint64_t)label << 32 | bytes) + 1;
    aprec_class_visits *const type = (aprec_class_visits *)aprec_insert(&aprec.visits, sizeof *type, key);
    if (type != NULL) {
        aprec_add_visits(&type->sum, added, times);
        type->label = label;
        type->bytes = bytes;
        type->has_changed = true;
    }
}

static void aprec_add_object_visits(const aprec_object *object, aprec_visits added, uint64_t times) {
    const char *const label = added.watched != 0 ? aprec_label(object->type) : NULL;
    if (label != NULL) {
        aprec_add_class_visits((uint32_t)(label - APREC_ITEMS(char, aprec.labels)) + 1, 0, added, times);
    }
}

/* Only of what has lived through the whole frame. */
static void aprec_count_visits(void) {
    for (size_t index = 0; index < aprec.objects.capacity; ++index) {
        aprec_object *const object =
            (aprec_object *)(void *)aprec_slot(&aprec.objects, sizeof *object, index);
        if (object->is_counted && !object->is_old && object->id <= aprec.ids_written) {
            const aprec_visits found =
                aprec_count_lines((uintptr_t)object->address - object->offset, object->type.bytes);
            aprec_add_visits(&object->visits, found, 1);
            aprec_add_object_visits(object, found, 1);
        }
    }
    for (size_t index = 0; index < aprec.blocks.capacity; ++index) {
        const aprec_block *const block =
            (const aprec_block *)(void *)aprec_slot(&aprec.blocks, sizeof *block, index);
        if (block->address != 0 && block->id <= aprec.ids_written) {
            const aprec_visits found = aprec_count_lines((uintptr_t)block->address, block->bytes);
            if (block->bytes <= APREC_MAX_VISITED_BLOCK_BYTES) {
                aprec_add_class_visits(0, block->bytes, found, 1);
            } else {
                aprec.drawn_lines += found.lines;
            }
        }
    }
    aprec.watched_frames += 1;
    if (aprec.spans.count != 0) {
        memset(aprec.spans.slots, 0, aprec.spans.capacity * sizeof(aprec_span));
        aprec.spans.count = 0;
    }
}

/* The ratio is rounded, and then counted in `unit`s. */
static char *aprec_put_ratio(char *at, uint64_t part, uint64_t whole, uint64_t unit) {
    *at++ = ' ';
    return aprec_put_long_number(at, whole != 0 ? (part + whole / 2) / whole * unit : 0);
}

static void aprec_format_visits(const aprec_class_visits *type) {
    char *at = aprec_begin_line();
    if (at == NULL) {
        return;
    }
    at = type->label != 0
             ? aprec_put_text(aprec_put_text(at, "visit "), APREC_ITEMS(char, aprec.labels) + type->label - 1)
             : aprec_put_number(aprec_put_text(at, "visit-malloc "), type->bytes);
    at = aprec_put_ratio(at, type->sum.lines, type->sum.visited, APREC_CACHE_LINE_BYTES);
    at = aprec_put_ratio(at, type->sum.written_lines, type->sum.visited, APREC_CACHE_LINE_BYTES);
    at = aprec_put_ratio(at, type->sum.visited * 100, type->sum.watched, 1);
    aprec_end_line(aprec_put_text(at, "%"));
}

/* Each line replaces the earlier one for its class, so a trace that is cut off has them too. */
static void aprec_end_watched_frame(void) {
    aprec_count_visits();
    for (size_t index = 0; index < aprec.visits.capacity; ++index) {
        aprec_class_visits *const type =
            (aprec_class_visits *)(void *)aprec_slot(&aprec.visits, sizeof *type, index);
        if (type->has_changed) {
            type->has_changed = false;
            aprec_format_visits(type);
        }
    }
    char *const at = aprec_begin_line();
    if (at != NULL) {
        aprec_end_line(aprec_put_ratio(aprec_put_text(at, "draw"), aprec.drawn_lines, aprec.watched_frames,
                                       APREC_CACHE_LINE_BYTES));
    }
}

/* Not at even steps, which could fall in time with something that the game repeats. */
static inline bool aprec_watches_frame(uint32_t frame) {
    const uint32_t golden_ratio = 0x9E3779B9U;
    return APREC_WATCHES_MEMORY && frame != 0 && (uint32_t)((frame - 1) * golden_ratio) <= ~(uint32_t)0 / 8;
}

#endif
