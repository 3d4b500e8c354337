// ref_mistakes NAME: makes that mistake with a Ref. Built as C++11 without exceptions or RTTI, as engines
// are.
#include <autopool_ref.hpp>

#include <string>
#include <thread>

using autopool_ref::PoolStack;

struct Sprite : autopool_ref::Ref {
    AUTOPOOL_REF_CLASS(Sprite);
};

struct Protocol {
    virtual ~Protocol() = default;
};
struct SecondBase : Protocol, autopool_ref::Ref {};

int main(int argc, char **argv) {
    const std::string mistake = argc == 2 ? argv[1] : "";
    const PoolStack pools;
    autopool_ref::Ref *const sprite = (new Sprite)->autorelease();
    if (mistake == "release") {
        sprite->release();
    } else if (mistake == "autorelease") {
        sprite->autorelease();
    } else if (mistake == "delete") {
        delete sprite;
    } else if (mistake == "stale") {
        PoolStack::drain();
        sprite->retain();
    } else if (mistake == "leak") {
        sprite->retain();
    } else if (mistake == "thread") {
        std::thread([] { (new Sprite)->autorelease(); }).join();
    } else if (mistake == "second-base") {
        (new SecondBase)->autorelease()->release();
    } else if (mistake == "two-stacks") {
        const PoolStack second;
    }
    return 0;
}
