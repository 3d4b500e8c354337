/* The checked build: a layer in front of any backend that names a mistake at the call that makes it.
 *
 * The user's object lives here, behind a record, and the backend counts a small proxy for it. So a dead
 * object can be held back from reuse, whatever the backend would have done with its memory. */
#include "records.h"
#include "ref_records.h"

#include <autopool/ref_state.h>

/* So many drains in a row, each with one more pool pushed, are a loop that forgets to pop. */
enum { DEEPER_DRAINS_TO_REPORT = 100 };

_Noreturn static void fail(const char *call, const record *found, const char *cause) {
    const subject about = subject_of(found);
    autopool_checked_fail(call, &about, "%s", cause);
}

checked_pool *autopool_checked_own_pool(const autopool *pool, const char *call, const subject *about) {
    checked_pool *const self = (checked_pool *)(uintptr_t)pool;
    if (self->thread != autopool_system_thread_id()) {
        autopool_checked_fail(call, about,
                              "wrong thread: called on thread %p, but the pool belongs to thread %p",
                              (const void *)autopool_system_thread_id(), (const void *)self->thread);
    }
    return self;
}

static checked_pool *on_own_thread(const autopool *pool, const char *call, const record *found) {
    const subject about = found != NULL ? subject_of(found) : (subject){0};
    return autopool_checked_own_pool(pool, call, found != NULL ? &about : NULL);
}

static record *record_of(const void *object, const char *call) {
    record *const found = object != NULL ? (record *)(uintptr_t)object - 1 : NULL;
    if (found == NULL || found->magic != RECORD_MAGIC) {
        autopool_checked_fail(call, NULL, "%p is a long dead object, or no object", object);
    }
    if (found->life == DEAD) {
        fail(call, found, "dead object: its last reference has gone; was it kept without a retain?");
    }
    return found;
}

static record *own_record(const autopool *pool, const void *object, const char *call) {
    record *const found = record_of(object, call);
    if (found->life == DETACHED) {
        fail(call, found, "the object has not been adopted");
    }
    if (found->owner != on_own_thread(pool, call, found)) {
        fail(call, found, "wrong thread or pool: the object belongs to another autopool");
    }
    return found;
}

static record *living_record(const autopool *pool, const void *object, const char *call) {
    record *const found = own_record(pool, object, call);
    if (found->life == FINALIZING) {
        fail(call, found, "dead object: its finalizer is running");
    }
    return found;
}

static void finalize_proxy(autopool *inner, void *proxy) {
    record *const dying = *(record **)proxy;
    dying->life = FINALIZING;
    if (dying->type->finalize != NULL) {
        const autopool_level *const top = inner->top;
        dying->type->finalize((autopool *)dying->owner, dying + 1);
        if (inner->top != top) {
            fail("finalizer", dying, "its pushes and pops do not match");
        }
    }
    bury(dying);
}

static const autopool_class proxy_class = {"proxy", sizeof(record *), finalize_proxy};

/* `inner` is NULL for a detached object. */
static record *make_record(autopool *inner, const autopool_class *type, size_t size) {
    if (size > PTRDIFF_MAX / 2) {
        return NULL;
    }
    record *const made = autopool_system_malloc(sizeof(record) + size);
    if (made == NULL) {
        return NULL;
    }
    *made = (record){.type = type, .size = size, .owned = 1, .life = DETACHED, .magic = RECORD_MAGIC};
    made->proxy = inner != NULL ? autopool_wrapped.new_sized(inner, &proxy_class, proxy_class.size)
                                : autopool_wrapped.new_detached(&proxy_class, proxy_class.size);
    if (made->proxy == NULL) {
        autopool_system_free(made);
        return NULL;
    }
    *(record **)made->proxy = made;
    made->made_at = autopool_checked_origin();
    strncpy(made->class_name, autopool_class_name(type), sizeof made->class_name - 1);
    return made;
}

static void *make_object(autopool *pool, const autopool_class *type, size_t size, const char *call) {
    if (((checked_pool *)pool)->thread != autopool_system_thread_id()) {
        autopool_checked_fail(call, NULL,
                              "wrong thread: a %s is made on thread %p, but the pool belongs to thread %p",
                              autopool_class_name(type), (const void *)autopool_system_thread_id(),
                              (const void *)((checked_pool *)pool)->thread);
    }
    record *const made = make_record(((checked_pool *)pool)->inner, type, size);
    if (made == NULL) {
        return NULL;
    }
    enrol((checked_pool *)pool, made);
    return made + 1;
}

static autopool *idle_top(autopool *pool, const char *call) {
    autopool *const inner = on_own_thread(pool, call, NULL)->inner;
    if (inner->top->draining) {
        autopool_checked_fail(call, NULL, "a finalizer drains the pool that is being drained");
    }
    return inner;
}

