#include "harness/report/page.h"

#include "harness/report/advice_text.h"
#include "harness/report/answer.h"
#include "harness/report/case_text.h"
#include "harness/report/curve_text.h"
#include "harness/report/method_text.h"
#include "harness/report/page_style.h"
#include "harness/report/ranking_text.h"
#include "harness/report/runs_text.h"
#include "harness/report/warnings.h"

#include <resolv.h>
#include <string.h>

enum { MOST_OPEN_CURVES = 3 };

/* As an image, since the ids in gnuplot's SVG repeat from panel to panel. */
static void write_image(FILE *out, const drawn_panel *drawn) {
    const size_t room = drawn->svg.size / 3 * 4 + 5;
    char *const encoded = or_exit(calloc(room, 1));
    b64_ntop((const unsigned char *)drawn->svg.bytes, drawn->svg.size, encoded, room);
    fputs("<img alt=\"", out);
    write_html_text(out, drawn->description);
    fprintf(out, "\" width=%d height=%d src=\"data:image/svg+xml;base64,%s\">\n", PANEL_WIDTH, drawn->height,
            encoded);
    free(encoded);
}

/* `topics` ends with NULL. The note is shown only if there is a panel. */
static void write_panels(document *doc, const gallery *plots, const char *const *topics, size_t subject,
                         const char *note) {
    size_t count = 0;
    for (; *topics != nullptr; ++topics) {
        for (size_t position = 0; position < plots->panel_count; ++position) {
            const drawn_panel *const drawn = &plots->panels[position];
            if (drawn->subject != subject || strcmp(drawn->topic, *topics) != 0) {
                continue;
            }
            if (count++ == 0) {
                doc_note(doc, "%s", note);
                fputs("<div class=\"panels\">\n", doc->out);
            }
            write_image(doc->out, drawn);
        }
    }
    fputs(count > 0 ? "</div>\n" : "", doc->out);
}

#define TOPICS(...) ((const char *const[]){__VA_ARGS__, nullptr})

static void write_ranking(document *doc, const run_report *report) {
    const advice *const given = report->given;
    doc_section(doc, "ranking", "Ranking");
    const label note = label_format(
        "A setup is a %s on an allocator. The shaded row is today's setup, and a black whisker "
        "is the 95%% interval "
        "of the ratio to it. %sA millisecond (ms) is 1,000 microseconds (µs).",
        backend_word(given->run),
        given->run->floor.backend != RUN_NONE ? "The floor is the same work with no pool and no allocator. "
                                              : "");
    write_panels(doc, &report->plots, TOPICS(TOPIC_OVERVIEW), 0, note.text);
    describe_ranking(doc, given);
    describe_exclusions(doc, given);
    describe_setups(doc, given->run);
}

static void write_savings(document *doc, const run_report *report) {
    const advice *const given = report->given;
    doc_section(doc, "usual", "Usual frames");
    describe_usual_frames(doc, given);
    doc_section(doc, "slowest", "Slowest frames");
    describe_slowest_frames(doc, given);
    const size_t spike = given->winner.slowest.case_index;
    if (spike != RUN_NONE) {
        const label note =
            label_format("These plots show %s, whose slowest frame the answer gives. 1 frame in 100 is "
                         "slower than p99, and black "
                         "whiskers are 95%% intervals. The timeline leaves out warm-up frames.",
                         given->run->cases[spike].label);
        write_panels(doc, &report->plots, TOPICS(TOPIC_CASE_SPIKES), spike, note.text);
    }
    doc_section(doc, "memory", "Memory");
    describe_memory(doc, given);
}

static void write_curves(document *doc, const run_report *report) {
    const advice *const given = report->given;
    doc_section(doc, "keys", "Varied keys");
    describe_winners(doc, given, &report->curves, DETAIL_FULL);
    describe_winner_maps(doc, given->run);
    doc_heading(doc, "Each key's plots and points");
    const label note = curve_plot_reading(given);
    for (size_t index = 0; index < report->curves.count; ++index) {
        const curve *const along = &report->curves.items[index];
        doc_fold(doc, FOLD_WITHOUT_NUMBER, report->curves.count <= MOST_OPEN_CURVES,
                 show_curve(given->run, along).text);
        describe_curve(doc, given, along);
        write_panels(doc, &report->plots, TOPICS(TOPIC_CURVE), index, note.text);
        doc_fold_end(doc);
    }
    if (report->curves.count > MOST_CURVE_PLOTS) {
        doc_note(doc, "Only the first %d have plots.", MOST_CURVE_PLOTS);
    }
}

