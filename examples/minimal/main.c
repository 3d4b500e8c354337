/* Three frames of a game: each makes two sprites, and the scene keeps one until the next frame. */
#include <autopool.h>

#include <stdlib.h>

typedef struct sprite {
    int id;
} sprite;

static void finalize_sprite(autopool *pool, void *object) {
    (void)pool;
    printf("sprite %d dies\n", ((const sprite *)object)->id);
}

static const autopool_class sprite_class = {"Sprite", sizeof(sprite), finalize_sprite};

static sprite *sprite_create(autopool *pool, int id) {
    sprite *const made = autopool_create(pool, &sprite_class);
    if (made == NULL) {
        abort();
    }
    made->id = id;
    return made;
}

int main(void) {
    autopool *const pool = autopool_open();
    if (pool == NULL) {
        return EXIT_FAILURE;
    }
    sprite *shown = NULL;
    for (int frame = 1; frame <= 3; ++frame) {
        printf("frame %d on %s\n", frame, autopool_describe().name);
        if (shown != NULL) {
            autopool_release(pool, shown);
        }
        shown = sprite_create(pool, 10 * frame);
        autopool_retain(pool, shown);
        sprite_create(pool, 10 * frame + 1);
        autopool_drain(pool);
    }
    autopool_release(pool, shown);
    return autopool_close(pool) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
