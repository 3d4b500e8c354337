// random_engine 2|3 orderly|wild SEED TRACE: records random play on an engine that drains as cocos2d-x 2.x or
// 3.x does, and prints "FRAME BYTES" for each death. An object's size is its identity.
//
// Orderly play does not depend on the drain order. Wild play does all that an engine survives: weak pointers,
// pools pushed and popped anywhere, more pool entries than references, a start from inside a destructor.
#include "workloads/support/random.h"

#define AUTOPOOL_RECORDER_IMPLEMENTATION
#define AUTOPOOL_RECORDER_REPLACE_NEW
#include <autopool_recorder.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <string_view>
#include <thread>
#include <vector>

namespace {

constexpr int FRAMES = 12;
constexpr int MOVES_PER_FRAME = 120;

struct Object {
    std::size_t bytes = 0;
    bool recorded = false;
    unsigned count = 1;
    unsigned pending = 0;
    std::vector<Object *> children;
    std::vector<char> text;
};

struct Pool {
    std::deque<Object *> entries;
    int drains_running = 0;
};

class Engine {
public:
    Engine(bool is_2x, bool wild, std::uint64_t seed, const char *path)
        : is_2x_(is_2x), wild_(wild), random_{seed}, path_(path),
          moves_until_start_(below(3) == 0 ? 0 : below(400)) {}

    bool play() {
        while (frame_ < FRAMES) {
            for (moves_left_ = MOVES_PER_FRAME; moves_left_ > 0;) {
                move();
            }
            while (pools_.size() > 1 && (!wild_ || below(2) == 0)) {
                pop();
            }
            drain(pools_.back());
            if (is_2x_ && pools_.size() > 1) {
                pop();
            }
            autopool_record_frame_end();
            frame_ += recording_ ? 1 : 0;
        }
        recording_ = false;
        const char *const complaint = autopool_record_stop();
        for (Object *const object : alive_) {
            free_object(object);
        }
        return complaint == nullptr;
    }

private:
    std::uint32_t below(std::size_t bound) {
        return random_below(&random_, static_cast<std::uint32_t>(bound));
    }

    static void free_object(Object *object) {
        object->~Object();
        ::operator delete(object);
    }

    Object *take(std::vector<Object *> &references) {
        std::swap(references[below(references.size())], references.back());
        Object *const taken = references.back();
        references.pop_back();
        return taken;
    }

    Object *make() {
        const std::size_t bytes = sizeof(Object) + made_++;
        void *const memory = ::operator new(bytes);
        autopool_record_allocated(memory, bytes);
        alive_.push_back(new (memory) Object{bytes, recording_, 1, 0, {}, {}});
        autopool_record_constructed(memory);
        alive_.back()->text.resize(below(100));
        return alive_.back();
    }

    static Object *retain(Object *object) {
        autopool_record_retain(object);
        object->count += 1;
        return object;
    }

    void release(Object *object) {
        autopool_record_release(object);
        if (--object->count == 0) {
            autopool_record_delete_begin(object, "Object");
            destroy(object);
            autopool_record_delete_end();
        }
    }

    void autorelease(Object *object) {
        if (is_2x_) {
            release(retain(object));
        }
        autopool_record_autorelease_begin();
        pools_.back().entries.push_back(object);
        object->pending += 1;
        autopool_record_autorelease(object, nullptr);
    }

    void destroy(Object *object) {
        alive_.erase(std::find(alive_.begin(), alive_.end(), object));
        for (Pool &pool : pools_) {
            pool.entries.erase(std::remove(pool.entries.begin(), pool.entries.end(), object),
                               pool.entries.end());
        }
        shared_text_ = std::vector<char>(below(100)); // one destructor frees what another allocated
        for (Object *const child : object->children) {
            below(4) == 0 && !on_loader_ ? autorelease(child) : release(child);
        }
        if (!wild_ && below(6) == 0 && !on_loader_) {
            autorelease(make_family());
        }
        for (std::uint32_t moves = wild_ && !on_loader_ && below(2) == 0 ? below(5) : 0; moves > 0; --moves) {
            move();
        }
        if (object->recorded && recording_) {
            std::printf("%d %zu\n", frame_, object->bytes);
        }
        autopool_record_destroyed(object);
        free_object(object);
    }

