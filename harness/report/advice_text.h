/* The reasons for the advice, and what it costs. */
#ifndef HARNESS_REPORT_ADVICE_TEXT_H
#define HARNESS_REPORT_ADVICE_TEXT_H

#include "harness/report/words.h"
#include "harness/stats/curves.h"

/* Nothing with VERDICT_NONE. */
void describe_reasons(document *doc, const advice *given, const curve_list *curves, detail level);
/* Why a setup is not ranked. */
label show_exclusion(const advice *given, size_t setup_number);

#endif
