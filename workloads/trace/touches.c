/* What a layout costs depends on how the processor hides the wait for memory. So a replay gives it what the
 * game did: work between the touches, addresses that wait for the read of their pointer, and an instruction
 * for each of the game's own, whose steps through memory the processor can learn. */
#include "workloads/trace/touches.h"

#include <string.h>

/* A sanitized build measures nothing, and clang would need many minutes for all the copies. */
#ifdef TOUCHES_ARE_SANITIZED
enum { INSTRUCTIONS = 8 };
#else
enum { INSTRUCTIONS = 512 };
#endif
enum { PREFETCHED_USE = 32 };
static_assert(((LIMIT_PATTERN_WAIT + 1) & LIMIT_PATTERN_WAIT) == 0, "it is used as a mask");

typedef struct played_touch {
    int16_t offset;
    uint16_t instruction;
    uint8_t work_rounds;
    uint8_t wait;
    bool is_write;
    bool is_last;
} played_touch;

/* Fitted to cocos2d-x: how many of its loads and stores, with the code around them, take as long as the
 * playing of a touch, and as a round of work. */
enum { WORK_OF_A_TOUCH = 5, WORK_OF_A_ROUND = 8 };

static uint8_t work_rounds_for(int work) {
    return (uint8_t)((work - WORK_OF_A_TOUCH + WORK_OF_A_ROUND / 2) / WORK_OF_A_ROUND);
}

void touches_open(touch_player *self, const trace *loaded, size_t header_bytes, size_t kept_bytes) {
    const uint32_t count = uses_touch_count(&loaded->uses);
    const size_t list_bytes = ((size_t)loaded->uses.most_in_a_frame + USES_LOOKAHEAD) * sizeof(trace_use);
    *self = (touch_player){.loaded = loaded,
                           .touches = mapped_resident(sizeof(played_touch) * count * 2),
                           .uses = mapped_resident(list_bytes),
                           .uses_before = mapped_resident(list_bytes)};
    played_touch *const played = self->touches.data;
    for (uint32_t i = 0; i < count; ++i) {
        const trace_touch touch = ((const trace_touch *)loaded->uses.touches.data)[i];
        const int in_body = touch.offset - (int)header_bytes;
        played[i] = (played_touch){.offset = (int16_t)touch.offset,
                                   .instruction = touch.instruction % INSTRUCTIONS,
                                   .work_rounds = work_rounds_for(touch.work),
                                   .wait = touch.wait,
                                   .is_write = touch.is_write,
                                   .is_last = touch.is_last};
        played[count + i] = played[i];
        played[count + i].offset =
            (int16_t)(touch.is_write && in_body < (int)kept_bytes ? (int)kept_bytes : in_body);
    }
}

void touches_close(touch_player *self) {
    mapped_free(&self->touches);
    mapped_free(&self->uses);
    mapped_free(&self->uses_before);
    *self = (touch_player){0};
}

void touches_begin_frame(touch_player *self, uint32_t frame) {
    const mapped before = self->uses;
    self->uses = self->uses_before;
    self->uses_before = before;
    const trace_frame *const frames = self->loaded->frames.data;
    const use_line *const lines = self->loaded->uses.lines.data;
    trace_use *end = self->uses.data;
    for (uint32_t i = frame != 0 ? frames[frame - 1].use_lines_end : 0; i < frames[frame].use_lines_end;
         ++i) {
        if (lines[i].kind != USES_IN_FINALIZER) {
            const trace_use *const source =
                lines[i].kind == USES_REPEATED ? before.data : self->loaded->uses.listed.data;
            memcpy(end, source + lines[i].first, lines[i].count * sizeof *end);
            end += lines[i].count;
        }
    }
    self->next = self->uses.data;
    self->end = end;
}

#define TOUCH_INLINE [[gnu::always_inline]] static inline

/* Stands for the game's other instructions. They fill the processor's window, as the game's do. */
TOUCH_INLINE void do_work(uint32_t rounds) {
    uint32_t a = 0;
    uint32_t b = 0;
    uint32_t c = 0;
    uint32_t d = 0;
#pragma GCC unroll 1
    for (; rounds != 0; --rounds) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) {
            __asm__ volatile(""
                             : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                             : "0"(a + 1), "1"(b + 1), "2"(c + 1), "3"(d + 1));
        }
    }
}

