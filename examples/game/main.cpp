// Plays the game without a screen, and prints what it would have drawn as a checksum.
#include "obituary.hpp"
#include "services.hpp"
#include "shooter.hpp"

#include <autopool_recorder.h>

#include <charconv>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

using Clock = std::chrono::steady_clock;

struct Options {
    int frames = 900;
    int recordFrom = 0;
    int drawBytes = 0;
    const char *trace = nullptr;
    const char *deaths = nullptr;
    bool timed = false;
};

struct Times {
    Clock::duration update{};
    Clock::duration draw{};
    Clock::duration drain{};
};

#ifdef AUTOPOOL_RECORDER_DISABLED
const char *startRecording(const char *) {
    return "this build has no recorder";
}
const char *stopRecording() {
    return nullptr;
}

// For `poolbench sweep --program`. In the other build the recorder's hooks do this.
void reportFrame(std::chrono::nanoseconds frame, std::chrono::nanoseconds drain) {
    static const char *const path = std::getenv("POOLBENCH_FRAMES");
    static std::FILE *const file = path != nullptr ? std::fopen(path, "w") : nullptr;
    if (file != nullptr) {
        std::fprintf(file, "%lld %lld\n", static_cast<long long>(frame.count()),
                     static_cast<long long>(drain.count()));
    }
}
#else
void reportFrame(std::chrono::nanoseconds, std::chrono::nanoseconds) {}
constexpr auto startRecording = autopool_record_start;
constexpr auto stopRecording = autopool_record_stop;
#endif

bool readCount(std::string_view text, int &count) {
    const std::from_chars_result result = std::from_chars(text.begin(), text.end(), count);
    return result.ec == std::errc() && result.ptr == text.end() && count >= 0;
}

bool setOption(std::string_view name, const char *value, Options &options) {
    if (name == "--record" || (name == "--deaths" && obituary::available)) {
        (name == "--record" ? options.trace : options.deaths) = value;
        return true;
    }
    return (name == "--frames" && readCount(value, options.frames)) ||
           (name == "--record-from" && readCount(value, options.recordFrom)) ||
           (name == "--draw-bytes" && readCount(value, options.drawBytes));
}

bool readOptions(char **arguments, Options &options) {
    for (; *arguments != nullptr; ++arguments) {
        const std::string_view name = *arguments;
        if (name == "--time") {
            options.timed = true;
            continue;
        }
        const char *const value = *++arguments;
        if (value == nullptr || !setOption(name, value, options)) {
            return false;
        }
    }
    return options.recordFrom < options.frames;
}

std::uint64_t mixIn(std::uint64_t checksum, const std::vector<engine::Quad> &quads) {
    for (const engine::Quad &quad : quads) {
        checksum =
            checksum * 1000003 + static_cast<std::uint32_t>(quad.centre.x * 4099 + quad.centre.y + quad.size);
    }
    return checksum;
}

// A real renderer pushes the game's objects out of the cache.
void touchEachCacheLine(std::vector<unsigned char> &memory) {
    volatile unsigned char *const bytes = memory.data();
    for (std::size_t i = 0, size = memory.size(); i < size; i += 64) {
        bytes[i] = 1;
    }
}

// Returns the recorder's complaint, if any.
const char *play(const Options &options, Times &times) {
    Shooter shooter;
    std::vector<engine::Quad> quads;
    std::vector<unsigned char> renderer(static_cast<std::size_t>(options.drawBytes));
    std::uint64_t checksum = 0;
    for (int frame = 0; frame < options.frames; ++frame) {
        if (options.trace != nullptr && frame == options.recordFrom) {
            if (const char *const complaint = startRecording(options.trace)) {
                return complaint;
            }
        }
        obituary::frame = frame;
        autopool_record_frame_begin();
        const Clock::time_point began = Clock::now();
        shooter.update(frame);
        const Clock::time_point updated = Clock::now();
        quads.clear();
        shooter.draw(quads);
        checksum = mixIn(checksum, quads);
        touchEachCacheLine(renderer);
        const Clock::time_point drawn = Clock::now();
        engine::PoolManager::getInstance()->getCurrentPool()->clear();
        const Clock::time_point drained = Clock::now();
        times.drain += drained - drawn;
        times.draw += drawn - updated;
        times.update += updated - began;
        autopool_record_frame_end();
        reportFrame(drained - began, drained - drawn);

        if ((frame + 1) % 100 == 0 || frame + 1 == options.frames) {
            std::printf("frame %d: score %ld, %ld rows saved, %zu quads, checksum %016" PRIx64 "\n",
                        frame + 1, shooter.score(), shooter.savedRows(), quads.size(), checksum);
        }
    }
    obituary::frame = options.frames;
    return options.trace != nullptr ? stopRecording() : nullptr;
}

void printTime(const char *name, Clock::duration total, int frames) {
    std::fprintf(stderr, "%s %lld\n", name,
                 static_cast<long long>(std::chrono::nanoseconds(total).count() / frames));
}

} // namespace

int main(int, char **argv) {
    Options options;
    if (!readOptions(argv + 1, options)) {
        std::fputs("usage: game [--frames N] [--draw-bytes N] [--time] [--record FILE] [--record-from FRAME] "
                   "[--deaths FILE]\n",
                   stderr);
        return 2;
    }
    if (options.deaths != nullptr && (obituary::out = std::fopen(options.deaths, "w")) == nullptr) {
        std::perror(options.deaths);
        return 2;
    }
    Times times;
    const Clock::time_point began = Clock::now();
    if (const char *const complaint = play(options, times)) {
        std::fprintf(stderr, "game: %s\n", complaint);
        return 1;
    }
    engine::PoolManager::destroyInstance();
    std::printf("%ld enemies came and went, and the script still knows %ld\n", Shooter::enemiesGone,
                engine::ScriptedSprite::knownToScript);
    if (options.timed) {
        printTime("frame_ns", times.update + times.drain, options.frames);
        printTime("drain_ns", times.drain, options.frames);
        printTime("draw_ns", times.draw, options.frames);
        printTime("wall_ns", Clock::now() - began, options.frames);
    }
    return obituary::out != nullptr && std::fclose(std::exchange(obituary::out, nullptr)) != 0 ? 1 : 0;
}
