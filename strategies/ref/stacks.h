/* A stack of pools that C++ code uses: a PoolStack's, or one that opened on first use. */
#ifndef REF_STACKS_H
#define REF_STACKS_H

#include <autopool/ref_state.h>

struct autopool_ref_stack {
    const autopool_ref_backend *backend;
    autopool *pool;              /* NULL once it is closed */
    autopool_ref_thread *thread; /* that has entered it, or NULL */
    uint16_t mark;
    size_t scopes; /* that point here; the last frees a closed stack */
};

/* The calling thread's, or NULL. */
autopool_ref_stack *autopool_ref_current_stack(void);
void autopool_ref_stack_free_if_unused(autopool_ref_stack *stack);

#endif
