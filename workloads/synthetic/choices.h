/* What each create makes, chosen at random before timing. */
#ifndef WORKLOADS_SYNTHETIC_CHOICES_H
#define WORKLOADS_SYNTHETIC_CHOICES_H

#include "workloads/support/mapped.h"
#include "workloads/support/random.h"
#include "workloads/workload.h"

/* A class's index, and flags. */
typedef uint16_t create_choice;
enum {
    CHOICE_CLASS = LIMIT_WORKLOAD_CLASSES - 1,
    CHOICE_SCRIPT_HELD = 1 << 13,
    CHOICE_EXTRA_TRAFFIC = 1 << 14, /* for the fraction of a pair */
    CHOICE_RETAINED = 1 << 15
};

/* It is read round and round, and is longer than a branch predictor can learn. */
typedef struct choice_table {
    mapped choices;
    size_t next;
} choice_table;

/* Each class's share, and the share of it that is retained, are exact; only the order is random. */
choice_table choice_table_make(const workload *loaded, const workload_phase *phase, bool in_burst,
                               random_source *random);
void choice_table_take(choice_table *table, create_choice *taken, size_t count);

#endif
