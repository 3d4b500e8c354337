/* poolbench recommend */
#include "harness/cli/arguments.h"
#include "harness/cli/result_commands.h"
#include "harness/report/advice_json.h"
#include "harness/report/advice_text.h"
#include "workloads/support/quantity.h"
#include "workloads/support/text.h"

#include <string.h>

static const struct argp_option options[] = {
    {"goal", 'g', "GOAL", 0, "What matters: frame (the default), tail or memory", 0},
    {"weight", 'w', "WORKLOAD=N,...", 0,
     "How much a workload counts. The default is 1, or 0 without finalizers", 0},
    {"max-memory", 'm', "CAP", 0,
     "The most peak memory on any counted workload: 64MB, or 1.2x for today's times 1.2", 0},
    {"allocator", 'a', "A,B", 0, "The allocators that you may ship. The default is all", 0},
    {"today", 't', "BACKEND[:ALLOCATOR]", 0,
     "What you use now. The default is " USUAL_BACKEND ":" USUAL_ALLOCATOR, 0},
    {"json", 'j', NULL, 0, "Print JSON, for scripts", 0},
    {0},
};

static bool read_goal(preferences *wanted, const char *text, problem *why) {
    const char *names[GOAL_COUNT];
    for (size_t index = 0; index < GOAL_COUNT; ++index) {
        names[index] = goals[index].name;
    }
    const size_t chosen = text_choose("goal", text, names, GOAL_COUNT, why);
    wanted->goal = &goals[chosen];
    return chosen < GOAL_COUNT;
}

static bool read_weights(preferences *wanted, const run_data *run, char *list, problem *why) {
    for (char *item = argument_next_item(&list); item != NULL; item = argument_next_item(&list)) {
        char *const sign = strrchr(item, '=');
        if (sign == NULL) {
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
    if (length > 0 && strchr("xX", text[length - 1]) != NULL) {
        text[length - 1] = '\0';
        return quantity_share(text, &wanted->most_growth, why) ||
               problem_set(why, "--max-memory: %s", why->text);
    }
    uint64_t bytes = 0;
    const bool good = quantity_bytes(text, &bytes, why) || problem_set(why, "--max-memory: %s", why->text);
    wanted->most_bytes = (double)bytes;
    return good;
}

static bool read_allocators(preferences *wanted, const run_data *run, char *list, problem *why) {
    /* The first --allocator bars all that it does not name; a later one only allows more. */
    if (memchr(wanted->barred, true, run->allocator_count) == NULL) {
        memset(wanted->barred, true, run->allocator_count);
    }
    for (char *item = argument_next_item(&list); item != NULL; item = argument_next_item(&list)) {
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
    const char *const unstated = run->allocator_count == 1 ? run->allocators[0] : USUAL_ALLOCATOR;
    return argument_backend(run, backend, &wanted->today.backend, why) &&
           argument_allocator(run, text != NULL ? text : unstated, &wanted->today.allocator, why);
}

static bool read_option(preferences *wanted, const run_data *run, given_option option, problem *why) {
    switch (option.key) {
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

static void print_advice(const advice *given, bool as_json) {
    if (as_json) {
        json_t *const root = advice_json(given);
        json_dumpf(root, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        putchar('\n');
        json_decref(root);
    } else {
        document doc = {.out = stdout};
        describe_advice(&doc, given, DETAIL_FULL);
        describe_ranking(&doc, given, DETAIL_FULL);
        describe_lost_cells(&doc, given->run);
    }
}

static exit_status recommend(const invocation *call, problem *why) {
    const run_data *const run = &call->runs[0];
    preferences wanted = preferences_default(run);
    bool good = true;
    bool as_json = false;
    for (size_t index = 0; good && index < call->option_count; ++index) {
        good = read_option(&wanted, run, call->options[index], why);
        as_json = as_json || call->options[index].key == 'j';
    }
    exit_status status = STATUS_BAD_INPUT;
    if (good) {
        advice given = advise(run, &wanted);
        const size_t gap = wanted.today.backend != RUN_NONE ? mix_gap(&given.mix, wanted.today) : RUN_NONE;
        if (gap != RUN_NONE) {
            problem_set(why, "--today: %s has no result on %s; leave that workload out with --weight %s=0",
                        show_setup(run, wanted.today).text, run->cases[gap].label, run->cases[gap].workload);
        } else {
            print_advice(&given, as_json);
            status = given.verdict == VERDICT_NONE ? STATUS_FAILED : STATUS_DONE;
        }
        advice_free(&given);
    }
    preferences_free(&wanted);
    return status;
}

exit_status command_recommend(int argc, char **argv) {
    static const command self = {
        options,
        "DIR",
        "Say which backend and allocator to take, what that saves and costs, and how sure it is.\v"
        "Examples:\n"
        "  poolbench recommend results/mine\n"
        "  poolbench recommend results/mine --today ccarray:glibc --allocator glibc\n"
        "  poolbench recommend results/mine --goal tail --max-memory 1.2x\n"
        "  poolbench recommend results/mine --weight bullet-hell=3,level-load=0 --json",
        1,
        1,
        recommend};
    return command_run(&self, argc, argv);
}
