#include "workloads/support/lines.h"

#include "workloads/input_limits.h"

#include <errno.h>
#include <zlib.h>

enum { READ_BYTES = 256 << 10 };

/* Keeps the unread bytes, and reads more behind them. */
static bool refill(line_reader *self, problem *why) {
    const size_t kept = self->buffer.bytes - self->start;
    if (!mapped_reserve(&self->buffer, kept + READ_BYTES + 1)) {
        return problem_at(why, self->path, self->number + 1, "out of memory");
    }
    char *const data = self->buffer.data;
    memmove(data, data + self->start, kept);
    const int count = gzread(self->file, data + kept, READ_BYTES);
    int code = Z_OK;
    gzerror(self->file, &code);
    /* Newer versions of zlib first return what they could read before an error. */
    if (count < 0 || (code != Z_OK && code != Z_BUF_ERROR)) {
        return problem_at(why, self->path, 0, "cannot read: %s",
                          code == Z_ERRNO       ? strerror(errno)
                          : code == Z_MEM_ERROR ? "out of memory"
                                                : "the gzip data is damaged");
    }
    self->start = 0;
    self->buffer.bytes = kept + (size_t)count;
    data[self->buffer.bytes] = '\0';
    self->total_bytes += (uint64_t)count;
    self->at_end = count < READ_BYTES;
    self->is_truncated = code == Z_BUF_ERROR;
    return self->total_bytes <= LIMIT_TRACE_BYTES ||
           problem_at(why, self->path, 0, "more than %d GB of text, the limit",
                      (int)(LIMIT_TRACE_BYTES >> 30));
}

static bool starts_with(const line_reader *self, const char *bytes) {
    return self->buffer.bytes >= strlen(bytes) && memcmp(self->buffer.data, bytes, strlen(bytes)) == 0;
}

bool lines_open(line_reader *self, const char *path, problem *why) {
    *self = (line_reader){.path = path, .file = gzopen(path, "rbe")};
    if (self->file == nullptr) {
        return problem_at(why, path, 0, "cannot open: %s", strerror(errno));
    }
    if (!refill(self, why)) {
        return false;
    }
    if (starts_with(self, "\xFF\xFE") || starts_with(self, "\xFE\xFF")) {
        return problem_at(why, path, 1, "the file is UTF-16; save it as UTF-8");
    }
    self->start = byte_order_mark_length(self->buffer.data);
    return true;
}

line_result lines_next(line_reader *self, problem *why) {
    for (;;) {
        char *const text = (char *)self->buffer.data + self->start;
        const size_t unread = self->buffer.bytes - self->start;
        const char *const newline = memchr(text, '\n', unread);
        size_t length = newline != nullptr ? (size_t)(newline - text) : unread;
        if (length > LIMIT_TRACE_LINE_BYTES) {
            problem_at(why, self->path, self->number + 1, "the line is longer than %d MB, the limit",
                       LIMIT_TRACE_LINE_BYTES >> 20);
            return LINE_FAILED;
        }
        if (newline == nullptr && !self->at_end) {
            if (!refill(self, why)) {
                return LINE_FAILED;
            }
            continue;
        }
        if (unread == 0) {
            return LINE_NONE_LEFT;
        }
        if (++self->number > LIMIT_TRACE_LINES) {
            problem_at(why, self->path, self->number, "more than %d lines, the limit", LIMIT_TRACE_LINES);
            return LINE_FAILED;
        }
        self->has_newline = newline != nullptr;
        self->start += length + self->has_newline;
        while (length != 0 && text[length - 1] == '\r') {
            --length;
        }
        text[length] = '\0';
        self->text = text;
        self->length = length;
        return LINE_READ;
    }
}

void lines_close(line_reader *self) {
    if (self->file != nullptr) {
        gzclose(self->file);
    }
    mapped_free(&self->buffer);
}
