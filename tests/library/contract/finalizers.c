/* Finalizers that use the pool, and the depth guard. */
#include "allocator.h"
#include "contract.h"

#include <string.h>

enum { GENERATIONS = 1000, CROWD = 5000 };

static void leave_an_heir(autopool *pool, probe *self) {
    CHECK(autopool_is_draining(pool));
    if (*self->deaths < GENERATIONS) {
        probe_make(autopool_create, pool, self->deaths, leave_an_heir, NULL);
    }
}

static void pop_and_close_go_on_until_empty(autopool *pool) {
    for (size_t pushes = 0; pushes < 2; ++pushes) {
        size_t deaths = 0;
        CHECK(pushes == 0 || autopool_push(pool, NULL));
        probe_make(autopool_create, pool, &deaths, leave_an_heir, NULL);
        autopool_pop(pool);
        CHECK(deaths == GENERATIONS && !autopool_is_draining(pool));
    }
    size_t deaths[3] = {0};
    autopool *const closing = autopool_open();
    for (size_t i = 0; i < LENGTH(deaths); ++i) {
        CHECK(closing != NULL && (i == 0 || autopool_push(closing, NULL)));
        probe_make(autopool_create, closing, &deaths[i], leave_an_heir, NULL);
    }
    CHECK(autopool_close(closing) == 0);
    CHECK(deaths[0] == GENERATIONS && deaths[1] == GENERATIONS && deaths[2] == GENERATIONS);
}

static void create_a_crowd(autopool *pool, probe *self) {
    for (size_t i = 0; i < CROWD; ++i) {
        probe_create(pool, self->deaths);
    }
}

static void a_finalizer_outgrows_the_pool(autopool *pool) {
    size_t first = 0;
    size_t crowds = 0;
    for (size_t i = 0; i < 10; ++i) {
        probe_create(pool, &first);
        probe_make(autopool_create, pool, &crowds, create_a_crowd, NULL);
    }
    autopool_drain(pool);
    CHECK(first == 10 && crowds >= 10);
    autopool_drain(pool);
    CHECK(crowds == (size_t)10 * (CROWD + 1));
}

static void check_turn(autopool *pool, probe *self) {
    (void)pool;
    CHECK(self->deaths[-1] == 1);
}

static bool order_says(const char *words) {
    return strstr(autopool_describe().drain_order, words) != NULL;
}

static void drains_in_the_order_that_it_describes(autopool *pool) {
    static size_t deaths[CROWD];
    const bool backwards = order_says("last to first");
    const bool ordered = backwards || order_says("first to last");
    for (size_t i = 0; i < CROWD; ++i) {
        const size_t turn = backwards ? CROWD - 1 - i : i;
        probe_make(autopool_create, pool, &deaths[turn], ordered && turn != 0 ? check_turn : NULL, NULL);
    }
    size_t crowd = 0;
    probe_make(autopool_create, pool, &crowd, create_a_crowd, NULL);
    autopool_drain(pool);
    CHECK(!order_says("same drain") || crowd == 1 + CROWD);
    CHECK(!order_says("next drain") || crowd == 1);
    autopool_drain(pool);
}

static void use_a_pool_of_its_own(autopool *pool, probe *self) {
    size_t deaths = 0;
    const size_t others = *self->deaths;
    CHECK(autopool_push(pool, "finalizer"));
    probe_make(autopool_create, pool, &deaths, create_a_crowd, NULL);
    autopool_pop(pool);
    CHECK(deaths == CROWD + 1 && *self->deaths == others && autopool_is_draining(pool));
}

static void a_finalizer_pushes_and_pops(autopool *pool) {
    size_t deaths = 0;
    for (size_t i = 0; i < 10; ++i) {
        probe_make(autopool_create, pool, &deaths, use_a_pool_of_its_own, NULL);
    }
    autopool_drain(pool);
    CHECK(deaths == 10 && autopool_depth(pool) == 1);
}

static void rescue_other(autopool *pool, probe *self) {
    if (self->other != NULL) {
        self->other->other = NULL;
        autopool_retain(pool, self->other);
    }
}

