#include "harness/stats/series.h"

#include <string.h>

static const char *value_at(const run_data *run, size_t case_index, const series_axis *axis) {
    const char *const value = json_string_value(json_object_get(run->cases[case_index].varied, axis->key));
    return value != NULL ? value : "";
}

static void find_axes(series *of) {
    const char *key = NULL;
    const json_t *unused = NULL;
    of->axes = NEW_ARRAY(series_axis, json_object_size(of->first->varied));
    json_object_foreach(of->first->varied, key, unused) {
        series_axis *const axis = &of->axes[of->axis_count];
        *axis = (series_axis){key, NEW_ARRAY(const char *, of->case_count), 0};
        json_t *const seen = or_exit(json_object());
        for (size_t index = 0; index < of->case_count; ++index) {
            const char *const value = value_at(of->run, of->cases[index], axis);
            if (json_object_get(seen, value) == NULL) {
                json_object_set_new(seen, value, json_true());
                axis->values[axis->count++] = value;
            }
        }
        json_decref(seen);
        if (axis->count > 1) {
            ++of->axis_count;
        } else { /* a key that is only set is no axis */
            free(axis->values);
        }
    }
}

series_list series_find(const run_data *run) {
    series_list list = {NEW_ARRAY(series, run->case_count), 0};
    json_t *const numbers = or_exit(json_object());
    for (size_t at = 0; at < run->case_count; ++at) {
        const run_case *const item = &run->cases[at];
        char *const name = text_format("%s\n%s", item->workload, item->series);
        if (json_object_get(numbers, name) == NULL) {
            json_object_set_new(numbers, name, json_integer((json_int_t)list.count));
            list.items[list.count++] = (series){.run = run, .first = item};
        }
        series *const of = &list.items[json_integer_value(json_object_get(numbers, name))];
        of->cases = or_exit(realloc(of->cases, (of->case_count + 1) * sizeof *of->cases));
        of->cases[of->case_count++] = at;
        free(name);
    }
    json_decref(numbers);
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
