#include "workloads/synthetic/file.h"

#include "workloads/keys.h"
#include "workloads/support/lines.h"
#include "workloads/support/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct section {
    key_scope scope;
    size_t index; /* of the class or phase */
    size_t line;
    size_t first_entry;
    const char *name;
} section;

typedef struct entry {
    const workload_key *key;
    const char *value;
    size_t line;
} entry;

/* Names and values point into the file's text. */
typedef struct reader {
    workload *loaded;
    problem *why;
    size_t line;
    section sections[1 + LIMIT_WORKLOAD_PHASES + LIMIT_WORKLOAD_CLASSES];
    size_t section_count;
    size_t counts[SCOPE_CLASS + 1]; /* of sections, by scope */
    entry *entries;
    size_t entry_count;
} reader;

static const struct {
    const char *word;
    const char *plural;
    size_t most;
} section_kinds[] = {[SCOPE_WORKLOAD] = {"workload", "workloads", 1},
                     [SCOPE_PHASE] = {"phase", "phases", LIMIT_WORKLOAD_PHASES},
                     [SCOPE_CLASS] = {"class", "classes", LIMIT_WORKLOAD_CLASSES}};

static bool add_section(reader *self, key_scope scope, const char *name) {
    for (const section *other = self->sections; other < self->sections + self->section_count; ++other) {
        if (other->scope == scope && strcasecmp(name, other->name) == 0) {
            return scope == SCOPE_WORKLOAD
                       ? problem_set(self->why, "[workload] is repeated from line %zu", other->line)
                       : problem_set(self->why, "%s '%s' is repeated from line %zu",
                                     section_kinds[scope].word, name, other->line);
        }
    }
    if (self->counts[scope] == section_kinds[scope].most) {
        return problem_set(self->why, "past the limit of %zu %s", section_kinds[scope].most,
                           section_kinds[scope].plural);
    }
    self->sections[self->section_count++] =
        (section){scope, self->counts[scope]++, self->line, self->entry_count, name};
    return true;
}

static bool read_section(reader *self, char *line) {
    char *const end = strchr(line, ']');
    if (end == nullptr) {
        return problem_set(self->why, "the section's name lacks its ']'");
    }
    *end = '\0';
    const char *const after = text_trim(end + 1);
    if (strchr("#;", *after) == nullptr) {
        return problem_set(self->why, "'%.64s' follows the section's name; give it a line of its own", after);
    }
    char *const title = text_trim(line + 1);
    for (key_scope scope = SCOPE_WORKLOAD; scope <= SCOPE_CLASS; ++scope) {
        const size_t length = strlen(section_kinds[scope].word);
        if (strncasecmp(title, section_kinds[scope].word, length) == 0 &&
            (scope == SCOPE_WORKLOAD ? title[length] == '\0' : isspace((uint8_t)title[length]) != 0)) {
            return add_section(self, scope, text_trim(title + length));
        }
    }
    return problem_set(self->why, "unknown section [%.64s]. Valid: [workload], [class NAME], [phase NAME]",
                       title);
}

static bool add_entry(reader *self, const char *name, const char *value) {
    if (self->section_count == 0) {
        return problem_set(self->why, "'%.64s' comes before [workload]", name);
    }
    const section *const current = &self->sections[self->section_count - 1];
    const workload_key *const key = key_find(name, self->why);
    if (key == nullptr) {
        return false;
    }
    if (current->scope != SCOPE_WORKLOAD && current->scope != key->scope) {
        return problem_set(self->why, "%s belongs in [workload]%s%s, not in a %s", key->name,
                           key->scope != SCOPE_WORKLOAD ? " or in a " : "",
                           key->scope != SCOPE_WORKLOAD ? section_kinds[key->scope].word : "",
                           section_kinds[current->scope].word);
    }
    for (size_t i = current->first_entry; i < self->entry_count; ++i) {
        if (self->entries[i].key == key) {
            return problem_set(self->why, "%s is repeated from line %zu", key->name, self->entries[i].line);
        }
    }
    self->entries = or_exit(reallocarray(self->entries, self->entry_count + 1, sizeof *self->entries));
    self->entries[self->entry_count++] = (entry){key, value, self->line};
    /* Classes and phases wait for the end, since [workload] has their defaults and may come after them. */
    return current->scope != SCOPE_WORKLOAD ||
           key_set(key, key_default_owner(key, self->loaded), value, self->why);
}

static void cut_comment(char *line) {
    for (char *at = line; *at != '\0'; ++at) {
        if ((*at == '#' || *at == ';') && (at == line || isspace((uint8_t)at[-1]))) {
            *at = '\0';
            return;
        }
    }
}

