#define AUTOPOOL_RECORDER_IMPLEMENTATION
#define AUTOPOOL_RECORDER_REPLACE_NEW
#include "own_ref.hpp"

#include "obituary.hpp"

#include <typeinfo>

namespace engine {

void *Ref::noted(void *memory, std::size_t bytes) noexcept {
    autopool_record_allocated(memory, bytes);
    obituary::born(memory);
    return memory;
}

#ifndef GAME_ON_HEAP
void Ref::operator delete(void *memory) noexcept {
    obituary::died(memory);
    ::operator delete(memory);
}
#endif

void Ref::retain() {
    autopool_record_retain(this);
    _referenceCount += 1;
}

void Ref::release() {
    autopool_record_release(this);
    if (--_referenceCount == 0) {
        autopool_record_delete_begin(this, typeid(*this).name());
        onLastRelease();
        delete this;
        autopool_record_delete_end();
    }
}

Ref *Ref::autorelease() {
    PoolManager::getInstance()->getCurrentPool()->addObject(this);
    return this;
}

AutoreleasePool *AutoreleasePool::top_ = nullptr;

AutoreleasePool::AutoreleasePool(const char *) : below_(top_) {
    entries_.reserve(150);
    top_ = this;
    autopool_record_push();
}

AutoreleasePool::~AutoreleasePool() {
    clear();
    top_ = below_;
    autopool_record_pop();
}

void AutoreleasePool::addObject(Ref *object) {
    autopool_record_autorelease_begin();
    entries_.push_back(object);
    autopool_record_autorelease(object, typeid(*object).name());
}

void AutoreleasePool::clear() {
    autopool_record_drain_begin(this == top_);
    {
        const std::vector<Ref *> batch = std::move(entries_);
        entries_.clear();
        for (Ref *const object : batch) {
            object->release();
        }
    }
    autopool_record_drain_end();
}

PoolManager *PoolManager::getInstance() {
    static PoolManager instance;
    if (AutoreleasePool::top_ == nullptr) {
        new AutoreleasePool("root");
    }
    return &instance; // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): the pool is the top one
}

void PoolManager::destroyInstance() {
    while (AutoreleasePool::top_ != nullptr) {
        delete AutoreleasePool::top_;
    }
}

} // namespace engine
