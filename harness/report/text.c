#include "harness/report/text.h"

#include <stdarg.h>

#include <string.h>

void text_buffer_open(text_buffer *buffer) {
    buffer->stream = or_exit(open_memstream(&buffer->text, &buffer->length));
}

static bool starts_character(char byte) {
    return ((unsigned char)byte & 0xC0) != 0x80;
}

[[gnu::format(printf, 2, 0)]] static void append(label *shown, const char *format, va_list arguments) {
    const size_t used = strlen(shown->text);
    /* NOLINTNEXTLINE(clang-analyzer-security.VAList): it does not know the va_start of C23. */
    const int wanted = vsnprintf(shown->text + used, sizeof shown->text - used, format, arguments);
    if ((size_t)wanted >= sizeof shown->text - used) {
        size_t end = sizeof shown->text - 2;
        while (end > 0 && !starts_character(shown->text[end])) {
            --end;
        }
        shown->text[end] = '\0';
    }
}

void label_append(label *shown, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(shown, format, arguments);
    va_end(arguments);
}

label label_format(const char *format, ...) {
    label shown = {""};
    va_list arguments;
    va_start(arguments, format);
    append(&shown, format, arguments);
    va_end(arguments);
    return shown;
}

size_t count_characters(const char *text) {
    size_t count = 0;
    for (; *text != '\0'; ++text) {
        count += starts_character(*text);
    }
    return count;
}

void write_replaced(FILE *out, const char *text, const replacement *list) {
    while (*text != '\0') {
        const replacement *found = list;
        while (found->from != nullptr &&
               (*found->from != *text || strncmp(text, found->from, strlen(found->from)) != 0)) {
            ++found;
        }
        if (found->from != nullptr) {
            fputs(found->to, out);
            text += strlen(found->from);
        } else {
            fputc(*text++, out);
        }
    }
}

void write_html_text(FILE *out, const char *text) {
    static const replacement references[] = {
        {"&", "&#38;"}, {"<", "&#60;"}, {">", "&#62;"}, {"\"", "&#34;"}, {nullptr, nullptr}};
    write_replaced(out, text, references);
}

void write_csv_text(FILE *out, const char *text) {
    const char *const quote = strpbrk(text, ",\"") != nullptr ? "\"" : "";
    const char first = text[strspn(text, " ")];
    fprintf(out, "%s%s", quote, first != '\0' && strchr("=+-@", first) != nullptr ? "'" : "");
    for (; *text != '\0'; ++text) {
        if (*text == '"') {
            fputc('"', out);
        }
        fputc(*text, out);
    }
    fprintf(out, "%s,", quote);
}