/* Returns what it read, or 0. */
TOUCH_INLINE uintptr_t do_touch(const played_touch *touch, volatile unsigned char *memory) {
    do_work(touch->work_rounds);
    if (touch->is_write) {
        memory[touch->offset] = 1;
        return 0;
    }
    return memory[touch->offset];
}

TOUCH_INLINE unsigned char *memory_of(const trace_use *use, const object_slot *slots) {
    static unsigned char nowhere[2 * LIMIT_VISITED_BLOCK_BYTES];
    /* The game has neither of these arrays, so it would not wait for them. */
    __builtin_prefetch((const void *)((uintptr_t)use + PREFETCHED_USE * sizeof *use), 0, 0);
    __builtin_prefetch(slots + use[USES_LOOKAHEAD].slot);
    const uintptr_t memory = (uintptr_t)slots[use->slot].object & ~(uintptr_t)SLOT_DEAD;
    return memory != 0 ? (unsigned char *)memory : nowhere + LIMIT_VISITED_BLOCK_BYTES;
}

/* Calls `each` with the octal digits of every number below INSTRUCTIONS. */
#define FOR_8(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define FOR_64(each, n)                                                                                      \
    FOR_8(each, n##0)                                                                                        \
    FOR_8(each, n##1)                                                                                        \
    FOR_8(each, n##2)                                                                                        \
    FOR_8(each, n##3) FOR_8(each, n##4) FOR_8(each, n##5) FOR_8(each, n##6) FOR_8(each, n##7)
#ifdef TOUCHES_ARE_SANITIZED
#define FOR_INSTRUCTIONS(each) FOR_8(each, 0)
#else
#define FOR_INSTRUCTIONS(each)                                                                               \
    FOR_64(each, 00)                                                                                         \
    FOR_64(each, 01)                                                                                         \
    FOR_64(each, 02) FOR_64(each, 03) FOR_64(each, 04) FOR_64(each, 05) FOR_64(each, 06) FOR_64(each, 07)
#endif

/* Each instruction has a jump of its own to the next, which the processor predicts as well as the game's own
 * branches. The number in the asm keeps the compiler from merging the copies. */
#define ADDRESS_OF_INSTRUCTION(n) &&instruction_##n,
#define BEGIN_USE(n)                                                                                         \
    touch = touches + use->pattern;                                                                          \
    memory = memory_of(use++, slots) + zeros[(played + 1 - touch->wait) & LIMIT_PATTERN_WAIT];               \
    __asm__ volatile("" : : "i"(n));                                                                         \
    goto *instructions[touch->instruction];
#define INSTRUCTION(n)                                                                                       \
    instruction_##n : zeros[++played & LIMIT_PATTERN_WAIT] = do_touch(touch, memory) & zero;                 \
    if (!touch++->is_last) {                                                                                 \
        __asm__ volatile("" : : "i"(-(n)));                                                                  \
        goto *instructions[touch->instruction];                                                              \
    }                                                                                                        \
    if (use == end) {                                                                                        \
        goto done;                                                                                           \
    }                                                                                                        \
    BEGIN_USE(n)

#pragma GCC diagnostic ignored "-Wpedantic" /* for the addresses of labels */

void touches_play(touch_player *self, const object_slot *slots, trace_step step) {
    static const void *const instructions[INSTRUCTIONS] = {FOR_INSTRUCTIONS(ADDRESS_OF_INSTRUCTION)};
    if (step.kind == STEP_FRAME_USES && self->next == self->end) {
        return; /* the line is in no frame that was begun */
    }
    const played_touch *const touches = self->touches.data;
    const played_touch *touch = nullptr;
    const trace_use *use =
        step.kind == STEP_USE ? (const trace_use *)self->loaded->uses.listed.data + step.operand : self->next;
    const trace_use *const end = step.kind == STEP_USE ? use + step.type : (self->next += step.operand);
    uintptr_t *const zeros = self->zeros;
    unsigned char *memory = nullptr;
    uint32_t played = self->touch_count;
    uintptr_t zero = 0;
    __asm__ volatile("" : "+r"(zero));
    BEGIN_USE(INSTRUCTIONS)
    FOR_INSTRUCTIONS(INSTRUCTION)
done:
    self->touch_count = played;
}
