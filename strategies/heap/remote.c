/* Frees in a page that another thread owns. The owner works without the lock, so they are noted beside its
 * own, and it takes them in when it next needs a page. */
#include "spares.h"

#include <string.h>

/* With this much waiting, the owner may be asleep. */
enum { LONG_WAIT_BYTES = 1 << 21 };

static uint64_t *remote_slots_of(const autopool_page *page) {
    return autopool_head_of(page)->remotely_freed[autopool_page_number(page)];
}

void autopool_thread_collect(autopool_thread *thread) {
    while (thread->remote_pages != NULL) {
        autopool_page *const page = thread->remote_pages;
        thread->remote_pages = page->next_remote;
        for (size_t word = 0; word * 64 < page->slots; ++word) {
            page->free[word] |= remote_slots_of(page)[word];
        }
        page->used -= page->remotely_freed;
        page->remotely_freed = 0;
        if (page->used <= page->review_at && autopool_pages_review(page)) {
            autopool_store_give(&thread->process->store, autopool_page_start(page));
        }
    }
    thread->remote_bytes = 0;
}

static void note_for_owner(autopool_thread *owner, autopool_page *page, const void *memory, size_t bytes) {
    if (page->remotely_freed == 0) {
        memset(remote_slots_of(page), 0, sizeof page->free);
        page->next_remote = owner->remote_pages;
        owner->remote_pages = page;
    }
    autopool_mark_slot(remote_slots_of(page), page, memory);
    page->remotely_freed += 1;

    /* Nothing lives in a page that is freed in full, and the owner needs the lock to put a cursor on it. */
    const bool was_long = owner->remote_bytes >= LONG_WAIT_BYTES;
    owner->remote_bytes += bytes;
    if (owner->remote_bytes >= LONG_WAIT_BYTES) {
        for (autopool_page *waiting = was_long ? page : owner->remote_pages; waiting != NULL;
             waiting = was_long ? NULL : waiting->next_remote) {
            if (!waiting->has_cursor && waiting->remotely_freed == AUTOPOOL_LOAD(waiting->used)) {
                autopool_system_discard(autopool_page_start(waiting), AUTOPOOL_BLOCK_BYTES);
            }
        }
    }
}

void autopool_process_free_remote(autopool_process *process, void *memory, size_t bytes) {
    autopool_page *const page = autopool_page_of(memory);
    process->module->lock();
    if (page->owner != &process->orphans) {
        note_for_owner((autopool_thread *)page->owner, page, memory, bytes);
    } else if (autopool_page_free(page, memory) && autopool_pages_review(page)) {
        autopool_store_give(&process->store, autopool_page_start(page));
        autopool_spares_review(process);
    }
    process->module->unlock();
}
