#include "harness/sweep/planning.h"

#include "harness/sweep/allocators.h"
#include "harness/sweep/programs.h"
#include "harness/sweep/workers.h"
#include "workloads/support/clock.h"
#include "workloads/support/random.h"
#include "workloads/support/text.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* The quick preset has fewer for all the built-in workloads together, so that it stays within 5 minutes. Six
 * is the fewest that give a p99 its interval. */
enum { USUAL_ROUNDS = 10, QUICK_SUITE_ROUNDS = 6 };

const char *const preset_names[PRESET_COUNT] = {"quick", "full"};

static uint64_t rounds_of(const sweep_options *options) {
    const bool is_quick_suite =
        options->preset == PRESET_QUICK && options->workloads.count == 0 && options->programs.count == 0;
    return options->rounds != NOT_GIVEN ? options->rounds
           : is_quick_suite             ? QUICK_SUITE_ROUNDS
                                        : USUAL_ROUNDS;
}

static void begin_plan(run_plan *run, const sweep_options *options, const char *run_id) {
    char started[32];
    const time_t now = time(nullptr);
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    const uint64_t new_id = random_mix(random_mix(clock_ns()) + ((uint64_t)now << 24) + (uint64_t)getpid());
    *run = (run_plan){.format = RUN_FORMAT_VERSION,
                      .version = POOLBENCH_VERSION,
                      .preset = preset_names[options->preset],
                      .rounds = rounds_of(options),
                      .seed = options->seed,
                      .on = options->on != nullptr ? options->on : "",
                      .today = "",
                      .budget_ns = options->budget_ns,
                      .of_programs = options->programs.count != 0,
                      .keep_disturbed = options->keep_disturbed};
    run->id = run_id != nullptr ? texts_add(&run->texts, "%s", run_id)
                                : texts_add(&run->texts, "%016" PRIx64, new_id);
    run->started = texts_add(&run->texts, "%s", started);
    texts_add_all(&run->command, &options->command);
}

static bool describe_machine(sweep_plan *plan, problem *why) {
    launch request = {0};
    texts_add(&request.options, "--machine");
    if (plan->options->cpu != NOT_GIVEN) {
        texts_add(&request.options, "--cpu=%" PRIu64, plan->options->cpu);
    }
    char *text = nullptr;
    run_machine *const machine = &plan->run.machine;
    const bool described = target_launch(&plan->target, &request, &text, why) == ANSWER_GIVEN &&
                           machine_parse(machine, text, &plan->run.texts, why);
    free(text);
    if (!plan->target.is_remote) {
        machine->device = ""; /* so that a container may resume what another began */
    } else if (plan->run.of_programs) {
        machine->libc = "the machine's own"; /* and not the launcher's, which was sent */
    }
    return described;
}

static bool choose_today(run_plan *run, const char *asked, problem *why) {
    char *allocator_name = texts_add(&run->texts, "%s", asked != nullptr ? asked : run->backends[0].name);
    const char *const backend_name = text_trim(strsep(&allocator_name, ":"));
    const size_t ranked = run->backend_count - (run->of_programs ? 0 : 1);
    const size_t backend =
        LIST_CHOOSE(run->backends, ranked, run->of_programs ? "program" : "backend", backend_name, why);
    if (backend == ranked) {
        return false;
    }
    size_t allocator =
        LIST_CHOOSE(run->allocators, run->allocator_count, "allocator",
                    allocator_name != nullptr ? text_trim(allocator_name) : ALLOCATOR_GLIBC, why);
    if (allocator == run->allocator_count) {
        if (allocator_name != nullptr || (asked != nullptr && run->allocator_count > 1)) {
            return false;
        }
        allocator = 0;
    }
    run->today =
        texts_add(&run->texts, "%s:%s", run->backends[backend].name, run->allocators[allocator].name);
    return true;
}

static bool check_cases_differ(const run_plan *run, problem *why) {
    for (size_t index = 0; index < run->case_count; ++index) {
        const run_case *const item = &run->cases[index];
        if (plan_find_case(run, item->label) != index) {
            return problem_set(why, "%s%s%s is given twice; each workload needs its own name", item->workload,
                               item->point[0] != '\0' ? " at " : "", item->point);
        }
    }
    return true;
}

bool sweep_plan_make(sweep_plan *plan, const sweep_options *options, const char *run_id, problem *why) {
    *plan = (sweep_plan){.options = options};
    run_plan *const run = &plan->run;
    begin_plan(run, options, run_id);
    if (!target_open(&plan->target, options->on, options->build, run->id, why) ||
        !describe_machine(plan, why) ||
        !(run->of_programs ? programs_plan(plan, why) : workers_plan(plan, why))) {
        return false;
    }
    plan_index_cases(run);
    const bool has_today = options->today != nullptr || run->of_programs;
    return check_cases_differ(run, why) && (!has_today || choose_today(run, options->today, why) ||
                                            problem_set(why, "--today: %s", why->text));
}

void sweep_plan_close(sweep_plan *plan) {
    target_close(&plan->target);
    plan_free(&plan->run);
    free(plan->workers);
    free(plan->starts);
    *plan = (sweep_plan){0};
}
