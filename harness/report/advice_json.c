#include "harness/report/advice_json.h"

#include "harness/report/advice_text.h"
#include "harness/report/json_parts.h"
#include "harness/stats/curves.h"
#include "harness/stats/slowdown.h"

static const char *const verdict_names[VERDICT_COUNT] = {"none", "unsure", "keep", "too small", "change"};
static const char *const doubt_names[DOUBT_COUNT] = {nullptr, "few rounds",     "disturbed", "unfinished",
                                                     "noise", "near threshold", "spike"};
static const char *const role_names[CASE_ROLE_COUNT] = {"counted",   "varied point", "no finalizers",
                                                        "no weight", "disturbed",    "not measured"};
static const char *const break_even_names[] = {[BREAK_EVEN_BETWEEN] = "between points",
                                               [BREAK_EVEN_BELOW] = "below all points",
                                               [BREAK_EVEN_ABOVE] = "above all points"};

static void put(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value);
}

static void append(json_t *root, const char *list, json_t *item) {
    json_array_append_new(json_object_get(root, list), item);
}

static json_t *gain_json(gain of) {
    return json_pack("{s:o, s:o, s:o}", "today", number_json(of.today), "value", number_json(of.other),
                     "saving", figure_json(of.saving));
}

static json_t *choice_json(const advice *given, const choice *made) {
    if (made->place == nullptr) {
        return json_null();
    }
    const run_data *const run = given->run;
    const setup which = made->place->setup;
    const figure memory_saving = made->memory.saving;
    json_t *const object = setup_json(run, which, nullptr);
    put(object, "effort", json_string(effort_names[advice_effort(given, which)]));
    put(object, "tied", json_boolean(made->place->tied));
    put(object, "speedup", figure_json(made->by_goal.speedup));
    put(object, "saving", figure_json(made->by_goal.saving));
    put(object, "frame_saving_us", figure_json(figure_scaled(made->frame.saving, 1e-3)));
    put(object, "memory_ratio", figure_json(gain_price(made->memory)));
    put(object, "memory_price_bytes",
        figure_json((figure){-memory_saving.value, -memory_saving.high, -memory_saving.low}));
    put(object, "frame_ns", case_json(run, made->frame.case_index, gain_json(made->frame)));
    put(object, "slowest_ns", case_json(run, made->slowest.case_index, gain_json(made->slowest)));
    return object;
}

static json_t *late_json(late_frames frames) {
    return json_pack("{s:o, s:o, s:b}", "frames", number_json(frames.late), "of", number_json(frames.total),
                     "at_least", frames.is_lower_bound);
}

static json_t *finding_json(const advice *given, size_t at) {
    const case_finding *const found = &given->cases[at];
    json_t *const object = case_json(given->run, at, json_pack("{s:s}", "role", role_names[found->role]));
    if (given->verdict != VERDICT_NONE) {
        put(object, "frame_ns", gain_json(found->frame));
        put(object, "slowest_ns", gain_json(found->slowest));
        put(object, "memory_bytes", gain_json(found->memory));
        put(object, "over_budget",
            json_pack("{s:o, s:o}", "today", late_json(found->today_late), "winner",
                      late_json(found->winner_late)));
    }
    return object;
}

static json_t *curve_json(const run_data *run, const curve *along) {
    json_t *const object =
        case_json(run, along->points[0].case_index,
                  json_pack("{s:s, s:[], s:n}", "key", along->key, "winners", "break_even"));
    for (const stretch *part = along->stretches; part < along->stretches + along->stretch_count; ++part) {
        append(object, "winners",
               setup_json(run, part->winner,
                          json_pack("{s:s, s:s, s:o}", "from", along->points[part->first].value, "to",
                                    along->points[part->last].value, "memory_ratio",
                                    figure_json(gain_price(part->memory)))));
    }
    if (along->break_even.kind != BREAK_EVEN_NONE) {
        put(object, "break_even",
            json_pack("{s:o, s:s}", "objects", number_json(round(along->break_even.objects)), "where",
                      break_even_names[along->break_even.kind]));
    }
    return object;
}

