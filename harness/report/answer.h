/* The answer in three sentences: what to take, what that saves, and how sure it is. */
#ifndef HARNESS_REPORT_ANSWER_H
#define HARNESS_REPORT_ANSWER_H

#include "harness/report/words.h"

void describe_answer(document *doc, const advice *given);
/* Its first sentence. */
label show_action(const advice *given);

/* Such as "add one line to your base class, and link mimalloc in place of glibc". */
label show_steps(const advice *given, setup which);
/* Such as "needs 1.6 MB more memory (from 18.9 MB to 20.5 MB, or 1.08x)". */
label show_memory_change(const advice *given, gain memory);
/* The least saving that is worth a change: "167 µs (1% of the 16.7 ms budget)". */
label show_threshold(const advice *given);
/* True if another setup is advised, or is the best that was measured against today's. */
bool has_rival(const advice *given);

#endif
