/* Included before each source file of a C++ worker. It sends the players' calls to objects.cpp, and leaves
 * the names of autopool.h to the library under Ref. */
#ifndef TESTS_WORKLOADS_CPP_RENAMED_CALLS_H
#define TESTS_WORKLOADS_CPP_RENAMED_CALLS_H

#define autopool_open cpp_open
#define autopool_close cpp_close
#define autopool_new cpp_new
#define autopool_create cpp_create
#define autopool_retain cpp_retain
#define autopool_release cpp_release
#define autopool_autorelease cpp_autorelease
#define autopool_push cpp_push
#define autopool_pop cpp_pop
#define autopool_drain cpp_drain
#define autopool_bytes_held cpp_bytes_held

#endif
