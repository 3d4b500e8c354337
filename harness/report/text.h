/* Building and escaping text. */
#ifndef HARNESS_REPORT_TEXT_H
#define HARNESS_REPORT_TEXT_H

#include "workloads/support/problem.h"

#include <stdint.h>
#include <stdio.h>

#define FORMAT_AT(place) [[gnu::format(printf, (place), (place) + 1)]]

/* Write to `stream`, close it, read `text`, and free that. It must not move while it is open. */
typedef struct text_buffer {
    FILE *stream;
    char *text;
    size_t length;
} text_buffer;

void text_buffer_open(text_buffer *buffer);

/* Returned by value, so that `.text` can be an argument of the call around it. */
typedef struct label {
    char text[2048];
} label;

/* What does not fit is cut off, between characters. */
FORMAT_AT(2) void label_append(label *shown, const char *format, ...);
FORMAT_AT(1) label label_format(const char *format, ...);

/* Of UTF-8. */
size_t count_characters(const char *text);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

typedef struct replacement {
    const char *from, *to;
} replacement;

/* The list ends with a NULL `from`. */
void write_replaced(FILE *out, const char *text, const replacement *list);
void write_html_text(FILE *out, const char *text);
/* One field, quoted if need be, and never a formula to a spreadsheet. A comma follows. */
void write_csv_text(FILE *out, const char *text);

#endif
