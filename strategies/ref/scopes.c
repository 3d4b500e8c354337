/* The pools of a stack, as C++ code names them. A scope may outlive its pool and its stack, and may end while
 * pools lie above its own. */
#include "stacks.h"

/* NULL if there is none, or it is closed. */
static autopool_ref_stack *stack_of(const autopool_ref_scope *scope) {
    autopool_ref_stack *const stack = scope->stack != NULL ? scope->stack : autopool_ref_current_stack();
    return stack != NULL && stack->pool != NULL ? stack : NULL;
}

static autopool_level *top_of(const autopool_ref_stack *stack) {
    return stack->backend->inner(stack->pool)->top;
}

/* NULL if the pool is gone. `stack` may be NULL. */
static autopool_level *level_of(const autopool_ref_stack *stack, const autopool_ref_scope *scope) {
    if (stack == NULL) {
        return NULL;
    }
    autopool_level *level = top_of(stack);
    while (scope->depth != 0 && level->depth > scope->depth) {
        level = level->parent;
    }
    return scope->stack == NULL || level->scope == scope ? level : NULL;
}

/* A level whose scope has ended points to itself, until it can be popped. */
static bool has_ended(const autopool_level *level) {
    return level->scope == level;
}

static void pop_ended(const autopool_ref_stack *stack) {
    while (has_ended(top_of(stack)) && !top_of(stack)->draining) {
        stack->backend->pop(stack->pool);
    }
}

bool autopool_ref_scope_push(autopool_ref_scope *scope, const char *name, autopool_ref_binder bind) {
    autopool_ref_stack *const stack =
        autopool_ref_need_pool(bind) != NULL ? autopool_ref_current_stack() : NULL;
    if (stack == NULL || !stack->backend->push(stack->pool, name)) {
        return false;
    }
    autopool_level *const level = top_of(stack);
    level->scope = scope;
    stack->scopes += 1;
    *scope = (autopool_ref_scope){stack, level->depth};
    return true;
}

void autopool_ref_scope_pop(autopool_ref_scope *scope) {
    autopool_ref_stack *const stack = scope->stack;
    if (stack == NULL) {
        return;
    }
    autopool_level *const level = level_of(stack_of(scope), scope);
    if (level != NULL) {
        if (level == top_of(stack) && !level->draining) {
            stack->backend->pop(stack->pool);
        } else {
            autopool_ref_scope_clear(scope);
            level->scope = level;
        }
        pop_ended(stack);
    }
    stack->scopes -= 1;
    autopool_ref_stack_free_if_unused(stack);
}

bool autopool_ref_scope_add(const autopool_ref_scope *scope, void *ref, autopool_ref_binder bind) {
    const autopool_ref_stack *const stack = stack_of(scope);
    autopool_level *const level = level_of(stack, scope);
    if (level != NULL) {
        return stack->backend->add(stack->pool, level, ref, bind);
    }
    /* The thread has no pool yet, or this one is gone. */
    if (autopool_ref_need_pool(bind) == NULL) {
        return false;
    }
    const autopool_ref_stack *const current = autopool_ref_current_stack();
    return current->backend->add(current->pool, top_of(current), ref, bind);
}

void autopool_ref_scope_clear(const autopool_ref_scope *scope) {
    const autopool_ref_stack *const stack = stack_of(scope);
    autopool_level *const level = level_of(stack, scope);
    if (level == NULL || level->draining) {
        return;
    }
    if (stack->thread != NULL) {
        /* One is left over when a `new` throws before the Ref's constructor runs. */
        stack->thread->allocated = stack->thread->claimed;
    }
    stack->backend->drain(stack->pool, level);
    pop_ended(stack);
}

bool autopool_ref_scope_contains(const autopool_ref_scope *scope, const void *ref) {
    const autopool_ref_stack *const stack = stack_of(scope);
    const autopool_level *const level = level_of(stack, scope);
    return level != NULL && stack->backend->contains(level, ref);
}

bool autopool_ref_scope_is_clearing(const autopool_ref_scope *scope) {
    const autopool_level *const level = level_of(stack_of(scope), scope);
    return level != NULL && level->draining;
}

autopool_ref_scope *autopool_ref_top_scope(void) {
    const autopool_ref_stack *const stack = autopool_ref_current_stack();
    return stack != NULL && !has_ended(top_of(stack)) ? top_of(stack)->scope : NULL;
}
