#include "harness/stats/statistics.h"

#include <stdlib.h>

static int compare_numbers(const void *left, const void *right) {
    const double one = *(const double *)left;
    const double other = *(const double *)right;
    return (one < other) - (one > other);
}

void sort_descending(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_numbers);
}

static size_t sort_known(double *values, size_t count) {
    size_t known = 0;
    for (size_t index = 0; index < count; ++index) {
        if (!isnan(values[index])) {
            values[known++] = values[index];
        }
    }
    sort_descending(values, known);
    return known;
}

double median(double *values, size_t count) {
    const size_t known = sort_known(values, count);
    return known == 0 ? NAN : (values[(known - 1) / 2] + values[known / 2]) / 2;
}

estimate estimate_trimmed(double *values, size_t count) {
    const size_t known = sort_known(values, count);
    if (known == 0) {
        return (estimate){NAN, NAN, NAN};
    }
    const size_t cut = known / 5;
    const double kept = (double)(known - 2 * cut);
    double sum = 0;
    for (size_t index = cut; index < known - cut; ++index) {
        sum += values[index];
    }
    if (known < FEWEST_ROUNDS) {
        return (estimate){sum / kept, NAN, NAN};
    }
    /* For the variance, the values that were cut count as the nearest that was kept. */
    const double greatest = values[cut];
    const double least = values[known - cut - 1];
    const double centre = (sum + (double)cut * (least + greatest)) / (double)known;
    double squares = 0;
    for (size_t index = 0; index < known; ++index) {
        const double distance = fmin(fmax(values[index], least), greatest) - centre;
        squares += distance * distance;
    }
    const double variance = squares / (kept * (kept - 1));
    return (estimate){sum / kept, variance, variance * variance / (kept - 1)};
}

void estimate_add(estimate *sum, estimate term, double weight) {
    const double square = weight * weight;
    sum->mean += weight * term.mean;
    sum->variance += square * term.variance;
    sum->welch_divisor += square * square * term.welch_divisor;
}

/* The regularised incomplete beta function, by its power series on the side where that converges fast. */
static double incomplete_beta(double x, double a, double b) {
    if (x > 0.5) {
        return 1 - incomplete_beta(1 - x, b, a);
    }
    double sum = 1;
    double term = 1;
    for (unsigned index = 0; term > sum * 1e-15; ++index) {
        term *= x * (a + b + index) / (a + 1 + index);
        sum += term;
    }
    return sum / a * exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b));
}

static double student_tails(double t, double degrees) {
    return incomplete_beta(degrees / (degrees + t * t), degrees / 2, 0.5);
}

double student_quantile(double risk, double degrees) {
    degrees =
        fmin(fmax(degrees, 1), 1000); /* more would change the answer by 0.1%, and overflow the series */
    double low = 0;
    double high = 1;
    while (student_tails(high, degrees) > risk) {
        low = high;
        high *= 2;
    }
    for (int step = 0; step < 20; ++step) {
        const double middle = (low + high) / 2;
        *(student_tails(middle, degrees) > risk ? &low : &high) = middle;
    }
    return high;
}

figure estimate_figure(estimate of, double risk) {
    double reach = of.variance; /* right for 0 and for NaN */
    if (of.variance > 0) {
        const double degrees = of.variance * of.variance / of.welch_divisor; /* Welch and Satterthwaite's */
        reach = student_quantile(risk, degrees) * sqrt(of.variance);
    }
    return (figure){of.mean, of.mean - reach, of.mean + reach};
}

figure estimate_exp(estimate of, double risk) {
    const figure logarithm = estimate_figure(of, risk);
    return (figure){exp(logarithm.value), exp(logarithm.low), exp(logarithm.high)};
}
