#include "engine.hpp"

#include <memory>

namespace {
// NOLINTNEXTLINE(cert-err58-cpp,bugprone-throwing-*)
const std::unique_ptr<Node> early(new Node);
std::unique_ptr<Node> kept;
} // namespace

Node::~Node() = default;

Node *makeNode() {
    return new Node;
}

void deleteNode(Node *node) {
    delete node;
}

void keepNode(Node *node) {
    kept.reset(node);
}

Node *nodeMadeBeforeMain() {
    return early.get();
}

std::size_t engineBytesHeld() {
    return autopool_heap_bytes_held();
}
