// An engine in a shared library or a DLL. It marks nothing for export, as is usual with MinGW.
#ifndef TESTS_PLATFORMS_ENGINE_HPP
#define TESTS_PLATFORMS_ENGINE_HPP

#include <autopool_heap.hpp>

struct Node {
    AUTOPOOL_HEAP_OPERATORS;
    virtual ~Node();
};

Node *makeNode();
void deleteNode(Node *node);
// Deletes the node after main.
void keepNode(Node *node);
Node *nodeMadeBeforeMain();
std::size_t engineBytesHeld();

#endif
