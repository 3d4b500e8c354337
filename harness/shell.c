#include "harness/shell.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool shell_is_plain(const char *word) {
    for (const uint8_t *at = (const uint8_t *)word; *at != '\0'; ++at) {
        if (*at <= INT8_MAX && !isalnum(*at) && strchr("_-+=,./:%@", *at) == nullptr) {
            return false;
        }
    }
    return word[0] != '\0';
}

char *shell_quote(const char *word) {
    if (shell_is_plain(word)) {
        return or_exit(strdup(word));
    }
    char *quoted = nullptr;
    size_t length = 0;
    FILE *const out = or_exit(open_memstream(&quoted, &length));
    fputc('\'', out);
    for (; *word != '\0'; ++word) {
        if (*word == '\'') {
            fputs("'\\'", out);
        }
        fputc(*word, out);
    }
    fputc('\'', out);
    return or_exit(fclose(out) == 0 ? quoted : nullptr);
}

char *shell_join(const text_list *words) {
    text_list quoted = {0};
    for (size_t i = 0; i < words->count; ++i) {
        char *const word = shell_quote(words->items[i]);
        texts_add(&quoted, "%s", word);
        free(word);
    }
    char *const line = texts_join(&quoted, " ");
    texts_free(&quoted);
    return line;
}
