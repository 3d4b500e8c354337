#include "harness/report/terminal.h"

#include "harness/report/advice_text.h"
#include "harness/report/answer.h"
#include "harness/report/case_text.h"
#include "harness/report/curve_text.h"
#include "harness/report/ranking_text.h"
#include "harness/report/runs_text.h"
#include "harness/report/warnings.h"

static void print_run(document *doc, const advice *given, const curve_list *curves, detail level) {
    describe_answer(doc, given);
    describe_warnings(doc, given);
    describe_reasons(doc, given, curves, level);
    if (given->mix.count > 0) {
        doc_heading(doc, "Ranking");
        describe_ranking(doc, given);
        describe_exclusions(doc, given);
    }
    if (level == DETAIL_SHORT && given->verdict != VERDICT_NONE && given->loss_count > 0) {
        doc_line(doc, "%s loses in %zu of %zu cases; the report lists them.",
                 show_setup(given->run, given->winner.place->setup).text, given->loss_count,
                 given->run->case_count);
    }
    if (curves->count > 0) {
        doc_heading(doc, "Varied keys");
        describe_winners(doc, given, curves, level);
    }
    describe_lost_cells(doc, given->run, level);
}

void print_summary(FILE *out, const advice *given, const curve_list *curves) {
    print_run(&(document){.out = out}, given, curves, DETAIL_SHORT);
}

void print_advice(FILE *out, const advice *given) {
    document doc = {.out = out};
    curve_list curves = curves_find(given);
    print_run(&doc, given, &curves, DETAIL_FULL);
    curves_free(&curves);
    describe_workloads(&doc, given);
    if (given->verdict != VERDICT_NONE) {
        doc_heading(&doc, "Usual frames");
        describe_usual_frames(&doc, given);
        doc_heading(&doc, "Slowest frames");
        describe_slowest_frames(&doc, given);
        doc_heading(&doc, "Memory");
        describe_memory(&doc, given);
        describe_losses(&doc, given);
    }
}

void print_runs(FILE *out, const advice *each, size_t count) {
    document doc = {.out = out};
    doc_heading(&doc, "The runs side by side");
    describe_run_answers(&doc, each, count);
    describe_runs(&doc, each, count);
}
