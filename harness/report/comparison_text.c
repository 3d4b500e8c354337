#include "harness/report/comparison_text.h"

#include "harness/report/describe.h"

static const char *const kinds[CHANGE_KIND_COUNT] = {
    "no change shown", "better", "worse, within the threshold", "cannot tell", "REGRESSION"};

static void describe_changes(document *doc, const comparison *made) {
    const run_data *const run = made->after;
    doc_heading(doc, "Changes from %s to %s, over %zu cells", made->before->folder, run->folder,
                made->cell_count);
    describe_shortfall(doc, made->before);
    describe_shortfall(doc, run);
    doc_columns(doc, "backend", "allocator", "workload", "metric", "change (95%)", "", NULL);
    for (const change *found = made->changes; found < made->changes + made->change_count; ++found) {
        const scope cells = found->scope;
        doc_cell(doc, "%s", run->backends[cells.backend].name);
        doc_cell(doc, "%s", cells.allocator == RUN_NONE ? "all" : run->allocators[cells.allocator]);
        doc_cell(doc, "%s", cells.case_index == RUN_NONE ? "all" : run->cases[cells.case_index].label);
        doc_cell(doc, "%s", metrics[found->metric].title);
        doc_figure(doc, found->ratio, UNIT_CHANGE);
        doc_cell(doc, "%s", kinds[found->kind]);
    }
    doc_table_end(doc);
}

void print_comparison(FILE *out, const comparison *made) {
    document doc = {.out = out};
    describe_changes(&doc, made);
    doc_heading(&doc, "Regressions: %zu. Cells that newly fail: %zu. Unsure: %zu. Not comparable: %zu.",
                made->regression_count, made->new_failures, made->unsure_count, made->mismatch_count);
}
