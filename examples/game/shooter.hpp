// A shooter that plays itself. The same seed gives the same game on every machine.
#ifndef GAME_SHOOTER_HPP
#define GAME_SHOOTER_HPP

#include "engine.hpp"

#include <random>

class Scoreboard;

class Shooter {
public:
    Shooter() = default; // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-*): the game must repeat
    Shooter(const Shooter &) = delete;
    Shooter &operator=(const Shooter &) = delete;
    ~Shooter() { endLevel(); }

    void update(int frame);
    void draw(std::vector<engine::Quad> &quads) const { scene_->draw(quads); }
    long score() const { return score_; }
    long savedRows() const { return savedRows_; }
    // How many enemies' destructors have run.
    static long enemiesGone;

private:
    enum Picture : std::size_t { TILE, ENEMY, BULLET, SPARK, PICTURES };

    int randomBelow(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }
    engine::Texture *texture(Picture picture) const { return textures_[picture]; }
    engine::Node *addLayer();
    void loadLevel();
    void endLevel();
    void spawnEnemy();
    void fire();
    void collide();
    void explode(engine::Node &enemy);

    std::minstd_rand random_;
    std::array<engine::Texture *, PICTURES> textures_{};
    engine::Node *scene_ = nullptr;
    engine::Node *enemies_ = nullptr;
    engine::Node *bullets_ = nullptr;
    engine::Node *effects_ = nullptr;
    Scoreboard *scoreboard_ = nullptr;
    long score_ = 0;
    long savedRows_ = 0;
};

#endif
