#include "harness/report/runs_text.h"

#include "harness/report/answer.h"
#include "harness/report/ranking_text.h"

static const ranked_setup *place_by_name(const advice *given, const run_data *named_in, setup which) {
    const setup same = {run_find_backend(given->run, named_in->backends[which.backend].name),
                        run_find_allocator(given->run, named_in->allocators[which.allocator])};
    for (size_t place = 0; place < given->ranking.count; ++place) {
        if (setup_equals(given->ranking.places[place].setup, same)) {
            return &given->ranking.places[place];
        }
    }
    return nullptr;
}

/* Adds the setup's row, unless an earlier run has had it. */
static void add_setup_row(document *doc, const advice *each, size_t count, size_t owner, setup which) {
    for (size_t index = 0; index < owner; ++index) {
        if (place_by_name(&each[index], each[owner].run, which) != nullptr) {
            return;
        }
    }
    doc_cell(doc, "%s", show_setup(each[owner].run, which).text);
    for (size_t index = 0; index < count; ++index) {
        const ranked_setup *const entry = place_by_name(&each[index], each[owner].run, which);
        doc_figure(doc, entry != nullptr ? entry->ratio : NO_FIGURE, UNIT_RATIO);
        if (entry != nullptr) {
            doc_fill_by_ratio(doc, entry->ratio.value);
        }
    }
}

void describe_run_answers(document *doc, const advice *each, size_t count) {
    for (const advice *given = each; given < each + count; ++given) {
        doc_block(doc, BLOCK_ANSWER, "%s, on %s. %s", given->run->folder, show_machine(given->run).text,
                  show_action(given).text);
    }
}

void describe_runs(document *doc, const advice *each, size_t count) {
    doc_note(doc, "Each run is ranked on its own cases, and no samples are mixed. A cell is the setup's time "
                  "as a multiple of that run's best, with its 95%% interval in brackets.");
    doc_column(doc, "setup");
    for (size_t index = 0; index < count; ++index) {
        doc_column(doc, "%s", each[index].run->folder);
    }
    for (size_t owner = 0; owner < count; ++owner) {
        for (size_t place = 0; place < each[owner].ranking.count; ++place) {
            add_setup_row(doc, each, count, owner, each[owner].ranking.places[place].setup);
        }
    }
    doc_table_end(doc);
}
