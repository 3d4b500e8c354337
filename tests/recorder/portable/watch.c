/* Compiled so that each load and store calls the recorder, which must then state what a frame touches. */
#define AUTOPOOL_RECORDER_IMPLEMENTATION
#define AUTOPOOL_RECORDER_WATCH_MEMORY
#define AUTOPOOL_RECORDER_WRAP_COPIES
#include "engine.h"

enum { SPRITES = 4, SPRITE_BYTES = 1024, BUFFER_BYTES = 1 << 16, FRAMES = 40 };

static void touch(volatile char *memory, size_t read_lines, size_t written_lines) {
    for (size_t line = 0; line < read_lines; ++line) {
        const char value = memory[line * 64];
        if (line < written_lines) {
            memory[line * 64 + 8] = value;
        }
    }
}

/* The last line that starts so. */
static bool last_line_is(const char *start, const char *rest) {
    const char *last = NULL;
    for (const char *at = text; (at = strstr(at, start)) != NULL; ++at) {
        last = at + strlen(start);
    }
    return last != NULL && strncmp(last, rest, strlen(rest)) == 0;
}

static int adds_up_visits(void) {
    char *const buffer = calloc(1, BUFFER_BYTES + SPRITES * SPRITE_BYTES + 100);
    CHECK(buffer != NULL);
    char *const sprites = buffer + BUFFER_BYTES;
    char *const node = sprites + (size_t)SPRITES * SPRITE_BYTES;
    CHECK(autopool_record_start("watch.trace") == NULL);
    autopool_record_malloc(buffer, BUFFER_BYTES);
    autopool_record_malloc(node, 100);
    for (size_t i = 0; i < SPRITES; ++i) {
        autopool_record_allocated(sprites + i * SPRITE_BYTES, SPRITE_BYTES);
        autopool_record_constructed(sprites + i * SPRITE_BYTES + 128); /* a second base */
    }
    for (size_t frame = 0; frame < FRAMES; ++frame) {
        for (size_t i = 0; i < SPRITES; ++i) {
            touch(sprites + i * SPRITE_BYTES, i != 0 ? 5 : 0, 2);
            if (frame == FRAMES / 2) { /* its class is named late */
                autopool_record_retain(sprites + i * SPRITE_BYTES + 128);
                autopool_record_autorelease(sprites + i * SPRITE_BYTES + 128, "Sprite");
            }
        }
        touch(node, 1, 0);
        touch(buffer, 100, 100);
        autopool_record_frame_end();
    }
    stop_and_read("watch.trace");
    CHECK(last_line_is("visit Sprite_1024 ", "320 128 75%\n"));
    CHECK(last_line_is("visit object_1024 ", "0 0 0%\n"));
    CHECK(last_line_is("visit-malloc 100 ", "64 0 100%\n"));
    CHECK(last_line_is("draw ", "6400\n"));
    CHECK(occurrences("#@ frame") == 0);
    free(buffer);
    return remove("watch.trace");
}

typedef struct node {
    struct node *volatile next;
    char gap[128 - sizeof(void *)];
    volatile int64_t value;
} node;

/* Not inlined, so that each walk has the same instructions. */
__attribute__((noinline)) static void write_all(node *at) {
    for (; at != NULL; at = at->next) {
        at->value = 1;
    }
}

/* Goes through a linked list, which is not in order of arrival. */
static int keeps_the_order_of_uses(void) {
    enum { NODES = 200, WALKS = 3 };
    node *const nodes = calloc(NODES, sizeof *nodes);
    CHECK(nodes != NULL);
    for (size_t i = 1; i < NODES; ++i) {
        nodes[i].next = nodes + i - 1;
    }
    CHECK(autopool_record_start("uses.trace") == NULL);
    for (size_t i = 0; i < NODES; ++i) {
        autopool_record_malloc(nodes + i, sizeof *nodes);
    }
    autopool_record_frame_end();
    for (size_t walk = 0; walk < WALKS; ++walk) {
        write_all(nodes + NODES - 1);
        autopool_record_frame_end();
    }
    autopool_record_free(nodes + 5);
    nodes[5].value = 2;
    nodes[NODES - 1].value = 2;
    make(a);
    begin_last_release(a);
    nodes[NODES - 2].value = 2;
    end_last_release(a);
    autopool_record_frame_end();
    stop_and_read("uses.trace");
    CHECK(strncmp(text, "autopool-trace 3\n", 17) == 0);
    CHECK(strstr(text, "\npattern 1 0 write 128 ") != NULL);
    CHECK(strstr(text, "\npattern 2 1 write 128 ") != NULL); /* the touch before it read its pointer */
    CHECK(strstr(text, "\nuse 200 1 199 2 198 2 ") != NULL);
    CHECK(occurrences("repeat ") == WALKS - 1 &&
          occurrences(" 199\ndrain\n") + occurrences(" 200\ndrain\n") == 2);
    CHECK(strstr(text, "\nfree 6\nuse 200 ") != NULL);
    CHECK(strstr(text, "\nfinally 201 use 199 ") != NULL);
    free(nodes);
    return remove("uses.trace");
}

/* Whether the trace's first pattern has exactly these touches, each as "read OFFSET " or "write OFFSET ". */
static bool first_pattern_is(const char *expected) {
    char found[256] = "";
    const char *const line = strstr(text, "\npattern 1 0 ");
    size_t word = 0;
    size_t length = 0;
    for (const char *at = line != NULL ? line + 1 : "\n"; *at != '\n' && length + 1 < sizeof found; ++at) {
        if (word >= 3 && (word - 3) % 4 < 2) {
            found[length++] = *at;
        }
        word += *at == ' ';
    }
    return strcmp(found, expected) == 0;
}

static char block[512];
static volatile size_t copied_bytes = 32; /* so that the compiler makes the call */

static void read_one_line(void) {
    static const size_t offsets[] = {64, 72, 112, 80, 96, 120};
    for (size_t i = 0; i < sizeof offsets / sizeof *offsets; ++i) {
        touch(block + offsets[i], 1, 0);
    }
}

static void copy(void) {
    memcpy(block + 256, block, copied_bytes);
}

static void move(void) {
    memmove(block + 128, block + 136, copied_bytes / 2);
}

static void clear(void) {
    memset(block + 448, 0, copied_bytes);
}

static int touches(void (*work)(void), const char *expected) {
    CHECK(autopool_record_start("touches.trace") == NULL);
    autopool_record_malloc(block, sizeof block);
    autopool_record_frame_end();
    work();
    autopool_record_frame_end();
    stop_and_read("touches.trace");
    CHECK(first_pattern_is(expected));
    return remove("touches.trace");
}

int main(void) {
    return adds_up_visits() != 0 || keeps_the_order_of_uses() != 0 ||
           touches(read_one_line, "read 64 read 112 ") != 0 ||
           touches(copy, "read 0 read 16 write 256 write 272 ") != 0 || touches(move, "read 136 ") != 0 ||
           touches(clear, "write 448 write 464 ") != 0;
}
