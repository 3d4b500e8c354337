// A handler for SIGABRT. CTest fails a program that dies of a signal, whatever it has printed.
#ifndef TESTS_REF_ABORTS_HPP
#define TESTS_REF_ABORTS_HPP

#include <csignal>
#include <cstdio>
#include <cstdlib>

// NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp): the signal comes from abort
extern "C" inline void report_abort(int) {
    std::fputs("aborted\n", stderr);
    std::fflush(stderr);
    std::_Exit(EXIT_SUCCESS);
}
// NOLINTEND(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp)

#endif
