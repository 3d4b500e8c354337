// Each way in which engines make, count and destroy a Ref.
#include "common.hpp"

#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

// As a leak tracker defines it.
static int tagged_news;
void *operator new(std::size_t bytes, const char *file, int line);
void *operator new(std::size_t bytes, const char *, int) {
    tagged_news += 1;
    return ::operator new(bytes);
}

namespace {

constexpr bool is_sanitized = TEST_IS_SANITIZED;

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

template <class Type> void lives_by_its_count() {
    Type *const object = new Type;
    CHECK(reinterpret_cast<std::uintptr_t>(object) % alignof(Type) == 0);
    const int parts = alive;
    CHECK(object->autorelease() == static_cast<Ref *>(object));
    object->retain();
    object->retain();
    {
        const AutoreleasePool inner("inner");
        object->autorelease();
        CHECK(object->getReferenceCount() == 3);
    }
    CHECK(object->getReferenceCount() == 2);
    PoolStack::drain();
    CHECK(object->getReferenceCount() == 1);
    CHECK(alive == parts);
    object->release();
    CHECK(alive == 0);

    if (Type *const created = new (std::nothrow) Type) {
        created->autorelease();
    }
    CHECK(alive == parts);
    PoolStack::drain();
    CHECK(alive == 0);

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
        CHECK(ref->getReferenceCount() == 2);
        PoolStack::drain();
        CHECK(ref->getReferenceCount() == 1);
    }
    CHECK(alive == 3);
    owner->release();
}

void a_copy_has_its_own_count() {
    Node *const original = new Node;
    original->retain();
    Node *const copy = new Node(*original);
    Node local = *original;
    static_cast<Ref &>(local) = *original;
    static_cast<Ref &>(*original) = *copy;
    CHECK(copy->getReferenceCount() == 1);
    CHECK(local.getReferenceCount() == 1);
    CHECK(original->getReferenceCount() == 2);
    copy->release();
    delete original;
}

void arrays_containers_and_placement_work() {
    const std::unique_ptr<Node[]> array(new Node[3]);
    const std::vector<Node> vector(3);
    const std::shared_ptr<Node> shared = std::make_shared<Node>();
    alignas(Node) std::array<char, sizeof(Node)> room{};
    Node *const placed = new (room.data()) Node;
    CHECK(alive == 8);
    placed->~Node();
}

Node *nest(int depth) {
    return depth == 0 ? nullptr : new Node(nest(depth - 1));
}

void constructor_arguments_make_refs() {
    Node *const shallow = nest(3);
    shallow->autorelease();
    CHECK(autopool_in_top_pool(PoolStack::current(), shallow));
    nest(40)->autorelease();
    CHECK(alive == 43);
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
    CHECK(caught == 2);
}

void out_of_memory_is_null_or_thrown() {
    if (is_sanitized) {
        return; // a sanitizer's operator new aborts
    }
    const volatile std::size_t too_much = SIZE_MAX - SIZE_MAX / 64; // half would fit on a 32-bit system
    CHECK(Ref::operator new(too_much, std::nothrow) == nullptr);
    bool thrown = false;
    try {
        Ref::operator delete(Ref::operator new(too_much), std::size_t{too_much});
    } catch (const std::bad_alloc &) {
        thrown = true;
    }
    CHECK(thrown);
}

template <class Type> void a_long_chain_does_not_overflow_the_stack() {
    Node *chain = nullptr;
    for (int i = 0; i < 100000; ++i) {
        chain = new Type(chain);
    }
    chain->release();
}

struct Watched : Node {
    ~Watched() override {
        *log += "~" + std::to_string(getReferenceCount()) + std::to_string(_referenceCount);
    }
    void onLastRelease() override { *log += name() + std::to_string(_referenceCount); }
    virtual std::string name() const { return "base"; }
    unsigned int count() const { return _referenceCount; }
    std::string *log = nullptr;
};

struct Derived : Watched {
    explicit Derived(std::string &out) { log = &out; }
    std::string name() const override { return "whole"; }
};

void the_last_release_calls_the_hook_and_the_count_reads_zero() {
    std::string log;
    Watched *const released = new Derived(log);
    released->retain();
    CHECK(released->count() == 2);
    released->release();
    CHECK(log.empty());
    released->release();
    CHECK(log == "whole0~00");

    log.clear();
    (new Derived(log))->autorelease();
    PoolStack::drain();
    CHECK(log == "whole0~00");

    log.clear();
    delete new Derived(log);
    CHECK(log == "~11");
}

