/* How far the modelled figures are from the rows of launches.csv. */
#ifndef WM_TESTS_MODEL_ERRORS_H
#define WM_TESTS_MODEL_ERRORS_H

#include "result/counters.h"
#include "tests/support/measurements.h"

/* Sums over the rows of one group, which differ only in block shape, or over all rows. */
typedef struct {
    uint32_t rows;
    double l1_points, l2_points, time_percent;
    uint64_t least_estimate, least_measured;
    double picked_ns; /* the measured times of the shapes that tie for the least estimate */
    uint32_t picks;
} model_errors;

void add_errors(model_errors *sum, const wm_totals *got, const measurements *row);
/* For one group: how much slower than its best shape the one that is ranked first runs, in per
 * cent.
 */
double regret_of(const model_errors *group);

void print_error_heading(void);
/* `regret` may be NAN. */
void print_errors(const char *name, const model_errors *sum, double regret);

#endif
