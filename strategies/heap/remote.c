/* Frees in a page that another thread owns. The owner works without the lock, so they are noted beside its
 * own, and it takes them in when it next needs a page. */
#include "spares.h"

#include <string.h>

/* With this much waiting, the owner may be asleep. */
enum { LONG_WAIT_BYTES = 1 << 21 };

static autopool_edges *remote_edges_of(const autopool_page *page) {
    return &autopool_head_of(page)->remote_edges[autopool_page_number(page)];
}

void autopool_thread_collect(autopool_thread *thread) {
    while (thread->remote_pages != NULL) {
        autopool_page *const page = thread->remote_pages;
        thread->remote_pages = page->next_remote;
        autopool_edges *const edges = &autopool_head_of(page)->edges[autopool_page_number(page)];
        for (size_t word = 0; word < AUTOPOOL_EDGE_WORDS; ++word) {
            edges->words[word] ^= remote_edges_of(page)->words[word];
        }
        page->used -= page->remotely_freed;
        page->remotely_freed = 0;
        if (page->used <= page->review_at && autopool_pages_review(&thread->pages, page)) {
            autopool_store_give(&thread->process->store, autopool_page_start(page));
        }
    }
    thread->remote_bytes = 0;
}

static void note_for_owner(autopool_thread *owner, autopool_page *page, uintptr_t start, size_t bytes) {
    if (page->remotely_freed == 0) {
        memset(remote_edges_of(page), 0, sizeof(autopool_edges));
        page->next_remote = owner->remote_pages;
        owner->remote_pages = page;
    }
    autopool_edges_flip(remote_edges_of(page), start);
    autopool_edges_flip(remote_edges_of(page), start + bytes);
    page->remotely_freed += (int32_t)bytes;

    /* Nothing lives in a page that is freed in full, and the owner needs the lock to use it again. */
    const bool was_long = owner->remote_bytes >= LONG_WAIT_BYTES;
    owner->remote_bytes += bytes;
    if (owner->remote_bytes >= LONG_WAIT_BYTES) {
        for (autopool_page *waiting = was_long ? page : owner->remote_pages; waiting != NULL;
             waiting = was_long ? NULL : waiting->next_remote) {
            if (waiting->remotely_freed == AUTOPOOL_LOAD(waiting->used)) {
                autopool_system_discard(autopool_page_start(waiting), AUTOPOOL_BLOCK_BYTES);
            }
        }
    }
}

void autopool_process_free_remote(autopool_process *process, void *memory, size_t bytes) {
    autopool_page *const page = autopool_page_of(memory);
    const uintptr_t start = (uintptr_t)memory;
    process->module->lock();
    if (page->owner != &process->orphans) {
        note_for_owner((autopool_thread *)page->owner, page, start, bytes);
    } else if (autopool_page_free(page, start, start + bytes) && autopool_pages_review(page->owner, page)) {
        autopool_store_give(&process->store, autopool_page_start(page));
        autopool_spares_review(process);
    }
    process->module->unlock();
}
