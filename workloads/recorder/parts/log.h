/* Appends each call of a hook to the log, and starts and stops a recording. */
#ifndef APREC_LOG_H
#define APREC_LOG_H

#include "convert.h"
#include "text.h"

static uint64_t aprec_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static void aprec_end_frame(void) {
    const uint64_t frame_ns = aprec_now() - aprec.frame_began;
    if (aprec.log.count != 0 && APREC_LAST(aprec_event, aprec.log)->hook == APREC_DRAIN_END) {
        APREC_LAST(aprec_event, aprec.log)->detail = true;
    }
    aprec_convert_log();
    if (aprec.failed || aprec.scopes.count != 0) {
        return; /* a main loop run from a destructor: one long frame */
    }
    if (aprec.steps.count == 0 || APREC_LAST(aprec_step, aprec.steps)->verb != APREC_DRAIN) {
        /* The engine has not drained its top pool, so the line that ends the frame must find that empty. */
        aprec_write_pushes_and_pops();
        aprec_empty_top_level();
        aprec_add_step(APREC_DRAIN, 0);
    }
    aprec_write_frame(frame_ns);
    aprec.drain_ns = 0;
    aprec.frame_began = aprec_now();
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
    pthread_mutex_lock(&aprec_lock);
    if (aprec_started) {
        if (aprec_make_room(&aprec_inbox)) {
            aprec_log(&aprec_inbox, hook, address, detail);
        } else {
            aprec_inbox_overflowed = true;
        }
        __atomic_store_n(&aprec_inbox_has_events, true, __ATOMIC_RELAXED);
    }
    pthread_mutex_unlock(&aprec_lock);
}

/* Whatever lets the frame thread see another thread's object also lets it see the events of that object. So
 * taking the inbox in before its own next event puts the two in their true order. */
static void aprec_move_inbox_to_log(void) {
    pthread_mutex_lock(&aprec_lock);
    void *const room =
        aprec_inbox_overflowed ? NULL : aprec_append(&aprec.log, sizeof(aprec_event), aprec_inbox.count);
    if (room != NULL) {
        memcpy(room, aprec_inbox.items, aprec_inbox.count * sizeof(aprec_event));
    } else {
        aprec_fail("other threads' events did not fit in memory");
    }
    aprec_inbox.count = 0;
    __atomic_store_n(&aprec_inbox_has_events, false, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&aprec_lock);
}

__attribute__((noinline)) static void aprec_note_slow_path(aprec_hook hook, uintptr_t address,
                                                           uintptr_t detail) {
    const int callers_errno = errno;
    if (!aprec_is_frame_thread) {
        if (hook < APREC_AUTORELEASED) {
            aprec_note_from_other_thread(hook, address, detail);
        }
    } else if (hook == APREC_FRAME_END) {
        aprec_end_frame();
    } else if (hook == APREC_FRAME_BEGIN) {
        aprec.frame_began = aprec_now();
    } else {
        if (__atomic_load_n(&aprec_inbox_has_events, __ATOMIC_RELAXED)) {
            aprec_move_inbox_to_log();
        }
        if (aprec_make_room(&aprec.log)) {
            aprec_log(&aprec.log, hook, address, detail);
        } else {
            aprec_fail("a frame's events did not fit in memory; is autopool_record_frame_end called?");
        }
        if (hook == APREC_DRAIN_BEGIN && aprec.open_drains++ == 0) {
            aprec.drain_began = aprec_now();
        } else if (hook == APREC_DRAIN_END && aprec.open_drains != 0 && --aprec.open_drains == 0) {
            aprec.drain_ns = aprec_now() - aprec.drain_began;
        }
    }
    errno = callers_errno;
}

void aprec_note(aprec_hook hook, uintptr_t address, uintptr_t detail) {
    if (aprec_is_frame_thread && hook < APREC_DRAIN_BEGIN && aprec.log.count < aprec.log.capacity &&
        !__atomic_load_n(&aprec_inbox_has_events, __ATOMIC_RELAXED)) {
        aprec_log(&aprec.log, hook, address, detail);
    } else {
        aprec_note_slow_path(hook, address, detail);
    }
}

/* Returns whether it was started before. */
static bool aprec_set_started(bool started) {
    pthread_mutex_lock(&aprec_lock);
    const bool before = aprec_started;
    aprec_started = started;
    if (!started) {
        free(aprec_inbox.items);
        memset(&aprec_inbox, 0, sizeof aprec_inbox);
        aprec_inbox_overflowed = false;
        __atomic_store_n(&aprec_inbox_has_events, false, __ATOMIC_RELAXED);
    }
    pthread_mutex_unlock(&aprec_lock);
    return before;
}

static void aprec_clean_up(void) {
    __atomic_store_n(&aprec_running, false, __ATOMIC_RELAXED);
    void *const owned[] = {aprec.log.items,         aprec.entries.items,        aprec.levels.items,
                           aprec.scopes.items,      aprec.delayed_events.items, aprec.delayed_addresses.slots,
                           aprec.steps.items,       aprec.new_objects.items,    aprec.labels.items,
                           aprec.text.items,        aprec.objects.slots,        aprec.classes.slots,
                           aprec.label_hashes.slots};
    for (size_t i = 0; i < sizeof owned / sizeof owned[0]; ++i) {
        free(owned[i]);
    }
    memset(&aprec, 0, sizeof aprec);
    aprec_is_frame_thread = false;
    aprec_set_started(false);
}

const char *autopool_record_start(const char *path) {
    static const char heading[] = "autopool-trace 1\n#@ recording\n";
    if (aprec_set_started(true)) {
        return "a recording has already been started";
    }
    aprec.file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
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
            close(aprec.file);
        }
        aprec_clean_up();
        return aprec_message;
    }
    aprec_is_frame_thread = true;
    aprec.frame_began = aprec_now();
    __atomic_store_n(&aprec_running, true, __ATOMIC_RELAXED);
    return NULL;
}

const char *autopool_record_stop(void) {
    static const char ending[] = "#@ end\n";
    if (!aprec_is_frame_thread) {
        return "this thread has started no recording";
    }
    if (aprec.frames_written == 0) {
        aprec_fail("no frame ended; is autopool_record_frame_end called?");
    }
    aprec_write(ending, sizeof ending - 1);
    if (close(aprec.file) != 0) {
        aprec_fail(strerror(errno));
    }
    const bool failed = aprec.failed;
    aprec_clean_up();
    return failed ? aprec_message : NULL;
}

#endif
