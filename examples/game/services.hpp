// The parts of an engine that use a Ref outside a frame's usual course: before and after main, on another
// thread, and from a script.
#ifndef GAME_SERVICES_HPP
#define GAME_SERVICES_HPP

#include "engine.hpp"

#include <thread>

namespace engine {

// A static initializer creates it, before any pool exists.
const String *defaultFont();

// A static container holds the node, and releases it after main has returned and the pools are gone.
void keepUntilExit(Node *node);

// Copies the screen on the main thread. A worker saves the copy, and disposes of it, while the frame goes on.
class Screenshot {
public:
    Screenshot(int side, long &savedRows);
    Screenshot(const Screenshot &) = delete;
    Screenshot &operator=(const Screenshot &) = delete;
    ~Screenshot() { worker_.join(); }

private:
    std::thread worker_;
};

// A sprite that a script knows. The script must be told while the sprite is still whole.
class ScriptedSprite : public Sprite {
public:
    ScriptedSprite() { knownToScript += 1; }
    static long knownToScript;

protected:
    void onLastRelease() override { knownToScript -= _referenceCount == 0 ? 1 : 0; }
};

} // namespace engine

#endif
