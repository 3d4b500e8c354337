#include "tallies.h"

#include "../heap/process.h"

enum { FIRST_MARK = AUTOPOOL_MARK_UNCOUNTED + 1 };

static void free_if_unused(autopool_ref_process *refs, uint16_t mark) {
    autopool_ref_tally *const tally = &refs->tallies[mark - FIRST_MARK];
    if (!tally->is_open && tally->alive == 0) {
        tally->next_free = refs->first_free_mark;
        refs->first_free_mark = mark;
    }
}

static void add_marks(autopool_ref_process *refs) {
    const size_t count = 2 * refs->tally_count + 4;
    autopool_ref_tally *const tallies =
        FIRST_MARK + count <= UINT16_MAX ? realloc(refs->tallies, count * sizeof *tallies) : NULL;
    if (tallies == NULL) {
        return;
    }
    refs->tallies = tallies;
    for (; refs->tally_count < count; ++refs->tally_count) {
        tallies[refs->tally_count] = (autopool_ref_tally){0};
        free_if_unused(refs, (uint16_t)(FIRST_MARK + refs->tally_count));
    }
}

uint16_t autopool_ref_tally_open(void) {
    autopool_process *const process = autopool_this_process();
    autopool_ref_process *const refs = &process->refs;
    uint16_t mark = AUTOPOOL_MARK_UNCOUNTED;
    process->module->lock();
    if (refs->first_free_mark == 0) {
        add_marks(refs);
    }
    if (refs->first_free_mark != 0) {
        mark = refs->first_free_mark;
        refs->first_free_mark = refs->tallies[mark - FIRST_MARK].next_free;
        refs->tallies[mark - FIRST_MARK].is_open = true;
    }
    process->module->unlock();
    return mark;
}

void autopool_ref_tally_add(uint16_t mark, size_t change) {
    if (mark == AUTOPOOL_MARK_UNCOUNTED) {
        return;
    }
    autopool_process *const process = autopool_this_process();
    process->module->lock();
    if (mark < FIRST_MARK || (size_t)(mark - FIRST_MARK) >= process->refs.tally_count) {
        autopool_ref_fail("~Ref", "the object is dead already, or has been overwritten");
    }
    process->refs.tallies[mark - FIRST_MARK].alive += change;
    free_if_unused(&process->refs, mark);
    process->module->unlock();
}

size_t autopool_ref_tally_close(uint16_t mark) {
    if (mark == AUTOPOOL_MARK_UNCOUNTED) {
        return 0;
    }
    autopool_process *const process = autopool_this_process();
    process->module->lock();
    autopool_ref_tally *const tally = &process->refs.tallies[mark - FIRST_MARK];
    const size_t alive = tally->alive;
    tally->is_open = false;
    free_if_unused(&process->refs, mark);
    process->module->unlock();
    return alive;
}

AUTOPOOL_SLOW_PATH uint16_t autopool_ref_count_birth_slowly(const autopool_ref_backend *linked) {
    autopool_ref_thread *const thread = autopool_ref_this_thread(linked);
    return thread != NULL && thread->claimed != thread->allocated ? autopool_ref_claim(thread)
                                                                  : (uint16_t)AUTOPOOL_MARK_UNCOUNTED;
}

AUTOPOOL_SLOW_PATH void autopool_ref_count_death_slowly(uint16_t mark) {
    autopool_ref_thread *const thread =
        mark != AUTOPOOL_MARK_UNCOUNTED ? autopool_ref_this_thread(NULL) : NULL;
    if (thread != NULL && thread->mark == mark) {
        thread->destroyed += 1;
    } else {
        autopool_ref_tally_add(mark, (size_t)-1);
    }
}
