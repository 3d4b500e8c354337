/* poolbench inspect */
#include "workloads/trace/approximate.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_LISTED_CLASSES = 30 };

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
    if (facts->mallocs != 0) {
        printf("other allocations  %.1f per frame, of %.0f bytes on average\n",
               (double)facts->mallocs / frames, (double)facts->malloc_bytes / (double)facts->mallocs);
    } else {
        puts("other allocations  none in the trace, so a sweep understates what another allocator changes");
    }
    if (loaded->counts[STEP_OLD] != 0) {
        printf("older objects      %u were made before the trace begins, and are not visited\n",
               loaded->counts[STEP_OLD]);
    }
    if (facts->states_visits) {
        printf("visits             %.0f KB of objects a frame, as the trace states\n",
               (double)facts->visited_bytes / frames / 1024);
    } else {
        puts("visits             not in the trace, so a sweep guesses what a frame touches");
    }
    if (facts->uses != 0) {
        printf("uses               %.0f a frame, which a sweep plays in place of the visits\n",
               (double)facts->uses / frames);
    }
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

bool trace_inspect(const char *path, const char *workload_path, problem *why) {
    trace *const loaded = trace_load(path, why);
    if (loaded == nullptr) {
        return false;
    }
    if (loaded->facts.note != nullptr) {
        problem_print(&loaded->note, STATUS_DONE);
    }
    trace_profile profile = trace_profile_of(loaded);
    print_totals(loaded, &profile);
    print_classes(loaded, &profile);

    const bool done = workload_path == nullptr || trace_write_workload(loaded, &profile, workload_path, why);
    if (done && workload_path != nullptr) {
        printf("Wrote %s\n", workload_path);
    }
    trace_profile_free(&profile);
    trace_free(loaded);
    return done;
}
