/* Paragraphs and tables, written once and shown either on a terminal or as HTML. All text is escaped here. */
#ifndef HARNESS_REPORT_DOCUMENT_H
#define HARNESS_REPORT_DOCUMENT_H

#include "harness/report/text.h"

typedef struct table_cell {
    char *text;
    double order; /* NaN for text */
    /* These are for HTML alone. */
    uint32_t fill; /* 0xRRGGBB, or 0 for none */
    size_t target; /* the fold that it links to, plus 1 */
} table_cell;

/* Set `out`, and for HTML the next three. Leave the rest zero. */
typedef struct document {
    FILE *out;
    bool is_html;
    const char *id_prefix; /* keeps apart the ids of several runs */
    FILE *contents;        /* gets a link for each section */

    table_cell *cells; /* of the table being made */
    size_t cell_count, capacity, columns;
} document;

typedef enum block_kind {
    BLOCK_TITLE,
    BLOCK_HEADING,
    BLOCK_LINE,
    BLOCK_ANSWER,
    BLOCK_NOTICE, /* a warning that must not be missed */
    BLOCK_NOTE,   /* how to read the table or plot beside it */
    BLOCK_CODE
} block_kind;

FORMAT_AT(3) void doc_block(document *doc, block_kind kind, const char *format, ...);
#define doc_heading(doc, ...) doc_block(doc, BLOCK_HEADING, __VA_ARGS__)
#define doc_line(doc, ...) doc_block(doc, BLOCK_LINE, __VA_ARGS__)
#define doc_notice(doc, ...) doc_block(doc, BLOCK_NOTICE, __VA_ARGS__)
#define doc_note(doc, ...) doc_block(doc, BLOCK_NOTE, __VA_ARGS__)

/* A line that starts with a word or two for its subject. */
FORMAT_AT(3) void doc_topic(document *doc, const char *subject, const char *format, ...);

/* A heading that the contents list. */
void doc_section(document *doc, const char *id, const char *title);

/* On the page, what stands between doc_fold and doc_fold_end is hidden until its title is clicked. A cell can
 * link to a fold that has a number. */
constexpr size_t FOLD_WITHOUT_NUMBER = SIZE_MAX;
void doc_fold(document *doc, size_t number, bool is_open, const char *title);
void doc_fold_end(document *doc);

/* A table is its columns' titles, then its cells row by row, then doc_table_end. One without rows is not
 * shown. The first column names the row. */
FORMAT_AT(2) void doc_column(document *doc, const char *format, ...);
/* Several titles, ended by NULL. */
[[gnu::sentinel]] void doc_columns(document *doc, ...);
FORMAT_AT(2) void doc_cell(document *doc, const char *format, ...);
/* A cell that sorts by `order`. */
FORMAT_AT(3) void doc_number(document *doc, double order, const char *format, ...);
/* These two change the last cell. */
void doc_fill(document *doc, uint32_t colour);
void doc_link(document *doc, size_t fold_number);
void doc_table_end(document *doc);

#endif
