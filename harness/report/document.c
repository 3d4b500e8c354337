#include "harness/report/document.h"

#include "workloads/support/problem.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Sets `text` from the variadic arguments that follow `format`. */
#define FORMAT_INTO(text, format)                                                                            \
    do {                                                                                                     \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        const int length = vasprintf(&(text), format, arguments);                                            \
        va_end(arguments);                                                                                   \
        (text) = or_exit(length >= 0 ? (text) : NULL);                                                       \
    } while (0)

void text_buffer_open(text_buffer *buffer) {
    buffer->stream = or_exit(open_memstream(&buffer->text, &buffer->length));
}

void write_html_text(FILE *out, const char *text) {
    for (; *text != '\0'; ++text) {
        if (strchr("&<>\"", *text) != NULL) {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc(*text, out);
        }
    }
}

void write_csv_text(FILE *out, const char *text) {
    const char *const quote = strpbrk(text, ",\"") != NULL ? "\"" : "";
    const char first = text[strspn(text, " ")];
    fprintf(out, "%s%s", quote, first != '\0' && strchr("=+-@", first) != NULL ? "'" : "");
    for (; *text != '\0'; ++text) {
        if (*text == '"') {
            fputc('"', out);
        }
        fputc(*text, out);
    }
    fprintf(out, "%s,", quote);
}

void doc_block(document *doc, block_kind kind, const char *format, ...) {
    static const struct {
        const char *before, *tag, *attributes;
    } styles[] = {[BLOCK_HEADING] = {"\n", "h2", ""},
                  [BLOCK_LINE] = {"  ", "p", ""},
                  [BLOCK_NOTICE] = {"  ", "p", " class=\"notice\""},
                  [BLOCK_CODE] = {"    ", "pre", ""}};
    char *text = NULL;
    FORMAT_INTO(text, format);
    if (doc->is_html) {
        fprintf(doc->out, "<%s%s>", styles[kind].tag, styles[kind].attributes);
        write_html_text(doc->out, text);
        fprintf(doc->out, "</%s>\n", styles[kind].tag);
    } else {
        fprintf(doc->out, "%s%s\n", styles[kind].before, text);
    }
    free(text);
}

static table_cell *add_cell(document *doc, double order) {
    if (doc->cell_count == doc->capacity) {
        doc->capacity = 2 * doc->capacity + 64;
        doc->cells = or_exit(realloc(doc->cells, doc->capacity * sizeof *doc->cells));
    }
    doc->cells[doc->cell_count] = (table_cell){NULL, order, 0};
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
    for (const char *title = va_arg(titles, const char *); title != NULL;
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

static size_t characters(const char *text) {
    size_t count = 0;
    for (; *text != '\0'; ++text) {
        count += ((unsigned char)*text & 0xC0) != 0x80;
    }
    return count;
}

static void write_text_table(const document *doc) {
    size_t *const widths = or_exit(calloc(doc->columns, sizeof *widths));
    for (size_t index = 0; index < doc->cell_count; ++index) {
        const size_t width = characters(doc->cells[index].text);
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
        owed += widths[column] - characters(text) + 2;
        fputs(column + 1 == doc->columns ? "\n" : "", doc->out);
    }
    free(widths);
}

/* End tags that HTML lets us leave out are left out: a full run has thousands of rows. */
static void write_html_table(const document *doc) {
    fputs("<div class=\"scroll\"><table><thead>", doc->out);
    for (size_t index = 0; index < doc->cell_count; ++index) {
        const table_cell *const cell = &doc->cells[index];
        fputs(index == doc->columns ? "<tbody>" : "", doc->out);
        fputs(index % doc->columns == 0 ? "\n<tr>" : "", doc->out);
        fputs(index < doc->columns ? "<th tabindex=0" : "<td", doc->out);
        if (isfinite(cell->order)) {
            fprintf(doc->out, " data-n=%.4g", cell->order);
        }
        if (cell->fill != 0) {
            fprintf(doc->out, " style=\"background:#%06x\"", (unsigned)cell->fill);
        }
        fputc('>', doc->out);
        write_html_text(doc->out, cell->text);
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
    *doc = (document){.out = doc->out, .is_html = doc->is_html};
}
