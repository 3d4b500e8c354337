/* Reads run.json. */
#include "harness/run/reading.h"
#include "workloads/input_limits.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { PLAN_BYTES_LIMIT = 64 << 20 };

const char *const effort_names[EFFORT_COUNT] = {"allocator", "pool file", "base class", "allocation"};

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

static json_t *printable_copy(json_t *value) {
    json_t *copy = NULL;
    json_t *member = NULL;
    if (json_is_object(value)) {
        const char *key = NULL;
        copy = json_object();
        json_object_foreach(value, key, member) {
            char *const shown = make_printable(or_exit(strdup(key)));
            json_object_set_new(copy, shown, printable_copy(member));
            free(shown);
        }
    } else if (json_is_array(value)) {
        size_t index = 0;
        copy = json_array();
        json_array_foreach(value, index, member) {
            json_array_append_new(copy, printable_copy(member));
        }
    } else if (json_is_string(value)) {
        char *const shown = make_printable(or_exit(strdup(json_string_value(value))));
        copy = json_string(shown);
        free(shown);
    } else {
        copy = json_incref(value);
    }
    return or_exit(copy);
}

static bool read_backend(run_data *run, size_t index, json_t *entry, problem *why) {
    run_backend *const backend = &run->backends[index];
    const char *adoption = "";
    json_error_t error;
    if (json_unpack_ex(entry, &error, 0, "{s:s, s?s, s?s}", "name", &backend->name, "drain_order",
                       &backend->drain_order, "adoption", &adoption) != 0) {
        return problem_set(why, "%s", error.text);
    }
    if (backend->drain_order == NULL) {
        backend->drain_order = "not stated";
    }
    if (strcmp(backend->name, RUN_FLOOR) == 0) {
        run->floor.backend = index;
        return true;
    }
    for (effort level = EFFORT_POOL_FILE; level < EFFORT_COUNT; ++level) {
        if (strcmp(adoption, effort_names[level]) == 0) {
            backend->adoption = level;
            return true;
        }
    }
    return problem_set(why, "adoption '%s' is not pool file, base class or allocation", adoption);
}

static bool read_allocator(run_data *run, size_t index, json_t *entry, problem *why) {
    json_error_t error;
    return json_unpack_ex(entry, &error, 0, "{s:s}", "name", &run->allocators[index]) == 0 ||
           problem_set(why, "%s", error.text);
}

