/* Each thread's state for Refs, and the depth guard that it holds. */
#include "../heap/process.h"

void autopool_ref_fail(const char *call, const char *cause) {
    fprintf(stderr, "autopool: %s: %s\n", call, cause);
    abort();
}

void autopool_ref_lock(void) {
    autopool_this_process()->module->lock();
}

void autopool_ref_unlock(void) {
    autopool_this_process()->module->unlock();
}

const autopool_ref_calls *autopool_ref_shared_calls(void) {
    return &autopool_this_process()->refs.calls;
}

struct checked_refs **autopool_ref_checked_state(void) {
    return &autopool_this_process()->refs.checked;
}

/* A pool or an object of one backend would be corrupted by another's code. */
static void require_same_backend(const autopool_ref_backend *linked) {
    static bool is_compared;
    if (AUTOPOOL_LOAD(is_compared)) {
        return;
    }
    autopool_process *const process = autopool_this_process();
    autopool_ref_process *const refs = &process->refs;
    const char *const name = linked->describe().name;
    process->module->lock();
    if (refs->backend_name[0] == '\0') {
        snprintf(refs->backend_name, sizeof refs->backend_name, "%s", name);
        refs->is_checked = linked->is_checked;
    }
    process->module->unlock();
    if (strncmp(name, refs->backend_name, sizeof refs->backend_name - 1) != 0 ||
        linked->is_checked != refs->is_checked) {
        fprintf(stderr, "autopool: one module links %s%s and another links %s%s; all must link the same\n",
                refs->backend_name, refs->is_checked ? "_checked" : "", name,
                linked->is_checked ? "_checked" : "");
        abort();
    }
    AUTOPOOL_STORE(is_compared, true);
}

AUTOPOOL_SLOW_PATH autopool_ref_thread *autopool_ref_find_thread(const autopool_ref_backend *backend) {
    autopool_thread *const thread = autopool_this_thread();
    if (thread == NULL) {
        return NULL;
    }
    if (backend != NULL) {
        require_same_backend(backend);
        if (thread == autopool_known_thread) {
            autopool_known_ref_thread = &thread->refs;
        }
    }
    return &thread->refs;
}

/* False when out of memory. */
static bool put_off(autopool_ref_thread *thread, void *ref) {
    if (thread->waiting_count == thread->waiting_capacity) {
        const size_t capacity = 2 * thread->waiting_capacity + 16;
        void **const waiting = realloc((void *)thread->waiting, capacity * sizeof(void *));
        if (waiting == NULL) {
            return false;
        }
        thread->waiting = waiting;
        thread->waiting_capacity = capacity;
    }
    /* With a reference, so that the Ref survives a retain through a weak pointer. */
    *autopool_ref_count(ref) = 1;
    thread->waiting[thread->waiting_count++] = ref;
    return true;
}

/* The deepest destructor's caller works off the waiting Refs, so shallower calls never look at them. */
AUTOPOOL_SLOW_PATH static void destroy_deep(autopool_ref_thread *thread, void *ref,
                                            autopool_ref_destroyer destroy) {
    if (thread == NULL || thread->destructor_depth == AUTOPOOL_MAX_FINALIZER_DEPTH) {
        if (thread == NULL || !put_off(thread, ref)) {
            destroy(ref);
        }
        return;
    }
    thread->destructor_depth += 1;
    destroy(ref);
    while (thread->waiting_count != 0) {
        void *const next = thread->waiting[--thread->waiting_count];
        if (--*autopool_ref_count(next) == 0) {
            destroy(next);
        }
    }
    free((void *)thread->waiting);
    thread->waiting = NULL;
    thread->waiting_capacity = 0;
    thread->destructor_depth -= 1;
}

AUTOPOOL_SLOW_PATH void autopool_ref_destroy(void *ref, autopool_ref_destroyer destroy) {
    autopool_ref_thread *const thread = autopool_ref_this_thread(NULL);
    if (AUTOPOOL_UNLIKELY(thread == NULL || thread->destructor_depth >= AUTOPOOL_MAX_FINALIZER_DEPTH - 1)) {
        destroy_deep(thread, ref, destroy);
        return;
    }
    thread->destructor_depth += 1;
    destroy(ref);
    thread->destructor_depth -= 1;
}