static void write_cases(document *doc, const run_report *report, bool of_headlines) {
    const run_data *const run = report->given->run;
    for (size_t index = 0; index < run->case_count; ++index) {
        if (run->cases[index].is_headline == of_headlines) {
            doc_fold(doc, index, run->case_count == 1, run->cases[index].label);
            describe_case(doc, run, index);
            write_panels(
                doc, &report->plots, TOPICS(TOPIC_CASE_TIME, TOPIC_CASE_SPIKES, TOPIC_CASE_MEMORY), index,
                "Today's row is shaded, and black whiskers are 95% intervals. The plots over time show the "
                "first round, without its warm-up frames.");
            describe_case_figures(doc, report->given, index);
            doc_fold_end(doc);
        }
    }
}

static void write_every_case(document *doc, const run_report *report) {
    const run_data *const run = report->given->run;
    const size_t points = count_varied_points(run);
    doc_section(doc, "cases", "Every case");
    describe_case_columns(doc);
    write_cases(doc, report, true);
    if (run->case_count - points > MOST_PLOTTED_CASES) {
        doc_note(doc, "Only the first %d have plots.", MOST_PLOTTED_CASES);
    }
    if (points > 0) {
        doc_fold(doc, FOLD_WITHOUT_NUMBER, false,
                 label_format("The %zu points of the varied keys", points).text);
        write_cases(doc, report, false);
        doc_fold_end(doc);
    }
}

static void write_sections(document *doc, const run_report *report) {
    const advice *const given = report->given;
    const run_data *const run = given->run;
    describe_reasons(doc, given, &report->curves, DETAIL_FULL);
    describe_lost_cells(doc, run, DETAIL_FULL);
    write_ranking(doc, report);
    describe_workloads(doc, given);
    if (given->verdict != VERDICT_NONE) {
        write_savings(doc, report);
    }
    if (run->case_count > 1) {
        doc_section(doc, "map", "Who wins where");
        describe_heat_map(doc, run);
        describe_losses(doc, given);
    }
    if (report->curves.count > 0) {
        write_curves(doc, report);
    }
    write_every_case(doc, report);
    describe_method(doc, run);
}

/* The sections are written first, since the contents that stand before them list them. */
static void write_run(FILE *out, const run_report *report, const char *title, const char *id_prefix) {
    const run_data *const run = report->given->run;
    text_buffer contents;
    text_buffer sections;
    text_buffer_open(&contents);
    text_buffer_open(&sections);
    write_sections(
        &(document){
            .out = sections.stream, .is_html = true, .id_prefix = id_prefix, .contents = contents.stream},
        report);
    fclose(contents.stream);
    fclose(sections.stream);

    document doc = {.out = out, .is_html = true, .id_prefix = id_prefix};
    fprintf(out, "<article id=\"%stop\">\n", id_prefix);
    doc_block(&doc, BLOCK_TITLE, "%s", title);
    doc_note(&doc, "%zu case%s in %zu round%s on %s%s%.10s", run->case_count, plural(run->case_count),
             run->rounds, plural(run->rounds), show_machine(run).text,
             *run->plan.started != '\0' ? ", on " : "", run->plan.started);
    fputs("<div class=\"answer\">\n", out);
    describe_answer(&doc, report->given);
    fputs("</div>\n", out);
    describe_warnings(&doc, report->given);
    if (report->plots.lacks_gnuplot || report->plots.has_failed) {
        doc_notice(&doc, "%s", report->plots.why.text);
    }
    fprintf(out, "<nav id=\"%scontents\" aria-label=\"Contents\"><ul>\n%s</ul></nav>\n%s</article>\n",
            id_prefix, contents.text, sections.text);
    free(contents.text);
    free(sections.text);
}

static void write_side_by_side(FILE *out, const advice *each, size_t count) {
    document doc = {.out = out, .is_html = true, .id_prefix = ""};
    doc_block(&doc, BLOCK_TITLE, "poolbench: %zu runs side by side", count);
    fputs("<div class=\"answer several\">\n", out);
    describe_run_answers(&doc, each, count);
    fputs("</div>\n<nav aria-label=\"Runs\"><ul>\n", out);
    for (size_t index = 0; index < count; ++index) {
        fprintf(out, "<li><a href=\"#run-%zu-top\">The report of ", index + 1);
        write_html_text(out, each[index].run->folder);
        fputs("</a>\n", out);
    }
    fputs("</ul></nav>\n", out);
    describe_runs(&doc, each, count);
}

void write_page(FILE *out, const run_report *reports, size_t count) {
    fputs(page_head, out);
    if (count == 1) {
        write_run(out, reports, "poolbench: which setup to take", "");
    } else {
        write_side_by_side(out, reports[0].given, count);
        for (size_t index = 0; index < count; ++index) {
            write_run(out, &reports[index],
                      label_format("The report of %s", reports[index].given->run->folder).text,
                      label_format("run-%zu-", index + 1).text);
        }
    }
    fputs(page_script, out);
}
