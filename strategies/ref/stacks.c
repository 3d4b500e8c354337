#include "stacks.h"

#include "../heap/process.h"
#include "tallies.h"

#include <autopool/wrapped.h>

/* `stack` may be NULL. */
static void make_current(autopool_ref_thread *thread, autopool_ref_stack *stack) {
    autopool_ref_tally_add(thread->mark, thread->claimed - thread->destroyed);
    if (thread->stack != NULL) {
        thread->stack->thread = NULL;
    }
    thread->stack = stack;
    thread->pool = stack != NULL ? stack->pool : NULL;
    thread->mark = stack != NULL ? stack->mark : (uint16_t)AUTOPOOL_MARK_UNCOUNTED;
    thread->allocated = thread->claimed = thread->destroyed = 0;
    if (stack != NULL) {
        stack->thread = thread;
        stack->backend->claim(stack->pool);
    }
}

void autopool_ref_stack_free_if_unused(autopool_ref_stack *stack) {
    if (stack->pool == NULL && stack->scopes == 0) {
        free(stack);
    }
}

/* Returns how many objects were left. */
static size_t close_current(autopool_ref_thread *thread) {
    autopool_ref_stack *const stack = thread->stack;
    const size_t alive = stack->backend->close(stack->pool, stack->mark);
    if (thread->default_stack == stack) {
        thread->default_stack = NULL;
    }
    make_current(thread, thread->default_stack);
    stack->pool = NULL;
    const size_t refs = autopool_ref_tally_close(stack->mark);
    autopool_ref_stack_free_if_unused(stack);
    return alive + refs;
}

static void end_thread(autopool_ref_thread *thread) {
    make_current(thread, thread->default_stack);
    if (thread->stack != NULL) {
        close_current(thread);
    }
}

/* One module's code serves every stack, so that the others can be unloaded. */
static const autopool_ref_calls *share_calls(autopool_ref_binder bind) {
    autopool_process *const process = autopool_this_process();
    autopool_ref_calls *const calls = &process->refs.calls;
    process->module->lock();
    const bool is_first = calls->destroy == NULL;
    if (is_first) {
        bind(calls);
        process->refs.end_thread = end_thread;
    }
    process->module->unlock();
    if (is_first) {
        autopool_system_keep_loaded((const void *)(uintptr_t)calls->destroy);
        autopool_system_keep_loaded(calls->backend);
        autopool_system_keep_loaded((const void *)(uintptr_t)end_thread);
    }
    return calls;
}

/* The calling thread, with a stack. NULL when out of memory. */
static autopool_ref_thread *thread_with_stack(autopool_ref_binder bind) {
    autopool_ref_calls own;
    bind(&own);
    autopool_ref_thread *const thread = autopool_ref_this_thread(own.backend);
    if (thread == NULL || thread->stack != NULL) {
        return thread;
    }
    const autopool_ref_calls *const calls = share_calls(bind);
    autopool_ref_stack *const stack = calloc(1, sizeof *stack);
    if (stack == NULL || (stack->pool = calls->backend->open()) == NULL) {
        free(stack);
        return NULL;
    }
    stack->backend = calls->backend;
    stack->backend->inner(stack->pool)->destroy_ref = calls->destroy;
    stack->mark = AUTOPOOL_MARK_UNCOUNTED;
    thread->default_stack = stack;
    make_current(thread, stack);
    return thread;
}

autopool *autopool_ref_need_pool(autopool_ref_binder bind) {
    const autopool_ref_thread *const thread = thread_with_stack(bind);
    return thread != NULL ? thread->pool : NULL;
}

autopool_ref_stack *autopool_ref_current_stack(void) {
    const autopool_ref_thread *const thread = autopool_ref_this_thread(NULL);
    return thread != NULL ? thread->stack : NULL;
}

autopool *autopool_ref_current_pool(void) {
    const autopool_ref_stack *const stack = autopool_ref_current_stack();
    return stack != NULL ? stack->pool : NULL;
}

static void require_no_other(const autopool_ref_thread *thread) {
    if (thread->stack != thread->default_stack) {
        autopool_ref_fail("PoolStack", "this thread already has one");
    }
}

/* It takes over the pools that opened on first use, with what they hold. */
autopool_ref_stack *autopool_ref_stack_open(autopool_ref_binder bind) {
    autopool_ref_thread *const thread = thread_with_stack(bind);
    if (thread == NULL) {
        return NULL;
    }
    require_no_other(thread);
    autopool_ref_stack *const stack = thread->stack;
    thread->default_stack = NULL;
    stack->mark = autopool_ref_tally_open();
    make_current(thread, stack);
    return stack;
}

void autopool_ref_stack_enter(autopool_ref_stack *stack) {
    autopool_ref_thread *const thread = autopool_ref_this_thread(NULL);
    if (thread == NULL) {
        autopool_ref_fail("PoolStack", "out of memory");
    } else if (thread->stack != stack) {
        require_no_other(thread);
        if (stack->thread != NULL) {
            autopool_ref_fail("PoolStack", "wrong thread: another thread has not left it");
        }
        make_current(thread, stack);
    }
}

void autopool_ref_stack_leave(autopool_ref_stack *stack) {
    autopool_ref_thread *const thread = autopool_ref_this_thread(NULL);
    if (thread != NULL && thread->stack == stack) {
        make_current(thread, thread->default_stack);
    }
}

/* For a close from a destructor, as when that calls exit. The drain below it still needs the pools, so they
 * become the ones that the thread opened on first use. */
static size_t close_later(autopool_ref_thread *thread) {
    autopool_ref_stack *const stack = thread->stack;
    const uint16_t mark = stack->mark;
    stack->mark = AUTOPOOL_MARK_UNCOUNTED;
    make_current(thread, stack);
    if (thread->default_stack == NULL) {
        thread->default_stack = stack;
    }
    return autopool_ref_tally_close(mark);
}

size_t autopool_ref_stack_close(autopool_ref_stack *stack) {
    autopool_ref_thread *const thread = autopool_ref_this_thread(NULL);
    if (thread == NULL || (stack->thread != NULL && stack->thread != thread)) {
        return 0; /* as when a worker calls exit, while the main thread is using the pools */
    }
    autopool_ref_stack_enter(stack);
    const autopool *const inner = stack->backend->inner(stack->pool);
    return inner->running_drains != 0 || inner->finalizer_depth != 0 ? close_later(thread)
                                                                     : close_current(thread);
}

void autopool_ref_print_entry(FILE *out, const void *ref) {
    bool is_from_typeid = false;
    const char *const name = autopool_ref_shared_calls()->class_name(ref, &is_from_typeid);
    char readable[128];
    if (is_from_typeid) {
        autopool_system_readable_name(name, readable, sizeof readable);
    }
    autopool_print_entry(out, ref, is_from_typeid ? readable : name, *autopool_ref_count(ref));
}
