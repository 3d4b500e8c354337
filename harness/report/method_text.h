/* How a run was measured, and on what. */
#ifndef HARNESS_REPORT_METHOD_TEXT_H
#define HARNESS_REPORT_METHOD_TEXT_H

#include "harness/report/words.h"

void describe_method(document *doc, const run_data *run);

#endif
