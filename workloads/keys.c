#include "workloads/keys.h"

#include "workloads/object.h"
#include "workloads/support/quantity.h"
#include "workloads/support/random.h"
#include "workloads/support/text.h"

#include <string.h>
#include <strings.h>

static const key_choice toggles[] = {
    {"yes", TOGGLE_ON},    {"no", TOGGLE_OFF}, {"on", TOGGLE_ON}, {"off", TOGGLE_OFF},  {"true", TOGGLE_ON},
    {"false", TOGGLE_OFF}, {"1", TOGGLE_ON},   {"0", TOGGLE_OFF}, {"none", TOGGLE_OFF}, {nullptr, 0}};
static const key_choice makings[] = {
    {"create", MAKE_CREATE}, {"new", MAKE_NEW}, {"manual", MAKE_MANUAL}, {nullptr, 0}};
static const key_choice languages[] = {
    {"c++", LANGUAGE_CPP}, {"cpp", LANGUAGE_CPP}, {"c", LANGUAGE_C}, {nullptr, 0}};
static_assert(sizeof(toggle) == sizeof(uint32_t) && sizeof(making) == sizeof(uint32_t) &&
                  sizeof(program_language) == sizeof(uint32_t),
              "a choice's field");

#define KEY(owner, field, key_kind, key_fallback, key_help)                                                  \
    .name = #field, .offset = offsetof(owner, field), .kind = (key_kind), .fallback = (key_fallback),        \
    .help = (key_help)
#define OF_WORKLOAD(...) KEY(workload, __VA_ARGS__)
#define OF_PHASE(...) KEY(workload_phase, __VA_ARGS__), .scope = SCOPE_PHASE
#define OF_CLASS(...) KEY(workload_class, __VA_ARGS__), .scope = SCOPE_CLASS