void a_ref_behind_the_depth_guard_survives_a_retain() {
    Node *const last = new Node;
    struct Finder : Node {
        ~Finder() override {
            sought->release();
            sought->retain();
        }
        Ref *sought = nullptr;
    };
    Finder *const finder = new Finder;
    finder->sought = last;
    Node *chain = finder;
    for (int depth = 1; depth < AUTOPOOL_MAX_FINALIZER_DEPTH; ++depth) {
        chain = new Node(chain);
    }
    chain->release();
    CHECK(alive == 1 && last->getReferenceCount() == 1);
    last->release();
}

// Each destructor lets go of the next through a pool of its own.
void a_chain_through_pools_does_not_overflow_the_stack() {
    Ref *chain = new Node;
    for (int i = 0; i < 50000; ++i) {
        chain = dying([chain] {
            const AutoreleasePool pool;
            chain->autorelease();
        });
    }
    chain->autorelease();
    PoolStack::drain();
    CHECK(alive == 0);
}

struct Named : Node {
    AUTOPOOL_REF_CLASS(Named);
};

template <class Type> void a_tagged_new_reaches_the_global_one() {
    const int before = tagged_news;
    (new (__FILE__, __LINE__) Type)->autorelease();
    CHECK(tagged_news == before + 1);
}

struct OwnOperators {
    static void *operator new(std::size_t) noexcept { return nullptr; }
    static void operator delete(void *) noexcept { std::abort(); }
};
struct Clashing : OwnOperators, Node {
    AUTOPOOL_REF_CLASS(Clashing);
};

struct Private : private Node {
    AUTOPOOL_REF_CLASS(Private);
    using Node::release;
};
struct BelowPrivate : Private {
    AUTOPOOL_REF_CLASS(BelowPrivate);
};

template <class Base> struct Generic : Base {
    AUTOPOOL_REF_CLASS(Generic);
};

void the_class_macro_works_anywhere() {
    struct Local final : Node {
        AUTOPOOL_REF_CLASS(Local);
    };
    (new Local)->release();
    (new Clashing)->release();
    (new Private)->release();
    (new BelowPrivate)->release();
    (new Generic<Node>)->release();
}

} // namespace

void test_objects() {
    RUN_UNDER_A_STACK(lives_by_its_count<Node>);
    RUN_UNDER_A_STACK(lives_by_its_count<SecondBase>);
    RUN_UNDER_A_STACK(lives_by_its_count<AfterBusyBase>);
    RUN_UNDER_A_STACK(lives_by_its_count<VirtualBase>);
    RUN_UNDER_A_STACK(lives_by_its_count<WithMember>);
    RUN_UNDER_A_STACK(lives_by_its_count<Huge>);
    RUN_UNDER_A_STACK(lives_by_its_count<Overaligned>);
    RUN_UNDER_A_STACK(lives_by_its_count<Named>);
    RUN_UNDER_A_STACK(stack_and_member_refs_count_and_are_never_freed);
    RUN_UNDER_A_STACK(a_copy_has_its_own_count);
    RUN_UNDER_A_STACK(arrays_containers_and_placement_work);
    RUN_UNDER_A_STACK(constructor_arguments_make_refs);
    RUN_UNDER_A_STACK(a_constructor_throws<ThrowsBeforeRef>);
    RUN_UNDER_A_STACK(a_constructor_throws<ThrowsAfterRef>);
    RUN_UNDER_A_STACK(out_of_memory_is_null_or_thrown);
    RUN_UNDER_A_STACK(a_long_chain_does_not_overflow_the_stack<Node>);
    RUN_UNDER_A_STACK(a_long_chain_does_not_overflow_the_stack<SecondBase>);
    RUN_UNDER_A_STACK(a_chain_through_pools_does_not_overflow_the_stack);
    RUN_UNDER_A_STACK(a_ref_behind_the_depth_guard_survives_a_retain);
    RUN_UNDER_A_STACK(the_last_release_calls_the_hook_and_the_count_reads_zero);
    RUN_UNDER_A_STACK(a_tagged_new_reaches_the_global_one<Node>);
    RUN_UNDER_A_STACK(a_tagged_new_reaches_the_global_one<Named>);
    RUN_UNDER_A_STACK(the_class_macro_works_anywhere);
}
