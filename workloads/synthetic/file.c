#include "workloads/synthetic/file.h"

#include "workloads/keys.h"
#include "workloads/support/text.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Sections are numbered by class; these are the other two. */
enum { SECTION_WORKLOAD = LIMIT_WORKLOAD_CLASSES, SECTION_NONE };

typedef struct entry {
    const workload_key *key;
    char *value;
    size_t section;
    size_t line;
} entry;

typedef struct reader {
    workload *loaded;
    const char *path;
    problem *why;
    const char *rest;
    size_t line;
    size_t section;
    size_t workload_line;
    size_t section_start; /* its first entry */
    entry *entries;
    size_t entry_count;
    bool failed;
} reader;

static bool fail_at(reader *self, size_t line) {
    self->failed = true;
    return problem_at(self->why, self->path, line, "%s", self->why->text);
}

size_t workload_find_class(const workload *loaded, const char *name, problem *why) {
    const char *names[LIMIT_WORKLOAD_CLASSES];
    for (size_t i = 0; i < loaded->class_count; ++i) {
        names[i] = loaded->classes[i].name;
    }
    return text_choose("class", name, names, loaded->class_count, why);
}

static bool open_class(reader *self, const char *name) {
    workload *const loaded = self->loaded;
    for (size_t i = 0; i < loaded->class_count; ++i) {
        if (strcasecmp(name, loaded->classes[i].name) == 0) {
            return problem_set(self->why, "class '%s' is repeated from line %zu", name,
                               loaded->classes[i].line);
        }
    }
    if (loaded->class_count == LIMIT_WORKLOAD_CLASSES) {
        return problem_set(self->why, "past the limit of %d classes", LIMIT_WORKLOAD_CLASSES);
    }
    self->section = loaded->class_count++;
    loaded->classes = or_exit(reallocarray(loaded->classes, loaded->class_count, sizeof *loaded->classes));
    loaded->classes[self->section].line = self->line;
    return text_copy_label(loaded->classes[self->section].name, LIMIT_NAME_BYTES, name, self->why);
}

static bool open_section(reader *self, char *line) {
    char *const end = strchr(line, ']');
    if (end == NULL) {
        return problem_set(self->why, "the section's name lacks its ']'");
    }
    *end = '\0';
    const char *const after = text_trim(end + 1);
    if (strchr("#;", *after) == NULL) {
        return problem_set(self->why, "'%.64s' follows the section's name; give it a line of its own", after);
    }
    char *const name = text_trim(line + 1);
    self->section_start = self->entry_count;
    if (strncasecmp(name, "class", strlen("class")) == 0 && isspace((uint8_t)name[strlen("class")])) {
        return open_class(self, text_trim(name + strlen("class")));
    }
    if (strcasecmp(name, "workload") != 0) {
        return problem_set(self->why, "unknown section [%.64s]. Valid: [workload], [class NAME]", name);
    }
    if (self->workload_line != 0) {
        return problem_set(self->why, "[workload] is repeated from line %zu", self->workload_line);
    }
    self->section = SECTION_WORKLOAD;
    self->workload_line = self->line;
    return true;
}

/* inih tells its handler neither the line nor of an empty section, and cuts a section's name short. So lines
 * are counted, and sections opened, as they are handed to it. */
static char *next_line(char *line, int room, void *context) {
    reader *const self = context;
    if (*self->rest == '\0' || self->failed) {
        return NULL;
    }
    const size_t length = strcspn(self->rest, "\r\n");
    snprintf(line, (size_t)room, "%.*s", (int)length, self->rest);
    self->rest += length;
    self->rest += *self->rest == '\r';
    self->rest += *self->rest == '\n';
    self->line += 1;
    /* Text pasted from a web page has no-break spaces. */
    for (char *space = line; (space = strstr(space, "\xC2\xA0")) != NULL;) {
        memset(space, ' ', 2);
    }
    char *const start = text_trim(line);
    if (*start == '[') {
        if (!open_section(self, start)) {
            fail_at(self, self->line);
        }
        *line = '\0';
    }
    return line;
}

