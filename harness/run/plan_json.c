/* Reads, writes and compares run.json. Each of its keys is a row of one table. */
#include "harness/run/reading.h"
#include "workloads/input_limits.h"
#include "workloads/support/lines.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

enum { PLAN_BYTES_LIMIT = 64 << 20 };

const char *const effort_names[EFFORT_COUNT] = {"allocator",  "heap",       "pool file",
                                                "base class", "allocation", "program"};

typedef enum field_type {
    TYPE_TEXT,
    TYPE_TEXTS,
    TYPE_COUNT,
    TYPE_REAL,
    TYPE_FLAG,
    TYPE_OPPOSITE_FLAG, /* the member is true where the file says false */
    TYPE_EFFORT,
    TYPE_VARIED /* an object, kept as a run_case's keys and values */
} field_type;

typedef enum field_rule {
    REQUIRED = 1,
    ONLY_IF_SET = 2, /* not written when it is empty or 0 */
    MAY_CHANGE = 4,  /* between a run's start and its resumption */
} field_rule;

/* A table of these ends with a NULL key. */
typedef struct field {
    const char *key;
    size_t offset;
    field_type type;
    unsigned rules;
} field;

#define FIELD(owner, member, type, rules) {#member, offsetof(owner, member), type, rules}

static const field plan_fields[] = {
    FIELD(run_plan, format, TYPE_COUNT, 0),
    FIELD(run_plan, id, TYPE_TEXT, MAY_CHANGE),
    FIELD(run_plan, version, TYPE_TEXT, MAY_CHANGE),
    FIELD(run_plan, started, TYPE_TEXT, MAY_CHANGE),
    FIELD(run_plan, command, TYPE_TEXTS, MAY_CHANGE),
    FIELD(run_plan, preset, TYPE_TEXT, MAY_CHANGE),
    FIELD(run_plan, rounds, TYPE_COUNT, 0),
    FIELD(run_plan, seed, TYPE_COUNT, 0),
    FIELD(run_plan, on, TYPE_TEXT, ONLY_IF_SET | MAY_CHANGE),
    FIELD(run_plan, today, TYPE_TEXT, ONLY_IF_SET | MAY_CHANGE),
    FIELD(run_plan, budget_ns, TYPE_REAL, ONLY_IF_SET | MAY_CHANGE),
    FIELD(run_plan, of_programs, TYPE_FLAG, ONLY_IF_SET),
    FIELD(run_plan, keep_disturbed, TYPE_FLAG, ONLY_IF_SET),
    FIELD(run_plan, floor_allocator, TYPE_COUNT, MAY_CHANGE),
    {0},
};

static const field machine_fields[] = {
    FIELD(run_machine, cpu, TYPE_TEXT, 0),
    FIELD(run_machine, cpus, TYPE_COUNT, MAY_CHANGE),
    FIELD(run_machine, architecture, TYPE_TEXT, 0),
    FIELD(run_machine, memory_bytes, TYPE_COUNT, MAY_CHANGE),
    FIELD(run_machine, usable_bytes, TYPE_COUNT, ONLY_IF_SET | MAY_CHANGE),
    FIELD(run_machine, system, TYPE_TEXT, MAY_CHANGE),
    FIELD(run_machine, kernel, TYPE_TEXT, 0),
    FIELD(run_machine, libc, TYPE_TEXT, 0),
    FIELD(run_machine, huge_pages, TYPE_TEXT, 0),
    FIELD(run_machine, device, TYPE_TEXT, ONLY_IF_SET),
    FIELD(run_machine, core, TYPE_COUNT, MAY_CHANGE),
    FIELD(run_machine, core_kind, TYPE_TEXT, 0),
    FIELD(run_machine, core_max_khz, TYPE_COUNT, ONLY_IF_SET),
    FIELD(run_machine, governor, TYPE_TEXT, 0),
    {0},
};

