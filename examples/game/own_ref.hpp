// The game's own reference counting, in the manner of cocos2d-x 3.x, with the recorder's hooks in place.
#ifndef GAME_OWN_REF_HPP
#define GAME_OWN_REF_HPP

#include <autopool_recorder.h>

#include <cstddef>
#include <new>
#include <vector>

namespace engine {

class Ref {
public:
    static void *operator new(std::size_t bytes) { return noted(::operator new(bytes), bytes); }
    static void *operator new(std::size_t bytes, const std::nothrow_t &nothrow) noexcept {
        return noted(::operator new(bytes, nothrow), bytes);
    }
    static void operator delete(void *memory) noexcept;
    static void operator delete(void *memory, const std::nothrow_t &) noexcept { operator delete(memory); }

    Ref() { autopool_record_constructed(this); }
    Ref(const Ref &) : Ref() {}
    Ref &operator=(const Ref &) = delete;
    virtual ~Ref() { autopool_record_destroyed(this); }

    void retain();
    void release();
    Ref *autorelease();
    unsigned int getReferenceCount() const { return count_; }

private:
    static void *noted(void *memory, std::size_t bytes) noexcept;

    unsigned int count_ = 1;
};

class AutoreleasePool {
public:
    explicit AutoreleasePool(const char *name = nullptr);
    AutoreleasePool(const AutoreleasePool &) = delete;
    AutoreleasePool &operator=(const AutoreleasePool &) = delete;
    ~AutoreleasePool();

    void clear();

private:
    friend class Ref;
    friend class PoolStack;

    static AutoreleasePool *top_;
    AutoreleasePool *below_;
    std::vector<Ref *> entries_;
};

class PoolStack {
public:
    ~PoolStack();

    // The end of a frame.
    static void drain();

private:
    AutoreleasePool root_;
};

} // namespace engine

#endif
