// Where the heap puts objects, and how much memory it holds for them.
#include "objects.hpp"

#include "workloads/support/random.h"

// First, since the heap keeps more once it has seen spikes repeat.
static void a_spike_goes_back_with_no_further_call() {
    std::vector<Object> objects = makeMany(100000, 300);
    CHECK(autopool_heap_bytes_held() > 28 * MB || !pagesAreInUse());
    destroyMost(objects);
    CHECK(autopool_heap_bytes_held() < 4 * MB);
}

static void no_more_is_kept_than_an_earlier_spike_took() {
    for (const std::size_t count : {100000U, 300000U}) {
        std::vector<Object> objects = makeMany(count, 300);
        destroyMost(objects);
        CHECK(autopool_heap_bytes_held() < 40 * MB);
    }
}

static void every_size_works() {
    for (std::size_t size = 0; size < 17000; size += size < 1100 ? 1 : 15) {
        std::vector<Object> objects = makeMany(size < 1100 ? 80 : 9, size);
        destroyMost(objects);
    }
    autopool_heap_free(nullptr, 64);
    int elsewhere = 0;
    CHECK(!autopool_heap_contains(&elsewhere) && !autopool_heap_try_free(&elsewhere, sizeof elsewhere));
}

static void objects_that_die_in_turn_lie_in_order() {
    std::vector<Object> ring = makeMany(3000, 1328);
    std::size_t in_order = 0;
    const std::size_t steps = 20 * ring.size();
    for (std::size_t i = ring.size(); i < ring.size() + steps; ++i) {
        destroy(ring[i % ring.size()]);
        ring[i % ring.size()] = make(1328, i);
        const auto distance = reinterpret_cast<std::uintptr_t>(ring[i % ring.size()].memory) -
                              reinterpret_cast<std::uintptr_t>(ring[(i - 1) % ring.size()].memory);
        in_order += distance < 1400 ? 1 : 0;
    }
    CHECK(in_order > steps * 9 / 10 || !pagesAreInUse());
    destroyMost(ring);
}

static void levels_of_like_sizes_share_their_pages() {
    std::vector<std::vector<Object>> levels;
    for (std::size_t level = 0; level < 14; ++level) {
        levels.push_back(makeMany(20000, level < 8 ? 264 : 264 + 8 * (level - 7)));
        destroyMost(levels.back(), 100);
    }
    autopool_heap_trim();
    CHECK(autopool_heap_bytes_held() < 20000 * 320 * 3 / 2);
    for (std::vector<Object> &level : levels) {
        destroyMost(level);
    }
}

// A scene of fixed size, whose members are replaced at random.
static void random_sizes_and_lives_waste_little() {
    random_source random = {1};
    for (const uint32_t largest : {100U, 1000U, 16000U}) {
        std::vector<Object> scene = makeMany(16 * MB / largest, 0);
        std::size_t alive = 0;
        for (std::size_t step = 0; step < 5 * scene.size(); ++step) {
            Object &member = scene[random_below(&random, static_cast<uint32_t>(scene.size()))];
            destroy(member);
            alive -= member.size;
            member = make(largest / 2 + random_below(&random, largest / 2), step);
            alive += member.size;
        }
        autopool_heap_trim();
        CHECK(autopool_heap_bytes_held() < alive * 3 / 2 + MB);
        destroyMost(scene);
    }
}

int main() {
    for (const auto test :
         {a_spike_goes_back_with_no_further_call, no_more_is_kept_than_an_earlier_spike_took,
          every_size_works, objects_that_die_in_turn_lie_in_order, levels_of_like_sizes_share_their_pages,
          random_sizes_and_lives_waste_little}) {
        test();
        checkAllIsFree();
    }
}
