#include "workloads/synthetic/trees.h"

#include "workloads/object.h"

/* A rough model of cost, only to choose a count of frames that is the same on every machine and backend. */
static const double ns_per_call = 10, ns_per_byte = 0.03, ns_per_visit = 5, ns_per_visited_word = 1.5;
enum { ALLOCATOR_BYTES = 32 }; /* what an allocator and a pool may add to each allocation */

static tree_totals totals_alone(const workload_class *type) {
    const double bytes =
        (double)(type->size + ALLOCATOR_BYTES + type->side_allocations * (type->side_size + ALLOCATOR_BYTES));
    const double temporary_bytes = (double)(type->temporary_allocations * type->side_size);
    const double calls =
        (double)(type->autoreleases + type->side_allocations + type->temporary_allocations) + type->traffic;
    const visit_pattern visit = visit_pattern_of(object_body_bytes(type->size), type->reads, type->writes);
    return (tree_totals){.objects = 1,
                         .bytes = bytes,
                         .make_ns = calls * ns_per_call + (bytes + temporary_bytes) * ns_per_byte,
                         .visit_ns = ns_per_visit + visit.words * ns_per_visited_word};
}

/* False if it goes more than `levels_left` deep, as a circle does. */
static bool add_up(workload *loaded, workload_class *type, uint32_t levels_left) {
    if (type->tree.objects > 0) {
        return type->tree.levels <= levels_left;
    }
    tree_totals sum = totals_alone(type);
    for (const listed_class *kind = type->child_kinds; kind < type->child_kinds + type->child_kind_count;
         ++kind) {
        workload_class *const child = &loaded->classes[kind->index];
        if (levels_left == 0 || !add_up(loaded, child, levels_left - 1)) {
            return false;
        }
        sum.objects += kind->times * child->tree.objects;
        sum.bytes += kind->times * (child->tree.bytes + sizeof(void *));
        sum.make_ns += kind->times * child->tree.make_ns;
        sum.visit_ns += kind->times * child->tree.visit_ns;
        sum.levels = child->tree.levels < sum.levels ? sum.levels : child->tree.levels + 1;
    }
    type->tree = sum;
    return true;
}

static bool check_tree(workload *loaded, workload_class *type, problem *why) {
    if (!add_up(loaded, type, LIMIT_CHILD_DEPTH)) {
        return problem_set(why, "its children go round in a circle, or past the limit of %d levels",
                           LIMIT_CHILD_DEPTH);
    }
    if (type->tree.objects > LIMIT_CREATES_PER_FRAME) {
        return problem_set(why, "its tree is past the limit of %d objects", LIMIT_CREATES_PER_FRAME);
    }
    return type->finalizer == TOGGLE_ON || type->side_allocations + type->child_kind_count == 0 ||
           problem_set(why, "it needs a finalizer to free its side allocations and children");
}

bool workload_add_up_trees(workload *loaded, const char *path, problem *why) {
    for (workload_class *type = loaded->classes; type < loaded->classes + loaded->class_count; ++type) {
        if (!check_tree(loaded, type, why)) {
            return problem_at(why, path, type->line, "class '%s': %s", type->name, why->text);
        }
        loaded->has_finalizers |= type->finalizer == TOGGLE_ON;
    }
    return true;
}