autopool *autopool_open(void) {
    checked_pool *const self = calloc(1, sizeof *self);
    if (self == NULL || (self->inner = autopool_wrapped.open()) == NULL) {
        free(self);
        return NULL;
    }
    self->thread = autopool_system_thread_id();
    return (autopool *)self;
}

/* `refs` is from malloc, or NULL. The list is left out when memory has run out. */
static void print_survivors(const checked_pool *self, size_t objects, subject *refs, size_t ref_count) {
    fprintf(stderr, "autopool: autopool_close: %zu still alive\n", objects + ref_count);
    size_t count = refs != NULL ? ref_count : 0;
    subject *const all = realloc(refs, (objects + ref_count) * sizeof *all);
    if (all == NULL) {
        free(refs);
        return;
    }
    for (const record *survivor = self->living; survivor != NULL; survivor = survivor->next) {
        all[count++] = subject_of(survivor);
    }
    autopool_checked_print_living(all, count);
    free(all);
}

size_t autopool_checked_close(autopool *pool, subject *(*list_refs)(uint16_t mark, size_t *count),
                              uint16_t mark) {
    checked_pool *const self = (checked_pool *)pool;
    autopool *const inner = idle_top(pool, "autopool_close");
    if (inner->top->depth > 1) {
        autopool_checked_print_unpopped("autopool_close", inner->top);
    }
    while (inner->top->depth > 1) {
        autopool_wrapped.pop(inner);
    }
    autopool_wrapped.pop(inner);
    size_t alive = 0;
    for (record *survivor = self->living; survivor != NULL; survivor = survivor->next) {
        autopool_wrapped.discard(inner, survivor->proxy);
        alive += 1;
    }
    size_t ref_count = 0;
    subject *refs = NULL;
    if (list_refs != NULL) {
        autopool_ref_lock();
        refs = list_refs(mark, &ref_count);
    }
    if (alive + ref_count != 0) {
        print_survivors(self, alive, refs, ref_count);
    }
    if (list_refs != NULL) {
        autopool_ref_unlock();
    }
    while (self->living != NULL) {
        record *const survivor = self->living;
        self->living = survivor->next;
        free_record(survivor);
    }
    trim_quarantine(self, 0);
    autopool_wrapped.close(inner);
    free(self);
    return alive;
}

size_t autopool_close(autopool *pool) {
    return autopool_checked_close(pool, NULL, 0);
}

void *autopool_new(autopool *pool, const autopool_class *type) {
    return make_object(pool, type, type->size, __func__);
}

void *autopool_new_sized(autopool *pool, const autopool_class *type, size_t size) {
    return make_object(pool, type, size, __func__);
}

void *autopool_create(autopool *pool, const autopool_class *type) {
    void *const object = make_object(pool, type, type->size, __func__);
    if (object != NULL && autopool_autorelease(pool, object) == NULL) {
        autopool_discard(pool, object);
        return NULL;
    }
    return object;
}

void autopool_discard(autopool *pool, void *object) {
    record *const found = record_of(object, __func__);
    if (pool == NULL) {
        if (found->life != DETACHED) {
            fail(__func__, found, "the object is not detached, so its pool must be given");
        }
        autopool_wrapped.discard(NULL, found->proxy);
        free_record(found);
        return;
    }
    if (living_record(pool, object, __func__)->owned != autopool_wrapped.count(found->proxy)) {
        fail(__func__, found, "over-release: the object is still in a pool");
    }
    autopool_wrapped.discard(found->owner->inner, found->proxy);
    bury(found);
}

void autopool_retain(autopool *pool, void *object) {
    record *const found = living_record(pool, object, __func__);
    if (autopool_wrapped.count(found->proxy) == UINT32_MAX) {
        fail(__func__, found, "the count would overflow");
    }
    found->owned += 1;
    autopool_wrapped.retain(found->owner->inner, found->proxy);
}

void autopool_release(autopool *pool, void *object) {
    record *const found = living_record(pool, object, __func__);
    if (found->owned == 0) {
        fail(__func__, found, "over-release: every reference that is left belongs to a pool");
    }
    found->owned -= 1;
    autopool_wrapped.release(found->owner->inner, found->proxy);
}

void *autopool_autorelease(autopool *pool, void *object) {
    record *const found = living_record(pool, object, __func__);
    if (found->owned == 0) {
        fail(__func__, found, "over-autorelease: every reference that is left already belongs to a pool");
    }
    if (autopool_wrapped.autorelease(found->owner->inner, found->proxy) == NULL) {
        return NULL;
    }
    found->owned -= 1;
    return object;
}

bool autopool_push(autopool *pool, const char *name) {
    return autopool_wrapped.push(on_own_thread(pool, __func__, NULL)->inner, name);
}

