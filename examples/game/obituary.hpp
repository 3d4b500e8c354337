// The game's own list of which object died in which frame, kept apart from the recorder so that a replay can
// be checked against it. Objects are numbered from 1, in the order of their allocation.
#ifndef GAME_OBITUARY_HPP
#define GAME_OBITUARY_HPP

#include <cstdio>
#include <unordered_map>

namespace obituary {

// Needs no lock: the game waits while its loader thread runs.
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
        numbers[memory] = ++births;
    }
}

inline void died(const void *memory) {
    if (available && out != nullptr) {
        std::fprintf(out, "%d %lu\n", frame, numbers[memory]);
    }
}

} // namespace obituary

#endif
