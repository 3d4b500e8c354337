#include "harness/stats/series.h"

#include <string.h>

static const char *value_at(const run_data *run, size_t case_index, const series_axis *axis) {
    const run_case *const item = &run->cases[case_index];
    const size_t position = texts_find(&item->keys, axis->key);
    return position != TEXT_ABSENT ? item->values.items[position] : "";
}

static void add_value(series_axis *axis, const char *value) {
    for (size_t position = 0; position < axis->count; ++position) {
        if (strcmp(axis->values[position], value) == 0) {
            return;
        }
    }
    LIST_APPEND(axis->values, axis->count, value);
}

static void find_axes(series *of) {
    for (size_t key = 0; key < of->first->keys.count; ++key) {
        series_axis axis = {.key = of->first->keys.items[key]};
        for (size_t index = 0; index < of->case_count; ++index) {
            add_value(&axis, value_at(of->run, of->cases[index], &axis));
        }
        if (axis.count > 1) {
            LIST_APPEND(of->axes, of->axis_count, axis);
        } else { /* a key that is only set is no axis */
            free(axis.values);
        }
    }
}

static series *series_of(series_list *list, const run_data *run, const run_case *item) {
    for (size_t index = list->count; index-- > 0;) {
        const run_case *const first = list->items[index].first;
        if (first->first_of_workload == item->first_of_workload && strcmp(first->series, item->series) == 0) {
            return &list->items[index];
        }
    }
    list->items[list->count] = (series){.run = run, .first = item};
    return &list->items[list->count++];
}

series_list series_find(const run_data *run) {
    series_list list = {NEW_ARRAY(series, run->case_count), 0};
    for (size_t at = 0; at < run->case_count; ++at) {
        series *const of = series_of(&list, run, &run->cases[at]);
        LIST_APPEND(of->cases, of->case_count, at);
    }
    for (size_t index = 0; index < list.count; ++index) {
        find_axes(&list.items[index]);
    }
    return list;
}

void series_free(series_list *list) {
    for (series *of = list->items; of < list->items + list->count; ++of) {
        for (size_t index = 0; index < of->axis_count; ++index) {
            free(of->axes[index].values);
        }
        free(of->axes);
        free(of->cases);
    }
    free(list->items);
}

static bool is_at(const run_data *run, size_t case_index, const series_axis *axis, size_t position) {
    return strcmp(value_at(run, case_index, axis), axis->values[position]) == 0;
}

case_mix series_slice(const series *of, const series_axis *axis, size_t position) {
    case_mix slice = {.run = of->run};
    for (size_t index = 0; index < of->case_count; ++index) {
        if (is_at(of->run, of->cases[index], axis, position)) {
            mix_add(&slice, of->cases[index], 1);
        }
    }
    return slice;
}

void series_narrow(case_mix *slice, const series_axis *axis, size_t position) {
    size_t kept = 0;
    for (size_t index = 0; index < slice->count; ++index) {
        if (is_at(slice->run, slice->cases[index].index, axis, position)) {
            slice->cases[kept++] = slice->cases[index];
        }
    }
    slice->count = kept;
}
