#include "model.h"

#include "allocator.h"

#include "workloads/support/random.h"

typedef struct entry {
    model_object *object;
    bool loose;
} entry;

typedef struct level {
    size_t first_entry;
    bool draining;
} level;

model_state model;

static model_object records[MODEL_OBJECTS];
static model_object *buckets[MODEL_OBJECTS]; /* objects that await their finalizer, by address */
static entry entries[MODEL_ENTRIES];         /* of all pools, the top one's last */
static level levels[MODEL_LEVELS + 1];
static size_t entry_count;
static size_t drains_running;

static model_object **find(const void *address) {
    model_object **link = &buckets[random_mix((uintptr_t)address) % MODEL_OBJECTS];
    while (*link != NULL && (*link)->address != address) {
        link = &(*link)->next_in_bucket;
    }
    return link;
}

static bool has_finalizer(const model_object *object) {
    return object->kind->type.finalize != NULL;
}

static bool is_held(const model_object *object) {
    return object->owned + object->firm != 0;
}

static void check_contents(const model_object *object) {
    CHECK(has_stamp(object->address, object->size, object->serial));
}

static void mark_dead(model_object *object) {
    object->alive = false;
    if (has_finalizer(object)) {
        *find(object->address) = object->next_in_bucket;
    }
}

/* Gives up the record of an object that nothing refers to, which must have died by now. */
static void settle(model_object *object) {
    if (is_held(object) || object->loose != 0) {
        return;
    }
    if (object->alive && has_finalizer(object)) {
        CHECK(model.finalizer_depth == AUTOPOOL_MAX_FINALIZER_DEPTH);
        return;
    }
    object->alive = false;
    object->kind->instances -= 1;
    model_object *const last = model.objects[--model.object_count];
    model.objects[last->place = object->place] = last;
    model.objects[model.object_count] = object;
}

static void finalize(autopool *pool, void *address, void (*called_as)(autopool *, void *)) {
    model_object *const object = *find(address);
    CHECK(object != NULL && !is_held(object));
    CHECK(pool == model.pool && called_as == object->kind->type.finalize);
    CHECK(model.finalizer_depth < AUTOPOOL_MAX_FINALIZER_DEPTH);
    mark_dead(object);
    model.finalizer_depth += 1;
    if (model.in_finalizer != NULL) {
        model.in_finalizer();
    }
    model.finalizer_depth -= 1;
    check_contents(object);
    stamp(address, object->size, object->serial + 1);
    settle(object);
}

static void first_finalizer(autopool *pool, void *address) {
    finalize(pool, address, first_finalizer);
}

static void second_finalizer(autopool *pool, void *address) {
    finalize(pool, address, second_finalizer);
}

void model_define(model_class *kind, size_t size, uint32_t finalizer) {
    void (*const finalizers[])(autopool *, void *) = {NULL, first_finalizer, second_finalizer};
    kind->type = (autopool_class){"Modelled", size, finalizers[finalizer]};
}

/* Begins a call that may fail, and returns what `succeeded` needs. */
static uint64_t attempt(void) {
    model.calls += 1;
    return allocator_now().refusals;
}

static bool succeeded(bool result, uint64_t refusals_before) {
    CHECK(result || allocator_now().refusals > refusals_before);
    return result;
}

static void add_entry(model_object *object) {
    const bool loose = levels[model.depth].draining;
    entries[entry_count++] = (entry){object, loose};
    object->owned -= 1;
    *(loose ? &object->loose : &object->firm) += 1;
}

static void *make(model_origin origin, const autopool_class *type, size_t size) {
    switch (origin) {
    case BY_CREATE:
        return autopool_create(model.pool, type);
    case BY_NEW:
        return autopool_new(model.pool, type);
    case BY_NEW_SIZED:
        return autopool_new_sized(model.pool, type, size);
    default:
        return autopool_new_detached(type, size);
    }
}

model_object *model_make(model_origin origin, model_class *kind, size_t size) {
    if (model.object_count == MODEL_OBJECTS || entry_count == MODEL_ENTRIES) {
        return NULL;
    }
    const uint64_t refusals = attempt();
    void *const address = make(origin, &kind->type, size);
    if (!succeeded(address != NULL, refusals)) {
        return NULL;
    }
    const size_t place = model.object_count++;
    model_object *const object = model.objects[place] != NULL ? model.objects[place] : &records[place];
    model.objects[place] = object;
    *object = (model_object){.address = address,
                             .size = origin <= BY_NEW ? kind->type.size : size,
                             .serial = model.calls,
                             .kind = kind,
                             .owned = 1,
                             .alive = true,
                             .place = place};
    kind->instances += 1;
    stamp(address, object->size, object->serial);
    CHECK(*find(address) == NULL);
    if (has_finalizer(object)) {
        *find(address) = object;
    }
    if (origin == BY_CREATE) {
        add_entry(object);
    } else if (origin == BY_ADOPTION) {
        autopool_adopt(model.pool, address);
    }
    return object;
}

