#include "harness/report/advice_json.h"

#include "harness/report/advice_text.h"

static const char *const verdict_names[VERDICT_COUNT] = {"none", "unsure", "keep", "too small", "change"};

static json_t *number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *figure_json(figure of) {
    return json_pack("{s:o, s:o, s:o}", "value", number(of.value), "low", number(of.low), "high",
                     number(of.high));
}

/* Adds the setup's names to `rest`, or to nothing if that is NULL. */
static json_t *setup_json(const run_data *run, setup which, json_t *rest) {
    json_t *const object = json_pack("{s:s, s:s}", "backend", run->backends[which.backend].name, "allocator",
                                     run->allocators[which.allocator]);
    if (rest != NULL) {
        json_object_update_new(object, rest);
    }
    return object;
}

static json_t *case_json(const run_case *item, const char *key, json_t *value) {
    return json_pack("{s:s, s:s, s:o}", "workload", item->workload, "point", item->point, key, value);
}

static json_t *choice_json(const advice *given, const choice *made) {
    if (made->place == NULL) {
        return json_null();
    }
    return setup_json(given->run, made->place->setup,
                      json_pack("{s:s, s:b, s:o, s:o, s:o, s:o, s:o}", "effort",
                                effort_names[advice_effort(given, made->place->setup)], "tied",
                                made->place->tied, "speedup", figure_json(made->speedup), "saving",
                                figure_json(made->saving), "frame_saving_us",
                                figure_json(figure_scaled(made->frame_saving_ns, 1e-3)), "memory_ratio",
                                figure_json(made->memory_ratio), "memory_price_bytes",
                                figure_json(made->memory_price_bytes)));
}

static void append(json_t *root, const char *list, json_t *item) {
    json_array_append_new(json_object_get(root, list), item);
}

static void add_findings(json_t *root, const advice *given) {
    const run_data *const run = given->run;
    for (size_t place = 0; place < given->ranking.count; ++place) {
        const ranked_setup *const entry = &given->ranking.places[place];
        append(root, "ranking",
               setup_json(run, entry->setup,
                          json_pack("{s:o, s:b}", "ratio", figure_json(entry->ratio), "tied", entry->tied)));
        if (place > 0 && entry->tied) {
            append(root, "ties", setup_json(run, entry->setup, NULL));
        }
    }
    for (size_t index = 0; index < given->loss_count; ++index) {
        const loss *const lost = &given->losses[index];
        append(root, "losses",
               setup_json(run, lost->to,
                          case_json(&run->cases[lost->case_index], "ratio", figure_json(lost->ratio))));
    }
    json_object_set_new(root, "cheapest_tie", choice_json(given, &given->cheapest_tie));
    json_t *const efforts = json_object();
    for (effort level = EFFORT_ALLOCATOR; level < EFFORT_COUNT; ++level) {
        json_object_set_new(efforts, effort_names[level], choice_json(given, &given->by_effort[level]));
    }
    json_object_update_new(
        root,
        json_pack("{s:o, s:o, s:{s:b, s:s, s:s}, s:o, s:b}", "today",
                  setup_json(run, given->today, json_pack("{s:b}", "stands_in", given->today_stands_in)),
                  "by_effort", efforts, "finalizer_order", "changes", given->changes_order, "from",
                  run->backends[given->today.backend].drain_order, "to",
                  run->backends[given->winner.place->setup.backend].drain_order, "noise",
                  number(given->noise), "noisy", given->is_noisy));
}

json_t *advice_json(const advice *given) {
    const run_data *const run = given->run;
    json_t *const root = or_exit(
        json_pack("{s:s, s:o, s:[], s:s, s:f, s:O?, s:b, s:[], s:[], s:[], s:[]}", "verdict",
                  verdict_names[given->verdict], "winner", choice_json(given, &given->winner), "ties", "goal",
                  given->goal->name, "margin", TIE_MARGIN, "machine", json_object_get(run->shown, "machine"),
                  "finished", run->unmeasured == 0, "weights", "ranking", "excluded", "losses"));
    for (size_t index = 0; index < given->mix.count; ++index) {
        const weighted_case item = given->mix.cases[index];
        append(root, "weights", case_json(&run->cases[item.index], "weight", number(item.weight)));
    }
    for (size_t index = 0; index < run_setup_count(run); ++index) {
        if (given->exclusions[index].kind != EXCLUDED_NOT) {
            append(root, "excluded",
                   setup_json(run, run_setup(run, index),
                              json_pack("{s:s}", "reason", show_exclusion(given, index).text)));
        }
    }
    if (given->verdict != VERDICT_NONE) {
        add_findings(root, given);
    }
    return root;
}