static const field backend_fields[] = {
    FIELD(run_backend, name, TYPE_TEXT, REQUIRED),
    FIELD(run_backend, summary, TYPE_TEXT, 0),
    FIELD(run_backend, command, TYPE_TEXT, ONLY_IF_SET),
    FIELD(run_backend, drain_order, TYPE_TEXT, 0),
    FIELD(run_backend, header_bytes, TYPE_COUNT, 0),
    FIELD(run_backend, adoption, TYPE_EFFORT, 0),
    FIELD(run_backend, compiler, TYPE_TEXT, ONLY_IF_SET),
    FIELD(run_backend, benchmark_library, TYPE_TEXT, ONLY_IF_SET),
    {"link_time_optimised", offsetof(run_backend, lacks_link_time_optimisation), TYPE_OPPOSITE_FLAG,
     ONLY_IF_SET},
    {"worker", offsetof(run_backend, fingerprint), TYPE_TEXT, 0},
    {0},
};

static const field allocator_fields[] = {
    FIELD(run_allocator, name, TYPE_TEXT, REQUIRED), FIELD(run_allocator, version, TYPE_TEXT, 0),
    FIELD(run_allocator, library, TYPE_TEXT, 0),     FIELD(run_allocator, tuning, TYPE_TEXTS, 0),
    FIELD(run_allocator, fingerprint, TYPE_TEXT, 0), {0},
};

static const field case_fields[] = {
    FIELD(run_case, workload, TYPE_TEXT, REQUIRED),
    FIELD(run_case, description, TYPE_TEXT, 0),
    FIELD(run_case, point, TYPE_TEXT, REQUIRED),
    {"varied", 0, TYPE_VARIED, REQUIRED},
    FIELD(run_case, series, TYPE_TEXT, REQUIRED),
    FIELD(run_case, fingerprint, TYPE_TEXT, REQUIRED),
    FIELD(run_case, has_finalizers, TYPE_FLAG, REQUIRED),
    FIELD(run_case, is_trace, TYPE_FLAG, ONLY_IF_SET),
    FIELD(run_case, plays_uses, TYPE_FLAG, ONLY_IF_SET),
    FIELD(run_case, frames, TYPE_COUNT, 0),
    FIELD(run_case, warmup_frames, TYPE_COUNT, 0),
    FIELD(run_case, recorded_frame_ns, TYPE_REAL, ONLY_IF_SET),
    FIELD(run_case, recorded_drain_ns, TYPE_REAL, ONLY_IF_SET),
    {0},
};

/* ---- Reading ---- */

char *make_printable(char *text) {
    for (unsigned char *at = (unsigned char *)text; *at != '\0'; ++at) {
        if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0) { /* U+0080 to U+009F, which terminals obey too */
            at[0] = at[1] = '?';
        } else if (*at < ' ' || *at == 0x7F) {
            *at = '?';
        }
    }
    return text;
}

static const char *keep_text(text_list *texts, const char *text) {
    return make_printable(texts_add(texts, "%s", text));
}

static bool read_texts(text_list *list, const json_t *array) {
    for (size_t index = 0; index < json_array_size(array); ++index) {
        if (!json_is_string(json_array_get(array, index))) {
            return false;
        }
        keep_text(list, json_string_value(json_array_get(array, index)));
    }
    return json_is_array(array);
}

static bool read_varied(run_case *item, json_t *object, problem *why) {
    const char *key = nullptr;
    const json_t *value = nullptr;
    json_object_foreach(object, key, value) {
        if (!json_is_string(value)) {
            return problem_set(why, "the value of the varied key '%s' is not a string", key);
        }
        keep_text(&item->keys, key);
        keep_text(&item->values, json_string_value(value));
    }
    return json_is_object(object) || problem_set(why, "varied must be an object");
}

static bool read_effort(effort *adoption, const json_t *value, problem *why) {
    const char *const text = json_is_string(value) ? json_string_value(value) : "";
    for (*adoption = EFFORT_HEAP; *adoption < EFFORT_COUNT; ++*adoption) {
        if (strcmp(text, effort_names[*adoption]) == 0) {
            return true;
        }
    }
    return problem_set(why, "adoption '%s' is not heap, pool file, base class, allocation or program", text);
}

