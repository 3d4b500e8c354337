#include "harness/sweep/progress.h"

#include "workloads/support/clock.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, SECONDS_PER_LINE = 10 };

static double now_seconds(void) {
    return (double)clock_ns() / NS_PER_SECOND;
}

progress progress_start(size_t total) {
    const double now = now_seconds();
    return (progress){total, 0, now, now, isatty(STDERR_FILENO) != 0};
}

void progress_step(progress *self) {
    self->done += 1;
    const double now = now_seconds();
    if (!self->on_terminal && now - self->shown_seconds < SECONDS_PER_LINE && self->done != self->total) {
        return;
    }
    self->shown_seconds = now;
    if (self->on_terminal) {
        char bar[BAR_WIDTH + 1] = "";
        for (size_t i = 0; i < BAR_WIDTH; ++i) {
            bar[i] = i < BAR_WIDTH * self->done / self->total ? '#' : '-';
        }
        fprintf(stderr, "\r\033[K[%s] ", bar);
    }
    const size_t left =
        (size_t)((now - self->started_seconds) / (double)self->done * (double)(self->total - self->done));
    fprintf(stderr, "%zu of %zu, %zu:%02zu left%s", self->done, self->total, left / 60, left % 60,
            self->on_terminal ? "" : "\n");
}

void progress_clear(const progress *self) {
    if (self->on_terminal) {
        fputs("\r\033[K", stderr);
    }
}
