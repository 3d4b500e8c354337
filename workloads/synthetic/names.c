#include "workloads/synthetic/names.h"

#include "workloads/support/quantity.h"
#include "workloads/support/text.h"
#include "workloads/synthetic/phases.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

size_t workload_find_class(const workload *loaded, const char *name, problem *why) {
    const char *names[LIMIT_WORKLOAD_CLASSES];
    for (size_t i = 0; i < loaded->class_count; ++i) {
        names[i] = loaded->classes[i].name;
    }
    return text_choose("class", name, names, loaded->class_count, why);
}

size_t workload_find_phase(const workload *loaded, const char *name, problem *why) {
    const char *names[LIMIT_WORKLOAD_PHASES];
    for (size_t i = 0; i < loaded->phase_count; ++i) {
        names[i] = loaded->phases[i].name;
    }
    return text_choose("phase", name, names, loaded->phase_count, why);
}

static bool is_class(const workload *loaded, const char *name) {
    for (size_t i = 0; i < loaded->class_count; ++i) {
        if (strcasecmp(name, loaded->classes[i].name) == 0) {
            return true;
        }
    }
    return false;
}

/* Cuts the count off "label x2" or "label x 2", and returns it. NULL if the item has none. */
static const char *cut_times(char *item) {
    for (char *at = item + strlen(item); at > item; --at) {
        if (tolower((uint8_t)*at) == 'x' && isspace((uint8_t)at[-1]) &&
            isdigit((uint8_t)at[1 + strspn(at + 1, " \t")])) {
            *at = '\0';
            return text_trim(at + 1);
        }
    }
    return nullptr;
}

static bool read_item(const workload *loaded, char *item, listed_class *listed, problem *why) {
    const char *const times_text = is_class(loaded, item) ? nullptr : cut_times(item);
    uint64_t times = 1;
    if (times_text != nullptr && !quantity_count(times_text, &times, why)) {
        return false;
    }
    *listed = (listed_class){(uint32_t)workload_find_class(loaded, text_trim(item), why), (uint32_t)times};
    if (times > LIMIT_CREATES_PER_FRAME) {
        return problem_set(why, "'%.64s' is past the limit of %d", times_text, LIMIT_CREATES_PER_FRAME);
    }
    return listed->index < loaded->class_count;
}

typedef struct class_list {
    listed_class items[LIMIT_CLASS_LIST_BYTES / 2];
    size_t count;
} class_list;

/* A class's name may itself have a comma, or end like a count, so the whole text is tried as a name first. */
static bool read_list(const workload *loaded, const char *text, class_list *list, problem *why) {
    char copy[LIMIT_CLASS_LIST_BYTES + 1];
    memcpy(copy, text, strlen(text) + 1);
    const char *const separators = is_class(loaded, text) ? "" : ",";
    list->count = 0;
    for (char *rest = copy; rest != nullptr;) {
        char *const item = text_trim(strsep(&rest, separators));
        if (*item != '\0' && !read_item(loaded, item, &list->items[list->count++], why)) {
            return false;
        }
    }
    return true;
}

static bool read_children(const workload *loaded, workload_class *type, problem *why) {
    const bool is_auto = type->children == WORKLOAD_UNBOUNDED;
    /* In format 1, `child` names one class, and does nothing without `children`. */
    const bool is_list = strchr(type->child, ',') != nullptr || strchr(type->child, ' ') != nullptr;
    if (type->children == 0 ||
        (is_auto && loaded->format == 1 && (!is_list || is_class(loaded, type->child)))) {
        return true;
    }
    class_list list;
    if (!read_list(loaded, type->child, &list, why)) {
        return false;
    }
    if (list.count == 0 && !is_auto) {
        return problem_set(why, "it has children, but no key 'child' names their class");
    }
    if (list.count > LIMIT_CHILD_KINDS) {
        return problem_set(why, "child: past the limit of %d kinds", LIMIT_CHILD_KINDS);
    }
    for (size_t i = 0; i < list.count; ++i) {
        const uint64_t times = list.items[i].times * (is_auto ? 1 : type->children);
        if (times > LIMIT_CREATES_PER_FRAME) {
            return problem_set(why, "its tree is past the limit of %d objects", LIMIT_CREATES_PER_FRAME);
        }
        if (times != 0) {
            type->child_kinds[type->child_kind_count++] =
                (listed_class){list.items[i].index, (uint32_t)times};
        }
    }
    return true;
}

static bool read_phase_classes(const workload *loaded, workload_phase *phase, problem *why) {
    class_list list;
    if (!read_list(loaded, phase->classes, &list, why)) {
        return false;
    }
    for (size_t i = 0; i < loaded->class_count; ++i) {
        phase->class_weights[i] = list.count == 0;
    }
    for (const listed_class *item = list.items; item < list.items + list.count; ++item) {
        if (phase->class_weights[item->index] != 0) {
            return problem_set(why, "classes: '%s' is listed twice", loaded->classes[item->index].name);
        }
        phase->class_weights[item->index] = item->times;
    }
    return true;
}

bool workload_read_lists(workload *loaded, const char *path, problem *why) {
    for (workload_class *type = loaded->classes; type < loaded->classes + loaded->class_count; ++type) {
        if (!read_children(loaded, type, why)) {
            return problem_at(why, path, type->line, "class '%s': %s", type->name, why->text);
        }
    }
    for (workload_phase *phase = loaded->phases; phase < loaded->phases + loaded->phase_count; ++phase) {
        if (!read_phase_classes(loaded, phase, why)) {
            return phase_problem(phase, path, why);
        }
    }
    return true;
}
