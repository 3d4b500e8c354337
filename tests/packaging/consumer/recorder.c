/* recorder FILE: records two frames, each with one object. */
#define AUTOPOOL_RECORDER_IMPLEMENTATION
#include <autopool_recorder.h>

int main(int count, char **arguments) {
    static char object[64];
    if (count != 2 || autopool_record_start(arguments[1]) != NULL) {
        return 1;
    }
    for (int frame = 0; frame < 2; ++frame) {
        autopool_record_allocated(object, sizeof object);
        autopool_record_constructed(object);
        autopool_record_autorelease(object, "Sprite");
        autopool_record_drain_begin(true);
        autopool_record_release(object);
        autopool_record_delete_begin(object, "Sprite");
        autopool_record_destroyed(object);
        autopool_record_delete_end();
        autopool_record_drain_end();
        autopool_record_frame_end();
    }
    return autopool_record_stop() != NULL;
}
