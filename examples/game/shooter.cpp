#include "shooter.hpp"

#include "services.hpp"

#include <algorithm>
#include <optional>
#include <thread>

using namespace engine;

namespace {

constexpr int FRAMES_PER_LEVEL = 300;
constexpr int FRAMES_PER_SCREENSHOT = 100;
constexpr int FIELD = 1024;
constexpr int CELL = 32;
constexpr int CELLS = FIELD / CELL;
constexpr int ENEMIES_PER_FRAME = 4;
constexpr int SHOTS_PER_FRAME = 12;
constexpr int SPARKS_PER_HIT = 6;

// The last thing that a short-lived node does.
Action *vanish() {
    return create<CallFunc>([](Node &node) { node.removeFromParent(); });
}

void launch(Node *layer, Node *node, int frames, Point eachFrame) {
    Action *const flight = create<MoveBy>(frames, eachFrame);
    node->runAction(Sequence::of({flight, vanish()}));
    layer->addChild(node);
}

// -1 outside the field.
int cellOf(Point place) {
    const bool inside = place.x >= 0 && place.x < FIELD && place.y >= 0 && place.y < FIELD;
    return inside ? place.y / CELL * CELLS + place.x / CELL : -1;
}

class Enemy : public ScriptedSprite {
public:
    // A destructor that autoreleases, as one that logs does.
    ~Enemy() override { Shooter::enemiesGone += create<String>("gone at ", position.x) != nullptr ? 1 : 0; }

    int health = 2;
};

} // namespace

// Has Ref as its second base.
class Scoreboard : public Listener, public Ref {
public:
    bool init(Label *label, long *score) {
        label_ = label;
        score_ = score;
        return true;
    }

    void onEvent(Event &event) override {
        *score_ += event.points;
        label_->setText(create<String>("score ", *score_));
    }

private:
    Label *label_ = nullptr;
    long *score_ = nullptr;
};

long Shooter::enemiesGone = 0;

Node *Shooter::addLayer() {
    Node *const layer = create<Node>();
    scene_->addChild(layer);
    return layer;
}

void Shooter::loadLevel() {
    std::thread([this] {
        int side = CELL;
        for (Texture *&loaded : textures_) {
            loaded = new Texture(side--);
        }
    }).join();

    scene_ = create<Node>();
    scene_->retain();
    Node *const ground = addLayer();
    AutoreleasePool loading("a level");
    for (int row = 0; row < CELLS; ++row) {
        const AutoreleasePool pool("a row of tiles");
        // Both calls act on the outer pool. It keeps a row's plan until the next row begins.
        loading.clear();
        loading.addObject(new Array);
        for (int column = 0; column < CELLS; ++column) {
            const String *const name = create<String>("tile ", randomBelow(12));
            Texture *const picture = name->text() != "tile 0" ? texture(TILE) : nullptr;
            if (Sprite *const tile = create<Sprite>(picture, Point{column * CELL, row * CELL})) {
                ground->addChild(tile);
            }
        }
    }
    enemies_ = addLayer();
    bullets_ = addLayer();
    effects_ = addLayer();

    Label *const label = create<Label>(defaultFont(), Point{});
    keepUntilExit(create<Sprite>(texture(SPARK), Point{}));
    scene_->addChild(label);
    scoreboard_ = create<Scoreboard>(label, &score_);
    scoreboard_->retain();
}

void Shooter::endLevel() {
    if (scene_ == nullptr) {
        return;
    }
    scoreboard_->release();
    scene_->release();
    for (Texture *const loaded : textures_) {
        loaded->release();
    }
}

void Shooter::spawnEnemy() {
    Enemy *const enemy = create<Enemy>(texture(ENEMY), Point{randomBelow(FIELD), FIELD - 1});
    const int drift = randomBelow(7) - 3;
    enemy->runAction(
        Sequence::of({create<MoveBy>(40, Point{drift, -4}), create<MoveBy>(30, Point{-drift, -2}),
                      create<MoveBy>(100, Point{0, -8}), vanish()}));
    enemies_->addChild(enemy);
}

void Shooter::fire() {
    Sprite *const bullet = create<Sprite>(texture(BULLET), Point{randomBelow(FIELD), 0});
    launch(bullets_, bullet, FIELD / 16, Point{randomBelow(5) - 2, 16});
}

void Shooter::explode(Node &enemy) {
    for (int i = 0; i < SPARKS_PER_HIT; ++i) {
        Sprite *const spark = create<Sprite>(texture(SPARK), enemy.position);
        const Point speed{randomBelow(9) - 4, randomBelow(9) - 4};
        launch(effects_, spark, 5 + randomBelow(20), speed);
    }
    Event event(10 + enemy.position.y / 100);
    launch(effects_, create<Label>(create<String>("+", event.points), enemy.position), 30, Point{0, 1});
    scoreboard_->onEvent(event);
    enemy.removeFromParent();
}

void Shooter::collide() {
    std::array<Enemy *, std::size_t{CELLS} * CELLS> occupants{};
    // A copy, since enemies leave the layer meanwhile.
    const Array enemies = enemies_->children();
    for (std::size_t i = 0; i < enemies.size(); ++i) {
        const int cell = cellOf(enemies.at<Enemy>(i)->position);
        if (cell >= 0) {
            occupants[static_cast<std::size_t>(cell)] = enemies.at<Enemy>(i);
        }
    }
    Array *const spent = create<Array>();
    for (std::size_t i = 0; i < bullets_->children().size(); ++i) {
        Node *const bullet = bullets_->children().at<Node>(i);
        const int cell = cellOf(bullet->position);
        Enemy *const enemy = cell >= 0 ? occupants[static_cast<std::size_t>(cell)] : nullptr;
        if (enemy != nullptr && enemy->hasParent()) {
            spent->add(bullet);
            if (--enemy->health == 0) {
                explode(*enemy);
            }
        }
    }
    for (std::size_t i = 0; i < spent->size(); ++i) {
        spent->at<Node>(i)->removeFromParent();
    }
}

void Shooter::update(int frame) {
    if (frame % FRAMES_PER_LEVEL == 0) {
        endLevel();
        // The objects that survive go on under new pools.
        PoolManager::destroyInstance();
        loadLevel();
    }
    std::optional<Screenshot> screenshot;
    if (frame % FRAMES_PER_SCREENSHOT == FRAMES_PER_SCREENSHOT - 1) {
        screenshot.emplace(CELL, savedRows_);
    }
    for (int i = 0; i < ENEMIES_PER_FRAME; ++i) {
        spawnEnemy();
    }
    for (int i = 0; i < SHOTS_PER_FRAME; ++i) {
        fire();
    }
    scene_->stepActions();
    collide();
}
