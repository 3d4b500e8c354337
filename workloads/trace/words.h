/* The words of a line. Unlike strtok and strcasecmp, these ignore the locale and inline into the parser. */
#ifndef WORKLOADS_TRACE_WORDS_H
#define WORKLOADS_TRACE_WORDS_H

#include "workloads/support/problem.h"

#include <stdckdint.h>
#include <stdint.h>

static inline unsigned char lower_case(char letter) {
    return (unsigned char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static inline bool same_word(const char *one, const char *other) {
    for (; *one == *other || lower_case(*one) == lower_case(*other); ++one, ++other) {
        if (*one == '\0') {
            return true;
        }
    }
    return false;
}

static inline bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

/* Cuts the next word out of `*rest`. Empty at the end of the line. */
static inline char *take_word(char **rest) {
    char *word = *rest;
    while (is_blank(*word)) {
        ++word;
    }
    char *end = word;
    while (*end != '\0' && !is_blank(*end)) {
        ++end;
    }
    *rest = *end != '\0' ? end + 1 : end;
    *end = '\0';
    return word;
}

static inline bool has_word(const char *rest) {
    while (is_blank(*rest)) {
        ++rest;
    }
    return *rest != '\0';
}

static inline bool expect_no_word(char *rest, problem *why) {
    const char *const extra = take_word(&rest);
    return *extra == '\0' || problem_set(why, "unexpected '%.64s' at the end of the line", extra);
}

/* Decimal digits alone, within 64 bits. */
static inline bool word_number(const char *word, uint64_t *number) {
    uint64_t value = 0;
    do {
        if (*word < '0' || *word > '9' || ckd_mul(&value, value, 10U) ||
            ckd_add(&value, value, (unsigned)(*word - '0'))) {
            return false;
        }
    } while (*++word != '\0');
    *number = value;
    return true;
}

#endif
