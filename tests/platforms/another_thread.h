/* Runs a function on a thread of the system's own kind, and waits for its end. */
#ifndef TESTS_PLATFORMS_ANOTHER_THREAD_H
#define TESTS_PLATFORMS_ANOTHER_THREAD_H

#include "tests/library/check.h"

typedef struct thread_job {
    void (*work)(void *argument);
    void *argument;
} thread_job;

#ifdef _WIN32
#include <windows.h>

static inline DWORD WINAPI do_thread_job(void *job) {
    ((thread_job *)job)->work(((thread_job *)job)->argument);
    return 0;
}

static inline void on_another_thread(void (*work)(void *argument), void *argument) {
    thread_job job = {work, argument};
    HANDLE thread = CreateThread(NULL, 0, do_thread_job, &job, 0, NULL);
    CHECK(thread != NULL && WaitForSingleObject(thread, INFINITE) == WAIT_OBJECT_0 && CloseHandle(thread));
}
#else
#include <pthread.h>

static inline void *do_thread_job(void *job) {
    ((thread_job *)job)->work(((thread_job *)job)->argument);
    return NULL;
}

static inline void on_another_thread(void (*work)(void *argument), void *argument) {
    thread_job job = {work, argument};
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, do_thread_job, &job) == 0 && pthread_join(thread, NULL) == 0);
}
#endif

#endif