void autopool_pop(autopool *pool) {
    checked_pool *const self = (checked_pool *)pool;
    autopool_wrapped.pop(idle_top(pool, __func__));
    if (self->inner->top->depth < self->drained_depth) {
        self->drained_depth = self->inner->top->depth;
        self->deeper_drains = 0;
    }
}

void autopool_drain(autopool *pool) {
    checked_pool *const self = (checked_pool *)pool;
    autopool *const inner = idle_top(pool, __func__);
    if (inner->top->depth > self->drained_depth) {
        self->drained_depth = inner->top->depth;
        if (++self->deeper_drains == DEEPER_DRAINS_TO_REPORT) {
            autopool_checked_print_unpopped(__func__, inner->top);
        }
    }
    autopool_wrapped.drain(inner);
}

void *autopool_new_detached(const autopool_class *type, size_t size) {
    record *const made = make_record(NULL, type, size);
    return made != NULL ? made + 1 : NULL;
}

void autopool_adopt(autopool *pool, void *object) {
    record *const found = record_of(object, __func__);
    checked_pool *const self = on_own_thread(pool, __func__, found);
    if (found->life != DETACHED) {
        fail(__func__, found, "the object already belongs to an autopool");
    }
    autopool_wrapped.adopt(self->inner, found->proxy);
    enrol(self, found);
}

void autopool_claim(autopool *pool) {
    ((checked_pool *)pool)->thread = autopool_system_thread_id();
}

size_t autopool_count(const autopool *pool, const void *object) {
    return autopool_wrapped.count(own_record(pool, object, __func__)->proxy);
}

/* NULL for the proxy of a C object. */
static const void *ref_of_entry(const void *entry) {
    return strcmp(autopool_header_of(entry)->type->name, REF_ENTRY_CLASS_NAME) == 0 ? *(void *const *)entry
                                                                                    : NULL;
}

/* Crosses off the Ref that is sought. */
static void match_ref(void *context, const void *entry) {
    const void **const sought = context;
    if (*(void *const *)entry == *sought && ref_of_entry(entry) != NULL) {
        *sought = NULL;
    }
}

bool autopool_checked_level_has_ref(const autopool_level *level, const void *ref) {
    const void *sought = ref;
    autopool_wrapped.visit(level, match_ref, (void *)&sought);
    return sought != ref;
}

/* Only a pool that C++ code opened can hold Refs. */
static bool is_ref(const autopool *pool, const void *object) {
    if (((const checked_pool *)pool)->inner->destroy_ref == NULL) {
        return false;
    }
    autopool_ref_lock();
    const ref_record *const found = autopool_checked_find(object, REF_OBJECT);
    const bool is_living = found != NULL && !found->is_dead;
    autopool_ref_unlock();
    return is_living;
}

bool autopool_in_top_pool(const autopool *pool, const void *object) {
    if (is_ref(pool, object)) {
        return autopool_checked_level_has_ref(on_own_thread(pool, __func__, NULL)->inner->top, object);
    }
    const record *const found = own_record(pool, object, __func__);
    return autopool_wrapped.contains(found->owner->inner, found->proxy, true);
}

bool autopool_in_any_pool(const autopool *pool, const void *object) {
    if (is_ref(pool, object)) {
        const autopool_level *level = on_own_thread(pool, __func__, NULL)->inner->top;
        while (level != NULL && !autopool_checked_level_has_ref(level, object)) {
            level = level->parent;
        }
        return level != NULL;
    }
    const record *const found = own_record(pool, object, __func__);
    return found->life == ALIVE && autopool_wrapped.count(found->proxy) > found->owned;
}

bool autopool_is_draining(const autopool *pool) {
    return autopool_wrapped.is_draining(on_own_thread(pool, __func__, NULL)->inner);
}

size_t autopool_depth(const autopool *pool) {
    return on_own_thread(pool, __func__, NULL)->inner->top->depth;
}

size_t autopool_bytes_held(const autopool *pool) {
    const checked_pool *const self = on_own_thread(pool, __func__, NULL);
    return autopool_wrapped.bytes_held(self->inner) + self->living_bytes;
}

static void print_proxied_entry(void *out, const void *proxy) {
    if (ref_of_entry(proxy) != NULL) {
        autopool_ref_print_entry(out, ref_of_entry(proxy));
        return;
    }
    const record *const found = *(record *const *)proxy;
    autopool_print_entry(out, found + 1, autopool_class_name(found->type), autopool_wrapped.count(proxy));
}

void autopool_dump(const autopool *pool, FILE *out) {
    autopool_wrapped.dump(on_own_thread(pool, __func__, NULL)->inner, out, print_proxied_entry);
}

autopool_description autopool_describe(void) {
    return autopool_wrapped.describe();
}
