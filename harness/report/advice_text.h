/* The ranking and the recommendation in words. */
#ifndef HARNESS_REPORT_ADVICE_TEXT_H
#define HARNESS_REPORT_ADVICE_TEXT_H

#include "harness/report/describe.h"
#include "harness/stats/advice.h"

typedef enum detail { DETAIL_SHORT, DETAIL_FULL } detail;

void describe_ranking(document *doc, const advice *given, detail level);
void describe_advice(document *doc, const advice *given, detail level);
void print_advice(FILE *out, const advice *given);
/* Why a setup is not ranked. */
label show_exclusion(const advice *given, size_t setup_number);

#endif
