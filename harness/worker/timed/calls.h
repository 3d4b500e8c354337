/* The calls of autopool.h as a worker makes them. Where a C++ engine would take the backend through
 * autopool_ref.hpp, they do what that header does. Elsewhere they stand for the engine's own Ref and pool,
 * and go straight to autopool.h.
 *
 * The build includes this file before each timed source, so the players need not know. */
#ifndef HARNESS_WORKER_TIMED_CALLS_H
#define HARNESS_WORKER_TIMED_CALLS_H

#include <autopool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For the pools that are opened from now on. Until this call, objects are those of a C program. */
void played_as_cpp(void);

autopool *played_open(void);
size_t played_close(autopool *pool);
/* `size` is the class's own. */
void *played_new(autopool *pool, const autopool_class *type, size_t size);
void *played_create(autopool *pool, const autopool_class *type);
void played_retain(autopool *pool, void *object);
void played_release(autopool *pool, void *object);
void *played_autorelease(autopool *pool, void *object);
bool played_push(autopool *pool, const char *name);
void played_pop(autopool *pool);
void played_drain(autopool *pool);
size_t played_bytes_held(const autopool *pool);

#ifdef __cplusplus
}
#endif

/* A name in parentheses is still the library's. */
#define autopool_open() played_open()
#define autopool_close(...) played_close(__VA_ARGS__)
#define autopool_new(pool, type) played_new(pool, type, (type)->size)
#define autopool_new_sized(...) played_new(__VA_ARGS__)
#define autopool_create(...) played_create(__VA_ARGS__)
#define autopool_retain(...) played_retain(__VA_ARGS__)
#define autopool_release(...) played_release(__VA_ARGS__)
#define autopool_autorelease(...) played_autorelease(__VA_ARGS__)
#define autopool_push(...) played_push(__VA_ARGS__)
#define autopool_pop(...) played_pop(__VA_ARGS__)
#define autopool_drain(...) played_drain(__VA_ARGS__)
#define autopool_bytes_held(...) played_bytes_held(__VA_ARGS__)

#endif
