#define AUTOPOOL_RECORDER_IMPLEMENTATION
#include "own_ref.hpp"

#include "obituary.hpp"

#include <typeinfo>

namespace engine {

void *Ref::noted(void *memory, std::size_t bytes) noexcept {
    autopool_record_allocated(memory, bytes);
    obituary::born(memory);
    return memory;
}

void Ref::operator delete(void *memory) noexcept {
    obituary::died(memory);
    ::operator delete(memory);
}

void Ref::retain() {
    autopool_record_retain(this);
    count_ += 1;
}

void Ref::release() {
    autopool_record_release(this);
    if (--count_ == 0) {
        autopool_record_delete_begin(this, typeid(*this).name());
        delete this;
        autopool_record_delete_end();
    }
}

Ref *Ref::autorelease() {
    AutoreleasePool::top_->entries_.push_back(this);
    autopool_record_autorelease(this, typeid(*this).name());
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

PoolStack::~PoolStack() {
    while (!root_.entries_.empty()) {
        root_.clear();
    }
}

void PoolStack::drain() {
    AutoreleasePool::top_->clear();
}

} // namespace engine
