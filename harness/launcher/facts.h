/* Single values from the system's text files. */
#ifndef HARNESS_LAUNCHER_FACTS_H
#define HARNESS_LAUNCHER_FACTS_H

#include <stdint.h>

typedef struct fact {
    char text[512]; /* printable; empty if it is not known */
    bool is_known;
} fact;

/* The rest of the first line that starts with `start`, without the colon, spaces and quotes around it. */
fact fact_after(const char *path, const char *start);
/* The same, but only from the line "processor : CORE" on. */
fact fact_of_core(const char *cpuinfo, int core, const char *start);
/* The first line of the file whose path the arguments give. */
[[gnu::format(printf, 1, 2)]] fact fact_in(const char *format, ...);

fact fact_from(char *text);
/* Decimal, or hexadecimal after 0x. 0 if it is no number. */
uint64_t fact_number(fact found);

#endif
