// The game's own list of which object died in which frame, kept apart from the recorder so that a replay can
// be checked against it. Objects are numbered from 1, in the order of their allocation.
#ifndef GAME_OBITUARY_HPP
#define GAME_OBITUARY_HPP

#include <cstdio>
#include <mutex>
#include <unordered_map>

namespace obituary {

inline std::mutex lock;
inline std::FILE *out = nullptr;
inline int frame = 0;
inline unsigned long births = 0;
inline std::unordered_map<const void *, unsigned long> numbers;

#ifdef AUTOPOOL_RECORDER_DISABLED
constexpr bool available = false;
#else
constexpr bool available = true;
#endif

inline void born(const void *memory) {
    if (available && out != nullptr && memory != nullptr) {
        const std::lock_guard<std::mutex> guard(lock);
        numbers[memory] = ++births;
    }
}

inline void died(const void *memory) {
    if (available && out != nullptr) {
        const std::lock_guard<std::mutex> guard(lock);
        const auto found = numbers.find(memory);
        if (found != numbers.end()) {
            std::fprintf(out, "%d %lu\n", frame, found->second);
        }
    }
}

} // namespace obituary

#endif
