#include "harness/report/comparison_text.h"

#include "harness/report/warnings.h"

static const char *is_or_are(size_t count) {
    return count == 1 ? "is" : "are";
}

static void describe_verdict(document *doc, const comparison *made) {

    if (made->verdict == COMPARISON_NO_REGRESSION) {
        doc_block(doc, BLOCK_ANSWER, "No regression: nothing is shown to be more than %g%% worse.",
                  made->threshold * 100);
        return;
    }
    doc_block(doc, BLOCK_ANSWER, "%s",
              made->verdict == COMPARISON_REGRESSION
                  ? "There is a regression."
                  : "These runs cannot tell whether there is a regression.");
    if (made->regression_count > 0) {
        doc_line(doc, "%zu figure%s below %s surely worse, and past the threshold.", made->regression_count,
                 plural(made->regression_count), is_or_are(made->regression_count));
    }
    if (made->new_failures > 0) {
        doc_line(doc, "%zu measurement%s that had a result in %s failed in %s.", made->new_failures,
                 plural(made->new_failures), made->before->folder, made->after->folder);
    }
    if (made->unsure_count > 0) {
        doc_line(doc,
                 "%zu figure%s below may be past the threshold. Close other programs, and measure both "
                 "again with more rounds.",
                 made->unsure_count, plural(made->unsure_count));
    }
    if (made->mismatch_count > 0) {
        doc_line(doc, "Not everything could be compared; the last table says why.");
    }
}

static void describe_conditions(document *doc, const comparison *made) {
    describe_shortfall(doc, made->before);
    describe_shortfall(doc, made->after);
    if (made->machines_differ) {
        doc_notice(doc, "The machines differ, so a change may be the machine's: first %s, then %s.",
                   show_machine(made->before).text, show_machine(made->after).text);
    }
    if (made->counts_disturbed) {
        doc_notice(doc, "A run counts its disturbed measurements, so a change may come from other programs.");
    }
}

static void describe_floor(document *doc, const comparison *made) {
    const phrase moved = show_figure(made->floor_change, UNIT_CHANGE);
    switch (made->floor_use) {
    case FLOOR_USED:
        doc_line(doc, "The floor changed by %s. That is the machine, so it is taken out of the times below.",
                 moved.text);
        break;
    case FLOOR_MOVED_ALONE:
        doc_line(doc,
                 "The floor changed by %s, but the backends did not move with it. The times below are as "
                 "measured.",
                 moved.text);
        break;
    default:
        doc_line(doc,
                 "%s, so the times below are as measured. A slower machine would look like a regression.",
                 made->floor_use == FLOOR_ABSENT ? "The runs do not both have a floor"
                                                 : "The two floors ran on different allocators");
    }
}

static void describe_changes(document *doc, const comparison *made) {
    static const char *const meanings[CHANGE_KIND_COUNT] = {
        [CHANGE_NOT_SHOWN] = "no change shown",
        [CHANGE_BETTER] = "better",
        [CHANGE_WORSE] = "worse, within the threshold",
        [CHANGE_UNSURE] = "cannot tell",
        [CHANGE_REGRESSION] = "REGRESSION",
    };
    const run_data *const run = made->after;
    doc_heading(doc, "Changes from %s to %s, over %zu pair%s of results", made->before->folder, run->folder,
                made->cell_count, plural(made->cell_count));
    describe_floor(doc, made);
    doc_note(doc,
             "More is worse, and brackets hold 95%% intervals. The threshold is %g%%, and %g%% for slow "
             "frames, which vary more.",
             made->threshold * 100, fmax(made->threshold, LEAST_TAIL_THRESHOLD) * 100);
    doc_columns(doc, backend_word(run), "allocator", "workload", "figure", "change", "", nullptr);
    for (size_t position = 0; position < made->change_count; ++position) {
        const change *const found = &made->changes[position];
        const scope cells = found->scope;
        doc_cell(doc, "%s", run->backends[cells.backend].name);
        doc_cell(doc, "%s", cells.allocator == RUN_NONE ? "all" : run->allocators[cells.allocator]);
        doc_cell(doc, "%s", cells.case_index == RUN_NONE ? "all" : run->cases[cells.case_index].label);
        doc_cell(doc, "%s", metric_name(run, found->metric));
        doc_figure(doc, found->ratio, UNIT_CHANGE);
        doc_cell(doc, "%s", meanings[found->kind]);
    }
    doc_table_end(doc);
}

static void add_mismatch(document *doc, const mismatch *found) {
    const run_data *const run = found->run;
    if (found->kind == MISMATCH_CELL) {
        const run_cell *const cell = run_cell_at(run, found->case_index, found->setup);
        doc_cell(doc, "%s, %s", run->cases[found->case_index].label, show_setup(run, found->setup).text);
        doc_cell(doc, "%s in %s%s%s", outcome_names[cell->outcome], run->folder,
                 cell->reason != nullptr ? ": " : "", cell->reason != nullptr ? cell->reason : "");
        return;
    }
    if (found->kind == MISMATCH_BACKEND) {
        doc_cell(doc, "%s %s", backend_word(run), run->backends[found->setup.backend].name);
    } else if (found->kind == MISMATCH_ALLOCATOR) {
        doc_cell(doc, "allocator %s", run->allocators[found->setup.allocator]);
    } else {
        doc_cell(doc, "workload %s", run->cases[found->case_index].label);
    }
    if (found->kind == MISMATCH_DEFINITION) {
        doc_cell(doc, "its definition differs");
    } else {
        doc_cell(doc, "only in %s", run->folder);
    }
}

void print_comparison(FILE *out, const comparison *made) {
    document doc = {.out = out};
    describe_verdict(&doc, made);
    describe_conditions(&doc, made);
    if (made->cell_count > 0) {
        describe_changes(&doc, made);
    }
    fputs(made->mismatch_count > 0 ? "\n" : "", out);
    doc_columns(&doc, "not comparable", "why", nullptr);
    for (size_t index = 0; index < made->mismatch_count; ++index) {
        add_mismatch(&doc, &made->mismatches[index]);
    }
    doc_table_end(&doc);
}
