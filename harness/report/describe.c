#include "harness/report/describe.h"

#include <stdarg.h>
#include <string.h>

/* What does not fit is cut off, between characters. */
FORMAT_AT(2) static void label_append(label *shown, const char *format, ...) {
    const size_t used = strlen(shown->text);
    va_list arguments;
    va_start(arguments, format);
    const int wanted = vsnprintf(shown->text + used, sizeof shown->text - used, format, arguments);
    va_end(arguments);
    if ((size_t)wanted >= sizeof shown->text - used) {
        size_t end = sizeof shown->text - 2;
        while (end > 0 && ((unsigned char)shown->text[end] & 0xC0) == 0x80) {
            --end;
        }
        shown->text[end] = '\0';
    }
}

label show_setup(const run_data *run, setup which) {
    label shown = {""};
    label_append(&shown, "%s on %s", run->backends[which.backend].name, run->allocators[which.allocator]);
    return shown;
}

label show_json(const json_t *value) {
    label shown = {""};
    if (json_is_array(value)) {
        for (size_t index = 0; index < json_array_size(value); ++index) {
            label_append(&shown, "%s%s", index > 0 ? " " : "", show_json(json_array_get(value, index)).text);
        }
    } else if (json_is_integer(value)) {
        label_append(&shown, "%lld", json_integer_value(value));
    } else if (json_is_real(value)) {
        label_append(&shown, "%.15g", json_real_value(value));
    } else if (json_is_boolean(value)) {
        label_append(&shown, "%s", json_is_true(value) ? "yes" : "no");
    } else {
        label_append(&shown, "%s", json_is_string(value) ? json_string_value(value) : "unknown");
    }
    return shown;
}

label show_machine(const run_data *run) {
    const json_t *const machine = json_object_get(run->shown, "machine");
    label shown = show_json(json_object_get(machine, "cpu"));
    label_append(&shown, " (%s, %s)", show_json(json_object_get(machine, "architecture")).text,
                 show_json(json_object_get(machine, "system")).text);
    return shown;
}

void doc_figure(document *doc, figure of, unit in) {
    doc_number(doc, of.value, "%s", show_figure(of, in).text);
}

void describe_shortfall(document *doc, const run_data *run) {
    if (run->unmeasured > 0) {
        doc_notice(doc,
                   "The run is unfinished: %zu of %zu measurements are missing. To complete it: poolbench "
                   "sweep --resume --out %s",
                   run->unmeasured, run->planned, run->folder);
    }
    if (run->rounds < FEWEST_ROUNDS) {
        doc_notice(doc,
                   "%s has %zu round%s, so no interval, and no difference is sure. That takes %d; 6 or more "
                   "are better.",
                   run->folder, run->rounds, run->rounds == 1 ? "" : "s", FEWEST_ROUNDS);
    }
}

static size_t count_cells(const run_data *run, outcome with) {
    size_t count = 0;
    for (size_t index = 0; index < run->case_count * run_setup_count(run); ++index) {
        count += run->cells[index].outcome == with;
    }
    return count;
}

bool run_has_failure(const run_data *run) {
    return count_cells(run, OUTCOME_FAILED) > 0;
}

void describe_lost_cells(document *doc, const run_data *run) {
    if (run_has_failure(run) || count_cells(run, OUTCOME_SKIPPED) > 0) {
        doc_heading(doc, "Cells without a result, which are not ranked");
    }
    doc_columns(doc, "workload", "setup", "outcome", "reason", NULL);
    for (size_t case_index = 0; case_index < run->case_count; ++case_index) {
        for (size_t number = 0; number < run_setup_count(run); ++number) {
            const run_cell *const cell = run_cell_at(run, case_index, run_setup(run, number));
            if (cell->outcome > OUTCOME_OK) {
                doc_cell(doc, "%s", run->cases[case_index].label);
                doc_cell(doc, "%s", show_setup(run, run_setup(run, number)).text);
                doc_cell(doc, "%s", outcome_names[cell->outcome]);
                doc_cell(doc, "%s", cell->reason);
            }
        }
    }
    doc_table_end(doc);
}
