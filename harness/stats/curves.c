#include "harness/stats/curves.h"

#include <string.h>

/* A key is one of load if the objects a frame differ this much along it. */
constexpr double LEAST_OBJECTS_RANGE = 1.5;

/* A case, seen as a point along one of its keys. */
typedef struct keyed_case {
    const run_case *item;
    size_t key;
} keyed_case;

static int compare_sizes(size_t one, size_t other) {
    return (one > other) - (one < other);
}

/* 0 for two points of one curve. */
static int compare_curves(const keyed_case *one, const keyed_case *other) {
    int order = compare_sizes(one->item->first_of_workload, other->item->first_of_workload);
    order = order != 0 ? order : strcmp(one->item->series, other->item->series);
    order = order != 0 ? order : compare_sizes(one->item->keys.count, other->item->keys.count);
    order = order != 0 ? order : compare_sizes(one->key, other->key);
    for (size_t key = 0; order == 0 && key < one->item->keys.count; ++key) {
        order = key == one->key ? 0 : strcmp(one->item->values.items[key], other->item->values.items[key]);
    }
    return order;
}

static int compare_keyed_cases(const void *left, const void *right) {
    const keyed_case *const one = left;
    const keyed_case *const other = right;
    const int order = compare_curves(one, other);
    return order != 0 ? order : (one->item > other->item) - (one->item < other->item);
}

static int compare_first_points(const void *left, const void *right) {
    const curve *const one = left;
    const curve *const other = right;
    const int order = compare_sizes(one->points[0].case_index, other->points[0].case_index);
    return order != 0 ? order : strcmp(one->key, other->key);
}

/* `costs` has, for each setup that is the best or tied at all points so far, the sum of the logarithms of its
 * ratios to the best, and NaN for any other. Adds one more point, unless that would leave no setup. */
static bool add_point(const advice *given, double *costs, const ranking *order) {
    const size_t setups = run_setup_count(given->run);
    double *const sums = NEW_ARRAY(double, setups);
    bool has_any = false;
    for (size_t number = 0; number < setups; ++number) {
        sums[number] = NAN;
    }
    for (const ranked_setup *place = order->places; place < order->places + order->count; ++place) {
        const size_t number = run_setup_number(given->run, place->setup);
        sums[number] = place->tied ? costs[number] + log(place->ratio.value) : NAN;
        has_any = has_any || !isnan(sums[number]);
    }
    if (has_any) {
        memcpy(costs, sums, setups * sizeof *costs);
    }
    free(sums);
    return has_any;
}

/* The longest that starts at `first`. */
static stretch find_stretch(const advice *given, const curve *along, const ranking *orders, size_t first) {
    const run_data *const run = given->run;
    double *const costs = NEW_ARRAY(double, run_setup_count(run));
    stretch found = {.first = first, .last = first};
    add_point(given, costs, &orders[first]);
    while (found.last + 1 < along->point_count && add_point(given, costs, &orders[found.last + 1])) {
        ++found.last;
    }
    double least = INFINITY;
    for (size_t number = 0; number < run_setup_count(run); ++number) {
        if (costs[number] < least) {
            least = costs[number];
            found.winner = run_setup(run, number);
        }
    }
    free(costs);
    for (size_t position = first; position <= found.last; ++position) {
        const gain memory =
            advice_gain(given, along->points[position].case_index, found.winner, given->memory_metric);
        if (position == first || gain_price(memory).value > gain_price(found.memory).value) {
            found.memory = memory;
        }
    }
    return found;
}

typedef struct load_point {
    double objects, saving_ns;
} load_point;

static int compare_loads(const void *left, const void *right) {
    const double one = ((const load_point *)left)->objects;
    const double other = ((const load_point *)right)->objects;
    return (one > other) - (one < other);
}

