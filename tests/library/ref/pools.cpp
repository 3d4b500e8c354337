// Pools: their order, which one a call acts on, and what happens before the first and after the last.
#include "common.hpp"

#include <autopool_cocos2dx.hpp>

#include <cstring>
#include <memory>
#include <string>

namespace {

void a_drain_has_the_order_of_the_backend() {
    std::string order;
    for (const char name : {'a', 'b', 'c'}) {
        dying([&order, name] {
            order += name;
            if (name == 'b') {
                dying([&order] { order += '+'; })->autorelease();
            }
        })->autorelease();
    }
    PoolStack::drain();
    const char *const promise = autopool_describe().drain_order;
    CHECK((order.find('+') != std::string::npos) == (std::strstr(promise, "same drain") != nullptr));
    PoolStack::drain();
    order.erase(order.find('+'), 1);
    CHECK(order == (std::strstr(promise, "first to last") != nullptr ? "abc" : "cba"));
}

void refs_and_c_objects_share_a_pool() {
    static const autopool_class holder = {"Holder", sizeof(Ref *), [](autopool *, void *object) {
                                              (*static_cast<Ref **>(object))->autorelease();
                                          }};
    for (int i = 0; i < 1000; ++i) {
        *static_cast<Ref **>(autopool_create(PoolStack::current(), &holder)) = new Node;
        (new Node)->autorelease();
    }
    autopool_pop(PoolStack::current());
    CHECK(alive == 0);
}

void each_call_acts_on_its_own_pool() {
    AutoreleasePool outer;
    Ref *const first = (new Node)->autorelease();
    AutoreleasePool inner(std::string("inner"));
    Ref *const kept = (new Node)->autorelease();
    bool died = false;
    Ref *const added = dying([&] {
        died = outer.isClearing() && !inner.isClearing();
        (new Node)->autorelease(); // into the top pool
    });
    outer.addObject(added);
    for (int i = 0; i < 1000; ++i) {
        outer.addObject(new SecondBase);
    }
    CHECK(outer.contains(first) && outer.contains(added) && !outer.contains(kept));
    CHECK(inner.contains(kept) && !inner.contains(added));
    outer.clear();
    CHECK(died && alive == 2);
    inner.clear();
    CHECK(alive == 0);
}

void pools_end_in_any_order() {
    std::unique_ptr<AutoreleasePool> outer(new AutoreleasePool);
    (new Node)->autorelease();
    std::unique_ptr<AutoreleasePool> inner(new AutoreleasePool);
    Ref *const kept = (new Node)->autorelease();
    outer.reset();
    CHECK(alive == 1 && inner->contains(kept));
    inner.reset();
    CHECK(alive == 0 && autopool_depth(PoolStack::current()) == 1);
}

void a_destructor_clears_or_ends_the_pool_that_is_being_cleared() {
    AutoreleasePool *const pool = new AutoreleasePool;
    (new Node)->autorelease();
    dying([] { PoolStack::drain(); })->autorelease();
    dying([pool] { delete pool; })->autorelease();
    (new Node)->autorelease();
    PoolStack::drain();
    CHECK(alive == 0 && autopool_depth(PoolStack::current()) == 1);
}

void a_destructor_closes_the_stack() {
    PoolStack pools;
    (new Node)->autorelease();
    dying([&] { pools.close(); })->autorelease();
    (new Node)->autorelease();
    PoolStack::drain();
    CHECK(alive == 0);
    CHECK(PoolStack().close() == 0);
}

void a_pool_outlives_its_stack() {
    PoolStack pools;
    AutoreleasePool pool;
    (new Node)->autorelease();
    CHECK(pools.close() == 0 && alive == 0);
    PoolStack later;
    pool.addObject(new Node);
    pool.clear();
    CHECK(alive == 1 && later.close() == 0);
}

void survivors_stay_valid() {
    Node *survivors[3];
    {
        PoolStack pools;
        for (Node *&survivor : survivors) {
            survivor = new SecondBase;
            survivor->autorelease()->retain();
        }
        CHECK(pools.close() == 3);
    }
    CHECK(PoolStack::current() == nullptr && survivors[0]->getReferenceCount() == 1);
    survivors[0]->release();
    PoolStack pools;
    Node *const younger = new Node;
    survivors[1]->autorelease();
    delete survivors[2];
    CHECK(pools.close() == 1 && alive == 1);
    younger->release();
}

void close_counts_only_what_new_made_under_the_stack() {
    const std::unique_ptr<Node> before(new Node);
    PoolStack pools;
    const Node local;
    const std::unique_ptr<Node> nested(new Node(new Node(new SecondBase)));
    CHECK(pools.close() == 3);
}

// More stacks than there are marks.
void stacks_open_and_close_without_end() {
    for (int i = 0; i < 70000; ++i) {
        const PoolStack pools;
    }
    PoolStack pools;
    const std::unique_ptr<Node> left(new Node);
    CHECK(pools.close() == 1);
}

void a_pool_opens_on_first_use() {
    CHECK(PoolStack::current() == nullptr);
    PoolStack::drain();
    {
        const AutoreleasePool pool;
        (new Node)->autorelease();
    }
    CHECK(alive == 0);
    (new Node)->autorelease();
    PoolStack::drain();
    CHECK(alive == 0);

    (new Node)->autorelease();
    PoolStack pools;
    CHECK(alive == 1);
    PoolStack::drain();
    CHECK(alive == 0 && pools.close() == 0 && PoolStack::current() == nullptr);
}

void the_engine_destroys_its_pools_and_carries_on() {
    using cocos2d::PoolManager;
    AutoreleasePool *const root = PoolManager::getInstance()->getCurrentPool();
    Node *const kept = new Node;
    root->addObject(kept);
    kept->retain();
    AutoreleasePool *const pushed = new cocos2d::AutoreleasePool;
    (new Node)->autorelease();
    CHECK(PoolManager::getCurrentPool() == pushed && root->contains(kept) && !pushed->contains(kept));
    CHECK(PoolManager::isObjectInPools(kept));
    PoolManager::destroyInstance();
    CHECK(alive == 1 && !PoolManager::isObjectInPools(kept) && PoolManager::getCurrentPool() == root);
    kept->autorelease();
    PoolManager::getCurrentPool()->clear();
    CHECK(alive == 0 && PoolStack().close() == 0);
}

struct Named : Node {
    AUTOPOOL_REF_CLASS(Named);
};
struct BelowNamed : Named {};

void a_dump_names_each_class() {
    (new SecondBase)->autorelease();
    (new BelowNamed)->autorelease();
    std::FILE *const file = std::tmpfile();
    CHECK(file != nullptr);
    AutoreleasePool::dump(file);
    CHECK(std::fseek(file, 0, SEEK_SET) == 0);
    std::string dump(512, '\0');
    dump.resize(std::fread(&dump[0], 1, dump.size(), file));
    std::fclose(file);
    CHECK(dump.find("SecondBase count 1") != std::string::npos);
    CHECK(dump.find(" Named count 1") != std::string::npos);
}

} // namespace

void test_pools(bool has_separate_levels) {
    RUN_UNDER_A_STACK(a_drain_has_the_order_of_the_backend);
    RUN_UNDER_A_STACK(refs_and_c_objects_share_a_pool);
    if (has_separate_levels) {
        RUN_UNDER_A_STACK(each_call_acts_on_its_own_pool);
        RUN_UNDER_A_STACK(pools_end_in_any_order);
    }
    RUN_UNDER_A_STACK(a_destructor_clears_or_ends_the_pool_that_is_being_cleared);
    RUN_UNDER_A_STACK(a_dump_names_each_class);
    RUN(a_destructor_closes_the_stack);
    RUN(a_pool_outlives_its_stack);
    RUN(survivors_stay_valid);
    RUN(close_counts_only_what_new_made_under_the_stack);
    RUN(stacks_open_and_close_without_end);
    RUN(a_pool_opens_on_first_use);
    RUN(the_engine_destroys_its_pools_and_carries_on);
}
