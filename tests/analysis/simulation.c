#include "tests/analysis/simulation.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define BACKGROUND_BYTES (12.0 * 1048576)

enum { FRAMES = 200, CREATES_A_FRAME = 2000, TIMELINE_POINTS = 100 };

static const simulated_backend floor_backend = {RUN_FLOOR, "allocation", 0.3, 0.9};
static const char *const allocator_names[] = {"glibc", "jemalloc", "mimalloc"};

double simulated_normal(random_source *random) {
    const double radius = sqrt(-2 * log(1 - random_unit(random)));
    return radius * cos(2 * M_PI * random_unit(random));
}

double simulated_noise(random_source *random, double noise) {
    const double outlier = noise > 0 && random_below(random, 25) == 0 ? 1.5 : 1;
    return outlier * exp(noise * simulated_normal(random));
}

simulation two_backends(const simulated_backend *backends, size_t allocators, size_t workloads,
                        double noise) {
    return (simulation){.rounds = 8,
                        .backends = backends,
                        .backend_count = 2,
                        .allocator_count = allocators,
                        .workload_count = workloads,
                        .noise = noise};
}

static const simulated_backend *backend_at(const simulation *truth, size_t index) {
    return index < truth->backend_count ? &truth->backends[index] : &floor_backend;
}

static size_t first_load_point(const simulation *truth) {
    return truth->workload_count + truth->grid_side * truth->grid_side;
}

static size_t case_count(const simulation *truth) {
    return first_load_point(truth) + truth->load_points;
}

static int creates_a_frame(const simulation *truth, size_t at) {
    return at < first_load_point(truth) ? CREATES_A_FRAME : 100 << (at - first_load_point(truth));
}

static json_t *point_json(const simulation *truth, size_t index) {
    if (index >= first_load_point(truth)) {
        const int creates = creates_a_frame(truth, index);
        return json_pack("{s:o, s:{s:o}, s:s}", "point", json_sprintf("creates_per_frame=%d", creates),
                         "varied", "creates_per_frame", json_sprintf("%d", creates), "series",
                         "creates_per_frame");
    }
    const size_t size = (size_t)64 << (index - truth->workload_count) / truth->grid_side;
    const size_t retained = 10 * ((index - truth->workload_count) % truth->grid_side);
    return json_pack("{s:o, s:{s:o, s:o}, s:s}", "point",
                     json_sprintf("size=%zu;retained=%zu%%", size, retained), "varied", "size",
                     json_sprintf("%zu", size), "retained", json_sprintf("%zu%%", retained), "series",
                     "size;retained");
}

static json_t *case_json(const simulation *truth, size_t index) {
    const bool is_point = index >= truth->workload_count;
    json_t *const entry =
        json_pack("{s:o, s:s, s:s, s:{}, s:s, s:s, s:b, s:i, s:i}", "workload",
                  json_sprintf("w%zu", is_point ? 0 : index), "description", "Simulated.", "point", "",
                  "varied", "series", "", "fingerprint", "f00d", "has_finalizers",
                  is_point || index + truth->plain_workloads < truth->workload_count, "frames", FRAMES,
                  "warmup_frames", 20);
    if (is_point) {
        json_object_update_new(entry, point_json(truth, index));
    }
    return entry;
}

static json_t *run_id_json(const simulation *truth) {
    return json_sprintf("simulated-%u", (unsigned)truth->seed);
}

