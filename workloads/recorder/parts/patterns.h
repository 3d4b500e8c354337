/* Turns the frame thread's loads and stores into uses, while the game runs.
 *
 * A touch is the first access to a line that the processor's first cache would not have, wherever in a line
 * the allocation starts. So a replay pays for the extra lines of a badly aligned object. All other accesses
 * count as work. A use is a row of touches in one allocation, and its pattern is what they do there. */
#ifndef APREC_PATTERNS_H
#define APREC_PATTERNS_H

#include "text.h"
#include "watched.h"

enum { APREC_CACHE_LINE_BYTES = 64, APREC_CACHED_TOUCHES = 256, APREC_MAX_WAIT = 63, APREC_MAX_WORK = 255 };

/* A pattern or an instruction. */
typedef struct aprec_numbered {
    uint64_t key;
    uint32_t number; /* from 1 */
    uint32_t bytes;  /* that a pattern needs */
} aprec_numbered;

static void aprec_declare_pattern(aprec_numbered *pattern) {
    pattern->number = (uint32_t)aprec.patterns.count;
    aprec.declared_touches += aprec.open_use.touch_count;
    char *at = aprec_begin_line();
    if (at != NULL) {
        at = aprec_put_field(aprec_put_field(aprec_put_text(at, "pattern"), pattern->number),
                             aprec.open_use.wait);
    }
    for (uint32_t i = 0; at != NULL && i < aprec.open_use.touch_count; ++i) {
        const aprec_touch touch = aprec.open_use.touches[i];
        at = aprec_put_field(aprec_put_text(at, touch.is_write ? " write" : " read"), touch.offset);
        at = aprec_extend_line(aprec_put_field(aprec_put_field(at, touch.work), touch.instruction));
        pattern->bytes = touch.offset < pattern->bytes ? pattern->bytes : touch.offset + 1U;
    }
    if (at != NULL) {
        aprec_end_line(at);
    }
}

/* Before each event, since the use must keep its place among them. */
static void aprec_close_use(void) {
    if (aprec.open_use.touch_count == 0) {
        return;
    }
    uint64_t hash = aprec.open_use.wait;
    for (uint32_t i = 0; i < aprec.open_use.touch_count; ++i) {
        const aprec_touch touch = aprec.open_use.touches[i];
        hash = aprec_hash(hash, (uint64_t)touch.offset << 48 | (uint64_t)touch.instruction << 32 |
                                    (uint64_t)touch.work << 24 | (uint64_t)touch.is_write << 16);
    }
    aprec_numbered *const pattern =
        (aprec_numbered *)aprec_insert(&aprec.patterns, sizeof *pattern, hash | 1);
    if (pattern != NULL && pattern->number == 0) {
        aprec_declare_pattern(pattern);
    }
    if (aprec.logged_uses.count == APREC_MAX_FRAME_USES) {
        aprec_fail("a frame touches too much; is autopool_record_frame_end called?");
    }
    aprec_logged_use *const use = aprec.failed ? NULL : APREC_APPEND(aprec_logged_use, aprec.logged_uses);
    if (use != NULL && pattern != NULL) {
        use->key = aprec.open_use.key;
        use->events_before = (uint32_t)aprec.log.count;
        use->pattern = pattern->number;
        use->bytes = pattern->bytes;
    }
    aprec.open_use.touch_count = 0;
}

static void aprec_add_touch(aprec_piece *piece, uintptr_t offset, bool is_write, uintptr_t code) {
    if (aprec.open_use.key != piece->key || aprec.open_use.touch_count == APREC_MAX_PATTERN_TOUCHES) {
        aprec_close_use();
    }
    piece->last_touch = ++aprec.touch_count;
    piece->last_line = (uint8_t)(offset / APREC_CACHE_LINE_BYTES);
    if (aprec.open_use.touch_count == 0) {
        const uint64_t wait = aprec.touch_count - piece->found_by;
        aprec.open_use.key = piece->key;
        aprec.open_use.wait = piece->found_by != 0 && wait <= APREC_MAX_WAIT ? (uint32_t)wait : 0;
    }
    aprec_numbered *const instruction =
        (aprec_numbered *)aprec_insert(&aprec.instructions, sizeof *instruction, (uint64_t)code + 1);
    if (instruction == NULL) {
        return;
    }
    instruction->number = instruction->number != 0 ? instruction->number : (uint32_t)aprec.instructions.count;
    aprec_touch *const touch = aprec.open_use.touches + aprec.open_use.touch_count++;
    touch->offset = (uint16_t)offset;
    touch->instruction = (uint16_t)instruction->number;
    touch->work = (uint8_t)(aprec.work < APREC_MAX_WORK ? aprec.work : (uint64_t)APREC_MAX_WORK);
    touch->is_write = is_write;
    aprec.work = 0;
}

/* What the pointer leads to cannot be touched before the pointer is there. If its line is not the latest to
 * be touched, the line came long before, and only the way to `holder` still counts. */
static inline void aprec_on_pointer_read(const aprec_piece *holder, uintptr_t address) {
    uintptr_t pointer = 0;
    memcpy(&pointer, (const void *)address, sizeof pointer);
    aprec_piece *const target = aprec_piece_at(pointer);
    const uint64_t touch = (address - holder->start) / APREC_CACHE_LINE_BYTES == holder->last_line
                               ? holder->last_touch
                               : holder->found_by;
    if (target != NULL && target != holder && touch > target->found_by) {
        target->found_by = touch;
    }
}

/* Returns whether the line was missing for any start of the piece. */
static inline bool aprec_bring_into_cache(aprec_piece *piece, uintptr_t offset) {
    if (aprec.touch_count - piece->last_access > APREC_CACHED_TOUCHES) {
        memset(piece->cached, 0, sizeof piece->cached);
    }
    piece->last_access = aprec.touch_count;
    bool was_missing = false;
    for (uintptr_t place = 0; place < APREC_PLACES_IN_LINE; ++place) {
        const uintptr_t moved = (offset + place * APREC_ALIGNMENT) % APREC_MAX_VISITED_BLOCK_BYTES;
        const uint64_t line = (uint64_t)1 << moved / APREC_CACHE_LINE_BYTES;
        was_missing = was_missing || (piece->cached[place] & line) == 0;
        piece->cached[place] |= line;
    }
    return was_missing;
}

/* Returns the piece, if its uses are recorded. */
static inline const aprec_piece *aprec_on_line_access(uintptr_t address, bool is_write, uintptr_t code) {
    aprec_piece *const piece = aprec_piece_at(address);
    if (piece == NULL) {
        return NULL;
    }
    const uint64_t line = (uint64_t)1 << (address - piece->start) / APREC_CACHE_LINE_BYTES;
    piece->touched |= line;
    piece->written |= is_write ? line : 0;
    if (piece->key == 0) {
        return NULL;
    }
    if (aprec_bring_into_cache(piece, address - piece->start)) {
        aprec_add_touch(piece, address - piece->start, is_write, code);
    }
    return piece;
}

/* `code` is the address of the instruction. */
static inline void aprec_on_access(uintptr_t address, size_t bytes, bool is_write, uintptr_t code) {
    enum { WIDEST_ACCESS = 16 };
    for (size_t at = 0; at < bytes && !aprec.failed; at += WIDEST_ACCESS) {
        const aprec_piece *const piece = aprec_on_line_access(address + at, is_write, code + (at != 0));
        if (piece != NULL && !is_write && bytes == sizeof(void *)) {
            aprec_on_pointer_read(piece, address);
        }
        aprec.work += 1;
    }
}

#endif
