// test_ref [shared-levels | threads]: the tests of Ref, and last those of the start and the end of a process.
// "shared-levels" is for a backend that can only act on its top pool.
#include "common.hpp"

#include <cstring>

std::atomic<int> alive{0};

namespace {

// Destroyed last. It lets go of a Ref after the last stack has closed, and checks that each died once.
struct Cache {
    ~Cache() {
        CHECK(kept != nullptr && kept->getReferenceCount() == 1);
        kept->release();
        CHECK(deaths[0] <= 1 && deaths[1] == 1 && deaths[2] <= 1);
        std::puts("all passed");
    }
    Ref *kept = nullptr;
    int deaths[3] = {};
} cache;

Ref *const made_before_main = (new Node)->autorelease(); // NOLINT(cert-err58-cpp,bugprone-throwing-*)

void a_ref_from_before_main_dies_in_the_first_drain() {
    CHECK(alive == 1 && made_before_main->getReferenceCount() == 1);
    PoolStack::drain();
    CHECK(alive == 0);
}

void exit_from_a_destructor_in_a_drain() {
    static const PoolStack pools;
    static const AutoreleasePool pool;
    cache.kept = new Node;
    for (int i = 0; i < 3; ++i) {
        dying([i] {
            cache.deaths[i] += 1;
            if (i == 1) {
                std::exit(EXIT_SUCCESS);
            }
        })->autorelease();
    }
    PoolStack::drain();
}

} // namespace

int main(int count, char **arguments) {
    const char *const option = count > 1 ? arguments[1] : "";
    RUN_UNDER_A_STACK(a_ref_from_before_main_dies_in_the_first_drain);
    if (std::strcmp(option, "threads") != 0) {
        test_objects();
        test_pools(std::strcmp(option, "shared-levels") != 0);
    }
    test_threads();
    RUN(exit_from_a_destructor_in_a_drain);
    return EXIT_FAILURE;
}
