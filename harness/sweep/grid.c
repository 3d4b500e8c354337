#include "harness/sweep/grid.h"

#include "workloads/input_limits.h"
#include "workloads/support/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool add_key(grid *self, const char *text, problem *why) {
    const char *const equals = strchr(text, '=');
    if (equals == nullptr) {
        return problem_set(why, "--vary %s: expected KEY=V1,V2", text);
    }
    if (self->keys.count == MOST_VARIED_KEYS) {
        return problem_set(why, "past the limit of %d varied keys", MOST_VARIED_KEYS);
    }
    text_list *const values = &self->values[self->keys.count];
    char *const typed = text_format("%.*s", (int)(equals - text), text);
    char *const key = texts_add(&self->keys, "%s", text_trim(typed));
    free(typed);
    for (char *letter = strrchr(key, '.') != nullptr ? strrchr(key, '.') : key; *letter != '\0'; ++letter) {
        *letter = (char)tolower((uint8_t)*letter);
    }
    texts_add_split(values, equals + 1);
    for (size_t i = 0; i + 1 < self->keys.count; ++i) {
        if (strcasecmp(self->keys.items[i], key) == 0) {
            return problem_set(why, "--vary %s: the key is varied twice", text);
        }
    }
    for (size_t i = 0; i < values->count; ++i) {
        if (values->items[i][0] == '0' && isdigit((uint8_t)values->items[i][1])) {
            return problem_set(
                why, "--vary %s: '%s' looks like part of a number, but commas part the values: write 1000",
                text, values->items[i]);
        }
    }
    return true;
}

bool grid_read(grid *self, const text_list *varied, const run_plan *plan, problem *why) {
    *self = (grid){0};
    double points = 1;
    for (size_t i = 0; i < varied->count; ++i) {
        if (!add_key(self, varied->items[i], why)) {
            return false;
        }
        points *= (double)self->values[i].count;
    }
    const double per_case = (double)(plan->backend_count * plan->allocator_count * plan->rounds);
    if ((points + (double)plan->case_count) * per_case > LIMIT_MEASUREMENTS) {
        return problem_set(why,
                           "the sweep is past the limit of %d measurements (workloads, times points, "
                           "backends, allocators and rounds)",
                           LIMIT_MEASUREMENTS);
    }
    self->point_count = (size_t)points;
    return true;
}

void grid_free(grid *self) {
    for (size_t i = 0; i < self->keys.count; ++i) {
        texts_free(&self->values[i]);
    }
    texts_free(&self->keys);
}

run_case *grid_add_case(const grid *self, size_t point, run_plan *plan) {
    run_case made = {.point = "", .series = ""};
    size_t points_per_value = self->point_count;
    for (size_t i = 0; i < self->keys.count; ++i) {
        const text_list *const values = &self->values[i];
        points_per_value /= values->count;
        const char *const key = texts_add(&made.keys, "%s", self->keys.items[i]);
        const char *const value =
            texts_add(&made.values, "%s", values->items[point / points_per_value % values->count]);
        made.point = texts_add(&plan->texts, "%s%s%s=%s", made.point, i != 0 ? ";" : "", key, value);
        made.series = texts_add(&plan->texts, "%s%s%s", made.series, i != 0 ? ";" : "", key);
    }
    LIST_APPEND(plan->cases, plan->case_count, made);
    return &plan->cases[plan->case_count - 1];
}
