#include "harness/cli/arguments.h"

#include "workloads/support/text.h"

#include <errno.h>
#include <string.h>

typedef struct parsing {
    const command *command;
    invocation call;
} parsing;

static error_t collect(int key, char *text, struct argp_state *state) {
    parsing *const parsed = state->input;
    invocation *const call = &parsed->call;
    if (key == ARGP_KEY_ARG && call->argument_count < parsed->command->most_arguments) {
        LIST_APPEND(call->arguments, call->argument_count, text);
    } else if (key == ARGP_KEY_END && call->argument_count < parsed->command->fewest_arguments) {
        argp_error(state, "an argument is missing: it takes %s", parsed->command->usage);
    } else if (key > ARGP_KEY_ARG && key < ARGP_KEY_END) {
        LIST_APPEND(call->options, call->option_count, ((given_option){key, text}));
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

invocation command_parse(const command *which, int argc, char **argv) {
    parsing parsed = {.command = which};
    const struct argp parser = {
        .options = which->options, .parser = collect, .args_doc = which->usage, .doc = which->help};
    argp_err_exit_status = STATUS_BAD_INPUT;
    argp_parse(&parser, argc, argv, 0, nullptr, &parsed);
    return parsed.call;
}

void invocation_free(invocation *call) {
    for (size_t index = 0; index < call->run_count; ++index) {
        run_free(&call->runs[index]);
    }
    free(call->runs);
    free(call->arguments);
    free(call->options);
}

static bool load_runs(invocation *call, problem *why) {
    call->folders = call->arguments;
    call->runs = NEW_ARRAY(run_data, call->run_count = call->argument_count);
    bool good = true;
    for (size_t index = 0; good && index < call->run_count; ++index) {
        good = run_load(&call->runs[index], call->folders[index], why);
    }
    return good;
}

static exit_status parse_and_act(const command *which, bool takes_runs, int argc, char **argv) {
    invocation call = command_parse(which, argc, argv);
    problem why = {""};
    exit_status status = !takes_runs || load_runs(&call, &why) ? which->act(&call, &why) : STATUS_BAD_INPUT;
    if (fflush(stdout) != 0) {
        problem_at(&why, "standard output", 0, "%s", strerror(errno));
        status = STATUS_FAILED;
    }
    invocation_free(&call);
    return why.text[0] != '\0' ? problem_print(&why, status) : status;
}

exit_status command_run(const command *which, int argc, char **argv) {
    return parse_and_act(which, true, argc, argv);
}

exit_status command_run_without_runs(const command *which, int argc, char **argv) {
    return parse_and_act(which, false, argc, argv);
}

/* NULL for an index that has no name of its own. */
typedef const char *namer(const run_data *run, size_t index);

static const char *backend_name(const run_data *run, size_t index) {
    return index != run->floor.backend ? run->backends[index].name : nullptr;
}

static const char *allocator_name(const run_data *run, size_t index) {
    return run->allocators[index];
}

static const char *workload_name(const run_data *run, size_t index) {
    return run->cases[index].first_of_workload == index ? run->cases[index].workload : nullptr;
}

static bool find_name(const run_data *run, const char *kind, namer *name_of, size_t count, const char *name,
                      size_t *index, problem *why) {
    const char **const names = NEW_ARRAY(const char *, count);
    size_t *const indexes = NEW_ARRAY(size_t, count);
    size_t named = 0;
    for (size_t each = 0; each < count; ++each) {
        names[named] = name_of(run, each);
        indexes[named] = each;
        named += names[named] != nullptr;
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
    return item != nullptr ? text_trim(item) : nullptr;
}
