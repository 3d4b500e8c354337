/* Appends each call of a hook to the log, and starts and stops a recording. */
#ifndef APREC_LOG_H
#define APREC_LOG_H

#include "convert.h"
#include "times.h"

static inline bool aprec_is_frame_thread(void) {
    return APREC_LOAD(aprec_frame_thread) == APREC_THIS_THREAD();
}

static inline bool aprec_is_about_block(aprec_hook hook) {
    return hook >= APREC_BLOCK_ALLOCATED && hook <= APREC_BLOCK_FREED;
}

/* Marks the drain that ends the frame. Only allocations may come after it, such as the free of the pool's
 * own array; they are moved into it. */
static void aprec_mark_last_drain(void) {
    aprec_event *const log = APREC_ITEMS(aprec_event, aprec.log);
    size_t after = aprec.log.count;
    while (after != 0 && aprec_is_about_block(log[after - 1].hook)) {
        --after;
    }
    if (after != 0 && log[after - 1].hook == APREC_DRAIN_END) {
        aprec_event end = log[after - 1];
        end.detail = true;
        memmove(log + after - 1, log + after, (aprec.log.count - after) * sizeof *log);
        log[aprec.log.count - 1] = end;
    }
}

/* False if the frame goes on. */
static bool aprec_record_frame(uint64_t frame_ns, uint64_t drain_ns) {
    aprec_mark_last_drain();
    aprec_convert_log();
    if (aprec.failed || aprec.scopes.count != 0) {
        return aprec.failed; /* a main loop run from a destructor: one long frame */
    }
    if (aprec.steps.count == 0 || APREC_LAST(aprec_step, aprec.steps)->verb != APREC_DRAIN) {
        /* The engine has not drained its top pool, so the line that ends the frame must find that empty. */
        aprec_write_pushes_and_pops();
        aprec_empty_top_level();
        aprec_add_step(APREC_DRAIN, 0);
    }
    if (APREC_WATCHES_MEMORY) {
        aprec_end_watched_frame();
    }
    aprec_write_frame(frame_ns, drain_ns);
    return true;
}

static void aprec_end_frame(void) {
    const uint64_t frame_ns = aprec_now() - aprec_times.frame_began;
    const uint64_t drain_ns = aprec_times.drain_ns < frame_ns ? aprec_times.drain_ns : frame_ns;
    if (APREC_LOAD(aprec_running) && !aprec_record_frame(frame_ns, drain_ns)) {
        return;
    }
    if (APREC_LOAD(aprec_times_file_is_open) && aprec_times.frame_began != 0) {
        aprec_write_times(frame_ns, drain_ns);
    }
    aprec_times.drain_ns = 0;
    aprec_times.frame_began = aprec_now();
}

static inline void aprec_log(aprec_array *log, aprec_hook hook, uintptr_t address, uintptr_t detail) {
    aprec_event *const event = APREC_ITEMS(aprec_event, *log) + log->count++;
    event->address = address;
    event->detail = detail;
    event->hook = hook;
    event->from_other_thread = log == &aprec_inbox;
}

static bool aprec_make_room(aprec_array *log) {
    return log->count < log->capacity ||
           (log->count < APREC_MAX_FRAME_EVENTS && aprec_grow(log, sizeof(aprec_event), 1));
}

static void aprec_note_from_other_thread(aprec_hook hook, uintptr_t address, uintptr_t detail) {
    APREC_LOCK();
    if (aprec_started) {
        if (aprec_make_room(&aprec_inbox)) {
            aprec_log(&aprec_inbox, hook, address, detail);
        } else {
            aprec_inbox_overflowed = true;
        }
        APREC_STORE(aprec_inbox_has_events, true);
    }
    APREC_UNLOCK();
}

/* Whatever lets the frame thread see another thread's object also lets it see the events of that object. So
 * taking the inbox in before its own next event puts the two in their true order. */
static void aprec_move_inbox_to_log(void) {
    APREC_LOCK();
    void *const room =
        aprec_inbox_overflowed ? NULL : aprec_append(&aprec.log, sizeof(aprec_event), aprec_inbox.count);
    if (room != NULL) {
        memcpy(room, aprec_inbox.items, aprec_inbox.count * sizeof(aprec_event));
    } else {
        aprec_fail("other threads' events did not fit in memory");
    }
    aprec_inbox.count = 0;
    APREC_STORE(aprec_inbox_has_events, false);
    APREC_UNLOCK();
}

static void aprec_note_on_frame_thread(aprec_hook hook, uintptr_t address, uintptr_t detail) {
    if (APREC_WATCHES_MEMORY && APREC_LOAD(aprec_running)) {
        aprec_close_use();
        aprec_watch_event(hook, address, detail);
    }
    if (hook == APREC_FRAME_END) {
        aprec_end_frame();
        return;
    }
    if (hook == APREC_FRAME_BEGIN) {
        aprec_times.frame_began = aprec_now();
        return;
    }
    if (APREC_LOAD(aprec_running)) {
        if (APREC_LOAD(aprec_inbox_has_events)) {
            aprec_move_inbox_to_log();
        }
        if (aprec_make_room(&aprec.log)) {
            aprec_log(&aprec.log, hook, address, detail);
        } else {
            aprec_fail("a frame's events did not fit in memory; is autopool_record_frame_end called?");
        }
    }
    if (hook >= APREC_DRAIN_BEGIN) {
        aprec_time_drain(hook);
    }
}