static bool note_entry(reader *self, const char *name, const char *value) {
    if (self->section == SECTION_NONE) {
        return problem_set(self->why, "'%.64s' comes before [workload]", name);
    }
    const workload_key *const key = key_find(name, self->why);
    if (key == NULL) {
        return false;
    }
    if (!key->of_class && self->section != SECTION_WORKLOAD) {
        return problem_set(self->why, "%s belongs in [workload], not in a class", key->name);
    }
    for (size_t i = self->section_start; i < self->entry_count; ++i) {
        if (self->entries[i].key == key) {
            return problem_set(self->why, "%s is repeated from line %zu", key->name, self->entries[i].line);
        }
    }
    self->entries = or_exit(reallocarray(self->entries, self->entry_count + 1, sizeof *self->entries));
    self->entries[self->entry_count++] = (entry){key, or_exit(strdup(value)), self->section, self->line};
    /* Classes wait for the end, since [workload] has their defaults and may come after them. */
    return self->section != SECTION_WORKLOAD ||
           key_set(key, key->of_class ? (void *)&self->loaded->defaults : self->loaded, value, self->why);
}

static int on_entry(void *context, const char *section, const char *name, const char *value) {
    (void)section;
    reader *const self = context;
    return note_entry(self, name, value) || fail_at(self, self->line);
}

static bool fill_classes(reader *self) {
    workload *const loaded = self->loaded;
    for (workload_class *type = loaded->classes; type != loaded->classes + loaded->class_count; ++type) {
        workload_class filled = loaded->defaults;
        memcpy(filled.name, type->name, sizeof filled.name);
        filled.line = type->line;
        *type = filled;
    }
    for (size_t i = 0; i < self->entry_count; ++i) {
        const entry *const set = &self->entries[i];
        if (set->section != SECTION_WORKLOAD &&
            !key_set(set->key, &loaded->classes[set->section], set->value, self->why)) {
            return fail_at(self, set->line);
        }
    }
    return true;
}

static bool parse(reader *self) {
    static char comment_prefixes[] = "#;";
    ini_allow_multiline = false;
    ini_inline_comment_prefixes = comment_prefixes;
    ini_stop_on_first_error = true;
    ini_use_stack = false;
    ini_allow_realloc = false;
    ini_initial_alloc = ini_max_line = LIMIT_WORKLOAD_FILE_BYTES + 3;
    const int bad_line = ini_parse_stream(next_line, self, on_entry, self);
    if (self->failed) {
        return false;
    }
    if (bad_line != 0) {
        return problem_at(self->why, self->path, self->line,
                          "expected KEY = VALUE, [workload] or [class NAME] (a trace's name ends in .trace)");
    }
    if (self->loaded->class_count == 0) {
        return problem_at(self->why, self->path, 0, "no [class NAME] section, so nothing is made");
    }
    return fill_classes(self);
}

static bool read_text(const char *path, char *text, problem *why) {
    FILE *const file = fopen(path, "rb");
    if (file == NULL) {
        return problem_at(why, path, 0, "%s", strerror(errno));
    }
    const size_t length = fread(text, 1, LIMIT_WORKLOAD_FILE_BYTES + 1, file);
    const int error = ferror(file) ? errno : 0;
    fclose(file);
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
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    char *const text = or_exit(malloc(LIMIT_WORKLOAD_FILE_BYTES + 2));
    reader self = {.loaded = loaded, .path = path, .why = why, .rest = text, .section = SECTION_NONE};
    bool read = read_text(path, text, why);
    if (read) {
        self.rest +=
            strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0 ? strlen(byte_order_mark) : 0;
        read = parse(&self);
    }
    for (size_t i = 0; i < self.entry_count; ++i) {
        free(self.entries[i].value);
    }
    free(self.entries);
    free(text);
    return read;
}