static json_t *plan_json(const simulation *truth) {
    json_t *const backends = json_array();
    json_t *const allocators = json_array();
    json_t *const cases = json_array();
    for (size_t index = 0; index < truth->backend_count + !truth->of_programs; ++index) {
        const simulated_backend *const backend = backend_at(truth, index);
        json_array_append_new(backends,
                              json_pack("{s:s, s:s, s:o}", "name", backend->name, "adoption",
                                        truth->of_programs ? "program" : backend->adoption, "drain_order",
                                        json_sprintf("order of a %s", backend->adoption)));
    }
    for (size_t index = 0; index < truth->allocator_count && index < 3; ++index) {
        json_array_append_new(allocators, json_pack("{s:s, s:s, s:[]}", "name", allocator_names[index],
                                                    "library", "", "tuning"));
    }
    for (size_t index = 0; index < case_count(truth); ++index) {
        json_array_append_new(cases, case_json(truth, index));
    }
    json_t *const plan = json_pack("{s:i, s:s, s:[s, s, s], s:I, s:{s:s, s:s, s:s}, s:o, s:o, s:o}", "format",
                                   RUN_FORMAT_VERSION, "started", "2000-01-01T00:00:00Z", "command", "sweep",
                                   "--workload", "w0", "rounds", (json_int_t)truth->rounds, "machine", "cpu",
                                   "Simulated CPU", "architecture", "none", "system", "no system", "backends",
                                   backends, "allocators", allocators, "cases", cases);
    json_object_set_new(plan, "id", run_id_json(truth));
    if (truth->of_programs) {
        json_object_set_new(plan, "of_programs", json_true());
        json_object_set_new(plan, "today", json_sprintf("%s:glibc", truth->backends[0].name));
    }
    return plan;
}

/* A frame takes 0.9 of the mean plus an exponential tenth; these are the slowest of FRAMES such, in order. */
static json_t *tail_json(const simulation *truth, random_source *random, double mean) {
    json_t *const list = json_array();
    double share_slower = 0;
    for (size_t index = 0; index <= truth->rounds * FRAMES / 100 && index < FRAMES; ++index) {
        share_slower = 1 - (1 - share_slower) * pow(1 - random_unit(random), 1.0 / (double)(FRAMES - index));
        json_array_append_new(list, json_integer((json_int_t)(mean * (0.9 - 0.1 * log(share_slower)))));
    }
    return list;
}

static json_t *line_json(double first, double step) {
    json_t *const list = json_array();
    for (int index = 0; index < TIMELINE_POINTS; ++index) {
        json_array_append_new(list, json_integer((json_int_t)(first + step * index)));
    }
    return list;
}

static double true_frame_ns(const simulation *truth, size_t at, setup which) {
    const double load = at < first_load_point(truth) ? (double)(1 + at % 3)
                                                     : (double)creates_a_frame(truth, at) / CREATES_A_FRAME;
    return 1e6 * load * (1 - truth->lightness) * backend_at(truth, which.backend)->frame *
           pow(1 + truth->allocator_step, -(double)which.allocator) *
           (truth->distort != nullptr ? truth->distort(at, which) : 1);
}

static double true_spike_ns(const simulation *truth, size_t at, setup which) {
    if (truth->spike != nullptr) {
        return truth->spike(at, which);
    }
    return at == 0 ? truth->spike_ns * backend_at(truth, which.backend)->frame : 0;
}

static void remove_keys(json_t *object, const char *const *keys) {
    for (; *keys != nullptr; ++keys) {
        json_object_del(object, *keys);
    }
}

