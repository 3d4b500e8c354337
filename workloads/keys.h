/* The keys of a workload file: one table, from which parsing, defaults, help and the fingerprint follow. */
#ifndef WORKLOADS_KEYS_H
#define WORKLOADS_KEYS_H

#include "workloads/workload.h"

#include <stdio.h>

typedef enum key_kind { KEY_COUNT, KEY_BYTES, KEY_SHARE, KEY_RATE, KEY_CHOICE, KEY_TEXT } key_kind;

/* [workload] takes the keys of phases and classes too, as their defaults. */
typedef enum key_scope { SCOPE_WORKLOAD, SCOPE_PHASE, SCOPE_CLASS } key_scope;

typedef struct key_choice {
    const char *word;
    uint32_t value;
} key_choice;

typedef struct workload_key {
    const char *name;
    size_t offset; /* in a workload, a workload_phase or a workload_class, as `scope` says */
    const char *fallback;
    const char *help;
    double least, most;
    const char *unbounded_word;
    const key_choice *choices;
    key_kind kind;
    key_scope scope;
    bool for_traces;
    bool is_label; /* it changes no work, so it cannot be varied */
} workload_key;

/* NULL if unknown; the message gives the nearest key, and lists all. */
const workload_key *key_find(const char *name, problem *why);
/* What holds the key's default: the workload itself, or its defaults for phases or for classes. */
void *key_default_owner(const workload_key *key, workload *loaded);
bool key_set(const workload_key *key, void *owner, const char *text, problem *why);
void keys_set_defaults(workload *loaded);
/* Leaves out keys at their defaults, so that a key added later changes no fingerprint. */
uint64_t keys_fingerprint(const workload *loaded);
void keys_print(FILE *out);

#endif
