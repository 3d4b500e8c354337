/* Adds up, by class, how much of each surviving object a frame reads and writes. A replay does not need this,
 * but a workload file that is made from the trace does. */
#ifndef APREC_VISITS_H
#define APREC_VISITS_H

#include "patterns.h"

typedef struct aprec_class_visits {
    uint64_t key;
    aprec_visits sum;
    uint32_t label; /* 0 for blocks */
    uint32_t bytes;
    bool has_changed;
} aprec_class_visits;

static inline uint64_t aprec_count_bits(uint64_t bits) {
    uint64_t count = 0;
    for (; bits != 0; bits &= bits - 1) {
        ++count;
    }
    return count;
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

static void aprec_add_piece_visits(const aprec_piece *piece) {
    const aprec_visits found = {1, piece->touched != 0, aprec_count_bits(piece->touched),
                                aprec_count_bits(piece->written)};
    aprec_object *const object = piece->is_object ? aprec_object_at(piece->key) : NULL;
    if (object != NULL && object->is_counted) {
        aprec_add_visits(&object->visits, found, 1);
        aprec_add_object_visits(object, found, 1);
    } else if (piece->key == 0) {
        aprec.drawn_lines += found.lines;
    } else if (!piece->is_object) {
        aprec_add_class_visits(0, (uint32_t)piece->bytes, found, 1);
    }
}

/* Only of what has lived through the whole frame. */
static void aprec_count_visits(void) {
    for (size_t index = 0; index < aprec.pieces.count; ++index) {
        aprec_piece *const piece = APREC_ITEMS(aprec_piece, aprec.pieces) + index;
        if (piece->bytes != 0 && piece->born_in != aprec.frames_written) {
            aprec_add_piece_visits(piece);
        }
        piece->touched = piece->written = 0;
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
    enum { FRAMES_BETWEEN_LINES = 8 };
    aprec_count_visits();
    if (aprec.frames_written % FRAMES_BETWEEN_LINES != 1) {
        return;
    }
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
        aprec_end_line(aprec_put_ratio(aprec_put_text(at, "draw"), aprec.drawn_lines, aprec.frames_written,
                                       APREC_CACHE_LINE_BYTES));
    }
}

#endif