static void add_ranking(json_t *root, const advice *given) {
    const run_data *const run = given->run;
    for (size_t place = 0; place < given->ranking.count; ++place) {
        const ranked_setup *const entry = &given->ranking.places[place];
        append(root, "ranking",
               setup_json(run, entry->setup,
                          json_pack("{s:o, s:b}", "ratio", figure_json(entry->ratio), "tied", entry->tied)));
        if (entry != given->winner.place && entry->tied) {
            append(root, "ties", setup_json(run, entry->setup, nullptr));
        }
    }
    for (size_t number = 0; number < run_setup_count(run); ++number) {
        if (given->exclusions[number].kind != EXCLUDED_NOT) {
            append(root, "excluded",
                   setup_json(run, run_setup(run, number),
                              json_pack("{s:s}", "reason", show_exclusion(given, number).text)));
        }
    }
}

static void add_cases(json_t *root, const advice *given) {
    const run_data *const run = given->run;
    for (size_t index = 0; index < given->mix.count; ++index) {
        const weighted_case item = given->mix.cases[index];
        append(root, "weights",
               case_json(run, item.index, json_pack("{s:o}", "weight", number_json(item.weight))));
    }
    for (size_t index = 0; index < given->loss_count; ++index) {
        const loss *const lost = &given->losses[index];
        append(root, "losses",
               setup_json(
                   run, lost->to,
                   case_json(run, lost->case_index, json_pack("{s:o}", "ratio", figure_json(lost->ratio)))));
    }
    for (size_t at = 0; at < run->case_count; ++at) {
        append(root, "cases", finding_json(given, at));
    }
    curve_list curves = curves_find(given);
    for (size_t index = 0; index < curves.count; ++index) {
        append(root, "varied", curve_json(run, &curves.items[index]));
    }
    curves_free(&curves);
}

static void add_choices(json_t *root, const advice *given) {
    const run_data *const run = given->run;
    json_t *const efforts = json_object();
    for (effort level = EFFORT_ALLOCATOR; level < EFFORT_COUNT; ++level) {
        if (level != EFFORT_PROGRAM || run->plan.of_programs) {
            put(efforts, effort_names[level], choice_json(given, &given->by_effort[level]));
        }
    }
    put(root, "today",
        setup_json(run, given->today, json_pack("{s:b}", "stands_in", given->today_stands_in)));
    put(root, "cheapest_tie", choice_json(given, &given->cheapest_tie));
    put(root, "by_effort", efforts);
    put(root, "finalizer_order",
        json_pack("{s:b, s:s, s:s}", "changes", given->changes_order, "from",
                  run->backends[given->today.backend].drain_order, "to",
                  run->backends[given->winner.place->setup.backend].drain_order));
    put(root, "noise", number_json(given->noise));
    put(root, "noisy", json_boolean(given->is_noisy));
}

static void add_conditions(json_t *root, const advice *given) {
    const run_data *const run = given->run;
    const figure slowdown = run_slowdown(run);
    char *const machine = machine_text(&run->plan.machine);
    json_t *const unoptimised = json_array();
    for (size_t index = 0; index < run->backend_count; ++index) {
        if (run->backends[index].lacks_link_time_optimisation) {
            json_array_append_new(unoptimised, json_string(run->backends[index].name));
        }
    }
    put(root, "goal", json_string(goal_names[given->goal]));
    put(root, "budget_ns", number_json(given->budget_ns));
    put(root, "margin", number_json(TIE_MARGIN));
    put(root, "memory_metric", json_string(metrics[given->memory_metric].name));
    put(root, "machine", json_loads(machine, 0, nullptr));
    put(root, "slowdown", isnan(slowdown.value) ? json_null() : figure_json(slowdown));
    put(root, "finished", json_boolean(run->unmeasured == 0));
    put(root, "disturbed_samples",
        json_integer((json_int_t)run->disturbed + (json_int_t)run->disturbed_kept));
    put(root, "without_link_time_optimisation", unoptimised);
    free(machine);
}

void print_advice_json(FILE *out, const advice *given) {
    json_t *const root = or_exit(json_pack(
        "{s:s, s:s?, s:b, s:b, s:o, s:[], s:[], s:[], s:[], s:[], s:[], s:[]}", "verdict",
        verdict_names[given->verdict], "doubt", doubt_names[given->doubt], "saves_enough",
        given->saves_enough, "cuts_spike", given->cuts_spike, "winner", choice_json(given, &given->winner),
        "ties", "ranking", "excluded", "weights", "losses", "cases", "varied"));
    add_ranking(root, given);
    add_cases(root, given);
    if (given->verdict != VERDICT_NONE) {
        add_choices(root, given);
    }
    add_conditions(root, given);
    print_json(out, root);
}