static bool read_field(const field *row, void *member, json_t *value, text_list *texts, problem *why) {
    switch (row->type) {
    case TYPE_TEXT:
        *(const char **)member = json_is_string(value) ? keep_text(texts, json_string_value(value)) : "";
        return json_is_string(value) || problem_set(why, "%s must be a string", row->key);
    case TYPE_TEXTS:
        return read_texts(member, value) || problem_set(why, "%s must be a list of strings", row->key);
    case TYPE_COUNT:
        *(uint64_t *)member = (uint64_t)json_integer_value(value);
        return json_is_integer(value) || problem_set(why, "%s must be a whole number", row->key);
    case TYPE_REAL:
        *(double *)member = json_number_value(value);
        return (json_is_number(value) && json_number_value(value) >= 0) ||
               problem_set(why, "%s must be a number, from 0", row->key);
    case TYPE_FLAG:
    case TYPE_OPPOSITE_FLAG:
        *(bool *)member = json_is_true(value) == (row->type == TYPE_FLAG);
        return json_is_boolean(value) || problem_set(why, "%s must be true or false", row->key);
    case TYPE_EFFORT:
        return read_effort(member, value, why);
    default:
        return read_varied(member, value, why);
    }
}

/* `into` starts as all zero. */
static bool read_fields(const field *fields, void *into, const json_t *object, text_list *texts,
                        problem *why) {
    for (const field *row = fields; row->key != nullptr; ++row) {
        void *const member = (char *)into + row->offset;
        json_t *const value = json_object_get(object, row->key);
        if (value != nullptr) {
            if (!read_field(row, member, value, texts, why)) {
                return false;
            }
        } else if ((row->rules & REQUIRED) != 0) {
            return problem_set(why, "%s is missing", row->key);
        } else if (row->type == TYPE_TEXT) {
            *(const char **)member = "";
        }
    }
    return true;
}

/* Each item's first member is its name. */
static bool read_list(run_plan *plan, const json_t *root, const char *key, const field *fields, void *items,
                      size_t item_bytes, problem *why) {
    const json_t *const list = json_object_get(root, key);
    json_t *const seen = or_exit(json_object());
    bool good = true;
    for (size_t index = 0; good && index < json_array_size(list); ++index) {
        const char *const *const name = (void *)((char *)items + index * item_bytes);
        good = read_fields(fields, (char *)items + index * item_bytes, json_array_get(list, index),
                           &plan->texts, why);
        if (good && fields != case_fields) {
            good = json_object_get(seen, *name) == nullptr || problem_set(why, "'%s' is listed twice", *name);
            json_object_set_new(seen, *name, json_true());
        }
        good = good || problem_set(why, "%s[%zu]: %s", key, index, why->text);
    }
    json_decref(seen);
    return good;
}

static bool complete_backend(run_backend *backend, problem *why) {
    if (backend->drain_order[0] == '\0') {
        backend->drain_order = "not stated";
    }
    return backend->adoption != EFFORT_ALLOCATOR || strcmp(backend->name, RUN_FLOOR) == 0 ||
           problem_set(why, "the adoption of '%s' is missing", backend->name);
}

static bool read_lists(run_plan *plan, const json_t *root, problem *why) {
    const size_t backends = json_array_size(json_object_get(root, "backends"));
    const size_t allocators = json_array_size(json_object_get(root, "allocators"));
    const size_t cases = json_array_size(json_object_get(root, "cases"));
    if (backends == 0 || allocators == 0 || cases == 0) {
        return problem_set(why, "backends, allocators and cases must each be a list that is not empty");
    }
    /* Twice the limit, as this counts the floor on allocators that it does not run on. */
    if ((double)plan->rounds * (double)backends * (double)allocators * (double)cases >
        2.0 * LIMIT_MEASUREMENTS) {
        return problem_set(why, "it plans more than %d measurements", LIMIT_MEASUREMENTS);
    }
    plan->backends = NEW_ARRAY(run_backend, plan->backend_count = backends);
    plan->allocators = NEW_ARRAY(run_allocator, plan->allocator_count = allocators);
    plan->cases = NEW_ARRAY(run_case, plan->case_count = cases);
    bool good =
        read_list(plan, root, "backends", backend_fields, plan->backends, sizeof(run_backend), why) &&
        read_list(plan, root, "allocators", allocator_fields, plan->allocators, sizeof(run_allocator), why) &&
        read_list(plan, root, "cases", case_fields, plan->cases, sizeof(run_case), why);
    for (size_t index = 0; good && index < backends; ++index) {
        good = complete_backend(&plan->backends[index], why);
    }
    return good;
}

