// What each shared library and plugin in these tests exports. The programs that load them may have no copy of
// autopool, so a Ref is a plain pointer here.
#ifndef TESTS_REF_MODULES_MODULE_H
#define TESTS_REF_MODULES_MODULE_H

struct Module {
    void *(*make)(int *deaths); // its destructor adds 1 to `deaths`
    void (*autorelease)(void *ref);
    void (*release)(void *ref);
    void (*drain)();
    void *(*open)();
    int (*close)(void *pools);
};

extern "C" const Module *test_module();

#endif