void model_retain(model_object *object) {
    /* Only a finalizer can tell a weak pointer that its object has gone. */
    if (object->alive && (is_held(object) || has_finalizer(object))) {
        model.calls += 1;
        object->owned += 1;
        autopool_retain(model.pool, object->address);
    }
}

void model_release(model_object *object) {
    if (object->owned == 0) {
        return;
    }
    model_inspect(object);
    model.calls += 1;
    object->owned -= 1;
    const uint64_t serial = object->serial;
    autopool_release(model.pool, object->address);
    if (object->serial == serial && object->alive) {
        settle(object);
    }
}

void model_autorelease(model_object *object) {
    if (object->owned != 0 && entry_count < MODEL_ENTRIES) {
        const uint64_t refusals = attempt();
        const void *const result = autopool_autorelease(model.pool, object->address);
        if (succeeded(result != NULL, refusals)) {
            CHECK(result == object->address);
            add_entry(object);
        }
    }
}

void model_discard(model_object *object) {
    if (object->owned != 0 && object->firm + object->loose == 0) {
        model_inspect(object);
        model.calls += 1;
        object->owned = 0;
        mark_dead(object);
        autopool_discard(model.pool, object->address);
        settle(object);
    }
}

void model_inspect(model_object *object) {
    CHECK(autopool_depth(model.pool) == model.depth);
    CHECK(autopool_is_draining(model.pool) == (drains_running != 0));
    if (is_held(object)) {
        check_contents(object);
        const size_t count = autopool_count(model.pool, object->address);
        CHECK(count >= object->owned + object->firm && count <= object->owned + object->firm + object->loose);
    }
}

void model_search(model_object *object) {
    if (!is_held(object)) {
        return;
    }
    bool surely = false;
    bool perhaps = false;
    for (size_t i = levels[model.depth].first_entry; i < entry_count; ++i) {
        perhaps |= entries[i].object == object;
        surely |= entries[i].object == object && !entries[i].loose;
    }
    CHECK(autopool_in_top_pool(model.pool, object->address) ? perhaps : !surely);
    const bool pending = autopool_count(model.pool, object->address) > object->owned;
    const bool may_be_missed = drains_running != 0 && object->firm == 0;
    CHECK(autopool_in_any_pool(model.pool, object->address) ? pending : !pending || may_be_missed);
}

bool model_push(void) {
    const uint64_t refusals = attempt();
    if (model.depth == MODEL_LEVELS || !succeeded(autopool_push(model.pool, "modelled"), refusals)) {
        return false;
    }
    levels[++model.depth] = (level){entry_count, false};
    return true;
}

/* Follows `call` as it releases the entries from `first` on, and with `to_empty` those that it adds. */
static void release_entries(void (*call)(autopool *), size_t first, bool to_empty) {
    for (size_t i = first; i < entry_count; ++i) {
        entries[i].object->firm -= !entries[i].loose;
        entries[i].object->loose += !entries[i].loose;
        entries[i].loose = true;
    }
    const size_t due = entry_count;
    model.calls += 1;
    drains_running += 1;
    levels[model.depth].draining = true;
    call(model.pool);
    levels[model.depth].draining = false;
    drains_running -= 1;

    const size_t end = entry_count;
    entry_count = first;
    for (size_t i = first; i < end; ++i) {
        if (i < due || to_empty) {
            entries[i].object->loose -= 1;
            settle(entries[i].object);
        } else {
            entries[entry_count++] = entries[i];
        }
    }
}

void model_drain(void) {
    release_entries(autopool_drain, levels[model.depth].first_entry, false);
}

void model_pop(void) {
    release_entries(autopool_pop, levels[model.depth].first_entry, true);
    model.depth -= model.depth > 1;
}

bool model_open(void) {
    const uint64_t refusals = attempt();
    model.pool = autopool_open();
    model.depth = 1;
    return succeeded(model.pool != NULL, refusals);
}

static void close_empty(autopool *pool) {
    CHECK(autopool_close(pool) == 0);
}

void model_close(void) {
    model.in_finalizer = NULL;
    for (size_t i = model.object_count; i-- > 0;) {
        for (model_object *const object = model.objects[i]; object->owned != 0;) {
            model_release(object);
        }
    }
    release_entries(close_empty, 0, true);
    CHECK(model.object_count == 0);
}
