/* What things are called, so that the terminal, the page and the plots use the same words. */
#ifndef HARNESS_REPORT_WORDS_H
#define HARNESS_REPORT_WORDS_H

#include "harness/report/document.h"
#include "harness/report/units.h"
#include "harness/stats/advice.h"

/* How much to say: after a sweep, or on the page and from `recommend`. */
typedef enum detail { DETAIL_SHORT, DETAIL_FULL } detail;

/* "vector on glibc". The floor, and a program with nothing preloaded, have only their names. */
label show_setup(const run_data *run, setup which);
/* The allocator's name, or nothing where show_setup leaves it out. */
const char *shown_allocator(const run_data *run, setup which);
label show_machine(const run_data *run);
/* True of the case as it was measured, also where a key was varied. */
label show_description(const run_data *run, size_t case_index);
/* What a workload's key means, or nothing if this version does not know it or it is a program's own. */
const char *key_meaning(const run_data *run, const char *key);
/* "slab on glibc in level-load" has this ending, unless the gain is a mean or the run has one case. */
label show_place(const run_data *run, gain of);

/* A worker times only the work on objects. A program's time is its whole frame. */
const char *time_name(const run_data *run);
/* A sentence on whether object time holds the rest of a frame. */
const char *object_time_scope(const run_data *run);
const char *backend_word(const run_data *run);
/* A column's or panel's name for the metric. */
const char *metric_name(const run_data *run, metric_id id);
const char *goal_name(const advice *given);
/* Such as "add one line to your base class". */
const char *effort_step(effort level);
/* "tied" if the run shows that the setup is close to the best, and "cannot tell" if it only fails to show
 * that it is not. NULL for all others. */
const char *tie_words(const ranked_setup *place);
/* With its first letter made a capital. */
label sentence_case(const char *text);

/* The other setup's level over today's, as both are shown. gain_price differs where a level is tiny. */
double shown_ratio(gain of);

void doc_figure(document *doc, figure of, unit in);
void doc_value(document *doc, double value, unit in);
/* A row's name that links to the case's own part of the page. */
void doc_case(document *doc, const run_data *run, size_t case_index);
/* Three cells: today's figure, the other setup's, and the saving. For memory, the last is how much more it
 * needs. */
void doc_gain(document *doc, gain of, unit in);

#endif
