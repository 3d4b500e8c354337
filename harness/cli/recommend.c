/* poolbench recommend */
#include "harness/cli/preferences.h"
#include "harness/cli/result_commands.h"
#include "harness/report/advice_json.h"
#include "harness/report/terminal.h"

static const struct argp_option options[] = {
    {"goal", 'g', "GOAL", 0,
     "What to rank by: frame (the mean frame, which is the default), tail (the slowest frame) or memory", 0},
    {"weight", 'w', "WORKLOAD=N,...", 0,
     "How much a workload counts. The default is 1, or 0 without finalizers", 0},
    {"max-memory", 'm', "CAP", 0,
     "The most memory that any counted workload may add: 64MB, or 1.2x for today's times 1.2", 0},
    {"allocator", 'a', "A,B", 0, "The allocators that you may ship. The default is all", 0},
    TODAY_OPTION,
    BUDGET_OPTION,
    {"json", 'j', nullptr, 0, "Print JSON, for scripts", 0},
    {0},
};

static exit_status recommend(const invocation *call, problem *why) {
    advice given;
    if (!advise_as_asked(&given, call, &call->runs[0], why)) {
        return STATUS_BAD_INPUT;
    }
    bool as_json = false;
    for (size_t index = 0; index < call->option_count; ++index) {
        as_json = as_json || call->options[index].key == 'j';
    }
    (as_json ? print_advice_json : print_advice)(stdout, &given);
    const exit_status status = given.verdict == VERDICT_NONE ? STATUS_FAILED : STATUS_DONE;
    advice_free(&given);
    return status;
}

exit_status command_recommend(int argc, char **argv) {
    static const command self = {
        options,
        "DIR",
        "Say which backend and allocator to take, what that saves and costs, and how sure it is.\v"
        "Examples:\n"
        "  poolbench recommend results/mine\n"
        "  poolbench recommend results/mine --today ccarray:glibc --allocator glibc --budget 4ms\n"
        "  poolbench recommend results/mine --goal tail --max-memory 1.2x\n"
        "  poolbench recommend results/mine --weight bullet-hell=3,level-load=0 --json",
        1,
        1,
        recommend};
    return command_run(&self, argc, argv);
}
