/* The text that the recorder writes for each thing that engines do. */
#define AUTOPOOL_RECORDER_IMPLEMENTATION
#include "engine.h"

static const char path[] = "steps.trace";

#define STOP_AND_EXPECT(steps) (stop_and_read(path), CHECK(has_steps(steps)))

static void destructors_become_finally_lines(void) {
    create(a);
    make(b);
    make(c);
    autopool_record_drain_begin(true);
    begin_last_release(a);
    begin_last_release(b);
    last_release(c);
    end_last_release(b);
    end_last_release(a);
    end_frame();
    STOP_AND_EXPECT("new 1;autorelease 1;new 2;new 3;finally 2 release 3;finally 1 release 2;drain;");
}

static void an_object_made_by_a_destructor_has_a_destructor(void) {
    make(a);
    make(c);
    begin_last_release(a);
    make(b);
    begin_last_release(b);
    last_release(c);
    end_last_release(b);
    end_last_release(a);
    empty_frame();
    STOP_AND_EXPECT(
        "new 1;new 2;finally 1 new 3;finally 1 finally 3 release 2;finally 1 release 3;release 1;drain;");
}

/* Its maker is dead by then, so no finally line could name it in time. */
static void an_object_made_two_destructors_deep_is_inlined(void) {
    make(a);
    begin_last_release(a);
    make(b);
    begin_last_release(b);
    make(c);
    end_last_release(b);
    begin_last_release(c);
    make(b);
    end_last_release(c);
    end_last_release(a);
    empty_frame();
    STOP_AND_EXPECT("new 1;finally 1 new 2;finally 1 finally 2 new 3;finally 1 release 2;finally 1 release 3;"
                    "finally 1 new 4;release 1;drain;");
}

static void starts_inside_a_2x_drain(void) {
    create(a);
    autopool_record_retain(a);
    autopool_record_release(a); /* the drain's */
    autopool_record_drain_end();
    autopool_record_push();
    empty_frame();
    STOP_AND_EXPECT("new 1;retain 1;release 1;push;drain;");
}

static void follows_2x_through_create_then_release(void) {
    make(a);
    autopool_record_retain(a);
    autopool_record_release(a);
    autopool_record_autorelease(a, NULL);
    make(b);
    begin_last_release(a);
    last_release(b);
    end_last_release(a);
    empty_frame();
    STOP_AND_EXPECT("new 1;new 2;finally 1 release 2;release 1;drain;");
}

static void tells_heap_objects_from_other_refs(void) {
    autopool_record_allocated(a, BYTES);
    autopool_record_allocated(NULL, BYTES);
    autopool_record_constructed(c);      /* on the stack */
    make(b);                             /* an argument of the constructor */
    autopool_record_constructed(a + 16); /* a second base */
    autopool_record_constructed(a + 32); /* a member */
    for (size_t offset = 16; offset <= 32; offset += 16) {
        autopool_record_retain(a + offset);
    }
    autopool_record_retain(c);
    autopool_record_destroyed(c);
    empty_frame();
    STOP_AND_EXPECT("new 1;new 2;retain 2;drain;");
}

static void plain_delete_and_reuse_end_an_object(void) {
    make(a);
    autopool_record_retain(a);
    autopool_record_destroyed(a);
    make(a);
    make(a);
    empty_frame();
    STOP_AND_EXPECT("new 1;retain 1;release 1;release 1;new 2;release 2;new 3;drain;");
}

static void starts_inside_pools_and_among_older_objects(void) {
    make(b);
    autopool_record_drain_begin(true);
    begin_last_release(a);
    last_release(b);
    end_last_release(a);
    autopool_record_drain_end();
    autopool_record_pop();
    autopool_record_push();
    empty_frame();
    STOP_AND_EXPECT("new 1;old 2 object_0;release 2;release 1;pop;push;drain;");
}

static void a_3x_pop_leaks_what_destructors_autorelease(void) {
    autopool_record_push();
    create(a);
    autopool_record_drain_begin(true);
    begin_last_release(a);
    create(b);
    end_last_release(a);
    autopool_record_drain_end();
    autopool_record_pop();
    empty_frame();
    STOP_AND_EXPECT("push;new 1;autorelease 1;finally 1 new 2;pop;drain;");
}

