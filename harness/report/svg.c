#include "harness/report/svg.h"

#include "harness/report/text.h"

#include <string.h>

#define SVG_FAMILY " font-family=\"sans-serif\""
#define SVG_SIZE " font-size=\"12.00\""

static const replacement defaults[] = {
    {" stroke-linecap=\"butt\" stroke-linejoin=\"miter\"", ""},
    {" color=\"black\"", ""},
    {" stroke-width=\"1.00\"", ""},
    {" class=\"gridline\"", ""},
    {" text-anchor=\"start\"", ""},
    {"<svg ", "<svg" SVG_FAMILY SVG_SIZE " "},
    {SVG_FAMILY, ""},
    {SVG_SIZE, ""},
    {"\n\t\t", "\n"},
    {"\n\t", "\n"},
    {nullptr, nullptr},
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static size_t length_through(const char *text, const char *end) {
    const char *const found = strstr(text, end);
    return found != nullptr ? (size_t)(found - text) + strlen(end) : 0;
}

/* The length of the element at `tag` if it is not needed, or else 0. In users' text, gnuplot escapes '<'. */
static size_t unused_length(const char *tag) {
    if (starts_with(tag, "<g ")) {
        const size_t opening = length_through(tag, ">");
        return starts_with(tag + opening, "\n</g>\n") ? length_through(tag, "</g>\n") : 0;
    }
    if (starts_with(tag, "<title>")) { /* a browser would show the script's code as a tooltip */
        return length_through(tag, "</title>");
    }
    if (starts_with(tag, "<filter ")) { /* the definitions end with this and the fill patterns */
        const size_t rest = length_through(tag, "</defs>");
        return rest > 0 ? rest - strlen("</defs>") : 0;
    }
    if (starts_with(tag, "<defs>")) {
        const size_t length = length_through(tag, "</defs>");
        return strstr(tag + length, "<use ") == nullptr ? length : 0;
    }
    return 0;
}

void write_small_svg(FILE *out, char *svg) {
    char *kept = svg;
    for (const char *next = svg; *next != '\0';) {
        const size_t unused = *next == '<' ? unused_length(next) : 0;
        if (unused > 0) {
            next += unused;
        } else {
            *kept++ = *next++;
        }
    }
    *kept = '\0';
    write_replaced(out, svg, defaults);
}
