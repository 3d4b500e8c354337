#include "services.hpp"

#include <cstdio>

namespace engine {

namespace {

struct Cache {
    Cache() : font(create<String>("font ", 12)) { items.add(font); }
    ~Cache() { std::printf("%zu objects were cached until exit\n", items.size()); }
    Array items;
    String *font;
} cache; // NOLINT(cert-err58-cpp,bugprone-throwing-*)

} // namespace

long ScriptedSprite::knownToScript = 0;

const String *defaultFont() {
    return cache.font;
}

void keepUntilExit(Node *node) {
    cache.items.add(node);
}

Screenshot::Screenshot(int side, long &savedRows) {
    Texture *const image = new Texture(side);
    Texture *const thumbnail = new Texture(side / 8);
    worker_ = std::thread([image, thumbnail, &savedRows] {
        savedRows += image->side() + thumbnail->side();
        delete image;
        thumbnail->release();
    });
}

} // namespace engine
