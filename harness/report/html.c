#include "harness/report/html.h"

#include "harness/report/tables.h"

static const char head[] =
    "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
    "<title>poolbench report</title>\n<style>\n"
    "body{font:15px/1.45 system-ui,sans-serif;color:#1c1c1c;background:#fff;max-width:1120px;margin:2em auto;"
    "padding:0 1em;overflow-wrap:anywhere}\n"
    "h1{font-size:1.6em;margin:1.2em 0 .2em}\n"
    "h2{font-size:1.2em;margin:1.8em 0 .5em;border-bottom:1px solid #ccc}\n"
    "p{margin:.35em 0}\n"
    ".notice{font-weight:600;background:#eef5fa;border-left:4px solid #0072b2;padding:.5em .8em}\n"
    "pre{background:#f3f3f3;padding:.6em;white-space:pre-wrap}\n"
    "img{display:block;max-width:100%;margin:1.5em 0}\n"
    ".scroll{overflow-x:auto;margin:.8em 0}\n"
    "table{border-collapse:collapse;font-size:13px;font-variant-numeric:tabular-nums;overflow-wrap:normal}\n"
    "th,td{padding:.25em .7em;text-align:left;border-bottom:1px solid #e4e4e4}\n"
    "td[data-n]{white-space:nowrap}\n"
    "th,summary{cursor:pointer}\nth{border-bottom:2px solid #999}\n"
    "th[aria-sort=ascending]::after{content:' \\25B2'}\nth[aria-sort=descending]::after{content:' \\25BC'}\n"
    "</style>\n";

/* Cells without a number go after those with one. */
static const char sorting[] =
    "<script>\n"
    "function sortBy(title) {\n"
    "  const body = title.closest('table').tBodies[0];\n"
    "  const sign = title.getAttribute('aria-sort') === 'ascending' ? -1 : 1;\n"
    "  for (const other of title.parentNode.cells) other.removeAttribute('aria-sort');\n"
    "  title.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');\n"
    "  body.append(...[...body.rows].sort((one, other) => {\n"
    "    const [a, b] = [one, other].map(row => row.cells[title.cellIndex]);\n"
    "    return ('n' in b.dataset) - ('n' in a.dataset) ||\n"
    "      sign * (a.dataset.n - b.dataset.n || a.textContent.localeCompare(b.textContent, 'en'));\n"
    "  }));\n"
    "}\n"
    "for (const title of document.querySelectorAll('th')) {\n"
    "  title.onclick = () => sortBy(title);\n"
    "  title.onkeydown = event => { if (event.key === 'Enter') sortBy(title); };\n"
    "}\n"
    "</script>\n";

static void write_base64(FILE *out, const unsigned char *bytes, size_t count) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < count; at += 3) {
        uint32_t group = 0;
        for (size_t index = at; index < at + 3; ++index) {
            group = group << 8 | (index < count ? bytes[index] : 0);
        }
        for (size_t index = 0; index < 4; ++index) {
            fputc(at + index <= count ? digits[(group >> (18 - 6 * index)) & 63] : '=', out);
        }
    }
}

/* As an image, since the ids in gnuplot's SVG repeat from plot to plot. */
static void write_plot(FILE *out, const drawn_plot *drawn) {
    fputs("<img alt=\"", out);
    write_html_text(out, drawn->title);
    fputs("\" src=\"data:image/svg+xml;base64,", out);
    write_base64(out, (const unsigned char *)drawn->svg, drawn->svg_bytes);
    fputs("\">\n", out);
}

static void write_cases(document *doc, const run_data *run) {
    doc_heading(doc, "Every cell");
    doc_line(doc,
             "Times are per frame. Click a column's title to sort by it. summary.csv has every interval.");
    for (size_t at = 0; at < run->case_count; ++at) {
        fputs(at == 0 ? "<details open><summary>" : "<details><summary>", doc->out);
        write_html_text(doc->out, run->cases[at].label);
        fputs("</summary>\n", doc->out);
        describe_case(doc, run, at);
        fputs("</details>\n", doc->out);
    }
}

static void write_run(document *doc, const advice *given, const gallery *drawn) {
    const run_data *const run = given->run;
    fputs("<h1>Autorelease pools on ", doc->out);
    write_html_text(doc->out, show_machine(run).text);
    fputs("</h1>\n", doc->out);
    doc_line(doc, "Started %s. Cases: %zu. Rounds: %zu. Ranges in brackets are 95%% intervals.",
             show_json(json_object_get(run->shown, "started")).text, run->case_count, run->rounds);
    size_t next_plot = 0;
    if (given->verdict != VERDICT_NONE && drawn->count > 0) {
        write_plot(doc->out, &drawn->plots[next_plot++]);
    }
    describe_advice(doc, given, DETAIL_FULL);
    describe_lost_cells(doc, run);
    describe_ranking(doc, given, DETAIL_FULL);
    describe_heat_map(doc, run);
    describe_winner_maps(doc, run);
    doc_heading(doc, "Plots");
    if (drawn->lacks_gnuplot || drawn->has_failed) {
        doc_notice(doc, "%s", drawn->why.text);
    }
    while (next_plot < drawn->count) {
        write_plot(doc->out, &drawn->plots[next_plot++]);
    }
    write_cases(doc, run);
    describe_provenance(doc, run);
}

static void write_method(document *doc) {
    doc_heading(doc, "Method");
    doc_line(doc,
             "Each measurement is a fresh, pinned process with one backend and one allocator. A round runs "
             "every one once, in shuffled order. A frame is update and drain, without drawing.");
    doc_line(doc,
             "Ratios are taken within a round. The highest and lowest fifth of the rounds are left out, and "
             "the interval comes from the spread of the rest. Setups are tied when they differ by less than "
             "%.0f%%, or when the data cannot separate them, allowing for how many were compared.",
             TIE_MARGIN * 100);
    doc_line(
        doc,
        "The floor does the same work on the same objects with no pool and no allocator. It is an estimate "
        "of how much of a frame any pool could save, and is never ranked. A p99 needs %d frames.",
        P99_FEWEST_FRAMES);
}

void write_report_html(FILE *out, const advice *each, const gallery *galleries, size_t count) {
    document doc = {.out = out, .is_html = true};
    fputs(head, out);
    if (count > 1) {
        describe_machines(&doc, each, count);
    }
    for (size_t index = 0; index < count; ++index) {
        write_run(&doc, &each[index], &galleries[index]);
    }
    write_method(&doc);
    fputs(sorting, out);
}
