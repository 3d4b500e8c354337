#include "harness/report/colours.h"

#include <math.h>
#include <string.h>

/* From the colour-blind-safe palettes of Okabe and Ito, and of Paul Tol. */
static const struct {
    const char *backend;
    uint32_t colour;
} kept[] = {
    {"ccarray", 0xCC79A7},     {"vector", 0xD55E00},   {"vector_keep", 0xE69F00},
    {"intrusive", 0x56B4E9},   {"arena", 0x009E73},    {"slab", 0x0072B2},
    {"vector_heap", 0x882255}, {"freelist", 0x999933}, {RUN_FLOOR, 0x999999},
};

/* For users' backends and programs, in turn. */
static const uint32_t spare[] = {0x44AA99, 0xAA4499, 0x6699CC, 0xCC6677, 0x117733, 0xDDCC77};

static uint32_t kept_colour(const char *backend) {
    for (size_t index = 0; index < sizeof kept / sizeof *kept; ++index) {
        if (strcmp(backend, kept[index].backend) == 0) {
            return kept[index].colour;
        }
    }
    return 0;
}

uint32_t backend_colour(const run_data *run, size_t backend) {
    const uint32_t colour = kept_colour(run->backends[backend].name);
    size_t earlier = 0;
    for (size_t index = 0; colour == 0 && index < backend; ++index) {
        earlier += kept_colour(run->backends[index].name) == 0;
    }
    return colour != 0 ? colour : spare[earlier % (sizeof spare / sizeof *spare)];
}

uint32_t colour_tint(uint32_t colour, double strength) {
    uint32_t tint = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const double darkness = 255 - (double)((colour >> shift) & 0xFF);
        tint |= (uint32_t)(255 - darkness * fmin(fmax(strength, 0), 1)) << shift;
    }
    return tint;
}