static json_t *sample_json(const simulation *truth, random_source *random, size_t at, setup which,
                           size_t round, double drift) {
    const double share_of_core = round < truth->disturbed_rounds ? 0.5 : 1;
    const double slowness =
        drift * (1 + truth->machine_slowdown) * simulated_noise(random, truth->noise) / share_of_core;
    const double usual = true_frame_ns(truth, at, which) * slowness;
    const double spike = true_spike_ns(truth, at, which) * slowness;
    const double frame = usual + spike / FRAMES;
    const double added = 10 * 1048576 * backend_at(truth, which.backend)->memory;
    const double memory = BACKGROUND_BYTES + added;
    json_t *const frame_tail = tail_json(truth, random, usual);
    json_t *const slowest = json_array_get(frame_tail, 0);
    json_integer_set(slowest, json_integer_value(slowest) + (json_int_t)spike);
    json_t *const line =
        json_pack("{s:I, s:I, s:I, s:I, s:s, s:i, s:i, s:f, s:f, s:f, s:o, s:o, s:f, s:i, s:s}", "case",
                  (json_int_t)at, "backend", (json_int_t)which.backend, "allocator",
                  (json_int_t)which.allocator, "round", (json_int_t)round, "status", "ok", "frames", FRAMES,
                  "creates", truth->of_programs ? 0 : FRAMES * creates_a_frame(truth, at), "frame_ns", frame,
                  "drain_ns", frame / 4, "cpu_ns", frame * 1.5, "frame_tail_ns", frame_tail, "drain_tail_ns",
                  tail_json(truth, random, frame / 4), "peak_rss_bytes", memory, "page_faults", 0, "checksum",
                  "c0ffee");
    json_object_update_new(line, json_pack("{s:o, s:f, s:f, s:f, s:f, s:i, s:[[f, i], [O, i]]}", "run",
                                           run_id_json(truth), "added_bytes", added, "growth_bytes",
                                           added / 10, "busy_wall_ns", frame * FRAMES, "busy_cpu_ns",
                                           frame * FRAMES * share_of_core, "warmup_max_ns", 0, "frame_counts",
                                           usual, FRAMES - 1, slowest, 1));
    if (round == 0) {
        json_t *const times = line_json(usual, 0);
        json_array_set(times, TIMELINE_POINTS / 2, slowest);
        json_object_set_new(line, "timeline",
                            json_pack("{s:o, s:o, s:o, s:o}", "frame", line_json(0, 2), "frame_ns", times,
                                      "rss_bytes", line_json(memory - added / 10, added / 1000), "held_bytes",
                                      line_json(added / 2, 0)));
    }
    if (truth->of_programs) {
        remove_keys(line, (const char *const[]){"drain_ns", "drain_tail_ns", "checksum", "added_bytes",
                                                "growth_bytes", nullptr});
        remove_keys(json_object_get(line, "timeline"),
                    (const char *const[]){"rss_bytes", "held_bytes", nullptr});
    }
    return line;
}

static void write_line(FILE *out, json_t *value) {
    json_dumpf(or_exit(value), out, JSON_COMPACT | JSON_REAL_PRECISION(9));
    fputc('\n', out);
    json_decref(value);
}

static FILE *create_in(const char *folder, const char *name) {
    char *const path = text_format("%s/%s", folder, name);
    FILE *const file = fopen(path, "w");
    if (file == nullptr) {
        perror(path);
        abort();
    }
    free(path);
    return file;
}

void simulation_write(const simulation *truth, const char *folder) {
    FILE *out = create_in(folder, RUN_PLAN_FILE);
    write_line(out, plan_json(truth));
    fclose(out);
    out = create_in(folder, RUN_SAMPLES_FILE);
    random_source random = {random_mix(truth->seed)};
    /* The floor has one allocator. */
    const size_t setups = truth->backend_count * truth->allocator_count + !truth->of_programs;
    for (size_t round = 0; round < truth->rounds; ++round) {
        const double heat = truth->heated_round > 0 ? (double)(round >= truth->heated_round)
                                                    : (double)round / fmax((double)truth->rounds - 1, 1);
        const double drift = exp(truth->noise * simulated_normal(&random)) * (1 + truth->heating * heat);
        for (size_t at = 0; at < case_count(truth); ++at) {
            for (size_t number = 0; number < setups; ++number) {
                const setup which = {number / truth->allocator_count, number % truth->allocator_count};
                write_line(out, sample_json(truth, &random, at, which, round, drift));
            }
        }
    }
    fclose(out);
}

run_data simulation_load(const simulation *truth) {
    char folder[] = P_tmpdir "/poolbench-simulation.XXXXXX";
    simulation_write(truth, or_exit(mkdtemp(folder)));
    run_data run;
    problem why;
    if (!run_load(&run, folder, &why)) {
        exit((int)problem_print(&why, STATUS_FAILED));
    }
    const char *const names[] = {RUN_PLAN_FILE, RUN_SAMPLES_FILE, ""};
    for (size_t index = 0; index < sizeof names / sizeof *names; ++index) {
        char *const path = text_format("%s/%s", folder, names[index]);
        remove(path);
        free(path);
    }
    return run;
}