APREC_NOINLINE static void aprec_note_slow_path(aprec_hook hook, uintptr_t address, uintptr_t detail) {
    const int callers_errno = errno;
    if (hook >= APREC_FRAME_BEGIN && APREC_LOAD(aprec_timing) && !APREC_LOAD(aprec_times_file_is_open)) {
        aprec_open_times_file();
    }
    if (!aprec_is_frame_thread()) {
        if (hook < APREC_AUTORELEASED) {
            aprec_note_from_other_thread(hook, address, detail);
        } else if ((hook == APREC_AUTORELEASED || hook == APREC_DELETE_BEGIN) && detail != 0) {
            aprec_note_from_other_thread(APREC_NAMED, address, detail);
        }
    } else if (!APREC_LOAD(aprec.is_busy)) {
        APREC_STORE(aprec.is_busy, true);
        aprec_note_on_frame_thread(hook, address, detail);
        APREC_STORE(aprec.is_busy, false);
    }
    errno = callers_errno;
}

void aprec_note(aprec_hook hook, uintptr_t address, uintptr_t detail) {
    if (!APREC_WATCHES_MEMORY && aprec_is_frame_thread() && hook < APREC_DRAIN_BEGIN &&
        aprec.log.count < aprec.log.capacity && !APREC_LOAD(aprec.is_busy) &&
        !APREC_LOAD(aprec_inbox_has_events)) {
        aprec_log(&aprec.log, hook, address, detail);
    } else {
        aprec_note_slow_path(hook, address, detail);
    }
}

/* Returns whether it was started before. */
static bool aprec_set_started(bool started) {
    APREC_LOCK();
    const bool before = aprec_started;
    aprec_started = started;
    if (!started) {
        free(aprec_inbox.items);
        memset(&aprec_inbox, 0, sizeof aprec_inbox);
        aprec_inbox_overflowed = false;
        APREC_STORE(aprec_inbox_has_events, false);
    }
    APREC_UNLOCK();
    return before;
}

static void aprec_clean_up(void) {
    APREC_STORE(aprec_running, false);
    void *const owned[] = {
        aprec.log.items,          aprec.entries.items,        aprec.levels.items,
        aprec.scopes.items,       aprec.delayed_events.items, aprec.delayed_addresses.slots,
        aprec.steps.items,        aprec.new_objects.items,    aprec.labels.items,
        aprec.text.items,         aprec.objects.slots,        aprec.classes.slots,
        aprec.label_hashes.slots, aprec.blocks.slots,         aprec.renames.items,
        aprec.spans.slots,        aprec.visits.slots,         aprec.owners.items,
        aprec.pieces.items,       aprec.patterns.slots,       aprec.instructions.slots,
        aprec.logged_uses.items,  aprec.uses.items,           aprec.uses_before.items,
        aprec.use_places.slots};
    for (size_t i = 0; i < sizeof owned / sizeof owned[0]; ++i) {
        free(owned[i]);
    }
    memset(&aprec, 0, sizeof aprec);
    if (!APREC_LOAD(aprec_times_file_is_open)) {
        memset(&aprec_times, 0, sizeof aprec_times);
        APREC_STORE(aprec_frame_thread, 0);
    }
    aprec_set_started(false);
}

const char *autopool_record_start(const char *path) {
    static const char heading[] = "autopool-trace 3\n#@ recording\n";
    if (aprec_set_started(true)) {
        return "a recording has already been started";
    }
    aprec.file = APREC_CREATE(path);
    if (aprec.file >= 0) {
        aprec_open_level(0);
        aprec_write(heading, sizeof heading - 1);
    }
    if (aprec.file < 0 || aprec.failed) {
        snprintf(aprec_message, sizeof aprec_message, "cannot record to %.300s: %s", path,
                 strerror(aprec.file < 0           ? errno
                          : aprec.write_error != 0 ? aprec.write_error
                                                   : ENOMEM));
        if (aprec.file >= 0) {
            APREC_CLOSE(aprec.file);
        }
        aprec_clean_up();
        return aprec_message;
    }
    APREC_STORE(aprec_frame_thread, APREC_THIS_THREAD());
    aprec_times.frame_began = aprec_now();
    APREC_STORE(aprec_running, true);
    return NULL;
}

const char *autopool_record_stop(void) {
    static const char ending[] = "#@ end\n";
    if (!aprec_is_frame_thread() || aprec.levels.count == 0) {
        return "this thread has started no recording";
    }
    if (aprec.frames_written == 0) {
        aprec_fail("no frame ended; is autopool_record_frame_end called?");
    }
    aprec_write(ending, sizeof ending - 1);
    if (APREC_CLOSE(aprec.file) != 0) {
        aprec_fail(strerror(errno));
    }
    const bool failed = aprec.failed;
    aprec_clean_up();
    return failed ? aprec_message : NULL;
}

#endif
