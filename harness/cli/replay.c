#include "harness/cli/commands.h"
#include "harness/sweep/catalog.h"

#include <argp.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef enum replay_option { OPTION_BACKEND = 256, OPTION_EVENTS } replay_option;

typedef struct request {
    const char *path;
    const char *backend;
    bool events;
} request;

/* NOLINTNEXTLINE(readability-non-const-parameter): argp's signature. */
static error_t parse_option(int key, char *argument, struct argp_state *state) {
    request *const asked = state->input;
    switch (key) {
    case OPTION_BACKEND:
        asked->backend = argument;
        return 0;
    case OPTION_EVENTS:
        asked->events = true;
        return 0;
    case ARGP_KEY_ARG:
        asked->path = argument;
        return state->arg_num == 0 ? 0 : ARGP_ERR_UNKNOWN;
    case ARGP_KEY_NO_ARGS:
        argp_error(state, "name a trace");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

exit_status command_replay(int argc, char **argv) {
    static const struct argp_option options[] = {
        {"backend", OPTION_BACKEND, "NAME", 0, "The backend to play it on (vector)", 0},
        {"events", OPTION_EVENTS, NULL, 0, "Print LINE: ID ID ... for each line that finalized something", 0},
        {0}};
    static const struct argp parser = {.options = options,
                                       .parser = parse_option,
                                       .args_doc = "FILE",
                                       .doc =
                                           "Checks a trace and plays it once, untimed. To time it, give it "
                                           "to `poolbench sweep --workload`.\v"
                                           "Example:\n  poolbench replay game.trace --backend slab --events"};
    request asked = {.backend = "vector"};
    argp_parse(&parser, argc, argv, 0, NULL, &asked);

    problem why;
    json_t *const backends = catalog_backends(&why);
    const char *const worker =
        backends != NULL ? text_in(list_find(backends, "backend", asked.backend, &why), "path") : NULL;
    if (worker != NULL) {
        execl(worker, worker, asked.events ? "--events" : "--replay", "--replay", "--", asked.path,
              (char *)NULL);
        problem_at(&why, worker, 0, "%s", strerror(errno));
    }
    json_decref(backends);
    return problem_print(&why, STATUS_BAD_INPUT);
}
