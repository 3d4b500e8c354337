#include "harness/cli/arguments.h"

#include "workloads/support/text.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

typedef struct parsing {
    const command *command;
    invocation call;
} parsing;

static error_t collect(int key, char *text, struct argp_state *state) {
    parsing *const parsed = state->input;
    invocation *const call = &parsed->call;
    if (key == ARGP_KEY_ARG && call->run_count < parsed->command->most_runs) {
        call->folders[call->run_count++] = text;
    } else if (key == ARGP_KEY_END && call->run_count < parsed->command->fewest_runs) {
        argp_error(state, "a run's folder is missing: it takes %s", parsed->command->usage);
    } else if (key > 0 && key <= CHAR_MAX) {
        call->options = or_exit(realloc(call->options, (call->option_count + 1) * sizeof *call->options));
        call->options[call->option_count++] = (given_option){key, text};
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

exit_status command_run(const command *which, int argc, char **argv) {
    parsing parsed = {which, {.folders = NEW_ARRAY(char *, (size_t)argc)}};
    invocation *const call = &parsed.call;
    const struct argp parser = {
        .options = which->options, .parser = collect, .args_doc = which->usage, .doc = which->help};
    bool good = argp_parse(&parser, argc, argv, 0, NULL, &parsed) == 0;
    problem why = {""};
    call->runs = NEW_ARRAY(run_data, call->run_count);
    for (size_t index = 0; good && index < call->run_count; ++index) {
        good = run_load(&call->runs[index], call->folders[index], &why);
    }
    exit_status status = good ? which->act(call, &why) : STATUS_BAD_INPUT;
    if (fflush(stdout) != 0) {
        problem_at(&why, "standard output", 0, "%s", strerror(errno));
        status = STATUS_FAILED;
    }
    for (size_t index = 0; index < call->run_count; ++index) {
        run_free(&call->runs[index]);
    }
    free(call->runs);
    free(call->folders);
    free(call->options);
    return why.text[0] != '\0' ? problem_print(&why, status) : status;
}

/* NULL for an index that has no name of its own. */
typedef const char *namer(const run_data *run, size_t index);

static const char *backend_name(const run_data *run, size_t index) {
    return index != run->floor.backend ? run->backends[index].name : NULL;
}

static const char *allocator_name(const run_data *run, size_t index) {
    return run->allocators[index];
}

static const char *workload_name(const run_data *run, size_t index) {
    return run->cases[index].first_of_workload == index ? run->cases[index].workload : NULL;
}

static bool find_name(const run_data *run, const char *kind, namer *name_of, size_t count, const char *name,
                      size_t *index, problem *why) {
    const char **const names = NEW_ARRAY(const char *, count);
    size_t *const indexes = NEW_ARRAY(size_t, count);
    size_t named = 0;
    for (size_t each = 0; each < count; ++each) {
        names[named] = name_of(run, each);
        indexes[named] = each;
        named += names[named] != NULL;
    }
    const size_t chosen = text_choose(kind, name, names, named, why);
    *index = indexes[chosen];
    free(indexes);
    free(names);
    return chosen < named || problem_at(why, run->folder, 0, "%s", why->text);
}

bool argument_backend(const run_data *run, const char *name, size_t *index, problem *why) {
    return find_name(run, "backend", backend_name, run->backend_count, name, index, why);
}

bool argument_allocator(const run_data *run, const char *name, size_t *index, problem *why) {
    return find_name(run, "allocator", allocator_name, run->allocator_count, name, index, why);
}

bool argument_workload(const run_data *run, const char *name, size_t *index, problem *why) {
    return find_name(run, "workload", workload_name, run->case_count, name, index, why);
}

char *argument_next_item(char **list) {
    char *const item = strsep(list, ",");
    return item != NULL ? text_trim(item) : NULL;
}
