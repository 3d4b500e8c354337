/* What Refs add to the one state of a process. Its lock guards this. */
#ifndef REF_PROCESS_STATE_H
#define REF_PROCESS_STATE_H

#include <autopool/ref_state.h>

/* The Refs that bear one mark. The mark is free again when its stack has closed and they have all died. */
typedef struct autopool_ref_tally {
    size_t alive; /* but for what the thread that has entered the stack has counted since */
    bool is_open;
    uint16_t next_free;
} autopool_ref_tally;

typedef struct autopool_ref_process {
    char backend_name[64];
    bool is_checked;

    /* Set once, by the first module that opens a pool. That module then stays loaded. */
    autopool_ref_calls calls;
    void (*end_thread)(autopool_ref_thread *thread);

    autopool_ref_tally *tallies; /* from the mark after AUTOPOOL_MARK_UNCOUNTED */
    size_t tally_count;
    uint16_t first_free_mark; /* 0 for none */

    struct checked_refs *checked;
} autopool_ref_process;

#endif
