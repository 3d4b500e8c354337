/* Makes each call on a backend and on a plain account of references, and checks that they agree. It knows no
 * drain order: an entry that a drain has reached, or that a finalizer made, may have been released or not. */
#ifndef CONTRACT_MODEL_H
#define CONTRACT_MODEL_H

#include "contract.h"

enum { MODEL_OBJECTS = 1 << 16, MODEL_ENTRIES = 1 << 17, MODEL_LEVELS = 1024 };

typedef struct model_class {
    autopool_class type;
    size_t instances;
} model_class;

typedef struct model_object {
    void *address;
    size_t size;
    uint64_t serial;
    model_class *kind;
    size_t owned; /* references that the test holds */
    size_t firm;  /* entries that cannot have been released */
    size_t loose; /* entries that may have been */
    bool alive;   /* its finalizer has not begun */
    size_t place; /* in model.objects */
    struct model_object *next_in_bucket;
} model_object;

typedef enum model_origin { BY_CREATE, BY_NEW, BY_NEW_SIZED, BY_ADOPTION } model_origin;

typedef struct model_state {
    autopool *pool;
    model_object *objects[MODEL_OBJECTS]; /* the first `object_count` are in use */
    size_t object_count;
    size_t depth;
    size_t finalizer_depth;
    uint64_t calls;
    void (*in_finalizer)(void); /* may be NULL */
} model_state;

extern model_state model;

/* A call may do nothing because the model is full, or because the allocator refused. */
bool model_open(void);
void model_close(void);
/* `finalizer` is 0 for none, or 1 or 2. The class may have no instances. */
void model_define(model_class *kind, size_t size, uint32_t finalizer);
model_object *model_make(model_origin origin, model_class *kind, size_t size);
bool model_push(void);
void model_pop(void);
void model_drain(void);

/* These do nothing where a correct program could not make the call. */
void model_retain(model_object *object);
void model_release(model_object *object);
void model_autorelease(model_object *object);
void model_discard(model_object *object);
void model_inspect(model_object *object);
void model_search(model_object *object);

#endif