static bool read_case(run_data *run, size_t index, json_t *entry, problem *why) {
    run_case *const item = &run->cases[index];
    int has_finalizers = 0;
    json_error_t error;
    if (json_unpack_ex(entry, &error, 0, "{s:s, s:s, s:s, s:s, s:o, s:b}", "workload", &item->workload,
                       "point", &item->point, "series", &item->series, "fingerprint", &item->fingerprint,
                       "varied", &item->varied, "has_finalizers", &has_finalizers) != 0) {
        return problem_set(why, "%s", error.text);
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(item->varied, key, value) {
        if (!json_is_string(value)) {
            return problem_set(why, "the value of the varied key '%s' is not a string", key);
        }
    }
    item->has_finalizers = has_finalizers != 0;
    item->label = *item->point == '\0' ? text_format("%s", item->workload)
                                       : text_format("%s [%s]", item->workload, item->point);
    json_object_set_new(run->case_indexes, item->label, json_integer((json_int_t)index));
    return true;
}

typedef bool entry_reader(run_data *run, size_t index, json_t *entry, problem *why);

static bool read_list(run_data *run, const char *key, entry_reader *read, problem *why) {
    json_t *const seen = or_exit(json_object());
    size_t index = 0;
    json_t *entry = NULL;
    bool good = true;
    json_array_foreach(json_object_get(run->shown, key), index, entry) {
        good = read(run, index, entry, why);
        const char *const name = json_string_value(json_object_get(entry, "name"));
        if (good && name != NULL) {
            good = json_object_get(seen, name) == NULL || problem_set(why, "'%s' is listed twice", name);
            json_object_set_new(seen, name, json_true());
        }
        if (!good) {
            problem_set(why, "%s[%zu]: %s", key, index, why->text);
            break;
        }
    }
    json_decref(seen);
    return good;
}

static void group_cases(run_data *run) {
    json_t *const firsts = or_exit(json_object());
    for (size_t index = 0; index < run->case_count; ++index) {
        run_case *const item = &run->cases[index];
        if (json_object_get(firsts, item->workload) == NULL) {
            json_object_set_new(firsts, item->workload, json_integer((json_int_t)index));
        }
        item->first_of_workload = (size_t)json_integer_value(json_object_get(firsts, item->workload));
        item->is_headline =
            *item->point == '\0' || json_object_get(run->case_indexes, item->workload) == NULL;
    }
    json_decref(firsts);
}

static bool read_contents(run_data *run, problem *why) {
    const json_int_t format = json_integer_value(json_object_get(run->plan, "format"));
    const json_int_t rounds = json_integer_value(json_object_get(run->plan, "rounds"));
    if (format < 1) {
        return problem_set(why, "format must be a whole number, from 1");
    }
    if (format != RUN_FORMAT_VERSION) {
        return problem_set(why, "this is format %lld, and this poolbench reads format %d", format,
                           RUN_FORMAT_VERSION);
    }
    if (rounds < 1 || rounds > LIMIT_ROUNDS) {
        return problem_set(why, "rounds must be a whole number from 1 to %d", LIMIT_ROUNDS);
    }
    const size_t backends = json_array_size(json_object_get(run->plan, "backends"));
    const size_t allocators = json_array_size(json_object_get(run->plan, "allocators"));
    const size_t cases = json_array_size(json_object_get(run->plan, "cases"));
    if (backends == 0 || allocators == 0 || cases == 0) {
        return problem_set(why, "backends, allocators and cases must each be a list that is not empty");
    }
    /* Twice the limit, as this counts the floor on allocators that it does not run on. */
    if ((double)rounds * (double)backends * (double)allocators * (double)cases > 2.0 * LIMIT_MEASUREMENTS) {
        return problem_set(why, "it plans more than %d measurements", LIMIT_MEASUREMENTS);
    }
    run->shown = printable_copy(run->plan);
    run->case_indexes = or_exit(json_object());
    run->rounds = (size_t)rounds;
    run->backends = NEW_ARRAY(run_backend, run->backend_count = backends);
    run->allocators = NEW_ARRAY(const char *, run->allocator_count = allocators);
    run->cases = NEW_ARRAY(run_case, run->case_count = cases);
    run->floor = (setup){RUN_NONE, 0};
    if (!read_list(run, "backends", read_backend, why) ||
        !read_list(run, "allocators", read_allocator, why) || !read_list(run, "cases", read_case, why)) {
        return false;
    }
    group_cases(run);
    return true;
}

bool plan_read(run_data *run, const char *path, problem *why) {
    struct stat file;
    if (stat(path, &file) == 0 && (!S_ISREG(file.st_mode) || file.st_size > PLAN_BYTES_LIMIT)) {
        return problem_at(why, path, 0, "not a file of at most %d MB", PLAN_BYTES_LIMIT >> 20);
    }
    FILE *const in = fopen(path, "re");
    if (in == NULL) {
        return problem_at(why, path, 0, "%s; a run's folder is one that poolbench sweep wrote",
                          strerror(errno));
    }
    char start[4] = "";
    fseek(in, fgets(start, sizeof start, in) != NULL ? (long)mark_length(start) : 0, SEEK_SET);
    json_error_t error;
    run->plan = json_loadf(in, JSON_REJECT_DUPLICATES, &error);
    fclose(in);
    if (run->plan == NULL) {
        return problem_at(why, path, error.line > 0 ? (size_t)error.line : 0, "not JSON in plain UTF-8: %s",
                          error.text);
    }
    return read_contents(run, why) || problem_at(why, path, 0, "%s", why->text);
}
