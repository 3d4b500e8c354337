#include "harness/report/document.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

/* A table larger than this scrolls in a box of its own, even on a wide screen. */
enum { MOST_PLAIN_COLUMNS = 10, MOST_PLAIN_ROWS = 32 };
/* On a phone, a cell with more text than this gets a wider column. */
enum { MOST_SHORT_CHARACTERS = 28 };

/* Sets `text` from the variadic arguments that follow `format`. */
#define FORMAT_INTO(text, format)                                                                            \
    do {                                                                                                     \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        const int length = vasprintf(&(text), format, arguments);                                            \
        va_end(arguments);                                                                                   \
        (text) = or_exit(length >= 0 ? (text) : nullptr);                                                    \
    } while (0)

/* Breaks lines between words on a terminal. In a file or a pipe, a paragraph stays one line. */
static void write_wrapped(FILE *out, const char *indent, char *text) {
    struct winsize size;
    const size_t width =
        ioctl(fileno(out), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : SIZE_MAX;
    size_t used = 0;
    for (const char *word = strsep(&text, " "); word != nullptr; word = strsep(&text, " ")) {
        if (used > 0 && used + 1 + count_characters(word) >= width) {
            fputc('\n', out);
            used = 0;
        }
        const char *const before = used == 0 ? indent : " ";
        fprintf(out, "%s%s", before, word);
        used += strlen(before) + count_characters(word);
    }
    fputc('\n', out);
}

void doc_block(document *doc, block_kind kind, const char *format, ...) {
    static const struct {
        const char *indent, *tag, *attributes;
    } styles[] = {[BLOCK_TITLE] = {"", "h1", ""},
                  [BLOCK_HEADING] = {"", "h3", ""},
                  [BLOCK_LINE] = {"  ", "p", ""},
                  [BLOCK_ANSWER] = {"", "p", ""},
                  [BLOCK_NOTICE] = {"  ", "p", " class=\"notice\""},
                  [BLOCK_NOTE] = {"  ", "p", " class=\"note\""},
                  [BLOCK_CODE] = {"    ", "pre", ""}};
    char *text = nullptr;
    FORMAT_INTO(text, format);
    if (doc->is_html) {
        fprintf(doc->out, "<%s%s>", styles[kind].tag, styles[kind].attributes);
        write_html_text(doc->out, text);
        fprintf(doc->out, "</%s>\n", styles[kind].tag);
    } else {
        fputs(kind == BLOCK_TITLE || kind == BLOCK_HEADING || kind == BLOCK_NOTICE ? "\n" : "", doc->out);
        write_wrapped(doc->out, styles[kind].indent, text);
    }
    free(text);
}

void doc_topic(document *doc, const char *subject, const char *format, ...) {
    char *text = nullptr;
    FORMAT_INTO(text, format);
    if (doc->is_html) {
        fputs("<p class=\"topic\"><strong>", doc->out);
        write_html_text(doc->out, subject);
        fputs("</strong> ", doc->out);
        write_html_text(doc->out, text);
        fputs("</p>\n", doc->out);
    } else {
        doc_line(doc, "%s: %s", subject, text);
    }
    free(text);
}

void doc_section(document *doc, const char *id, const char *title) {
    if (!doc->is_html) {
        doc_heading(doc, "%s", title);
        return;
    }
    fprintf(doc->out, "<h2 id=\"%s%s\">", doc->id_prefix, id);
    write_html_text(doc->out, title);
    fprintf(doc->out, " <a href=\"#%scontents\">Contents</a></h2>\n", doc->id_prefix);
    fprintf(doc->contents, "<li><a href=\"#%s%s\">", doc->id_prefix, id);
    write_html_text(doc->contents, title);
    fputs("</a>\n", doc->contents);
}

void doc_fold(document *doc, size_t number, bool is_open, const char *title) {
    if (!doc->is_html) {
        doc_heading(doc, "%s", title);
        return;
    }
    fputs(is_open ? "<details open" : "<details", doc->out);
    if (number != FOLD_WITHOUT_NUMBER) {
        fprintf(doc->out, " id=\"%scase-%zu\"", doc->id_prefix, number);
    }
    fputs("><summary>", doc->out);
    write_html_text(doc->out, title);
    fputs("</summary>\n", doc->out);
}

void doc_fold_end(document *doc) {
    fputs(doc->is_html ? "</details>\n" : "", doc->out);
}

static table_cell *add_cell(document *doc, double order) {
    if (doc->cell_count == doc->capacity) {
        doc->capacity = 2 * doc->capacity + 64;
        doc->cells = or_exit(realloc(doc->cells, doc->capacity * sizeof *doc->cells));
    }
    doc->cells[doc->cell_count] = (table_cell){.order = order};
    return &doc->cells[doc->cell_count++];
}

void doc_column(document *doc, const char *format, ...) {
    table_cell *const cell = add_cell(doc, NAN);
    FORMAT_INTO(cell->text, format);
    ++doc->columns;
}

void doc_columns(document *doc, ...) {
    va_list titles;
    va_start(titles, doc);
    for (const char *title = va_arg(titles, const char *); title != nullptr;
         title = va_arg(titles, const char *)) {
        doc_column(doc, "%s", title);
    }
    va_end(titles);
}

void doc_cell(document *doc, const char *format, ...) {
    table_cell *const cell = add_cell(doc, NAN);
    FORMAT_INTO(cell->text, format);
}

void doc_number(document *doc, double order, const char *format, ...) {
    table_cell *const cell = add_cell(doc, order);
    FORMAT_INTO(cell->text, format);
}

void doc_fill(document *doc, uint32_t colour) {
    doc->cells[doc->cell_count - 1].fill = colour;
}

void doc_link(document *doc, size_t fold_number) {
    doc->cells[doc->cell_count - 1].target = fold_number + 1;
}

static void write_text_table(const document *doc) {
    size_t *const widths = or_exit(calloc(doc->columns, sizeof *widths));
    for (size_t index = 0; index < doc->cell_count; ++index) {
        const size_t width = count_characters(doc->cells[index].text);
        size_t *const widest = &widths[index % doc->columns];
        *widest = width > *widest ? width : *widest;
    }
    size_t owed = 0; /* spaces are written only before text, so that no line ends in one */
    for (size_t index = 0; index < doc->cell_count; ++index) {
        const char *const text = doc->cells[index].text;
        const size_t column = index % doc->columns;
        owed = column == 0 ? 4 : owed;
        if (*text != '\0') {
            fprintf(doc->out, "%*s%s", (int)owed, "", text);
            owed = 0;
        }
        owed += widths[column] - count_characters(text) + 2;
        fputs(column + 1 == doc->columns ? "\n" : "", doc->out);
    }
    free(widths);
}

static void write_html_cell(const document *doc, const table_cell *cell) {
    if (isfinite(cell->order)) {
        fprintf(doc->out, " data-n=%.4g", cell->order);
    }
    if (isnan(cell->order) && count_characters(cell->text) > MOST_SHORT_CHARACTERS) {
        fputs(" class=long", doc->out);
    }
    if (cell->fill != 0) {
        fprintf(doc->out, " style=\"background:#%06x\"", (unsigned)cell->fill);
    }
    fputc('>', doc->out);
    if (cell->target != 0) {
        fprintf(doc->out, "<a href=\"#%scase-%zu\">", doc->id_prefix, cell->target - 1);
    }
    write_html_text(doc->out, cell->text);
    fputs(cell->target != 0 ? "</a>" : "", doc->out);
}

/* End tags that HTML lets us leave out are left out: a full run has thousands of rows. */
static void write_html_table(const document *doc) {
    const bool is_large =
        doc->columns > MOST_PLAIN_COLUMNS || doc->cell_count / doc->columns > MOST_PLAIN_ROWS;
    fprintf(doc->out, "<div class=\"table%s\"><table><thead>", is_large ? " large" : "");
    for (size_t index = 0; index < doc->cell_count; ++index) {
        fputs(index == doc->columns ? "<tbody>" : "", doc->out);
        fputs(index % doc->columns == 0 ? "\n<tr>" : "", doc->out);
        fputs(index < doc->columns ? "<th tabindex=0" : "<td", doc->out);
        write_html_cell(doc, &doc->cells[index]);
    }
    fputs("</table></div>\n", doc->out);
}

void doc_table_end(document *doc) {
    if (doc->columns > 0 && doc->cell_count > doc->columns) {
        (doc->is_html ? write_html_table : write_text_table)(doc);
    }
    for (size_t index = 0; index < doc->cell_count; ++index) {
        free(doc->cells[index].text);
    }
    free(doc->cells);
    doc->cells = nullptr;
    doc->cell_count = doc->capacity = doc->columns = 0;
}