/* Whatever the order, the first of each pair to die rescues the second. */
static void a_neighbour_retained_in_mid_drain_survives(autopool *pool) {
    static probe *probes[CROWD];
    static size_t deaths[CROWD];
    for (size_t distance = 1; distance <= CROWD / 2; distance *= 50) {
        for (size_t i = 0; i < CROWD; ++i) {
            deaths[i] = 0;
            probes[i] = probe_make(autopool_create, pool, &deaths[i], rescue_other, NULL);
            if (i / distance % 2 == 1) {
                probes[i]->other = probes[i - distance];
                probes[i - distance]->other = probes[i];
            }
        }
        autopool_drain(pool);
        size_t rescued = 0;
        for (size_t i = 0; i < CROWD; ++i) {
            if (deaths[i] == 0) {
                CHECK(autopool_count(pool, probes[i]) == 1 && !autopool_in_any_pool(pool, probes[i]));
                autopool_release(pool, probes[i]);
                rescued += 1;
            }
            CHECK(deaths[i] == 1);
        }
        CHECK(rescued == CROWD / 2);
    }
}

static size_t depth;

static void release_and_watch(autopool *pool, probe *self) {
    const size_t deaths = *self->deaths;
    depth += 1;
    probe_release_other(pool, self);
    CHECK((*self->deaths > deaths) == (self->other != NULL && depth < AUTOPOOL_MAX_FINALIZER_DEPTH));
    depth -= 1;
}

static probe *chain(autopool *pool, size_t length, size_t *deaths, probe *tail) {
    for (size_t i = 0; i < length; ++i) {
        tail = probe_make(autopool_new, pool, deaths, release_and_watch, tail);
    }
    return tail;
}

static void releases_finalize_at_once_down_to_the_guard(autopool *pool) {
    for (size_t length = 254; length <= 259; ++length) {
        size_t deaths = 0;
        CHECK(autopool_autorelease(pool, chain(pool, length, &deaths, NULL)) != NULL);
        autopool_drain(pool);
        CHECK(deaths == length);
    }
}

static void a_chain_of_a_million_needs_no_memory(autopool *pool) {
    size_t deaths = 0;
    probe *const head = chain(pool, 1000000, &deaths, NULL);
    const uint64_t requests = allocator_now().requests;
    autopool_release(pool, head);
    CHECK(deaths == 1000000 && allocator_now().requests == requests);
}

static probe *queued[CROWD];

static void queue_all_and_rescue_some(autopool *pool, probe *self) {
    (void)self;
    for (size_t i = 0; i < CROWD; ++i) {
        autopool_release(pool, queued[i]);
    }
    for (size_t i = 0; i < CROWD; i += 10) {
        autopool_retain(pool, queued[i]);
        CHECK(autopool_count(pool, queued[i]) == 1);
    }
    autopool_release(pool, queued[0]);
    autopool_retain(pool, queued[0]);
    autopool_retain(pool, queued[1]);
    autopool_discard(pool, queued[1]);
}

static void a_queued_object_can_be_rescued(autopool *pool) {
    size_t links = 0;
    size_t deaths = 0;
    for (size_t i = 0; i < CROWD; ++i) {
        queued[i] = probe_new(pool, &deaths);
    }
    probe *const deepest = probe_make(autopool_new, pool, &links, queue_all_and_rescue_some, NULL);
    autopool_release(pool, chain(pool, AUTOPOOL_MAX_FINALIZER_DEPTH - 1, &links, deepest));
    CHECK(deaths == CROWD - CROWD / 10 - 1);
    for (size_t i = 0; i < CROWD; i += 10) {
        CHECK(autopool_count(pool, queued[i]) == 1);
        autopool_release(pool, queued[i]);
    }
    CHECK(deaths == CROWD - 1);
}

static void pop_other(autopool *pool, probe *self) {
    CHECK(autopool_push(pool, NULL));
    CHECK(self->other == NULL || autopool_autorelease(pool, self->other) != NULL);
    autopool_pop(pool);
}

static void a_chain_through_pools_is_guarded_too(autopool *pool) {
    size_t deaths = 0;
    probe *head = NULL;
    for (size_t i = 0; i < 200000; ++i) {
        head = probe_make(autopool_new, pool, &deaths, pop_other, head);
    }
    autopool_release(pool, head);
    CHECK(deaths == 200000 && autopool_depth(pool) == 1);
}

void finalizer_cases(void) {
    RUN(pop_and_close_go_on_until_empty);
    RUN(a_finalizer_outgrows_the_pool);
    RUN(drains_in_the_order_that_it_describes);
    RUN(a_finalizer_pushes_and_pops);
    RUN(a_neighbour_retained_in_mid_drain_survives);
    RUN(releases_finalize_at_once_down_to_the_guard);
    RUN(a_chain_of_a_million_needs_no_memory);
    RUN(a_queued_object_can_be_rescued);
    RUN(a_chain_through_pools_is_guarded_too);
}
