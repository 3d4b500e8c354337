/* The hooks that an engine calls for each thing it does, and ways to read what the recorder wrote. */
#ifndef TESTS_RECORDER_ENGINE_H
#define TESTS_RECORDER_ENGINE_H

#include <autopool_recorder.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES = 64, OBJECTS = 1000 };

static char heap[OBJECTS][BYTES];
static char *const a = heap[0], *const b = heap[1], *const c = heap[2];
static char text[1 << 23];

#define CHECK(condition) check(condition, #condition, __LINE__)

static inline void check(bool holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: not true: %s\nThe file begins:\n%.2000s\n", line, condition, text);
        exit(1);
    }
}

static inline void make(char *object) {
    autopool_record_allocated(object, BYTES);
    autopool_record_constructed(object);
}

static inline void create(char *object) {
    make(object);
    autopool_record_autorelease(object, NULL);
}

static inline void begin_last_release(const char *object) {
    autopool_record_release(object);
    autopool_record_delete_begin(object, NULL);
}

static inline void end_last_release(const char *object) {
    autopool_record_destroyed(object);
    autopool_record_delete_end();
}

static inline void last_release(const char *object) {
    begin_last_release(object);
    end_last_release(object);
}

static inline void end_frame(void) {
    autopool_record_drain_end();
    autopool_record_frame_end();
}

static inline void empty_frame(void) {
    autopool_record_drain_begin(true);
    end_frame();
}

static inline void read_file(const char *path) {
    FILE *const file = fopen(path, "rb");
    CHECK(file != NULL);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
}

static inline void stop_and_read(const char *path) {
    CHECK(autopool_record_stop() == NULL);
    read_file(path);
}

static inline size_t occurrences(const char *sought) {
    size_t count = 0;
    for (const char *at = text; *at != '\0'; ++at) {
        count += *at == *sought && strncmp(at, sought, strlen(sought)) == 0;
    }
    return count;
}

/* The steps of `text`, each ended by a semicolon, and without the usual class. */
static inline bool has_steps(const char *expected) {
    static char steps[4096];
    size_t length = 0;
    for (const char *line = strchr(text, '\n') + 1; *line != '\0'; line = strchr(line, '\n') + 1) {
        const size_t usual = strlen(" object_64");
        size_t bytes = strcspn(line, "\n");
        bytes -= bytes > usual && memcmp(line + bytes - usual, " object_64", usual) == 0 ? usual : 0;
        if (line[0] != '#' && strncmp(line, "class", 5) != 0 && length + bytes + 2 < sizeof steps) {
            memcpy(steps + length, line, bytes);
            length += bytes;
            steps[length++] = ';'; /* NOLINT(clang-analyzer-security.ArrayBound): checked above */
        }
    }
    steps[length] = '\0';
    return strcmp(steps, expected) == 0;
}

#endif
