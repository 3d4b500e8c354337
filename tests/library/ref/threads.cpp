// Hand-overs between threads. None has a race, so ThreadSanitizer must find none in the library.
#include "common.hpp"

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace {

class Queue {
public:
    void put(Ref *ref) {
        const std::lock_guard<std::mutex> guard(lock_);
        refs_.push_back(ref);
        changed_.notify_one();
    }

    Ref *take() {
        std::unique_lock<std::mutex> guard(lock_);
        changed_.wait(guard, [this] { return !refs_.empty(); });
        Ref *const ref = refs_.front();
        refs_.pop_front();
        return ref;
    }

private:
    std::mutex lock_;
    std::condition_variable changed_;
    std::deque<Ref *> refs_;
};

constexpr int HAND_OVERS = 3000;

void give(Queue &queue) {
    for (int i = 0; i < HAND_OVERS; ++i) {
        delete new Node;
        queue.put(i % 2 == 0 ? new Node(new Node) : new SecondBase);
    }
}

void take(Queue &queue) {
    for (int i = 0; i < HAND_OVERS; ++i) {
        Ref *const ref = queue.take();
        (new Node)->release();
        if (i % 3 == 0) {
            delete ref;
        } else if (i % 3 == 1) {
            ref->retain();
            ref->release();
            ref->release();
        } else {
            ref->autorelease();
            PoolStack::drain();
        }
    }
}

void a_loader_hands_to_the_main_thread() {
    Queue queue;
    std::thread loader([&] { give(queue); });
    take(queue);
    loader.join();
}

void the_main_thread_hands_to_a_worker() {
    Queue queue;
    std::thread worker([&] { take(queue); });
    give(queue);
    worker.join();
}

void a_worker_borrows_a_reference() {
    Ref *const only_in_the_pool = (new Node)->autorelease();
    std::thread([=] {
        only_in_the_pool->retain();
        CHECK(only_in_the_pool->getReferenceCount() == 2);
        only_in_the_pool->release();
    }).join();
    PoolStack::drain();
    CHECK(alive == 0);
}

void each_stack_counts_its_own() {
    PoolStack pools;
    Ref *const own = new Node;
    Queue loaded;
    std::promise<void> released;
    std::thread loader([&] {
        PoolStack its_pools;
        for (int i = 0; i < 3; ++i) {
            Ref *const made = (new Node)->autorelease();
            made->retain();
            PoolStack::drain();
            loaded.put(made);
        }
        released.get_future().wait();
        CHECK(its_pools.close() == 2);
    });
    loaded.take()->release();
    released.set_value();
    loader.join();
    loaded.take()->release();
    CHECK(pools.close() == 1);
    loaded.take()->release();
    own->release();
}

void a_thread_drains_its_pool_when_it_ends() {
    Ref *kept = nullptr;
    std::thread([&] {
        dying([] { (new Node)->autorelease(); })->autorelease();
        kept = (new Node)->autorelease();
        kept->retain();
    }).join();
    CHECK(alive == 1 && kept->getReferenceCount() == 1);
    kept->release();
}

void a_long_chain_dies_on_a_thread_without_pools() {
    Node *chain = nullptr;
    for (int i = 0; i < 100000; ++i) {
        chain = new Node(chain);
    }
    std::thread([=] { chain->release(); }).join();
}

void the_pools_move_to_another_thread() {
    PoolStack pools;
    (new Node)->autorelease();
    pools.leave();
    CHECK(PoolStack::current() == nullptr);
    Ref *left = nullptr;
    std::thread([&] {
        (new Node)->autorelease(); // into the thread's own pool, which waits meanwhile
        pools.enter();
        PoolStack::drain();
        CHECK(alive == 1);
        left = new Node;
        pools.leave();
    }).join();
    CHECK(alive == 1 && pools.close() == 1);
    left->release();
}

} // namespace

void test_threads() {
    RUN_UNDER_A_STACK(a_loader_hands_to_the_main_thread);
    RUN_UNDER_A_STACK(the_main_thread_hands_to_a_worker);
    RUN_UNDER_A_STACK(a_worker_borrows_a_reference);
    RUN_UNDER_A_STACK(a_thread_drains_its_pool_when_it_ends);
    RUN_UNDER_A_STACK(a_long_chain_dies_on_a_thread_without_pools);
    RUN(each_stack_counts_its_own);
    RUN(the_pools_move_to_another_thread);
}
