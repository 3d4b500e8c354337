/* The recommendation for scripts. docs/statistics.md lists the keys. */
#ifndef HARNESS_REPORT_ADVICE_JSON_H
#define HARNESS_REPORT_ADVICE_JSON_H

#include "harness/stats/advice.h"

#include <stdio.h>

void print_advice_json(FILE *out, const advice *given);

#endif
