#include "engine.hpp"

#include <algorithm>

namespace engine {

bool String::init(const char *prefix, long number) {
    text_ = prefix + std::to_string(number);
    return true;
}

Array::Array(const Array &other) : Ref(other), items_(other.items_) {
    for (Ref *const item : items_) {
        item->retain();
    }
}

void Array::add(Ref *item) {
    items_.push_back(item);
    item->retain();
}

void Array::remove(Ref *item) {
    items_.erase(std::find(items_.begin(), items_.end(), item));
    item->release();
}

void Array::clear() {
    for (Ref *const item : items_) {
        item->release();
    }
    items_.clear();
}

bool MoveBy::init(int frames, Point eachFrame) {
    framesLeft_ = frames;
    eachFrame_ = eachFrame;
    return true;
}

bool MoveBy::step(Node &target) {
    target.position.x += eachFrame_.x;
    target.position.y += eachFrame_.y;
    return --framesLeft_ <= 0;
}

bool CallFunc::init(std::function<void(Node &)> call) {
    call_ = std::move(call);
    return true;
}

bool CallFunc::step(Node &target) {
    call_(target);
    return true;
}

Sequence::~Sequence() {
    for (Action *const part : parts_) {
        part->release();
    }
}

Action *Sequence::of(std::initializer_list<Action *> actions) {
    Action *all = nullptr;
    for (Action *const next : actions) {
        all = all != nullptr ? create<Sequence>(all, next) : next;
    }
    return all;
}

bool Sequence::init(Action *first, Action *second) {
    parts_ = {first, second};
    first->retain();
    second->retain();
    return true;
}

bool Sequence::step(Node &target) {
    current_ += parts_[current_]->step(target) ? 1U : 0U;
    return current_ == parts_.size();
}

// The scheduler, the action manager and the event dispatcher. They are never destroyed.
static const std::array<Ref *, 3> &managers() {
    static const std::array<Ref *, 3> all = {new Array, new Array, new Array};
    return all;
}

Node::Node() : managers_(managers()) {
    for (Ref *const manager : managers_) {
        manager->retain();
    }
}

Node::~Node() {
    for (Ref *const manager : managers_) {
        manager->release();
    }
    if (action_ != nullptr) {
        action_->release();
    }
}

void Node::addChild(Node *child) {
    child->parent_ = this;
    children_.add(child);
}

void Node::removeFromParent() {
    retain();
    autorelease();
    std::exchange(parent_, nullptr)->children_.remove(this);
}

void Node::runAction(Action *action) {
    action->retain();
    if (Action *const replaced = std::exchange(action_, action)) {
        replaced->release();
    }
}

void Node::stepActions() {
    if (action_ != nullptr && action_->step(*this)) {
        std::exchange(action_, nullptr)->release();
    }
    // Backwards, since a child may remove itself.
    for (std::size_t i = children_.size(); i-- > 0;) {
        children_.at<Node>(i)->stepActions();
    }
}

void Node::draw(std::vector<Quad> &quads) const {
    for (std::size_t i = 0; i < children_.size(); ++i) {
        children_.at<Node>(i)->draw(quads);
    }
}

Sprite::~Sprite() {
    if (texture_ != nullptr) {
        texture_->release();
    }
}

bool Sprite::init(Texture *texture, Point place) {
    if (texture == nullptr) {
        return false;
    }
    texture_ = texture;
    texture_->retain();
    position = place;
    return true;
}

void Sprite::draw(std::vector<Quad> &quads) const {
    quads.push_back({position, texture_->side()});
    Node::draw(quads);
}

bool Label::init(const String *text, Point place) {
    setText(text);
    position = place;
    return true;
}

void Label::draw(std::vector<Quad> &quads) const {
    Point pen = position;
    for (const char letter : text_) {
        quads.push_back({pen, letter});
        pen.x += 8;
    }
}

} // namespace engine
