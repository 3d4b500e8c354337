/* poolbench replay */
#include "harness/cli/arguments.h"
#include "harness/cli/commands.h"
#include "harness/sweep/catalog.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef enum replay_option { OPTION_BACKEND = OPTION_WITHOUT_LETTER, OPTION_EVENTS } replay_option;

static exit_status replay(const invocation *call, problem *why) {
    const char *backend = "vector";
    bool events = false;
    for (size_t i = 0; i < call->option_count; ++i) {
        backend = call->options[i].key == OPTION_BACKEND ? call->options[i].text : backend;
        events = events || call->options[i].key == OPTION_EVENTS;
    }
    text_list texts = {0};
    backend_catalog all;
    const bool listed = catalog_backends_here(&all, &texts, why);
    const size_t index = listed ? LIST_CHOOSE(all.items, all.count, "backend", backend, why) : all.count;
    if (index < all.count) {
        const char *const worker = all.items[index].path;
        execl(worker, worker, events ? "--events" : "--replay", "--replay", "--", call->arguments[0],
              (char *)nullptr);
        problem_at(why, worker, 0, "%s", strerror(errno));
    }
    free(all.items);
    texts_free(&texts);
    return STATUS_BAD_INPUT;
}

exit_status command_replay(int argc, char **argv) {
    static const struct argp_option options[] = {
        {"backend", OPTION_BACKEND, "NAME", 0, "The backend to play it on (vector)", 0},
        {"events", OPTION_EVENTS, nullptr, 0, "Print LINE: ID ID ... for each line that finalized something",
         0},
        {0}};
    static const command self = {
        options,
        "FILE",
        "Checks a trace and plays it once, untimed. To time it, give it to `poolbench "
        "sweep --workload`.\v"
        "Example:\n  poolbench replay game.trace --backend slab --events",
        1,
        1,
        replay};
    return command_run_without_runs(&self, argc, argv);
}
