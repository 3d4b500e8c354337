/* Paragraphs and tables, written once and shown either on a terminal or as HTML. All text is escaped here. */
#ifndef HARNESS_REPORT_DOCUMENT_H
#define HARNESS_REPORT_DOCUMENT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct table_cell {
    char *text;
    double order;  /* NaN for text */
    uint32_t fill; /* 0xRRGGBB, or 0 for none; HTML only */
} table_cell;

/* Set the first two, and leave the rest zero. */
typedef struct document {
    FILE *out;
    bool is_html;
    table_cell *cells; /* of the table being made */
    size_t cell_count, capacity, columns;
} document;

#define FORMAT_AT(place) __attribute__((format(printf, (place), (place) + 1)))

/* A notice is a line that must not be missed. */
typedef enum block_kind { BLOCK_HEADING, BLOCK_LINE, BLOCK_NOTICE, BLOCK_CODE } block_kind;

FORMAT_AT(3) void doc_block(document *doc, block_kind kind, const char *format, ...);
#define doc_heading(doc, ...) doc_block(doc, BLOCK_HEADING, __VA_ARGS__)
#define doc_line(doc, ...) doc_block(doc, BLOCK_LINE, __VA_ARGS__)
#define doc_notice(doc, ...) doc_block(doc, BLOCK_NOTICE, __VA_ARGS__)

/* A table is its columns' titles, then its cells row by row, then doc_table_end. One without rows is not
 * shown. */
FORMAT_AT(2) void doc_column(document *doc, const char *format, ...);
/* Several titles, ended by NULL. */
__attribute__((sentinel)) void doc_columns(document *doc, ...);
FORMAT_AT(2) void doc_cell(document *doc, const char *format, ...);
/* A cell that sorts by `order`. */
FORMAT_AT(3) void doc_number(document *doc, double order, const char *format, ...);
/* Colours the last cell. */
void doc_fill(document *doc, uint32_t colour);
void doc_table_end(document *doc);

/* Write to `stream`, close it, read `text`, and free that. It must not move while it is open. */
typedef struct text_buffer {
    FILE *stream;
    char *text;
    size_t length;
} text_buffer;

void text_buffer_open(text_buffer *buffer);

void write_html_text(FILE *out, const char *text);
/* One field, quoted if need be, and never a formula to a spreadsheet. A comma follows. */
void write_csv_text(FILE *out, const char *text);

#endif
