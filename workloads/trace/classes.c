#include "workloads/trace/classes.h"

#include "workloads/trace/words.h"

#include <string.h>

static uint32_t *bucket_of(const class_table *self, const char *name) {
    uint32_t hash = 0;
    for (; *name != '\0'; ++name) {
        hash = (hash ^ lower_case(*name)) * UINT32_C(0x01000193);
    }
    return (uint32_t *)self->buckets.data + (hash ^ hash >> 16) % CLASS_BUCKETS;
}

const trace_class *classes_find(const class_table *self, const char *name) {
    const trace_class *alike = NULL;
    for (uint32_t link = self->count != 0 ? *bucket_of(self, name) : 0; link != 0;) {
        const trace_class *const type = classes_at(self, link - 1);
        if (strcmp(type->name, name) == 0) {
            return type;
        }
        alike = same_word(type->name, name) ? type : alike;
        link = type->next;
    }
    return alike;
}

trace_class *classes_add(class_table *self, const char *name) {
    if (self->count == 0 && mapped_extend(&self->buckets, CLASS_BUCKETS * sizeof(uint32_t)) == NULL) {
        return NULL;
    }
    trace_class *const type = mapped_extend(&self->items, sizeof *type);
    if (type != NULL) {
        memcpy(type->name, name, strlen(name) + 1);
        uint32_t *const bucket = bucket_of(self, name);
        type->next = *bucket;
        *bucket = ++self->count;
    }
    return type;
}