static bool read_line(reader *self, char *line) {
    /* Text pasted from a web page has no-break spaces. */
    for (char *space = line; (space = strstr(space, "\xC2\xA0")) != nullptr;) {
        memset(space, ' ', 2);
    }
    char *value = text_trim(line);
    if (*value == '[') {
        return read_section(self, value);
    }
    cut_comment(value);
    if (*value == '\0') {
        return true;
    }
    char *const name = strsep(&value, "=:");
    return value != nullptr
               ? add_entry(self, text_trim(name), text_trim(value))
               : problem_set(self->why, "expected KEY = VALUE, [workload], [class NAME] or [phase "
                                        "NAME] (a trace's name ends in .trace)");
}

/* Gives a class or a phase its defaults, its name and its own keys. */
static bool fill_section(reader *self, const section *filled, size_t end_entry) {
    workload *const loaded = self->loaded;
    void *owner = nullptr;
    char *name = nullptr;
    if (filled->scope == SCOPE_CLASS) {
        workload_class *const type = owner = &loaded->classes[filled->index];
        *type = loaded->defaults;
        type->line = filled->line;
        name = type->name;
    } else {
        workload_phase *const phase = owner = &loaded->phases[filled->index];
        *phase = loaded->phase_defaults;
        phase->line = filled->line;
        name = phase->name;
    }
    self->line = filled->line;
    bool set = text_copy_label(name, LIMIT_NAME_BYTES, filled->name, self->why);
    for (size_t i = filled->first_entry; set && i < end_entry; ++i) {
        self->line = self->entries[i].line;
        set = key_set(self->entries[i].key, owner, self->entries[i].value, self->why);
    }
    return set;
}

static bool fill_sections(reader *self) {
    workload *const loaded = self->loaded;
    if (self->counts[SCOPE_CLASS] == 0) {
        self->line = 0;
        return problem_set(self->why, "no [class NAME] section, so nothing is made");
    }
    loaded->class_count = self->counts[SCOPE_CLASS];
    loaded->phase_count = self->counts[SCOPE_PHASE] != 0 ? self->counts[SCOPE_PHASE] : 1;
    loaded->classes = or_exit(calloc(loaded->class_count, sizeof *loaded->classes));
    loaded->phases = or_exit(calloc(loaded->phase_count, sizeof *loaded->phases));
    loaded->phases[0] = loaded->phase_defaults;
    for (size_t i = 0; i < self->section_count; ++i) {
        const size_t end_entry =
            i + 1 < self->section_count ? self->sections[i + 1].first_entry : self->entry_count;
        if (self->sections[i].scope != SCOPE_WORKLOAD && !fill_section(self, &self->sections[i], end_entry)) {
            return false;
        }
    }
    return true;
}

/* On failure, `line` is that of the fault. */
static bool parse(reader *self, char *text) {
    for (char *line = text; *line != '\0';) {
        char *const end = line + strcspn(line, "\r\n");
        /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): strcspn stops at the end of the text. */
        char *next = end + (*end == '\r');
        next += *next == '\n';
        *end = '\0';
        self->line += 1;
        if (!read_line(self, line)) {
            return false;
        }
        line = next;
    }
    return fill_sections(self);
}

static bool read_text(const char *path, char *text, problem *why) {
    FILE *const file = fopen(path, "rb");
    if (file == nullptr) {
        return problem_at(why, path, 0, "%s", strerror(errno));
    }
    const size_t length = fread(text, 1, LIMIT_WORKLOAD_FILE_BYTES + 1, file);
    const int error = ferror(file) ? errno : 0;
    fclose(file);
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `text` has one more byte for this. */
    text[length] = '\0';
    if (error != 0) {
        return problem_at(why, path, 0, "%s", strerror(error));
    }
    if (length > LIMIT_WORKLOAD_FILE_BYTES) {
        return problem_at(why, path, 0, "past the limit of %d bytes for a workload file",
                          LIMIT_WORKLOAD_FILE_BYTES);
    }
    return strlen(text) == length ||
           problem_at(why, path, 1, "it has zero bytes, as UTF-16 or a binary file does; save it as UTF-8");
}

bool workload_file_read(workload *loaded, const char *path, problem *why) {
    char *const text = or_exit(malloc(LIMIT_WORKLOAD_FILE_BYTES + 2));
    reader self = {.loaded = loaded, .why = why};
    const bool read = read_text(path, text, why) && (parse(&self, text + byte_order_mark_length(text)) ||
                                                     problem_at(why, path, self.line, "%s", why->text));
    free(self.entries);
    free(text);
    return read;
}