static bool read_root(run_plan *plan, const json_t *root, problem *why) {
    const json_int_t format = json_integer_value(json_object_get(root, "format"));
    if (format < 1) {
        return problem_set(why, "format must be a whole number, from 1");
    }
    if (format > RUN_FORMAT_VERSION) {
        return problem_set(why, "this is format %lld, and this poolbench reads formats up to %d", format,
                           RUN_FORMAT_VERSION);
    }
    if (!read_fields(plan_fields, plan, root, &plan->texts, why) ||
        !read_fields(machine_fields, &plan->machine, json_object_get(root, "machine"), &plan->texts, why)) {
        return false;
    }
    if (plan->rounds < 1 || plan->rounds > LIMIT_ROUNDS) {
        return problem_set(why, "rounds must be a whole number from 1 to %d", LIMIT_ROUNDS);
    }
    if (!read_lists(plan, root, why)) {
        return false;
    }
    plan_index_cases(plan);
    return plan->floor_allocator < plan->allocator_count ||
           problem_set(why, "floor_allocator must be the index of an allocator");
}

bool plan_read(run_plan *plan, const char *path, problem *why) {
    *plan = (run_plan){0};
    struct stat file;
    if (stat(path, &file) == 0 && (!S_ISREG(file.st_mode) || file.st_size > PLAN_BYTES_LIMIT)) {
        return problem_at(why, path, 0, "not a file of at most %d MB", PLAN_BYTES_LIMIT >> 20);
    }
    FILE *const in = fopen(path, "re");
    if (in == nullptr) {
        return problem_at(why, path, 0, "%s; a run's folder is one that poolbench sweep wrote",
                          strerror(errno));
    }
    char start[4] = "";
    fseek(in, fgets(start, sizeof start, in) != nullptr ? (long)byte_order_mark_length(start) : 0, SEEK_SET);
    json_error_t error;
    json_t *const root = json_loadf(in, JSON_REJECT_DUPLICATES, &error);
    fclose(in);
    if (root == nullptr) {
        return problem_at(why, path, error.line > 0 ? (size_t)error.line : 0, "not JSON in plain UTF-8: %s",
                          error.text);
    }
    const bool good = read_root(plan, root, why) || problem_at(why, path, 0, "%s", why->text);
    json_decref(root);
    return good;
}

static bool parse_fields(const field *fields, void *into, const char *json, text_list *texts, problem *why) {
    json_error_t error;
    json_t *const object = json_loads(json, 0, &error);
    const bool good = object != nullptr ? read_fields(fields, into, object, texts, why)
                                        : problem_set(why, "not JSON: %s", error.text);
    json_decref(object);
    return good;
}

bool backend_parse(run_backend *backend, const char *json, text_list *texts, problem *why) {
    *backend = (run_backend){0};
    return parse_fields(backend_fields, backend, json, texts, why) && complete_backend(backend, why);
}

bool machine_parse(run_machine *machine, const char *json, text_list *texts, problem *why) {
    *machine = (run_machine){0};
    return parse_fields(machine_fields, machine, json, texts, why);
}

const char *allocator_version_parse(const char *json, text_list *texts) {
    static const field fields[] = {{"allocator_version", 0, TYPE_TEXT, 0}, {0}};
    const char *version = "";
    problem unused;
    parse_fields(fields, &version, json, texts, &unused);
    return version;
}

/* ---- Writing ---- */

static json_t *texts_json(const text_list *list) {
    json_t *const array = json_array();
    for (size_t index = 0; index < list->count; ++index) {
        json_array_append_new(array, json_string(list->items[index]));
    }
    return array;
}

static json_t *varied_json(const run_case *item) {
    json_t *const object = json_object();
    for (size_t index = 0; index < item->keys.count; ++index) {
        json_object_set_new(object, item->keys.items[index], json_string(item->values.items[index]));
    }
    return object;
}

