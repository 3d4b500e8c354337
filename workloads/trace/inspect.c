/* poolbench inspect */
#include "workloads/trace/approximate.h"

#include <argp.h>
#include <inttypes.h>

typedef struct inspect_options {
    const char *trace_path;
    const char *workload_path;
} inspect_options;

enum { MOST_LISTED_CLASSES = 30 };

/* NOLINTNEXTLINE(readability-non-const-parameter): argp sets the signature. */
static error_t take_option(int key, char *argument, struct argp_state *state) {
    inspect_options *const options = state->input;
    if (key == 'w') {
        options->workload_path = argument;
    } else if (key == ARGP_KEY_ARG && options->trace_path == NULL) {
        options->trace_path = argument;
    } else if (key == ARGP_KEY_NO_ARGS) {
        argp_error(state, "name a trace file");
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp_option option_table[] = {
    {"write-workload", 'w', "FILE", 0, "Write a workload that approximates the trace. FILE must not exist.",
     0},
    {0},
};

static const struct argp option_parser = {
    .options = option_table,
    .parser = take_option,
    .args_doc = "TRACE",
    .doc = "Check a trace, and summarise what it creates and how long that lives.\v"
           "Examples:\n"
           "  poolbench inspect game.trace.gz\n"
           "  poolbench inspect game.trace --write-workload game.ini\n"
           "  poolbench sweep --workload game.ini --vary creates_per_frame=500,5000",
};

static void print_totals(const trace *loaded, const trace_profile *profile) {
    const trace_facts *const facts = &loaded->facts;
    const uint32_t frames = facts->trace_frames;
    if (facts->recorded_frame_ns != 0) {
        printf("Your drain is %.1f microseconds of a %.4g ms frame (%.1f%%), as the game timed them.\n\n",
               facts->recorded_drain_ns / 1e3, facts->recorded_frame_ns / 1e6,
               100 * facts->recorded_drain_ns / facts->recorded_frame_ns);
    }
    uint64_t bytes = 0;
    uint64_t survivors = 0;
    for (uint32_t i = 0; i < profile->type_count; ++i) {
        const trace_class *const type = classes_at(&loaded->classes, profile->types[i]);
        bytes += (uint64_t)type->census.made * type->size;
        survivors += type->census.survivors[0].count + type->census.survivors[1].count;
    }
    const double creates = facts->creates != 0 ? (double)facts->creates : 1;
    printf("frames             %u\n", frames);
    printf("creates            %" PRIu64 ", of %.0f bytes on average\n", facts->creates,
           (double)bytes / creates);
    printf("creates per frame  median %u, least %u, most %u\n", profile->median_creates,
           profile->frame_creates[0], profile->frame_creates[frames - 1]);
    printf("survival           %.1f%% outlive the frame that made them\n", 100 * (double)survivors / creates);
    printf("alive at most      %" PRIu64 " objects, %.2f MB\n", facts->peak_live_objects,
           (double)facts->peak_live_bytes / (1 << 20));
    printf("retains            %u\n", loaded->counts[STEP_RETAIN]);
    printf("nested pools       %u\n", loaded->counts[STEP_PUSH]);
}

static void print_class(const trace_class *type, uint32_t frames) {
    const class_census *const census = &type->census;
    const uint32_t survivors = census->survivors[0].count + census->survivors[1].count;
    printf("%8u %10u %10.1f %7.1f%% ", type->size, census->made, (double)census->made / frames,
           100.0 * survivors / census->made);
    if (survivors != 0) {
        printf("%9.1f", (census->survivors[0].frames + census->survivors[1].frames) / survivors);
    } else {
        printf("%9s", "-");
    }
    printf(" %8u  %s%s\n", census->made - census->died, type->name, type->is_plain ? " (plain)" : "");
}

static void print_classes(const trace *loaded, const trace_profile *profile) {
    printf("\n%8s %10s %10s %8s %9s %8s  class\n", "bytes", "creates", "per frame", "survive", "lifetime",
           "at end");
    for (uint32_t i = 0; i < profile->type_count && i < MOST_LISTED_CLASSES; ++i) {
        print_class(classes_at(&loaded->classes, profile->types[i]), loaded->facts.trace_frames);
    }
    if (profile->type_count > MOST_LISTED_CLASSES) {
        printf("and %u rarer classes\n", profile->type_count - MOST_LISTED_CLASSES);
    }
    puts("\nlifetime: the survivors' mean, in frames. at end: still alive after the last line.");
}

exit_status command_inspect(int argc, char **argv) {
    inspect_options options = {0};
    argp_err_exit_status = STATUS_BAD_INPUT;
    argp_parse(&option_parser, argc, argv, 0, NULL, &options);

    problem why;
    trace *const loaded = trace_load(options.trace_path, &why);
    if (loaded == NULL) {
        return problem_print(&why, STATUS_BAD_INPUT);
    }
    if (loaded->facts.note != NULL) {
        problem_print(&loaded->note, STATUS_DONE);
    }
    trace_profile profile = trace_profile_of(loaded);
    print_totals(loaded, &profile);
    print_classes(loaded, &profile);

    exit_status status = STATUS_DONE;
    if (options.workload_path != NULL) {
        if (trace_write_workload(loaded, &profile, options.workload_path, &why)) {
            printf("Wrote %s\n", options.workload_path);
        } else {
            status = problem_print(&why, STATUS_BAD_INPUT);
        }
    }
    trace_profile_free(&profile);
    trace_free(loaded);
    return status;
}