/* The points are in order of load. The crossing is the last one, so that all points after it save enough. */
static break_even find_crossing(const load_point *points, size_t count, double least_ns) {
    size_t enough = count;
    while (enough > 0 && points[enough - 1].saving_ns >= least_ns) {
        --enough;
    }
    if (enough == 0 || enough == count) {
        return enough == 0 ? (break_even){BREAK_EVEN_BELOW, points[0].objects, NAN, NAN}
                           : (break_even){BREAK_EVEN_ABOVE, points[count - 1].objects, NAN, NAN};
    }
    const load_point fewer = points[enough - 1];
    const load_point more = points[enough];
    const double share = (least_ns - fewer.saving_ns) / (more.saving_ns - fewer.saving_ns);
    return (break_even){BREAK_EVEN_BETWEEN, fewer.objects + share * (more.objects - fewer.objects),
                        fewer.objects, more.objects};
}

static break_even find_break_even(const advice *given, const curve *along) {
    load_point *const points = NEW_ARRAY(load_point, along->point_count);
    size_t count = 0;
    for (const curve_point *point = along->points; point < along->points + along->point_count; ++point) {
        points[count] = (load_point){point->objects, given->cases[point->case_index].frame.saving.value};
        count += point->objects > 0 && !isnan(points[count].saving_ns);
    }
    qsort(points, count, sizeof *points, compare_loads);
    break_even found = {BREAK_EVEN_NONE, NAN, NAN, NAN};
    if (count > 1 && points[count - 1].objects >= LEAST_OBJECTS_RANGE * points[0].objects &&
        !setup_equals(given->winner.place->setup, given->today)) {
        found = find_crossing(points, count, LEAST_SAVING_SHARE * given->budget_ns);
    }
    free(points);
    return found;
}

static void add_curve(curve_list *list, const advice *given, const bool *admitted, const keyed_case *cases,
                      size_t count) {
    const run_data *const run = given->run;
    curve made = {.key = cases->item->keys.items[cases->key], .points = NEW_ARRAY(curve_point, count)};
    ranking *const orders = NEW_ARRAY(ranking, count);
    for (const keyed_case *each = cases; each < cases + count; ++each) {
        const size_t at = (size_t)(each->item - run->cases);
        case_mix only = {.run = run};
        mix_add(&only, at, 1);
        const ranking order = rank_setups(&only, given->metric, admitted);
        free(only.cases);
        if (order.count > 0) {
            orders[made.point_count] = order;
            made.points[made.point_count++] =
                (curve_point){at, each->item->values.items[each->key],
                              cell_objects(run_cell_at(run, at, order.places->setup))};
        } else {
            free(order.places);
        }
    }
    if (made.point_count > 1) {
        for (size_t first = 0; first < made.point_count;
             first = made.stretches[made.stretch_count - 1].last + 1) {
            const stretch found = find_stretch(given, &made, orders, first);
            LIST_APPEND(made.stretches, made.stretch_count, found);
        }
        made.break_even = find_break_even(given, &made);
        LIST_APPEND(list->items, list->count, made);
    } else {
        free(made.points);
    }
    for (size_t position = 0; position < made.point_count; ++position) {
        free(orders[position].places);
    }
    free(orders);
}

curve_list curves_find(const advice *given) {
    const run_data *const run = given->run;
    curve_list list = {0};
    keyed_case *cases = nullptr;
    size_t count = 0;
    for (const run_case *item = run->cases; item < run->cases + run->case_count; ++item) {
        for (size_t key = 0; given->verdict != VERDICT_NONE && key < item->keys.count; ++key) {
            LIST_APPEND(cases, count, ((keyed_case){item, key}));
        }
    }
    if (count == 0) {
        return list;
    }
    bool *const admitted = NEW_ARRAY(bool, run_setup_count(run));
    for (size_t number = 0; number < run_setup_count(run); ++number) {
        admitted[number] = given->exclusions[number].kind == EXCLUDED_NOT;
    }
    qsort(cases, count, sizeof *cases, compare_keyed_cases);
    for (size_t first = 0, end = 1; first < count; ++end) {
        if (end == count || compare_curves(&cases[first], &cases[end]) != 0) {
            add_curve(&list, given, admitted, &cases[first], end - first);
            first = end;
        }
    }
    if (list.count > 0) {
        qsort(list.items, list.count, sizeof *list.items, compare_first_points);
    }
    free(admitted);
    free(cases);
    return list;
}

void curves_free(curve_list *list) {
    for (size_t index = 0; index < list->count; ++index) {
        free(list->items[index].points);
        free(list->items[index].stretches);
    }
    free(list->items);
}
