/* The lines of a plain or gzipped text file. A line ends in LF or CRLF. A UTF-8 byte-order mark at the start
 * is skipped, and UTF-16 is refused. input_limits.h has the limits on a line and on the whole text. */
#ifndef WORKLOADS_SUPPORT_LINES_H
#define WORKLOADS_SUPPORT_LINES_H

#include "workloads/support/mapped.h"
#include "workloads/support/problem.h"

#include <stdint.h>
#include <string.h>

typedef struct line_reader {
    const char *path;
    struct gzFile_s *file;
    mapped buffer;
    size_t start; /* of what is unread in the buffer */
    uint64_t total_bytes;
    bool at_end;

    bool is_truncated; /* the gzip stream stops early; known once `at_end` */
    size_t number;     /* of the latest line */
    char *text;        /* of that line, without its ending; the caller may write to it */
    size_t length;
    bool has_newline;
} line_reader;

typedef enum line_result { LINE_READ, LINE_NONE_LEFT, LINE_FAILED } line_result;

/* Call lines_close whether or not this succeeds. */
bool lines_open(line_reader *self, const char *path, problem *why);
line_result lines_next(line_reader *self, problem *why);
void lines_close(line_reader *self);

/* The length of the UTF-8 byte-order mark that starts `text`, or 0. */
static inline size_t byte_order_mark_length(const char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

#endif
