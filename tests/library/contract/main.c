#include "allocator.h"
#include "contract.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

contract_options options = {.seed = 1, .backend = CONTRACT_BACKEND, .checked_build = CONTRACT_CHECKED_BUILD};

static const char *wanted;
static size_t cases_run;

void check_failed(const char *file, int line, const char *condition) {
    printf("FAILED with seed %" PRIu64 "\n%s:%d: %s\n", options.seed, file, line, condition);
    fflush(stdout);
    _Exit(EXIT_FAILURE);
}

void run_case(const char *name, void (*body)(autopool *pool)) {
    if (wanted != NULL && strcmp(wanted, name) != 0) {
        return;
    }
    printf("%s: ", name);
    fflush(stdout);
    const size_t blocks = allocator_now().blocks;
    autopool *const pool = autopool_open();
    CHECK(pool != NULL);
    body(pool);
    CHECK(autopool_bytes_held(pool) / 2 <= allocator_now().bytes);
    allocator_refuse(0, UINT64_MAX);
    CHECK(autopool_close(pool) == 0);
    allocator_refuse(0, 0);
    CHECK(allocator_now().blocks == blocks);
    puts("ok");
    fflush(stdout);
    cases_run += 1;
}

static bool read_number(const char *text, uint64_t *number) {
    *number = strtoull(text, NULL, 10);
    return text[0] != '\0' && text[strspn(text, "0123456789")] == '\0';
}

/* Survivors of close are never freed, so this case cannot meet run_case's check for leaks. */
static void close_counts_survivors(void) {
    static void *volatile survivors[3];
    static const autopool_class large = {"Large", 100000, NULL};
    size_t deaths = 0;
    autopool *const pool = autopool_open();
    CHECK(pool != NULL && autopool_push(pool, NULL));
    probe_create(pool, &deaths);
    survivors[0] = probe_new(pool, &deaths);
    survivors[1] = probe_create(pool, &deaths);
    survivors[2] = autopool_new(pool, &large);
    autopool_retain(pool, survivors[1]);
    autopool_retain(pool, survivors[1]);
    CHECK(autopool_close(pool) == LENGTH(survivors));
    CHECK(deaths == 1);
}

/* The heap keeps a record of each thread that has used it, which is no leak. */
static void use_once(void) {
    static const autopool_class type = {"First", 1, NULL};
    autopool *const pool = autopool_open();
    CHECK(pool != NULL && autopool_create(pool, &type) != NULL && autopool_close(pool) == 0);
}

int main(int count, char **arguments) {
    wanted = count > 1 ? arguments[1] : NULL;
    if (count <= 4 && (count <= 2 || read_number(arguments[2], &options.steps)) &&
        (count <= 3 || read_number(arguments[3], &options.seed))) {
        use_once();
        object_cases();
        pool_cases();
        finalizer_cases();
        memory_cases();
        random_cases();
    }
    if (cases_run == 0) {
        fprintf(stderr, "usage: %s [CASE [STEPS [SEED]]]\nWith no arguments it runs and names every case.\n",
                arguments[0]);
        return 2;
    }
    if (wanted == NULL) {
        close_counts_survivors();
        printf("%s keeps the contract\n", autopool_describe().name);
    }
    return EXIT_SUCCESS;
}
