// Under AddressSanitizer: with no argument it must report nothing, and with one it must report that mistake.
#include <autopool_heap.hpp>

#include <string>

struct Config {
    AUTOPOOL_HEAP_OPERATORS;
    virtual ~Config() = default;
    std::string path = std::string(100, 'x');
    int version = 0;
};

static Config *volatile singleton;

int main(int count, char **arguments) {
    const std::string mistake = count > 1 ? arguments[1] : "";
    // Several, since a stale pointer on the stack may hide one.
    for (int i = 0; i < (mistake == "leak" ? 10 : 1); ++i) {
        singleton = new Config;
    }
    if (mistake == "stale") {
        delete singleton;
        return singleton->version; // NOLINT(clang-analyzer-cplusplus.NewDelete): that is the test
    }
}
