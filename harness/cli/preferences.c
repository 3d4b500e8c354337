#include "harness/cli/preferences.h"

#include "workloads/support/quantity.h"
#include "workloads/support/text.h"

#include <string.h>

constexpr double LEAST_BUDGET_NS = 1e3;
constexpr double MOST_BUDGET_NS = 60e9;

bool argument_budget(const char *text, double *budget_ns, problem *why) {
    if (!quantity_frame_time(text, budget_ns, why)) {
        return problem_set(why, "--budget: %s", why->text);
    }
    return (*budget_ns >= LEAST_BUDGET_NS && *budget_ns <= MOST_BUDGET_NS) ||
           problem_set(why, "--budget: '%.64s' is not between 1 microsecond and 60 seconds", text);
}

static bool read_goal(preferences *wanted, const char *text, problem *why) {
    const size_t chosen = text_choose("goal", text, goal_names, GOAL_COUNT, why);
    wanted->goal = (goal)chosen;
    return chosen < GOAL_COUNT;
}

static bool read_weights(preferences *wanted, const run_data *run, char *list, problem *why) {
    for (char *item = argument_next_item(&list); item != nullptr; item = argument_next_item(&list)) {
        char *const sign = strrchr(item, '=');
        if (sign == nullptr) {
            return problem_set(why, "--weight takes WORKLOAD=N, as in bullet-hell=0.5, not '%s'", item);
        }
        *sign = '\0';
        size_t index = 0;
        if (!argument_workload(run, item, &index, why) ||
            !quantity_share(sign + 1, &wanted->weights[index], why)) {
            return problem_set(why, "--weight: %s", why->text);
        }
    }
    return true;
}

static bool read_cap(preferences *wanted, char *text, problem *why) {
    const size_t length = strlen(text);
    if (length > 0 && strchr("xX", text[length - 1]) != nullptr) {
        text[length - 1] = '\0';
        return quantity_share(text, &wanted->memory_cap_ratio, why) ||
               problem_set(why, "--max-memory: %s", why->text);
    }
    uint64_t bytes = 0;
    const bool good = quantity_bytes(text, &bytes, why) || problem_set(why, "--max-memory: %s", why->text);
    wanted->memory_cap_bytes = (double)bytes;
    return good;
}

static bool read_allocators(preferences *wanted, const run_data *run, char *list, problem *why) {
    /* The first --allocator bars all that it does not name; a later one only allows more. */
    if (memchr(wanted->barred, true, run->allocator_count) == nullptr) {
        memset(wanted->barred, true, run->allocator_count);
    }
    for (char *item = argument_next_item(&list); item != nullptr; item = argument_next_item(&list)) {
        size_t index = 0;
        if (!argument_allocator(run, item, &index, why)) {
            return false;
        }
        wanted->barred[index] = false;
    }
    return true;
}

static bool read_today(preferences *wanted, const run_data *run, char *text, problem *why) {
    const char *const backend = strsep(&text, ":");
    const bool has_usual = run_find_allocator(run, USUAL_ALLOCATOR) != RUN_NONE;
    const char *const unstated = !has_usual && (run->allocator_count == 1 || run->plan.of_programs)
                                     ? run->allocators[0]
                                     : USUAL_ALLOCATOR;
    return argument_backend(run, backend, &wanted->today.backend, why) &&
           argument_allocator(run, text != nullptr ? text : unstated, &wanted->today.allocator, why);
}

static bool read_option(preferences *wanted, const run_data *run, given_option option, problem *why) {
    switch (option.key) {
    case 'b':
        return argument_budget(option.text, &wanted->budget_ns, why);
    case 'g':
        return read_goal(wanted, option.text, why);
    case 'w':
        return read_weights(wanted, run, option.text, why);
    case 'm':
        return read_cap(wanted, option.text, why);
    case 'a':
        return read_allocators(wanted, run, option.text, why);
    case 't':
        return read_today(wanted, run, option.text, why);
    default:
        return true;
    }
}

static bool explain_absent_today(const advice *given, setup today, problem *why) {
    const run_data *const run = given->run;
    const run_case *const gap = &run->cases[mix_gap(&given->mix, today)];
    return problem_set(
        why, "--today: %s on %s has no result on %s; leave that workload out with recommend --weight %s=0",
        run->backends[today.backend].name, run->allocators[today.allocator], gap->label, gap->workload);
}

bool advise_as_asked(advice *given, const invocation *call, const run_data *run, problem *why) {
    preferences wanted = preferences_default(run);
    bool good = true;
    bool names_today = false;
    for (size_t index = 0; good && index < call->option_count; ++index) {
        /* The readers cut the text up, and another run may need it whole. */
        const given_option option = call->options[index];
        char *const text = text_format("%s", option.text != nullptr ? option.text : "");
        good = read_option(&wanted, run, (given_option){option.key, text}, why);
        names_today = names_today || option.key == 't';
        free(text);
    }
    if (good) {
        *given = advise(run, &wanted);
        if (names_today && mix_gap(&given->mix, wanted.today) != RUN_NONE) {
            good = explain_absent_today(given, wanted.today, why);
            advice_free(given);
        }
    }
    preferences_free(&wanted);
    return good;
}
