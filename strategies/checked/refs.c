/* The calls of ref.h in the checked build. Each autorelease puts a small object in the backend's pool, so
 * that this layer knows how many of a Ref's references belong to pools. */
#include "pools.h"
#include "ref_records.h"

#include <autopool/ref_state.h>

static subject subject_of(const ref_record *record) {
    return (subject){record->address, record->name_source != NULL ? record->class_name : "Ref",
                     record->is_from_typeid, NULL, record->made_at};
}

/* With the lock held. It is let go first, since a handler of SIGABRT may use Refs. */
_Noreturn static void fail(const char *call, const ref_record *record, const char *cause) {
    const subject about = subject_of(record);
    autopool_ref_unlock();
    autopool_checked_fail(call, &about, "%s", cause);
}

static void note_class(ref_record *record, const autopool_ref_calls *calls) {
    const char *const name = calls->class_name(record->address, &record->is_from_typeid);
    if (name != record->name_source) {
        record->name_source = name;
        snprintf(record->class_name, sizeof record->class_name, "%s", name);
    }
}

/* Takes the lock. The Ref may be in its destructor. */
static ref_record *lock_existing(const void *ref, const char *call) {
    autopool_ref_lock();
    ref_record *const record = autopool_checked_find(ref, REF_OBJECT);
    if (record == NULL) {
        autopool_ref_unlock();
        autopool_checked_fail(call, NULL, "%p is a long dead object, or no object", ref);
    }
    if (record->is_dead) {
        fail(call, record, "dead object: its last reference has gone; was it kept without a retain?");
    }
    return record;
}

static ref_record *lock_living(const void *ref, const char *call, autopool_ref_binder bind) {
    ref_record *const record = lock_existing(ref, call);
    if (*autopool_ref_count(ref) == 0) {
        fail(call, record, "dead object: its destructor is running");
    }
    autopool_ref_calls calls;
    bind(&calls);
    note_class(record, &calls);
    return record;
}

static void release_entry(autopool *inner, void *entry) {
    void *const ref = *(void **)entry;
    ref_record *const record = lock_existing(ref, "autopool_drain");
    record->pending -= 1;
    autopool_ref_unlock();
    if (--*autopool_ref_count(ref) == 0) {
        autopool_ref_destroy(ref, inner->destroy_ref);
    }
}

static const autopool_class entry_class = {REF_ENTRY_CLASS_NAME, sizeof(void *), release_entry};

static bool add(autopool *pool, autopool_level *level, void *ref, autopool_ref_binder bind) {
    const char *const call = "autopool_autorelease";
    autopool *const inner = autopool_checked_own_pool(pool, call, NULL)->inner;
    ref_record *const record = lock_living(ref, call, bind);
    if (record->pending >= *autopool_ref_count(ref)) {
        fail(call, record, "over-autorelease: every reference that is left already belongs to a pool");
    }
    autopool_ref_unlock();
    void **const entry = autopool_wrapped.new_sized(inner, &entry_class, sizeof(void *));
    if (entry == NULL) {
        return false;
    }
    *entry = ref;
    if (!autopool_wrapped.add_as_ref(inner, level, (void *)entry)) {
        autopool_wrapped.discard(inner, (void *)entry);
        return false;
    }
    record->pending += 1;
    return true;
}

static void drain(autopool *pool, autopool_level *level) {
    autopool *const inner = autopool_checked_own_pool(pool, "autopool_drain", NULL)->inner;
    if (level == inner->top) {
        autopool_drain(pool);
    } else {
        autopool_wrapped.drain_level(inner, level);
    }
}

typedef struct listing {
    uint16_t mark;
    subject *subjects; /* NULL while they are counted */
    size_t count;
} listing;

static void list_if_marked(void *context, ref_record *record) {
    listing *const list = context;
    if (record->kind != REF_OBJECT || record->mark != list->mark) {
        return;
    }
    if (list->subjects != NULL) {
        if (record->name_source == NULL) {
            note_class(record, autopool_ref_shared_calls());
        }
        list->subjects[list->count] = subject_of(record);
    }
    list->count += 1;
}

static subject *list_living(uint16_t mark, size_t *count) {
    listing list = {mark, NULL, 0};
    autopool_checked_visit_living(list_if_marked, &list);
    *count = list.count;
    list = (listing){mark, *count != 0 ? malloc(*count * sizeof(subject)) : NULL, 0};
    if (list.subjects != NULL) {
        autopool_checked_visit_living(list_if_marked, &list);
    }
    return list.subjects;
}

