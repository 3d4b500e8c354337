// Compiled as C++98, which cocos2d-x 2.x uses.
#define AUTOPOOL_RECORDER_IMPLEMENTATION
#include <autopool_recorder.h>

struct Base {
    AUTOPOOL_RECORDER_OPERATORS;
};

Base *make_base() {
    return new (std::nothrow) Base;
}
