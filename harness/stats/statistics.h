/* Estimates from a few rounds, and their intervals. docs/statistics.md gives the reasons. */
#ifndef HARNESS_STATS_STATISTICS_H
#define HARNESS_STATS_STATISTICS_H

#include <math.h>
#include <stddef.h>

constexpr double RISK = 0.05; /* of a 95% interval */

enum { FEWEST_ROUNDS = 3 }; /* for an interval */

/* Zeroed, it is an empty sum. The mean is NaN without data, and the variance without enough of it. */
typedef struct estimate {
    double mean;
    double variance;      /* of the mean */
    double welch_divisor; /* the sum over its terms of variance squared / degrees of freedom */
} estimate;

/* Any of the three is NaN when it is not known. */
typedef struct figure {
    double value, low, high;
} figure;

#define NO_FIGURE ((figure){NAN, NAN, NAN})

/* The mean without the lowest and highest fifth, and Tukey and McLaughlin's variance for it. NaNs are left
 * out. Reorders `values`. */
estimate estimate_trimmed(double *values, size_t count);
/* Adds an independent term. A negative weight makes a difference. */
void estimate_add(estimate *sum, estimate term, double weight);
/* With an interval that misses with probability `risk`. */
figure estimate_figure(estimate of, double risk);
/* The same, for an estimate of a logarithm. */
figure estimate_exp(estimate of, double risk);

/* The t beyond which Student's distribution has `risk` in its two tails together. */
double student_quantile(double risk, double degrees);

void sort_descending(double *values, size_t count);
/* NaN if there are none. Reorders `values`. */
double median(double *values, size_t count);

static inline bool figure_has_interval(figure of) {
    return !isnan(of.low);
}

static inline figure figure_scaled(figure of, double factor) {
    return (figure){of.value * factor, of.low * factor, of.high * factor};
}

#endif
