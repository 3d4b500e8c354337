// The game and its engine each have a copy of the heap, and delete each other's objects.
#include "another_thread.h"
#include "engine.hpp"

#include <vector>

namespace {

struct Player : Node {
    char name[200] = {};
};

void makeNodes(void *list) {
    for (int i = 0; i < 10000; ++i) {
        static_cast<std::vector<Node *> *>(list)->push_back(i % 2 == 0 ? makeNode() : new Player);
    }
}

void deleteNodes(void *list) {
    std::vector<Node *> nodes;
    nodes.swap(*static_cast<std::vector<Node *> *>(list));
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        CHECK(autopool_heap_contains(nodes[i]));
        if (i % 3 == 0) {
            deleteNode(nodes[i]);
        } else {
            delete nodes[i];
        }
    }
}

} // namespace

int main() {
    CHECK(autopool_heap_contains(nodeMadeBeforeMain()));
    const std::size_t at_start = autopool_heap_bytes_held();

    std::vector<Node *> nodes;
    makeNodes(&nodes);
    CHECK(autopool_heap_bytes_held() > at_start && engineBytesHeld() == autopool_heap_bytes_held());
    on_another_thread(deleteNodes, &nodes);
    on_another_thread(makeNodes, &nodes);
    deleteNodes(&nodes);

    autopool_heap_trim();
    CHECK(engineBytesHeld() == at_start);
    keepNode(new Player);
}
