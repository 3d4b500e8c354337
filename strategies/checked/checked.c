/* The checked build: a layer in front of any backend that names a mistake at the call that makes it.
 *
 * The user's object lives here, behind a record, and the backend counts a small proxy for it. So a dead
 * object can be held back from reuse, whatever the backend would have done with its memory. */
#include "records.h"

#include <stdarg.h>

/* Its address tells threads apart. */
static _Thread_local char this_thread;

__attribute__((format(printf, 3, 4))) _Noreturn static void fail(const char *call, const record *about,
                                                                 const char *format, ...) {
    fprintf(stderr, "autopool: %s: ", call);
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it misses va_start after its first file. */
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    if (about != NULL) {
        fprintf(stderr, " (%s at %p)", about->class_name, (const void *)(about + 1));
    }
    fputc('\n', stderr);
    abort();
}

static checked_pool *on_own_thread(const autopool *pool, const char *call, const record *about) {
    checked_pool *const self = (checked_pool *)(uintptr_t)pool;
    if (self->thread != &this_thread) {
        fail(call, about, "wrong thread: called on thread %p, but the pool belongs to thread %p",
             (const void *)&this_thread, (const void *)self->thread);
    }
    return self;
}

static record *record_of(const void *object, const char *call) {
    record *const found = object != NULL ? (record *)(uintptr_t)object - 1 : NULL;
    if (found == NULL || found->magic != RECORD_MAGIC) {
        fail(call, NULL, "%p is a long dead object, or no object", object);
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
    strncpy(made->class_name, autopool_class_name(type), sizeof made->class_name - 1);
    return made;
}

static void *make_object(autopool *pool, const autopool_class *type, size_t size, const char *call) {
    if (((checked_pool *)pool)->thread != &this_thread) {
        fail(call, NULL, "wrong thread: a %s is made on thread %p, but the pool belongs to thread %p",
             autopool_class_name(type), (const void *)&this_thread,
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
        fail(call, NULL, "a finalizer drains the pool that is being drained");
    }
    return inner;
}

autopool *autopool_open(void) {
    checked_pool *const self = calloc(1, sizeof *self);
    if (self == NULL || (self->inner = autopool_wrapped.open()) == NULL) {
        free(self);
        return NULL;
    }
    self->thread = &this_thread;
    return (autopool *)self;
}

size_t autopool_close(autopool *pool) {
    checked_pool *const self = (checked_pool *)pool;
    autopool *const inner = idle_top(pool, __func__);
    for (size_t depth = inner->top->depth; depth > 0; --depth) {
        autopool_wrapped.pop(inner);
    }
    size_t alive = 0;
    for (record *survivor = self->living; survivor != NULL; survivor = survivor->next) {
        autopool_wrapped.discard(inner, survivor->proxy);
        alive += 1;
    }
    if (alive != 0) {
        fprintf(stderr, "autopool: %s: %zu still alive\n", __func__, alive);
        print_classes(self->living, alive);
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
    autopool_wrapped.pop(idle_top(pool, __func__));
}

void autopool_drain(autopool *pool) {
    autopool_wrapped.drain(idle_top(pool, __func__));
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
    ((checked_pool *)pool)->thread = &this_thread;
}

size_t autopool_count(const autopool *pool, const void *object) {
    return autopool_wrapped.count(own_record(pool, object, __func__)->proxy);
}

bool autopool_in_top_pool(const autopool *pool, const void *object) {
    const record *const found = own_record(pool, object, __func__);
    return autopool_wrapped.contains(found->owner->inner, found->proxy, true);
}

bool autopool_in_any_pool(const autopool *pool, const void *object) {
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
    const record *const found = *(record *const *)proxy;
    autopool_print_entry(out, found + 1, found->type, autopool_wrapped.count(proxy));
}

void autopool_dump(const autopool *pool, FILE *out) {
    autopool_wrapped.dump(on_own_thread(pool, __func__, NULL)->inner, out, print_proxied_entry);
}

autopool_description autopool_describe(void) {
    return autopool_wrapped.describe();
}