static const workload_key keys[] = {
    {OF_WORKLOAD(format, KEY_COUNT, "1", "the version of the file format"), .least = 1,
     .most = WORKLOAD_FORMAT_VERSION, .is_label = true},
    {OF_WORKLOAD(name, KEY_TEXT, "", "by default, the file's name"), .most = LIMIT_NAME_BYTES,
     .is_label = true},
    {OF_WORKLOAD(description, KEY_TEXT, "", "one line, for lists and reports"),
     .most = WORKLOAD_DESCRIPTION_BYTES, .is_label = true},
    {OF_WORKLOAD(language, KEY_CHOICE, "c++", "c++, whose objects are Refs on slab and arena; or c"),
     .choices = languages, .for_traces = true},
    {OF_WORKLOAD(draw_bytes, KEY_BYTES, "4MB", "scratch memory that drawing touches before the drain"),
     .most = 1 << 30, .for_traces = true},
    {OF_WORKLOAD(heap_age, KEY_BYTES, "8MB", "background allocations made first; a quarter are freed again"),
     .most = 4.0 * (1 << 30), .for_traces = true},
    {.name = "pacing",
     .offset = offsetof(workload, frames_per_second),
     .kind = KEY_RATE,
     .fallback = "none",
     .help = "none, or a frame rate such as 60Hz at which the measured frames are played",
     .most = 10000,
     .for_traces = true},
    {OF_WORKLOAD(warmup_frames, KEY_COUNT, "auto", "frames played first; auto lets the scene fill"),
     .most = LIMIT_FRAMES, .unbounded_word = "auto", .for_traces = true},
    {OF_WORKLOAD(frames, KEY_COUNT, "auto", "frames measured in each process"), .least = 1,
     .most = LIMIT_FRAMES, .unbounded_word = "auto", .for_traces = true},
    {OF_PHASE(duration, KEY_COUNT, "60", "frames until the next phase, in a file that has phases"),
     .least = 1, .most = LIMIT_FRAMES},
    {OF_PHASE(classes, KEY_TEXT, "", "the classes that are made, such as 'label, sprite x3'; by default all"),
     .most = LIMIT_CLASS_LIST_BYTES},
    {OF_PHASE(creates_per_frame, KEY_COUNT, "1000", "objects made in a frame, their children not counted"),
     .most = LIMIT_CREATES_PER_FRAME},
    {OF_PHASE(pool_every, KEY_COUNT, "0", "a nested pool around each run of this many creates; 0 for none"),
     .most = LIMIT_CREATES_PER_FRAME},
    {OF_PHASE(burst_every, KEY_COUNT, "0", "frames from one burst to the next; once; or 0 for none"),
     .most = LIMIT_FRAMES, .unbounded_word = "once"},
    {OF_PHASE(burst_creates, KEY_COUNT, "0", "further objects made in a burst"),
     .most = LIMIT_CREATES_PER_FRAME},
    {OF_PHASE(teardown_every, KEY_COUNT, "0",
              "frames from one release of the whole scene to the next; once; or 0 for none"),
     .most = LIMIT_FRAMES, .unbounded_word = "once"},
    {OF_PHASE(collect_every, KEY_COUNT, "60",
              "frames from one garbage collection of the script to the next; once; or 0 for none"),
     .most = LIMIT_FRAMES, .unbounded_word = "once"},
    {OF_PHASE(update, KEY_CHOICE, "on", "each frame visits every object of the scene, in order of arrival"),
     .choices = toggles},
    {OF_PHASE(scene_traffic, KEY_SHARE, "0",
              "retain/release pairs in a frame, for each of the scene's entries"),
     .most = 100},
    {OF_CLASS(size, KEY_BYTES, "64", "bytes in an object, as sizeof gives them in C++"),
     .least = OBJECT_WORD_BYTES, .most = LIMIT_OBJECT_BYTES},
    {OF_CLASS(fill, KEY_BYTES, "all", "bytes written when it is made"), .most = LIMIT_OBJECT_BYTES,
     .unbounded_word = "all", .for_traces = true},
    {OF_CLASS(reads, KEY_BYTES, "auto", "bytes that a frame reads while it is in the scene"),
     .most = LIMIT_OBJECT_BYTES, .unbounded_word = "auto", .for_traces = true},
    {OF_CLASS(writes, KEY_BYTES, "auto", "bytes that a frame writes while it is in the scene"),
     .most = LIMIT_OBJECT_BYTES, .unbounded_word = "auto", .for_traces = true},
    {OF_CLASS(share, KEY_SHARE, "1",
              "its weight among a frame's creates; 0 for a class that is only a child"),
     .most = 1e12},
    {OF_CLASS(burst_share, KEY_SHARE, "0", "its weight in a burst; if all are 0, share stands in"),
     .most = 1e12},
    {OF_CLASS(finalizer, KEY_CHOICE, "yes", "whether it has one, as every C++ object does"),
     .choices = toggles},
    {OF_CLASS(make, KEY_CHOICE, "new",
              "create; new (then fill, then autorelease); or manual (new and release)"),
     .choices = makings},
    {OF_CLASS(side_allocations, KEY_COUNT, "0", "calls to malloc for each object, freed by its finalizer"),
     .most = 1000},
    {OF_CLASS(temporary_allocations, KEY_COUNT, "0", "calls to malloc for each object, freed at once"),
     .most = 1000},
    {OF_CLASS(side_size, KEY_BYTES, "24", "bytes in each side or temporary allocation"), .least = 1,
     .most = LIMIT_OBJECT_BYTES},
    {OF_CLASS(side_size_spread, KEY_SHARE, "0", "their sizes lie within this share either way"), .most = 1},
    {OF_CLASS(child, KEY_TEXT, "",
              "what it makes, retains, and releases in its finalizer, such as 'label x2, sprite'"),
     .most = LIMIT_CLASS_LIST_BYTES},
    {OF_CLASS(children, KEY_COUNT, "auto", "how many times it makes that list"),
     .most = LIMIT_CREATES_PER_FRAME, .unbounded_word = "auto"},
    {OF_CLASS(autoreleases, KEY_COUNT, "1",
              "how often it is autoreleased; each past the first follows a retain"),
     .least = 1, .most = 1000},
    {OF_CLASS(traffic, KEY_SHARE, "0", "retain/release pairs on each new object"), .most = 1000},
    {OF_CLASS(retained, KEY_SHARE, "0", "the share that the scene keeps past the drain"), .most = 1},
    {OF_CLASS(lifetime, KEY_COUNT, "60", "frames until the scene releases it, or forever"), .least = 1,
     .most = LIMIT_FRAMES, .unbounded_word = "forever"},
    {OF_CLASS(lifetime_spread, KEY_SHARE, "50%", "lifetimes lie evenly within this share either way"),
     .most = 1},
    {OF_CLASS(script_held, KEY_SHARE, "0", "the share that a script holds too, until a garbage collection"),
     .most = 1},
};
enum { KEY_TOTAL = sizeof keys / sizeof keys[0] };

const workload_key *key_find(const char *name, problem *why) {
    const char *names[KEY_TOTAL];
    for (size_t i = 0; i < KEY_TOTAL; ++i) {
        names[i] = keys[i].name;
    }
    const size_t found = text_choose("key", name, names, KEY_TOTAL, why);
    return found < KEY_TOTAL ? &keys[found] : nullptr;
}

static bool set_choice(const workload_key *key, void *field, const char *text, problem *why) {
    for (const key_choice *choice = key->choices; choice->word != nullptr; ++choice) {
        if (strcasecmp(text, choice->word) == 0) {
            memcpy(field, &choice->value, sizeof choice->value);
            return true;
        }
    }
    problem_set(why, "'%.64s' is not one of", text);
    for (const key_choice *choice = key->choices; choice->word != nullptr; ++choice) {
        problem_append(why, "%s %s", choice == key->choices ? "" : ",", choice->word);
    }
    return false;
}

