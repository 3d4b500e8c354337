#include "harness/report/words.h"

#include "workloads/keys.h"

#include <ctype.h>
#include <string.h>

const char *shown_allocator(const run_data *run, setup which) {
    const bool is_programs_own = run->plan.of_programs && run->allocator_count == 1 &&
                                 *run->plan.allocators[which.allocator].library == '\0';
    return which.backend == run->floor.backend || is_programs_own ? "" : run->allocators[which.allocator];
}

label show_setup(const run_data *run, setup which) {
    const char *const allocator = shown_allocator(run, which);
    return label_format("%s%s%s", run->backends[which.backend].name, *allocator != '\0' ? " on " : "",
                        allocator);
}

label show_machine(const run_data *run) {
    const run_machine *const machine = &run->plan.machine;
    label shown = label_format("%s", *machine->cpu != '\0' ? machine->cpu : "an unknown processor");
    const char *const parts[] = {machine->architecture, machine->system};
    for (size_t index = 0; index < sizeof parts / sizeof *parts; ++index) {
        label_append(&shown, "%s%s", *parts[index] != '\0' ? ", " : "", parts[index]);
    }
    return shown;
}

const char *key_meaning(const run_data *run, const char *key) {
    if (run->plan.of_programs) {
        return "";
    }
    const char *const after_class = strrchr(key, '.');
    problem unknown;
    const workload_key *const found = key_find(after_class != nullptr ? after_class + 1 : key, &unknown);
    return found != nullptr ? found->help : "";
}

/* A workload's own description may state the very value that was varied, so a point does not repeat it. */
label show_description(const run_data *run, size_t case_index) {
    const run_case *const item = &run->cases[case_index];
    if (item->keys.count == 0 || run->plan.of_programs) {
        return label_format("%s", item->description);
    }
    label shown = label_format("the workload %s, changed so that", item->workload);
    for (size_t index = 0; index < item->keys.count; ++index) {
        const char *const meaning = key_meaning(run, item->keys.items[index]);
        label_append(&shown, "%s %s is %s", index > 0 ? " and" : "", item->keys.items[index],
                     item->values.items[index]);
        if (*meaning != '\0') {
            label_append(&shown, " (%s)", meaning);
        }
    }
    return shown;
}

label show_place(const run_data *run, gain of) {
    return of.case_index == RUN_NONE || run->case_count == 1
               ? (label){""}
               : label_format(" in %s", run->cases[of.case_index].label);
}

const char *time_name(const run_data *run) {
    return run->plan.of_programs ? "frame time" : "object time";
}

const char *object_time_scope(const run_data *run) {
    size_t with_uses = 0;
    for (size_t i = 0; i < run->case_count; ++i) {
        with_uses += run->cases[i].plays_uses;
    }
    return with_uses == 0 ? "Object time leaves out drawing and game logic."
           : with_uses == run->case_count
               ? "Object time includes work that stands for drawing and game logic."
               : "Object time stands for the whole frame only in a trace with uses.";
}

const char *backend_word(const run_data *run) {
    return run->plan.of_programs ? "program" : "backend";
}

const char *metric_name(const run_data *run, metric_id id) {
    static const char *const names[METRIC_COUNT] = {
        [METRIC_FRAME_P99] = "p99",
        [METRIC_FRAME_TAIL] = "slowest 1%",
        [METRIC_FRAME_SLOWEST] = "slowest frame",
        [METRIC_FRAME_MAX] = "slowest of all rounds",
        [METRIC_DRAIN_MAX] = "slowest drain",
        [METRIC_THROUGHPUT] = "objects made",
        [METRIC_MEMORY_ADDED] = "added memory",
        [METRIC_MEMORY_GROWTH] = "memory growth",
        [METRIC_MEMORY] = "peak memory",
    };
    if (id == METRIC_FRAME) {
        return run->plan.of_programs ? "frame time" : "object time a frame";
    }
    return names[id] != nullptr ? names[id] : metrics[id].title;
}

const char *goal_name(const advice *given) {
    return metric_name(given->run, given->metric);
}

const char *effort_step(effort level) {
    static const char *const steps[EFFORT_COUNT] = {
        [EFFORT_ALLOCATOR] = "change only the allocator",
        [EFFORT_HEAP] = "add one line to your base class",
        [EFFORT_POOL_FILE] = "change your engine's pool file",
        [EFFORT_BASE_CLASS] = "change your base class and your pool file",
        [EFFORT_ALLOCATION] = "replace your base class and pool with those of autopool_ref.hpp",
        [EFFORT_PROGRAM] = "ship that build of your program",
    };
    return steps[level];
}

const char *tie_words(const ranked_setup *place) {
    if (!place->tied || !figure_has_interval(place->ratio)) {
        return nullptr;
    }
    return place->ratio.high <= 1 + WIDEST_TIE ? "tied" : "cannot tell";
}

label sentence_case(const char *text) {
    label shown = label_format("%s", text);
    shown.text[0] = (char)toupper((unsigned char)shown.text[0]);
    return shown;
}

double shown_ratio(gain of) {
    return of.today > 0 ? of.other / of.today : NAN;
}

void doc_figure(document *doc, figure of, unit in) {
    doc_number(doc, of.value, "%s", show_figure(of, in).text);
}

void doc_value(document *doc, double value, unit in) {
    doc_number(doc, value, "%s", show_value(value, in).text);
}

void doc_case(document *doc, const run_data *run, size_t case_index) {
    doc_cell(doc, "%s", run->cases[case_index].label);
    doc_link(doc, case_index);
}

static gain reversed(gain of) {
    return (gain){
        .today = of.other, .other = of.today, .saving = {-of.saving.value, -of.saving.high, -of.saving.low}};
}

void doc_gain(document *doc, gain of, unit in) {
    const shown_gain shown = show_gain(of, in);
    doc_number(doc, of.today, "%s", shown.today.text);
    doc_number(doc, of.other, "%s", shown.other.text);
    const gain shown_as = in == UNIT_BYTES ? reversed(of) : of;
    doc_number(doc, shown_as.saving.value, "%s", show_gain(shown_as, in).saving.text);
}
