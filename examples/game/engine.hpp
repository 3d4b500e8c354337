// Just enough of a cocos2d-x style engine: values, a scene graph, actions and events. The unused state in
// each class brings it to its size in cocos2d-x 3.17 on a 64-bit machine.
#ifndef GAME_ENGINE_HPP
#define GAME_ENGINE_HPP

#include "ref.hpp"

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace engine {

// The engine's three steps: new, init, autorelease.
template <class Type, class... Arguments> Type *create(Arguments &&...arguments) {
    Type *const object = new (std::nothrow) Type();
    if (object != nullptr && object->init(std::forward<Arguments>(arguments)...)) {
        object->autorelease();
        return object;
    }
    delete object;
    return nullptr;
}

struct Point {
    int x = 0;
    int y = 0;
};

struct Quad {
    Point centre;
    int size;
};

class String : public Ref {
public:
    bool init(const char *prefix, long number);
    const std::string &text() const { return text_; }

private:
    std::string text_;
};

// Holds a reference to each of its items.
class Array : public Ref {
public:
    Array() = default;
    Array(const Array &other);
    Array &operator=(const Array &) = delete;
    ~Array() override { clear(); }

    static bool init() { return true; }
    void add(Ref *item);
    void remove(Ref *item);
    void clear();
    std::size_t size() const { return items_.size(); }
    template <class Type> Type *at(std::size_t index) const { return static_cast<Type *>(items_[index]); }

private:
    std::vector<Ref *> items_;
};

class Texture : public Ref {
public:
    explicit Texture(int side) : side_(side), pixels_(static_cast<std::size_t>(side) * 64) {}
    int side() const { return side_; }

private:
    int side_;
    std::vector<std::uint32_t> pixels_;
};

class Node;

class Action : public Ref {
public:
    // True when it has finished.
    virtual bool step(Node &target) = 0;

protected:
    int framesLeft_ = 0;
    std::array<char, 60> state_{};
};

class MoveBy : public Action {
public:
    bool init(int frames, Point eachFrame);
    bool step(Node &target) override;

private:
    Point eachFrame_;
    [[maybe_unused]] std::array<char, 48> path_{};
};

class CallFunc : public Action {
public:
    bool init(std::function<void(Node &)> call);
    bool step(Node &target) override;

private:
    std::function<void(Node &)> call_;
    [[maybe_unused]] std::array<char, 32> selector_{};
};

// A sequence of k actions is k - 1 of these.
class Sequence : public Action {
public:
    ~Sequence() override;
    static Action *of(std::initializer_list<Action *> actions);
    bool init(Action *first, Action *second);
    bool step(Node &target) override;

private:
    std::array<Action *, 2> parts_{};
    std::size_t current_ = 0;
    [[maybe_unused]] std::array<char, 8> split_{};
};

class Node : public Ref {
public:
    Node();
    ~Node() override;

    static bool init() { return true; }
    void addChild(Node *child);
    // The node stays valid until the end of the frame.
    void removeFromParent();
    void runAction(Action *action);
    // Of this node and all below it.
    void stepActions();
    virtual void draw(std::vector<Quad> &quads) const;
    const Array &children() const { return children_; }
    bool hasParent() const { return parent_ != nullptr; }

    Point position;

private:
    Node *parent_ = nullptr;
    Action *action_ = nullptr;
    Array children_;
    std::array<Ref *, 3> managers_;
    [[maybe_unused]] std::array<char, 616> transforms_{};
};

class Sprite : public Node {
public:
    ~Sprite() override;
    // Fails without a texture.
    bool init(Texture *texture, Point place);
    void draw(std::vector<Quad> &quads) const override;

private:
    Texture *texture_ = nullptr;
    [[maybe_unused]] std::array<char, 600> geometry_{};
};

class Label : public Node {
public:
    bool init(const String *text, Point place);
    void setText(const String *text) { text_ = text->text(); }
    void draw(std::vector<Quad> &quads) const override;

private:
    std::string text_;
    [[maybe_unused]] std::array<char, 1008> layout_{};
};

// Made on the stack.
class Event : public Ref {
public:
    explicit Event(int worth) : points(worth) {}
    int points;
};

class Listener {
public:
    virtual ~Listener() = default;
    virtual void onEvent(Event &event) = 0;
};

} // namespace engine

#endif
