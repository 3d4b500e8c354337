#include <autopool_ref.hpp>

#include <cstdio>

struct Sprite : autopool_ref::Ref {
    ~Sprite() override { std::puts("the sprite dies"); }
};

int main() { // NOLINT(bugprone-exception-escape)
    const autopool_ref::PoolStack stack;
    (new Sprite)->autorelease();
}
