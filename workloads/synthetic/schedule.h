/* Every random choice of a workload, made before timing. */
#ifndef WORKLOADS_SYNTHETIC_SCHEDULE_H
#define WORKLOADS_SYNTHETIC_SCHEDULE_H

#include "workloads/support/mapped.h"
#include "workloads/workload.h"

/* A card says what one create makes. They are dealt round and round from a deck, which is longer than a
 * branch predictor can learn. */
typedef uint16_t plan_card;
enum {
    CARD_CLASS = LIMIT_WORKLOAD_CLASSES - 1,
    CARD_EXTRA_TRAFFIC = 1 << 14, /* for the fraction of a pair */
    CARD_RETAINED = 1 << 15,
    DECK_CARDS = 1 << 17
};

typedef struct plan_frame {
    uint32_t removals;
    uint32_t traffic;
} plan_frame;

/* The scene is an array: new entries go at the end, and the last takes the place of one that is removed. */
typedef struct frame_plan {
    mapped decks[2]; /* of cards: for every frame, and for bursts */
    mapped frames;
    mapped places; /* uint32_t places in the scene: each frame's removals, then its traffic */
    size_t largest_scene;
} frame_plan;

/* Ends the program when out of memory. */
frame_plan frame_plan_make(const workload *loaded, uint64_t seed);
void frame_plan_free(frame_plan *plan);

#endif