static bool is_within(const workload_key *key, const char *text, double value, problem *why) {
    if (value < key->least) {
        return problem_set(why, "'%.64s' is below the least allowed, %.0f", text, key->least);
    }
    return value <= key->most ||
           problem_set(why, "'%.64s' is past the limit of %.0f%s", text, key->most,
                       key->kind == KEY_SHARE && key->most == 1 ? "; write 10% or 0.1" : "");
}

static bool set_field(const workload_key *key, void *field, const char *text, problem *why) {
    if (key->unbounded_word != nullptr && strcasecmp(text, key->unbounded_word) == 0) {
        *(uint64_t *)field = WORKLOAD_UNBOUNDED;
        return true;
    }
    switch (key->kind) {
    case KEY_COUNT:
    case KEY_BYTES:
        return (key->kind == KEY_COUNT ? quantity_count : quantity_bytes)(text, field, why) &&
               is_within(key, text, (double)*(uint64_t *)field, why);
    case KEY_SHARE:
        return quantity_share(text, field, why) && is_within(key, text, *(double *)field, why);
    case KEY_RATE:
        return quantity_rate(text, field, why) && is_within(key, text, *(double *)field, why);
    case KEY_CHOICE:
        return set_choice(key, field, text, why);
    case KEY_TEXT:
        break;
    }
    return text_copy_label(field, (size_t)key->most, text, why);
}

bool key_set(const workload_key *key, void *owner, const char *text, problem *why) {
    return set_field(key, (char *)owner + key->offset, text, why) ||
           problem_set(why, "%s: %s", key->name, why->text);
}

void *key_default_owner(const workload_key *key, workload *loaded) {
    void *const owners[] = {[SCOPE_WORKLOAD] = loaded,
                            [SCOPE_PHASE] = &loaded->phase_defaults,
                            [SCOPE_CLASS] = &loaded->defaults};
    return owners[key->scope];
}

void keys_set_defaults(workload *loaded) {
    problem unused;
    for (const workload_key *key = keys; key < keys + KEY_TOTAL; ++key) {
        key_set(key, key_default_owner(key, loaded), key->fallback, &unused);
    }
}

static uint64_t field_bits(const workload_key *key, const void *owner) {
    const void *const field = (const char *)owner + key->offset;
    if (key->kind == KEY_SHARE || key->kind == KEY_RATE) {
        /* Rounded, so that 7% and 0.07 agree. */
        return (uint64_t)(*(const double *)field * 1e6 + 0.5);
    }
    return key->kind == KEY_CHOICE ? *(const uint32_t *)field : *(const uint64_t *)field;
}

static uint64_t mix_keys(uint64_t hash, key_scope scope, const void *owner, const void *plain) {
    for (const workload_key *key = keys; key < keys + KEY_TOTAL; ++key) {
        if (key->scope == scope && key->kind != KEY_TEXT && !key->is_label &&
            field_bits(key, owner) != field_bits(key, plain)) {
            for (const char *letter = key->name; *letter != '\0'; ++letter) {
                hash = random_mix(hash + (uint8_t)*letter);
            }
            hash = random_mix(hash + field_bits(key, owner));
        }
    }
    return hash;
}

static uint64_t mix_listed(uint64_t hash, size_t index, uint32_t times) {
    return times != 0 ? random_mix(random_mix(hash + index) + times) : hash;
}

uint64_t keys_fingerprint(const workload *loaded) {
    /* Raised when the same keys come to mean other work, so that runs from before and after are not compared.
     */
    enum { PLAYER_VERSION = 4 };
    workload plain = {0};
    keys_set_defaults(&plain);
    uint64_t hash = mix_keys(PLAYER_VERSION, SCOPE_WORKLOAD, loaded, &plain);
    if (loaded->trace != nullptr) {
        return mix_keys(hash, SCOPE_CLASS, &loaded->defaults, &plain.defaults);
    }
    for (const workload_class *type = loaded->classes; type < loaded->classes + loaded->class_count; ++type) {
        hash = mix_keys(random_mix(hash + SCOPE_CLASS), SCOPE_CLASS, type, &plain.defaults);
        for (size_t i = 0; i < type->child_kind_count; ++i) {
            hash = mix_listed(hash, type->child_kinds[i].index, type->child_kinds[i].times);
        }
    }
    for (const workload_phase *phase = loaded->phases; phase < loaded->phases + loaded->phase_count;
         ++phase) {
        hash = mix_keys(random_mix(hash + SCOPE_PHASE), SCOPE_PHASE, phase, &plain.phase_defaults);
        for (size_t i = 0; i < loaded->class_count; ++i) {
            hash = mix_listed(hash, i, phase->class_weights[i]);
        }
    }
    return hash;
}

void keys_print(FILE *out) {
    static const char *const scopes[] = {
        [SCOPE_WORKLOAD] = "", [SCOPE_PHASE] = "of a phase: ", [SCOPE_CLASS] = "of a class: "};
    for (const workload_key *key = keys; key < keys + KEY_TOTAL; ++key) {
        if (!key->is_label) {
            fprintf(out, "  %-21s %-5s %s%s\n", key->name, key->fallback, scopes[key->scope], key->help);
        }
    }
}
