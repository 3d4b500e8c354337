/* What the JSON of recommend and of compare share. */
#ifndef HARNESS_REPORT_JSON_PARTS_H
#define HARNESS_REPORT_JSON_PARTS_H

#include "harness/run/run.h"
#include "harness/stats/statistics.h"

#include <jansson.h>

/* null unless the number is finite. */
json_t *number_json(double value);
json_t *figure_json(figure of);

/* Each makes an object of names, and moves the members of `rest`, which may be NULL, into it. The name of an
 * index that is RUN_NONE is null. */
json_t *setup_json(const run_data *run, setup which, json_t *rest);
json_t *case_json(const run_data *run, size_t case_index, json_t *rest);

/* Frees `root`. */
void print_json(FILE *out, json_t *root);

#endif
