// An engine's own base class, with the one line.
#include <autopool_heap.hpp>

#include <cstdio>

struct Node {
    AUTOPOOL_HEAP_OPERATORS;
    virtual ~Node() = default;
};

int main() {
    const Node *const node = new Node;
    std::puts(autopool_heap_contains(node) ? "on the heap" : "elsewhere");
    delete node;
}
