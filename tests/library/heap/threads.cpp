// Objects that are made on one thread and freed on another, and before and after main.
#include "objects.hpp"

#include "workloads/support/random.h"

#include <future>
#include <mutex>
#include <thread>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

// Frees an object and makes another, after its thread or main has ended.
struct LateUser {
    std::vector<Object> objects;
    ~LateUser() {
        destroyMost(objects);
        destroy(make(700, 1));
    }
};

static void the_maker_may_have_ended() {
    std::vector<Object> objects;
    std::thread([&objects] { objects = makeMany(20000, 300); }).join();
    destroyMost(objects, 10);
    autopool_heap_trim();
    const std::size_t held = autopool_heap_bytes_held();
    std::vector<Object> in_the_gaps = makeMany(15000, 300);
    CHECK(autopool_heap_bytes_held() <= held);
    destroyMost(in_the_gaps);
    destroyMost(objects);
}

static void a_thread_may_free_while_it_ends() {
    std::thread([] {
        static thread_local LateUser user;
        user.objects = makeMany(100, 48);
    }).join();
}

static std::size_t countResident(const std::vector<Object> &objects) {
    std::size_t count = 0;
#ifdef __linux__
    const auto page_bytes = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
    for (const Object &object : objects) {
        const std::uintptr_t page = reinterpret_cast<std::uintptr_t>(object.memory) / page_bytes * page_bytes;
        unsigned char state = 0;
        count += mincore(reinterpret_cast<void *>(page), 1, &state) == 0 ? state & 1U : 0;
    }
#else
    (void)objects;
#endif
    return count;
}

static void a_sleeping_maker_strands_nothing() {
    std::promise<std::vector<Object>> loaded;
    std::promise<void> wake;
    std::thread loader([&loaded, &wake] {
        loaded.set_value(makeMany(5000, 2000));
        wake.get_future().wait();
        std::vector<Object> more = makeMany(5000, 2000);
        destroyMost(more);
    });
    const std::vector<Object> objects = loaded.get_future().get();
    for (const Object &object : objects) {
        destroy(object);
    }
    CHECK(countResident(objects) < objects.size() / 10 || !pagesAreInUse());
    wake.set_value();
    loader.join();
}

// Each thread swaps its new objects for older ones of any thread, and threads come and go meanwhile.
static void threads_trade_objects() {
    std::vector<Object> shared = makeMany(4000, 1);
    std::mutex lock;
    const auto trade = [&shared, &lock](uint64_t seed) {
        random_source random = {seed};
        for (std::size_t step = 0; step < 8000; ++step) {
            Object object = make(random_below(&random, 4) != 0 ? 136 : random_below(&random, 9000), step);
            if (random_below(&random, 3) != 0) {
                const std::lock_guard<std::mutex> guard(lock);
                std::swap(object, shared[random_below(&random, static_cast<uint32_t>(shared.size()))]);
            }
            destroy(object);
        }
    };
    for (uint64_t round = 0; round < 4; ++round) {
        std::thread first(trade, 3 * round);
        std::thread second(trade, 3 * round + 1);
        trade(3 * round + 2);
        first.join();
        second.join();
    }
    autopool_heap_trim();
    // 5 MB are alive, and each of three threads may have held that much. Over 100 MB were made.
    CHECK(autopool_heap_bytes_held() < 40 * MB);
    destroyMost(shared);
}

// NOLINTNEXTLINE(cert-err58-cpp,bugprone-throwing-*): that is the test
static LateUser outside_main = {makeMany(10, 64)};

int main() {
    destroyMost(outside_main.objects);
    for (const auto test : {the_maker_may_have_ended, a_thread_may_free_while_it_ends,
                            a_sleeping_maker_strands_nothing, threads_trade_objects}) {
        test();
        checkAllIsFree();
    }
    outside_main.objects = makeMany(10, 64);
}
