/* Turns classes and steps into lines of a trace. */
#ifndef APREC_TEXT_H
#define APREC_TEXT_H

#include "containers.h"

static inline char *aprec_put_text(char *at, const char *text) {
    while (*text != '\0') {
        *at++ = *text++;
    }
    return at;
}

static inline char *aprec_put_number(char *at, uint32_t number) {
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    char *end = at + 1;
    for (uint64_t bound = 10; number >= bound; bound *= 10) {
        ++end;
    }
    char *digit = end;
    for (; number >= 100; number /= 100) {
        digit -= 2;
        memcpy(digit, pairs + 2 * (size_t)(number % 100), 2);
    }
    digit[-1] = pairs[2 * number + 1];
    *at = pairs[2 * number + (number < 10)];
    return end;
}

static inline char *aprec_put_field(char *at, uint32_t number) {
    *at = ' ';
    return aprec_put_number(at + 1, number);
}

static char *aprec_put_long_number(char *at, uint64_t number) {
    if (number >= 10) {
        at = aprec_put_long_number(at, number / 10);
    }
    *at = (char)('0' + number % 10);
    return at + 1;
}

static inline bool aprec_is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* "N7cocos2d6SpriteE" and "class cocos2d::Sprite" both give "Sprite". */
static char *aprec_put_class_name(char *at, const char *name) {
    size_t length = strlen(name);
    const char *const end = name + length;
    const char *part = name + (name[0] == '*');
    for (part += part[0] == 'N'; aprec_is_digit(*part);) {
        char *after = NULL;
        const unsigned long letters = strtoul(part, &after, 10);
        if (letters > (unsigned long)(end - after)) {
            break;
        }
        name = after;
        length = letters;
        part = after + letters;
    }
    char *const start = at;
    for (size_t i = 0; i < length && name[i] != '<'; ++i) {
        const char letter = name[i];
        if (letter == ':' || letter == ' ') {
            at = start;
        } else if (at - start < APREC_NAME_BYTES) {
            const bool plain = ((letter | 32) >= 'a' && (letter | 32) <= 'z') || aprec_is_digit(letter);
            *at = (char)(plain && (at != start || !aprec_is_digit(letter)) ? letter : '_');
            at += 1;
        }
    }
    return at != start ? at : aprec_put_text(at, "object");
}

/* Returns where the label stands. A label holds the size, so each is declared once. */
APREC_NOINLINE static uint32_t aprec_declare_class(aprec_new_object birth) {
    char label[APREC_LINE_BYTES / 2];
    char *end = aprec_put_class_name(label, birth.name != NULL ? birth.name : "");
    *end++ = '_';
    end = aprec_put_number(end, birth.bytes);
    *end++ = '\0';

    uint64_t hash = 0;
    for (const char *letter = label; letter != end; ++letter) {
        hash = aprec_hash(hash, (unsigned char)*letter);
    }
    aprec_class *const known = (aprec_class *)aprec_insert(&aprec.label_hashes, sizeof *known, hash | 1);
    if (known != NULL && known->label == 0) {
        char line[APREC_LINE_BYTES];
        const int length = snprintf(line, sizeof line, "class %s %lu\n", label, (unsigned long)birth.bytes);
        char *const kept = (char *)aprec_append(&aprec.labels, 1, (size_t)(end - label));
        char *const written = (char *)aprec_append(&aprec.text, 1, (size_t)length);
        if (kept != NULL && written != NULL) {
            memcpy(kept, label, (size_t)(end - label));
            memcpy(written, line, (size_t)length);
            known->label = (uint32_t)(kept - APREC_ITEMS(char, aprec.labels)) + 1;
        }
    }
    return known != NULL ? known->label : 0;
}

static inline const char *aprec_label(aprec_new_object birth) {
    if (aprec.label_hashes.count >= APREC_MAX_NAMED_CLASSES) {
        uint32_t rounded = 16;
        while (rounded < birth.bytes) {
            rounded *= 2;
        }
        birth.name = NULL;
        birth.bytes = rounded;
    }
    const uint64_t key = ((uint64_t)(uintptr_t)birth.name * 0x9E3779B1U + 2 * (uint64_t)birth.bytes) | 1;
    aprec_class *const type = (aprec_class *)aprec_insert(&aprec.classes, sizeof *type, key);
    if (type != NULL && (type->label == 0 || type->name != birth.name || type->bytes != birth.bytes)) {
        type->name = birth.name;
        type->bytes = birth.bytes;
        type->label = aprec_declare_class(birth);
    }
    return type != NULL && type->label != 0 ? APREC_ITEMS(char, aprec.labels) + type->label - 1 : NULL;
}

static inline char *aprec_put_finally(char *at, uint32_t id) {
    if (id != 0) {
        static const char word[] = "finally ";
        memcpy(at, word, sizeof word);
        at = aprec_put_number(at + sizeof word - 1, id);
        *at++ = ' ';
    }
    return at;
}

/* Room for one more line, which aprec_end_line closes. NULL when out of memory. */
static inline char *aprec_begin_line(void) {
    return (char *)aprec_append(&aprec.text, 1, APREC_LINE_BYTES);
}

/* As much room again, after `at`. */
static inline char *aprec_extend_line(const char *at) {
    aprec.text.count = (size_t)(at - APREC_ITEMS(char, aprec.text));
    return aprec_begin_line();
}

static inline void aprec_end_line(char *at) {
    *at++ = '\n';
    aprec.text.count = (size_t)(at - APREC_ITEMS(char, aprec.text));
}

/* Only for an ID of the frame under way. */
static inline aprec_new_object *aprec_new_object_of(uint32_t id) {
    return APREC_ITEMS(aprec_new_object, aprec.new_objects) + (id - aprec.ids_written - 1);
}

static void aprec_format_rename(const aprec_rename *rename) {
    const char *const label = aprec_label(rename->type);
    char *at = label != NULL ? aprec_begin_line() : NULL;
    if (at != NULL) {
        at = aprec_put_number(aprec_put_text(at, "rename "), rename->id);
        aprec_end_line(aprec_put_text(aprec_put_text(at, " "), label));
    }
}

static inline void aprec_format_step(const aprec_step *step) {
    static const struct {
        char text[15];
        unsigned char length;
    } verbs[] = {{"new ", 4},  {"retain ", 7}, {"release ", 8}, {"autorelease ", 12}, {"push", 4}, {"pop", 3},
                 {"drain", 5}, {"old ", 4},    {"malloc ", 7},  {"calloc ", 7},       {"free ", 5}};
    const char *const label = step->verb == APREC_NEW || step->verb == APREC_OLD
                                  ? aprec_label(*aprec_new_object_of(step->id))
                                  : NULL;
    char *at = aprec_begin_line();
    if (at == NULL) {
        return;
    }
    at = aprec_put_finally(aprec_put_finally(at, step->place.maker), step->place.owner);
    memcpy(at, &verbs[step->verb], sizeof verbs[0]);
    at += verbs[step->verb].length;
    if (step->id != 0) {
        at = aprec_put_number(at, step->id);
    }
    if (label != NULL) {
        *at++ = ' ';
        at = aprec_put_text(at, label);
    } else if (step->verb == APREC_MALLOC || step->verb == APREC_CALLOC) {
        at = aprec_put_field(at, aprec_new_object_of(step->id)->bytes);
    }
    aprec_end_line(at);
}

#endif
