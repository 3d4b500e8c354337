/* What differs between operating systems: the clock, threads and files. */
#ifndef APREC_SYSTEM_H
#define APREC_SYSTEM_H

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APREC_NS_PER_SECOND 1000000000U

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <io.h>
#include <sys/stat.h>
#include <windows.h>
#ifdef _MSC_VER
#pragma warning(disable : 4996) /* it calls getenv, strerror and _open unsafe */
#endif

static uint64_t aprec_now(void) {
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    const uint64_t ticks = (uint64_t)now.QuadPart, per_second = (uint64_t)frequency.QuadPart;
    return ticks / per_second * APREC_NS_PER_SECOND + ticks % per_second * APREC_NS_PER_SECOND / per_second;
}

static SRWLOCK aprec_mutex = SRWLOCK_INIT;
#define APREC_LOCK() AcquireSRWLockExclusive(&aprec_mutex)
#define APREC_UNLOCK() ReleaseSRWLockExclusive(&aprec_mutex)
#define APREC_THIS_THREAD() ((uintptr_t)GetCurrentThreadId())

#define APREC_CREATE(path)                                                                                   \
    _open(path, _O_WRONLY | _O_CREAT | _O_TRUNC | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE)
#define APREC_WRITE(file, text, bytes) _write(file, text, (unsigned)(bytes))
#define APREC_TRUNCATE(file, bytes) _chsize_s(file, (__int64)(bytes))
#define APREC_CLOSE(file) _close(file)
#else
#include <pthread.h>
#include <time.h>
#include <unistd.h>

static uint64_t aprec_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * APREC_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static pthread_mutex_t aprec_mutex = PTHREAD_MUTEX_INITIALIZER;
#define APREC_LOCK() pthread_mutex_lock(&aprec_mutex)
#define APREC_UNLOCK() pthread_mutex_unlock(&aprec_mutex)
#define APREC_THIS_THREAD() ((uintptr_t)pthread_self() + 1)

#define APREC_CREATE(path) open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
#define APREC_WRITE(file, text, bytes) write(file, text, bytes)
#define APREC_TRUNCATE(file, bytes) ftruncate(file, (off_t)(bytes))
#define APREC_CLOSE(file) close(file)
#endif

/* Returns 0, or the cause as an errno. */
static int aprec_write_all(int file, const char *text, size_t bytes) {
    enum { MOST_BYTES_AT_ONCE = 1 << 30 };
    while (bytes != 0) {
        const size_t part = bytes < MOST_BYTES_AT_ONCE ? bytes : (size_t)MOST_BYTES_AT_ONCE;
        const long written = (long)APREC_WRITE(file, text, part);
        if (written > 0) {
            text += written;
            bytes -= (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            return written == 0 ? ENOSPC : errno;
        }
    }
    return 0;
}

#endif
