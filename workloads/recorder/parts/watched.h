/* Finds the allocation that an address lies in, while the game runs. The tables of objects and blocks cannot
 * tell, since they follow the log a frame later. */
#ifndef APREC_WATCHED_H
#define APREC_WATCHED_H

#include "containers.h"

enum { APREC_WORD_BYTES = 8, APREC_SPAN_WORDS = 64, APREC_SPAN_BYTES = APREC_SPAN_WORDS * APREC_WORD_BYTES };
/* An allocation may start at any multiple of 16 bytes, so at four places in a cache line. */
enum { APREC_ALIGNMENT = 16, APREC_PLACES_IN_LINE = 4 };

/* An allocation, or 4 KB of a larger one. Each mask has a bit for each 64 bytes from `start`, so that nothing
 * depends on where the memory lies. */
typedef struct aprec_piece {
    uintptr_t start;
    uintptr_t key;   /* by which the table of objects or blocks knows it; 0 if its uses are not recorded */
    uintptr_t bytes; /* to the end of the allocation; 0 in a free piece, whose `key` is the next free one */
    uint64_t cached[APREC_PLACES_IN_LINE]; /* the lines that the first cache still has, for each start */
    uint64_t touched;                      /* with `written`: for visits.h */
    uint64_t written;
    uint64_t last_access; /* these three are numbers of touches */
    uint64_t last_touch;
    uint64_t found_by; /* the touch that read a pointer to it */
    uint32_t born_in;
    uint8_t last_line; /* of `last_touch` */
    bool is_object;
} aprec_piece;

typedef struct aprec_span {
    uint64_t key;
    size_t owners_end; /* in `aprec.owners`, which has the number of a piece, or 0, for each word */
} aprec_span;

/* NULL if nothing near the address was ever watched. */
static inline uint32_t *aprec_owner_of(uintptr_t address, bool adds) {
    const uint64_t key = (uint64_t)(address / APREC_SPAN_BYTES) + 1;
    aprec_span *const span = (aprec_span *)(adds ? aprec_insert(&aprec.spans, sizeof *span, key)
                                                 : aprec_find(&aprec.spans, sizeof *span, key));
    if (span != NULL && span->owners_end == 0) {
        void *const owners = aprec_append(&aprec.owners, sizeof(uint32_t), APREC_SPAN_WORDS);
        if (owners == NULL) {
            return NULL;
        }
        memset(owners, 0, APREC_SPAN_WORDS * sizeof(uint32_t));
        span->owners_end = aprec.owners.count;
    }
    return span != NULL ? APREC_ITEMS(uint32_t, aprec.owners) + span->owners_end - APREC_SPAN_WORDS +
                              address % APREC_SPAN_BYTES / APREC_WORD_BYTES
                        : NULL;
}

static inline aprec_piece *aprec_piece_at(uintptr_t address) {
    const uint32_t *const owner = aprec_owner_of(address, false);
    aprec_piece *const piece =
        owner != NULL && *owner != 0 ? APREC_ITEMS(aprec_piece, aprec.pieces) + *owner - 1 : NULL;
    /* An owner is never cleared, so its piece may be gone. */
    return piece != NULL && address - piece->start < piece->bytes &&
                   address - piece->start < APREC_MAX_VISITED_BLOCK_BYTES
               ? piece
               : NULL;
}

/* With the pieces that follow it. */
static void aprec_forget_pieces(aprec_piece *piece) {
    while (piece != NULL) {
        const uintptr_t next = piece->start + APREC_MAX_VISITED_BLOCK_BYTES;
        const bool has_next = piece->bytes > APREC_MAX_VISITED_BLOCK_BYTES;
        piece->bytes = 0;
        piece->key = aprec.free_piece;
        aprec.free_piece = (uint32_t)(piece - APREC_ITEMS(aprec_piece, aprec.pieces)) + 1;
        piece = has_next ? aprec_piece_at(next) : NULL;
    }
}

static void aprec_add_piece(uintptr_t start, uintptr_t bytes, uintptr_t key) {
    uint32_t number = aprec.free_piece;
    if (number != 0) {
        aprec.free_piece = (uint32_t)APREC_ITEMS(aprec_piece, aprec.pieces)[number - 1].key;
    } else if (APREC_APPEND(aprec_piece, aprec.pieces) != NULL) {
        number = (uint32_t)aprec.pieces.count;
    } else {
        return;
    }
    aprec_piece *const piece = APREC_ITEMS(aprec_piece, aprec.pieces) + number - 1;
    memset(piece, 0, sizeof *piece);
    piece->start = start;
    piece->key = key;
    piece->bytes = bytes;
    piece->born_in = aprec.frames_written;
    uint32_t *owner = NULL;
    for (uintptr_t at = 0; at < bytes && at < APREC_MAX_VISITED_BLOCK_BYTES; at += APREC_WORD_BYTES) {
        owner = at == 0 || (start + at) % APREC_SPAN_BYTES < APREC_WORD_BYTES
                    ? aprec_owner_of(start + at, true)
                    : owner + 1;
        if (owner == NULL) {
            return;
        }
        *owner = number;
    }
}

static void aprec_watch_allocation(uintptr_t start, uintptr_t bytes) {
    aprec_forget_pieces(aprec_piece_at(start)); /* resized in place, or freed where no hook saw it */
    for (uintptr_t at = 0; start != 0 && at < bytes && at < APREC_MAX_OBJECT_BYTES && !aprec.failed;
         at += APREC_MAX_VISITED_BLOCK_BYTES) {
        aprec_add_piece(start + at, bytes - at, bytes <= APREC_MAX_VISITED_BLOCK_BYTES ? start : 0);
    }
}

/* For each hook that the frame thread calls. */
static void aprec_watch_event(aprec_hook hook, uintptr_t address, uintptr_t detail) {
    if (hook == APREC_BLOCK_ALLOCATED || hook == APREC_BLOCK_ZEROED || hook == APREC_ALLOCATED) {
        aprec_watch_allocation(address, detail);
    }
    aprec_piece *const piece = aprec_piece_at(address);
    if (piece == NULL) {
        return;
    }
    if (hook == APREC_ALLOCATED) {
        piece->is_object = true;
        piece->key = 0;
    } else if (hook == APREC_CONSTRUCTED && piece->is_object && piece->key == 0) {
        piece->key = address;
    } else if (hook == APREC_BLOCK_FREED
                   ? piece->start == address
                   : hook == APREC_DESTROYED && piece->is_object && piece->key == address) {
        aprec_forget_pieces(piece);
    }
}

#endif