    Object *make_family() {
        Object *const parent = make();
        for (std::uint32_t children = below(3); children > 0; --children) {
            parent->children.push_back(make());
        }
        return parent;
    }

    void drain(Pool &pool) {
        autopool_record_drain_begin(&pool == &pools_.back());
        pool.drains_running += 1;
        std::deque<Object *> batch;
        std::deque<Object *> &entries = is_2x_ ? pool.entries : batch;
        entries.swap(pool.entries);
        while (!entries.empty()) {
            Object *const object = is_2x_ ? entries.back() : entries.front();
            is_2x_ ? entries.pop_back() : entries.pop_front();
            object->pending -= 1;
            release(object);
        }
        pool.drains_running -= 1;
        autopool_record_drain_end();
    }

    void push() {
        pools_.emplace_back();
        autopool_record_push();
    }

    // In 3.x, what destructors autorelease meanwhile is leaked.
    void pop() {
        Pool &top = pools_.back();
        if (pools_.size() > 1 && top.drains_running == 0) {
            drain(top);
            if (&top == &pools_.back()) {
                pools_.pop_back();
                autopool_record_pop();
            }
        }
    }

    void on_loader_thread() {
        on_loader_ = true;
        std::thread([this] {
            Object *const loaded = make_family();
            below(2) == 0 ? held_.push_back(loaded) : release(loaded);
            if (wild_ && !held_.empty()) {
                release(take(held_));
            }
        }).join();
        on_loader_ = false;
    }

    void move_with_reference(Object *object) {
        switch (below(6)) {
        case 0:
            return release(object);
        case 1:
            return autorelease(object);
        case 2:
            held_.push_back(object);
            return autorelease(retain(object));
        case 3: // as after a failed init
            return object->count == 1 ? destroy(object) : release(object);
        default:
            Object *const parent = make();
            parent->children.push_back(object);
            return below(2) == 0 ? autorelease(parent) : held_.push_back(parent);
        }
    }

    void move_wildly() {
        Object *const any =
            alive_.empty() ? nullptr : alive_[alive_.size() - 1 - below(below(alive_.size()) + 1)];
        const std::uint32_t choice = below(12);
        if (choice == 0) {
            drain(pools_[below(pools_.size())]);
        } else if (any == nullptr) {
            return;
        } else if (choice == 1) {
            autorelease(any);
            retain(any);
        } else if (choice < 5 && is_2x_ && any->count == any->pending) {
            while (any->count > 1) {
                release(any);
            }
            release(any);
        } else {
            held_.push_back(retain(any));
        }
    }

    void move() {
        if (moves_left_-- <= 0) {
            return;
        }
        if (moves_until_start_-- == 0) {
            recording_ = autopool_record_start(path_) == nullptr;
            if (!recording_) {
                std::exit(2);
            }
        }
        const std::uint32_t choice = below(40);
        if (choice < 8) {
            autorelease(make_family());
        } else if (choice < 13) {
            held_.push_back(make_family());
        } else if (choice < 28 && !held_.empty()) {
            move_with_reference(take(held_));
        } else if (choice == 28) {
            push();
        } else if (choice == 29) {
            pop();
        } else if (choice == 30 && below(3) == 0) {
            drain(pools_.back());
        } else if (choice == 31 && below(3) == 0) {
            on_loader_thread();
        } else if (choice == 32 && is_2x_) {
            Object *const created = make_family();
            autorelease(created);
            release(created);
        } else if (choice > 32 && wild_) {
            move_wildly();
        }
    }

    bool is_2x_;
    bool wild_;
    random_source random_;
    const char *path_;
    std::int64_t moves_until_start_;
    int moves_left_ = 0;
    int frame_ = 0;
    bool recording_ = false;
    bool on_loader_ = false;
    std::size_t made_ = 0;
    std::deque<Pool> pools_{1};
    std::vector<Object *> alive_;
    std::vector<Object *> held_;
    std::vector<char> shared_text_;
};

} // namespace

int main(int argc, char **argv) {
    if (argc != 5) {
        return 2;
    }
    Engine engine(std::string_view(argv[1]) == "2", std::string_view(argv[2]) == "wild",
                  std::strtoull(argv[3], nullptr, 10), argv[4]);
    return engine.play() ? 0 : 1;
}