static void a_deep_chain_stays_above_the_depth_guard(void) {
    for (size_t i = 0; i < OBJECTS; ++i) {
        make(heap[i]);
    }
    for (size_t i = 0; i < OBJECTS; ++i) {
        begin_last_release(heap[i]);
    }
    for (size_t i = OBJECTS; i-- > 0;) {
        end_last_release(heap[i]);
    }
    empty_frame();
    stop_and_read(path);
    CHECK(occurrences("release ") == OBJECTS);
    CHECK(occurrences("finally 200 ") == OBJECTS - 200);
}

static void makes_class_names_fit_the_format(void) {
    static const char *const names[] = {
        "N7cocos2d6SpriteE", "class ax::Sprite", "6Sprite", "N2ax3BoxIiEE", "a#b\n\xC3\xA9", "99x", ""};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; ++i) {
        make(a);
        autopool_record_release(a);
        autopool_record_delete_begin(a, names[i]);
        end_last_release(a);
    }
    empty_frame();
    STOP_AND_EXPECT(
        "new 1 Sprite_64;release 1;new 2 Sprite_64;release 2;new 3 Sprite_64;release 3;new 4 Box_64;"
        "release 4;new 5 a_b____64;release 5;new 6 _9x_64;release 6;new 7;release 7;drain;");
}

static void rounds_sizes_when_classes_run_out(void) {
    for (size_t bytes = 1; bytes <= 66000; ++bytes) {
        autopool_record_allocated(a, bytes);
        autopool_record_constructed(a);
    }
    empty_frame();
    stop_and_read(path);
    CHECK(occurrences("class ") == 65002);
    CHECK(occurrences("new 66000 object_131072\n") == 1);
}

static void records_other_allocations(void) {
    autopool_record_malloc(b, 24);
    autopool_record_malloc(a, BYTES); /* by the object's operator new */
    make(a);
    autopool_record_autorelease_begin();
    autopool_record_malloc(c, 8); /* the pool's own array */
    autopool_record_autorelease(a, NULL);
    autopool_record_malloc(b, 40); /* resized in place */
    autopool_record_malloc(NULL, 40);
    autopool_record_drain_begin(true);
    begin_last_release(a);
    autopool_record_free(b);
    end_last_release(a);
    autopool_record_free(a);
    autopool_record_drain_end();
    autopool_record_free(c);
    autopool_record_frame_end();
    STOP_AND_EXPECT("malloc 1 24;new 2;autorelease 2;free 1;malloc 3 40;finally 2 free 3;drain;");
}

static void names_an_object_when_it_dies_in_a_later_frame(void) {
    make(a);
    make(b);
    empty_frame();
    autopool_record_release(a);
    autopool_record_delete_begin(a, "Sprite");
    end_last_release(a);
    autopool_record_release(b);
    autopool_record_malloc(c, 8); /* by a script engine's hook */
    autopool_record_delete_begin(b, "Label");
    end_last_release(b);
    empty_frame();
    STOP_AND_EXPECT(
        "new 1;new 2;drain;rename 1 Sprite_64;rename 2 Label_64;release 1;release 2;malloc 3 8;drain;");
}

static void keeps_the_retains_of_an_older_object(void) {
    autopool_record_release(a); /* of a reference from before the start */
    autopool_record_retain(a);
    autopool_record_release(a);
    autopool_record_release(a);
    empty_frame();
    autopool_record_release(a);
    autopool_record_delete_begin(a, "Texture");
    autopool_record_retain(a); /* while it dies */
    autopool_record_release(a);
    end_last_release(a);
    empty_frame();
    STOP_AND_EXPECT("old 1 object_0;retain 1;release 1;drain;rename 1 Texture_0;release 1;drain;");
}

int main(void) {
    static void (*const tests[])(void) = {
        destructors_become_finally_lines,
        an_object_made_by_a_destructor_has_a_destructor,
        an_object_made_two_destructors_deep_is_inlined,
        starts_inside_a_2x_drain,
        follows_2x_through_create_then_release,
        tells_heap_objects_from_other_refs,
        plain_delete_and_reuse_end_an_object,
        starts_inside_pools_and_among_older_objects,
        a_3x_pop_leaks_what_destructors_autorelease,
        a_deep_chain_stays_above_the_depth_guard,
        makes_class_names_fit_the_format,
        rounds_sizes_when_classes_run_out,
        records_other_allocations,
        names_an_object_when_it_dies_in_a_later_frame,
        keeps_the_retains_of_an_older_object,
    };
    for (size_t i = 0; i < sizeof tests / sizeof tests[0]; ++i) {
        CHECK(autopool_record_start(path) == NULL);
        tests[i]();
    }
    return remove(path);
}