/* NULL if it is not written. A text that is NULL counts as empty. */
static json_t *field_json(const field *row, const void *member) {
    const bool always = (row->rules & ONLY_IF_SET) == 0;
    switch (row->type) {
    case TYPE_TEXT: {
        const char *const text = *(const char *const *)member;
        return text != nullptr && text[0] != '\0' ? json_string(text) : always ? json_string("") : nullptr;
    }
    case TYPE_TEXTS:
        return texts_json(member);
    case TYPE_COUNT:
        return always || *(const uint64_t *)member != 0 ? json_integer(*(const int64_t *)member) : nullptr;
    case TYPE_REAL:
        return always || *(const double *)member != 0 ? json_real(*(const double *)member) : nullptr;
    case TYPE_FLAG:
    case TYPE_OPPOSITE_FLAG:
        return always || *(const bool *)member
                   ? json_boolean(*(const bool *)member == (row->type == TYPE_FLAG))
                   : nullptr;
    case TYPE_EFFORT:
        return json_string(effort_names[*(const effort *)member]);
    default:
        return varied_json(member);
    }
}

static json_t *fields_json(const field *fields, const void *item) {
    json_t *const object = or_exit(json_object());
    for (const field *row = fields; row->key != nullptr; ++row) {
        json_object_set_new(object, row->key, field_json(row, (const char *)item + row->offset));
    }
    return object;
}

static json_t *list_json(const field *fields, const void *items, size_t count, size_t item_bytes) {
    json_t *const list = or_exit(json_array());
    for (size_t index = 0; index < count; ++index) {
        json_array_append_new(list, fields_json(fields, (const char *)items + index * item_bytes));
    }
    return list;
}

static char *text_of(json_t *value, size_t flags) {
    char *const text = or_exit(json_dumps(value, flags));
    json_decref(value);
    return text;
}

char *plan_text(const run_plan *plan) {
    json_t *const root = fields_json(plan_fields, plan);
    json_object_set_new(root, "machine", fields_json(machine_fields, &plan->machine));
    json_object_set_new(root, "backends",
                        list_json(backend_fields, plan->backends, plan->backend_count, sizeof(run_backend)));
    json_object_set_new(
        root, "allocators",
        list_json(allocator_fields, plan->allocators, plan->allocator_count, sizeof(run_allocator)));
    json_object_set_new(root, "cases",
                        list_json(case_fields, plan->cases, plan->case_count, sizeof(run_case)));
    return text_of(root, JSON_INDENT(1));
}

char *machine_text(const run_machine *machine) {
    return text_of(fields_json(machine_fields, machine), JSON_COMPACT);
}

/* ---- Comparing ---- */

/* The first key that must stay the same and differs, or NULL. */
static const char *changed_key(const field *fields, const void *now, const void *stored) {
    for (const field *row = fields; row->key != nullptr; ++row) {
        json_t *const one = field_json(row, (const char *)now + row->offset);
        json_t *const other = field_json(row, (const char *)stored + row->offset);
        const bool same = one == other || json_equal(one, other);
        json_decref(one);
        json_decref(other);
        if (!same && (row->rules & MAY_CHANGE) == 0) {
            return row->key;
        }
    }
    return nullptr;
}

static bool lists_match(const char *key, const field *fields, const void *now, size_t count,
                        const void *stored, size_t stored_count, size_t item_bytes, problem *why) {
    problem_set(why, "the %s changed since it began", key);
    for (size_t at = 0; count == stored_count && at < count * item_bytes; at += item_bytes) {
        const void *const item = (const char *)now + at;
        if (changed_key(fields, item, (const char *)stored + at) != nullptr) {
            problem_append(why, " (the first that differs is '%s')", *(const char *const *)item);
            return false;
        }
    }
    return count == stored_count;
}

bool plan_matches(const run_plan *now, const run_plan *stored, problem *why) {
    const char *key = changed_key(plan_fields, now, stored);
    if (key != nullptr) {
        return problem_set(why, "the %s changed since it began", key);
    }
    key = changed_key(machine_fields, &now->machine, &stored->machine);
    if (key != nullptr) {
        return problem_set(why, "the machine's %s changed since it began", key);
    }
    return lists_match("backends", backend_fields, now->backends, now->backend_count, stored->backends,
                       stored->backend_count, sizeof(run_backend), why) &&
           lists_match("allocators", allocator_fields, now->allocators, now->allocator_count,
                       stored->allocators, stored->allocator_count, sizeof(run_allocator), why) &&
           lists_match("cases", case_fields, now->cases, now->case_count, stored->cases, stored->case_count,
                       sizeof(run_case), why);
}