static size_t close_pools(autopool *pool, uint16_t mark) {
    return autopool_checked_close(pool, mark != AUTOPOOL_MARK_UNCOUNTED ? list_living : NULL, mark);
}

static autopool *inner_of(autopool *pool) {
    return ((checked_pool *)pool)->inner;
}

static const autopool_ref_backend checked_backend = {
    .describe = autopool_describe,
    .is_checked = true,
    .open = autopool_open,
    .close = close_pools,
    .claim = autopool_claim,
    .push = autopool_push,
    .pop = autopool_pop,
    .inner = inner_of,
    .add = add,
    .drain = drain,
    .contains = autopool_checked_level_has_ref,
};

const autopool_ref_backend *autopool_ref_linked_backend(void) {
    return &checked_backend;
}

void *autopool_ref_try_allocate(size_t size) {
    autopool_ref_thread *const thread = autopool_ref_this_thread(&checked_backend);
    void *const memory = thread != NULL && size <= PTRDIFF_MAX / 2 ? autopool_system_malloc(size) : NULL;
    if (memory == NULL) {
        return NULL;
    }
    autopool_ref_lock();
    ref_record *const record = autopool_checked_add(memory, REF_MEMORY);
    if (record != NULL) {
        record->bytes = size;
    }
    autopool_ref_unlock();
    if (record == NULL) {
        autopool_system_free(memory);
        return NULL;
    }
    thread->allocated += 1;
    return memory;
}

bool autopool_ref_try_free(void *memory, size_t size) {
    autopool_ref_lock();
    ref_record *const record = autopool_checked_find(memory, REF_MEMORY);
    if (record != NULL && (record->is_dead || record->bytes != size)) {
        fail("delete", record,
             record->is_dead ? "dead object: it is deleted twice" : "the size is not that of its new");
    }
    if (record != NULL) {
        autopool_checked_bury(record);
    }
    autopool_ref_unlock();
    return record != NULL;
}

void autopool_ref_construct(void *ref) {
    const uint16_t mark = autopool_ref_count_birth(&checked_backend);
    origin *const made_at = autopool_checked_origin();
    autopool_ref_lock();
    ref_record *const record = autopool_checked_add(ref, REF_OBJECT);
    if (record == NULL) {
        autopool_ref_unlock();
        autopool_checked_fail("Ref", NULL, "out of memory for the checked build's records");
    }
    record->mark = mark;
    record->made_at = made_at;
    autopool_ref_unlock();
    autopool_count_start(autopool_object_of_ref(ref), mark);
}

void autopool_ref_destruct(void *ref) {
    ref_record *const record = lock_existing(ref, "~Ref");
    if (record->pending != 0) {
        fail("~Ref", record, "over-release: the object is still in a pool");
    }
    autopool_checked_bury(record);
    autopool_ref_unlock();
    autopool_ref_count_death(autopool_ref_mark(ref));
}

uint32_t autopool_ref_get_count(const void *ref) {
    lock_existing(ref, "autopool_count");
    autopool_ref_unlock();
    return *autopool_ref_count(ref);
}

void autopool_ref_retain(void *ref, autopool_ref_binder bind) {
    const ref_record *const record = lock_living(ref, "autopool_retain", bind);
    if (*autopool_ref_count(ref) == UINT32_MAX) {
        fail("autopool_retain", record, "the count would overflow");
    }
    autopool_ref_unlock();
    *autopool_ref_count(ref) += 1;
}

void autopool_ref_release(void *ref, autopool_ref_destroyer destroy, autopool_ref_binder bind) {
    const ref_record *const record = lock_living(ref, "autopool_release", bind);
    if (record->pending >= *autopool_ref_count(ref)) {
        fail("autopool_release", record, "over-release: every reference that is left belongs to a pool");
    }
    autopool_ref_unlock();
    if (--*autopool_ref_count(ref) == 0) {
        autopool_ref_destroy(ref, destroy);
    }
}

bool autopool_ref_autorelease(void *ref, autopool_ref_binder bind) {
    autopool *const pool = autopool_ref_need_pool(bind);
    return pool != NULL && add(pool, inner_of(pool)->top, ref, bind);
}
