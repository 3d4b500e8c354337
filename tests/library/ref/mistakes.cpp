// ref_mistakes NAME: makes that mistake with a Ref. CMakeLists.txt has what each must print.
#include "aborts.hpp"

#include <autopool_ref.hpp>

#include <climits>
#include <cstring>

using autopool_ref::AutoreleasePool;
using autopool_ref::PoolStack;
using autopool_ref::Ref;

namespace game {

struct Sprite : Ref {
#if !AUTOPOOL_HAS_RTTI
    AUTOPOOL_REF_CLASS(game::Sprite);
#endif
    void fillCount() { _referenceCount = UINT_MAX; }
};

struct Protocol {
    virtual ~Protocol() = default;
};
struct SecondBase : Protocol, Sprite {};

struct RetainsItself : Ref {
    ~RetainsItself() override { retain(); }
};

} // namespace game

using game::Sprite;

static Ref *create() {
    return (new Sprite)->autorelease();
}

static Ref *kept_without_retain() {
    Ref *const kept = create();
    for (int frame = 0; frame < 100; ++frame) {
        PoolStack::drain();
        create();
    }
    return kept;
}

static void leak() {
    static Ref *volatile leaked[3];
    leaked[0] = new Ref;
    for (volatile int i = 1; i < 3; i = i + 1) {
        leaked[i] = new Sprite;
    }
    static_cast<void>(leaked[0]);
}

static void push_in_each_frame() {
    for (int frame = 0; frame < 200; ++frame) {
        autopool_push(PoolStack::current(), "frame");
        PoolStack::drain();
    }
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDelete*)
static const struct {
    const char *name;
    void (*make)();
} mistakes[] = {
    {"none", [] { create(); }},
    {"release", [] { create()->release(); }},
    {"autorelease", [] { create()->autorelease(); }},
    {"add", [] { AutoreleasePool().addObject(create()); }},
    {"delete", [] { delete create(); }},
    {"local", [] { Sprite().autorelease(); }},
    {"second_base", [] { (new game::SecondBase)->autorelease()->release(); }},
    {"stale", [] { kept_without_retain()->retain(); }},
    {"stale_count", [] { kept_without_retain()->getReferenceCount(); }},
    {"destructor", [] { (new game::RetainsItself)->release(); }},
    {"overflow",
     [] {
         Sprite sprite;
         sprite.fillCount();
         sprite.retain();
     }},
    {"leak", leak},
    {"unpopped", [] { autopool_push(PoolStack::current(), "level"); }},
    {"unpopped_in_loop", push_in_each_frame},
    {"two_stacks", [] { const PoolStack second; }},
};
// NOLINTEND(clang-analyzer-cplusplus.NewDelete*)

int main(int count, char **arguments) {
    std::signal(SIGABRT, report_abort);
    PoolStack pools;
    for (const auto &mistake : mistakes) {
        if (count == 2 && std::strcmp(arguments[1], mistake.name) == 0) {
            mistake.make();
            std::fprintf(stderr, "left %d\n", static_cast<int>(pools.close()));
        }
    }
    return EXIT_SUCCESS;
}
