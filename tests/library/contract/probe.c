#include "contract.h"

#include <string.h>

static void finalize_probe(autopool *pool, void *object) {
    probe *const self = object;
    *self->deaths += 1;
    if (self->action != NULL) {
        self->action(pool, self);
    }
}

const autopool_class probe_class = {"Probe", sizeof(probe), finalize_probe};

probe *probe_make(object_maker make, autopool *pool, size_t *deaths, probe_action action, probe *other) {
    probe *const made = make(pool, &probe_class);
    CHECK(made != NULL);
    made->deaths = deaths;
    made->action = action;
    made->other = other;
    return made;
}

probe *probe_new(autopool *pool, size_t *deaths) {
    return probe_make(autopool_new, pool, deaths, NULL, NULL);
}

probe *probe_create(autopool *pool, size_t *deaths) {
    return probe_make(autopool_create, pool, deaths, NULL, NULL);
}

void probe_release_other(autopool *pool, probe *self) {
    if (self->other != NULL) {
        autopool_release(pool, self->other);
    }
}

static unsigned char stamp_byte(uint64_t mark) {
    return (unsigned char)(1 + mark % 251);
}

void *stamp(void *object, size_t size, uint64_t mark) {
    CHECK(object != NULL);
    CHECK((uintptr_t)object % AUTOPOOL_ALIGNMENT == 0);
    return memset(object, stamp_byte(mark), size);
}

bool has_stamp(const void *object, size_t size, uint64_t mark) {
    const unsigned char *const bytes = object;
    return size == 0 || (bytes[0] == stamp_byte(mark) && memcmp(bytes, bytes + 1, size - 1) == 0);
}
