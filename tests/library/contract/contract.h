/* The contract suite: what autopool.h promises, tried on whichever backend it is linked with. It needs only
 * libc, so that it runs on any target and on a user's own backend. */
#ifndef CONTRACT_H
#define CONTRACT_H

#include <autopool.h>
#include <stdint.h>

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
#define LENGTH(array) (sizeof(array) / sizeof *(array))

_Noreturn void check_failed(const char *file, int line, const char *condition);

typedef struct contract_options {
    uint64_t steps; /* of a case that can run for any length; 0 for its default */
    uint64_t seed;
    const char *backend; /* as the build names it */
    bool checked_build;
} contract_options;

extern contract_options options;

/* Gives `body` a fresh autopool, unless another case was asked for. Afterwards no object may be alive and no
 * allocation left. */
void run_case(const char *name, void (*body)(autopool *pool));
#define RUN(body) run_case(#body, body)

void object_cases(void);
void pool_cases(void);
void finalizer_cases(void);
void memory_cases(void);
void random_cases(void);

/* An object that counts its deaths, and whose finalizer does what a case wants. */
typedef struct probe {
    size_t *deaths;
    void (*action)(autopool *pool, struct probe *self);
    struct probe *other;
} probe;

typedef void (*probe_action)(autopool *pool, probe *self);
typedef void *(*object_maker)(autopool *pool, const autopool_class *type);

extern const autopool_class probe_class;

probe *probe_make(object_maker make, autopool *pool, size_t *deaths, probe_action action, probe *other);
probe *probe_new(autopool *pool, size_t *deaths);
probe *probe_create(autopool *pool, size_t *deaths);
void probe_release_other(autopool *pool, probe *self);

/* Checks that the object is there and aligned, and fills it with a byte made from `mark`. */
void *stamp(void *object, size_t size, uint64_t mark);
bool has_stamp(const void *object, size_t size, uint64_t mark);

#endif
