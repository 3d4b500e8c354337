#include "harness/launcher/facts.h"

#include "workloads/support/text.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EVERY_CORE = -1 };

fact fact_from(char *text) {
    fact found = {.is_known = true};
    text = text_trim(text + strspn(text, " \t:\""));
    text[strcspn(text, "\"")] = '\0';
    snprintf(found.text, sizeof found.text, "%s", text);
    problem unused;
    if (!text_is_printable(found.text, &unused)) {
        found.text[0] = '\0';
    }
    return found;
}

uint64_t fact_number(fact found) {
    return strtoull(found.text, nullptr, 0);
}

static bool starts_with(const char *line, const char *start) {
    return strncmp(line, start, strlen(start)) == 0;
}

fact fact_of_core(const char *cpuinfo, int core, const char *start) {
    static const char heading[] = "processor";
    fact found = {0};
    FILE *const file = fopen(cpuinfo, "re");
    char *line = nullptr;
    size_t room = 0;
    bool has_begun = core == EVERY_CORE;
    while (!found.is_known && file != nullptr && getline(&line, &room, file) >= 0) {
        if (has_begun && starts_with(line, start)) {
            found = fact_from(line + strlen(start));
        } else if (!has_begun && starts_with(line, heading)) {
            has_begun = fact_number(fact_from(line + strlen(heading))) == (uint64_t)core;
        }
    }
    free(line);
    if (file != nullptr) {
        fclose(file);
    }
    return found;
}

fact fact_after(const char *path, const char *start) {
    return fact_of_core(path, EVERY_CORE, start);
}

fact fact_in(const char *format, ...) {
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-security.VAList): it does not know the va_start of C23. */
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    return fact_after(path, "");
}
