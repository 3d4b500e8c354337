// autopool_ref.hpp under each way in which engines use a Ref. Every test ends with nothing alive.
#include <autopool_ref.hpp>

#include <array>
#include <condition_variable>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "tests/unit.h"

using autopool_ref::AutoreleasePool;
using autopool_ref::PoolStack;
using autopool_ref::Ref;

namespace {

std::atomic<int> alive{0};

struct Census {
    Census() noexcept { alive += 1; }
    Census(const Census &) noexcept : Census() {}
    Census &operator=(const Census &) = default;
    ~Census() { alive -= 1; }
};

struct Node : Ref {
    AUTOPOOL_REF_CLASS(Node);
    explicit Node(Ref *owned = nullptr) : child(owned) {}
    Node(const Node &other) : Ref(other), census(other.census) {}
    ~Node() override {
        if (child != nullptr) {
            child->release();
        }
    }
    Ref *child = nullptr;
    Census census;
};

struct Protocol {
    virtual ~Protocol() = default;
    long state = 7;
};

struct SecondBase : Protocol, Node {
    using Node::Node;
};

// Makes Refs of every kind before the Ref base of its subclass exists.
struct BusyProtocol : Protocol {
    BusyProtocol() : made(new Node) { const Node local; }
    ~BusyProtocol() override { made->release(); }
    Node member;
    Node *made;
};
struct AfterBusyBase : BusyProtocol, Node {};

struct VirtualBase : virtual Node {
    long state = 7;
};
struct WithMember : Node {
    Node member;
};
struct Huge : Node {
    std::array<char, 1 << 20> bytes{};
};
struct alignas(128) Overaligned : Node {};

struct Thrower {
    Thrower() { throw std::runtime_error("init"); }
    virtual ~Thrower() = default;
};
struct ThrowsBeforeRef : Thrower, Node {};
struct ThrowsAfterRef : Node, Thrower {};

template <void (*test)()> void in_pool(void **) {
    PoolStack pools;
    test();
    assert_int_equal(pools.close(), 0);
    assert_int_equal(alive, 0);
}

template <class Type> void lives_by_its_count() {
    Type *const object = new Type;
    assert_int_equal(reinterpret_cast<std::uintptr_t>(object) % alignof(Type), 0);
    const int parts = alive;
    assert_ptr_equal(object->autorelease(), static_cast<Ref *>(object));
    object->retain();
    object->retain();
    {
        const AutoreleasePool inner("inner");
        object->autorelease();
        assert_int_equal(object->getReferenceCount(), 3);
    }
    assert_int_equal(object->getReferenceCount(), 2);
    PoolStack::drain();
    assert_int_equal(object->getReferenceCount(), 1);
    assert_int_equal(alive, parts);
    object->release();
    assert_int_equal(alive, 0);

    if (Type *const created = new (std::nothrow) Type) {
        created->autorelease();
    }
    assert_int_equal(alive, parts);
    PoolStack::drain();
    assert_int_equal(alive, 0);

    Ref *const failed_init = new Type;
    failed_init->retain();
    delete failed_init;
} // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): it does not follow a virtual destructor

void stack_and_member_refs_count_and_are_never_freed() {
    Node local;
    WithMember *const owner = new WithMember;
    for (Node *const ref : {&local, &owner->member}) {
        ref->retain();
        ref->retain();
        ref->autorelease();
        ref->release();
        assert_int_equal(ref->getReferenceCount(), 2);
        PoolStack::drain();
        assert_int_equal(ref->getReferenceCount(), 1);
    }
    assert_int_equal(alive, 3);
    owner->release();
}

void a_copy_has_its_own_count() {
    Node *const original = new Node;
    original->retain();
    Node *const copy = new Node(*original);
    Node local = *original;
    static_cast<Ref &>(local) = *original;
    static_cast<Ref &>(*original) = *copy;
    assert_int_equal(copy->getReferenceCount(), 1);
    assert_int_equal(local.getReferenceCount(), 1);
    assert_int_equal(original->getReferenceCount(), 2);
    copy->release();
    delete original;
}

void arrays_containers_and_placement_work() {
    const std::unique_ptr<Node[]> array(new Node[3]);
    const std::vector<Node> vector(3);
    const std::shared_ptr<Node> shared = std::make_shared<Node>();
    alignas(Node) std::array<char, sizeof(Node)> room{};
    Node *const placed = new (room.data()) Node;
    assert_int_equal(alive, 8);
    placed->~Node();
}

Node *nest(int depth) {
    return depth == 0 ? nullptr : new Node(nest(depth - 1));
}

void constructor_arguments_make_refs() {
    Node *const shallow = nest(3);
    shallow->autorelease();
    assert_true(autopool_in_top_pool(PoolStack::current(), shallow));
    nest(40)->autorelease();
    assert_int_equal(alive, 43);
}

template <class Type> void a_constructor_throws() {
    int caught = 0;
    for (const bool nothrow : {false, true}) {
        try {
            (new Node(nothrow ? new (std::nothrow) Type : new Type))->release();
        } catch (const std::runtime_error &) {
            caught += 1;
        }
        lives_by_its_count<Node>();
    }
    assert_int_equal(caught, 2);
}

void out_of_memory_is_null_or_thrown() {
    const volatile std::size_t too_much = SIZE_MAX / 2;
    assert_null(Ref::operator new(too_much, std::nothrow));
    bool thrown = false;
    try {
        Ref::operator delete(Ref::operator new(too_much));
    } catch (const std::bad_alloc &) {
        thrown = true;
    }
    assert_true(thrown);
}

template <class Type> void a_long_chain_does_not_overflow_the_stack() {
    Node *chain = nullptr;
    for (int i = 0; i < 200000; ++i) {
        chain = new Type(chain);
    }
    chain->release();
}

void a_dump_names_the_class() {
    (new WithMember)->autorelease();
    std::array<char, 256> dump{};
    std::FILE *const out = fmemopen(dump.data(), dump.size(), "w");
    autopool_dump(PoolStack::current(), out);
    std::fclose(out);
    assert_true(std::string(dump.data()).find(" Node count 1") != std::string::npos);
}

// The loader works while the main thread runs frames, and holds an object of the main thread's meanwhile.
void a_loader_hands_over() {
    const int loads = 2000;
    Node *const request = new Node;
    std::mutex lock;
    std::condition_variable news;
    std::vector<Node *> loaded;
    std::thread loader([&] {
        request->retain();
        for (int i = 0; i < loads; ++i) {
            delete new Node;
            (new SecondBase)->release();
            Node *const made = i % 2 == 0 ? new Node(new Node) : new SecondBase(new AfterBusyBase);
            made->retain();
            made->release();
            const std::lock_guard<std::mutex> guard(lock);
            loaded.push_back(made);
            news.notify_one();
        }
        request->release();
    });
    for (int taken = 0; taken < loads; PoolStack::drain()) {
        delete new Node;
        (new Node)->autorelease();
        std::unique_lock<std::mutex> guard(lock);
        news.wait(guard, [&] { return !loaded.empty(); });
        for (; !loaded.empty(); loaded.pop_back()) {
            ++taken % 3 == 0 ? loaded.back()->release() : static_cast<void>(loaded.back()->autorelease());
        }
    }
    loader.join();
    assert_int_equal(alive, 1);
    request->release();
}

void refs_live_before_and_after_the_pools(void **) {
    Node *const early = new Node;
    {
        const PoolStack pools;
        early->retain();
        early->autorelease();
    }
    assert_int_equal(early->getReferenceCount(), 1);
    early->release();
    assert_int_equal(alive, 0);
}

void the_pools_move_to_another_thread(void **) {
    PoolStack pools;
    (new Node)->autorelease();
    pools.leave();
    assert_null(PoolStack::current());
    std::thread([&] {
        pools.enter();
        PoolStack::drain();
        pools.leave();
    }).join();
    assert_int_equal(alive, 0);
    assert_int_equal(pools.close(), 0);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(in_pool<lives_by_its_count<Node>>),
        cmocka_unit_test(in_pool<lives_by_its_count<SecondBase>>),
        cmocka_unit_test(in_pool<lives_by_its_count<AfterBusyBase>>),
        cmocka_unit_test(in_pool<lives_by_its_count<VirtualBase>>),
        cmocka_unit_test(in_pool<lives_by_its_count<WithMember>>),
        cmocka_unit_test(in_pool<lives_by_its_count<Huge>>),
        cmocka_unit_test(in_pool<lives_by_its_count<Overaligned>>),
        cmocka_unit_test(in_pool<stack_and_member_refs_count_and_are_never_freed>),
        cmocka_unit_test(in_pool<a_copy_has_its_own_count>),
        cmocka_unit_test(in_pool<arrays_containers_and_placement_work>),
        cmocka_unit_test(in_pool<constructor_arguments_make_refs>),
        cmocka_unit_test(in_pool<a_constructor_throws<ThrowsBeforeRef>>),
        cmocka_unit_test(in_pool<a_constructor_throws<ThrowsAfterRef>>),
        cmocka_unit_test(in_pool<out_of_memory_is_null_or_thrown>),
        cmocka_unit_test(in_pool<a_long_chain_does_not_overflow_the_stack<Node>>),
        cmocka_unit_test(in_pool<a_long_chain_does_not_overflow_the_stack<SecondBase>>),
        cmocka_unit_test(in_pool<a_dump_names_the_class>),
        cmocka_unit_test(in_pool<a_loader_hands_over>),
        cmocka_unit_test(refs_live_before_and_after_the_pools),
        cmocka_unit_test(the_pools_move_to_another_thread),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
