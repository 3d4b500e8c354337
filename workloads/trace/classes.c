#include "workloads/trace/classes.h"

#include "workloads/object.h"
#include "workloads/support/quantity.h"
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
    const trace_class *alike = nullptr;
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

static trace_class *add(class_table *self, const char *name) {
    if (self->count == 0 && mapped_extend(&self->buckets, CLASS_BUCKETS * sizeof(uint32_t)) == nullptr) {
        return nullptr;
    }
    trace_class *const type = mapped_extend(&self->items, sizeof *type);
    if (type != nullptr) {
        memcpy(type->name, name, strlen(name) + 1);
        uint32_t *const bucket = bucket_of(self, name);
        type->next = *bucket;
        *bucket = ++self->count;
    }
    return type;
}

bool classes_index(const class_table *self, const char *name, uint16_t *index, problem *why) {
    const trace_class *const type = classes_find(self, name);
    if (type == nullptr) {
        return problem_set(why, "unknown class '%.128s': no 'class' line above declares it", name);
    }
    *index = (uint16_t)(type - classes_at(self, 0));
    return true;
}

bool classes_parse_bytes(const char *text, uint32_t *bytes, problem *why) {
    uint64_t size = 0;
    if (!word_number(text, &size) && !quantity_bytes(text, &size, why)) {
        return false;
    }
    *bytes = (uint32_t)size;
    return size <= LIMIT_OBJECT_BYTES ||
           problem_set(why, "%.64s is larger than %d MB, the limit", text, LIMIT_OBJECT_BYTES >> 20);
}

bool classes_declare(class_table *self, char *rest, problem *why) {
    const char *const name = take_word(&rest);
    /* The size may be two words, as in "4 KB". */
    char size_text[64] = "";
    const char *word = take_word(&rest);
    for (size_t used = 0; *word != '\0' && !same_word(word, "plain"); word = take_word(&rest)) {
        if (used + strlen(word) + 2 > sizeof size_text) {
            return problem_set(why, "'%.64s' is not a size", word);
        }
        used = (size_t)(stpcpy(stpcpy(size_text + used, used != 0 ? " " : ""), word) - size_text);
    }
    uint32_t size = 0;
    if (size_text[0] == '\0') {
        return problem_set(why, "expected 'class NAME BYTES', or 'class NAME BYTES plain'");
    }
    if (!expect_no_word(rest, why) || !classes_parse_bytes(size_text, &size, why)) {
        return false;
    }
    if (strlen(name) > LIMIT_NAME_BYTES) {
        return problem_set(why, "the name is longer than %d bytes, the limit", LIMIT_NAME_BYTES);
    }
    const trace_class *const known = classes_find(self, name);
    if (known != nullptr && strcmp(known->name, name) == 0) {
        return problem_set(why, "class '%s' is declared twice", name);
    }
    if (self->count == LIMIT_TRACE_CLASSES) {
        return problem_set(why, "more than %d classes, the limit", LIMIT_TRACE_CLASSES);
    }
    trace_class *const type = add(self, name);
    if (type == nullptr) {
        return problem_set(why, "out of memory");
    }
    type->size = size;
    type->visit = (visit_rule){VISIT_AUTO, VISIT_AUTO, 1};
    type->is_plain = *word != '\0';
    return true;
}
