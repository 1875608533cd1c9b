#include "tests/support/model_errors.h"

#include <math.h>
#include <stdio.h>

/* Below this many sectors, a launch's own code and parameters dominate L2's counters. */
enum { FEWEST_L2_SECTORS = 4096 };

static double hit_points(uint64_t hits, uint64_t lookups, uint64_t real_hits, uint64_t real_lookups,
                         uint64_t fewest)
{
    /* The L2 counter can pass 100%. */
    const double rate = fmin((double)real_hits / (double)WM_MAX(real_lookups, fewest), 1);
    return 100 * fabs((double)hits / (double)WM_MAX(lookups, fewest) - rate);
}

void add_errors(model_errors *sum, const wm_totals *got, const measurements *row)
{
    const uint64_t real_ns = measured(row, "hw_time_ns");
    if (sum->rows++ == 0 || got->time_ns < sum->least_estimate) {
        sum->least_estimate = got->time_ns;
        sum->picked_ns = 0;
        sum->picks = 0;
    }
    if (got->time_ns == sum->least_estimate) {
        sum->picked_ns += (double)real_ns;
        sum->picks++;
    }
    sum->least_measured = sum->rows == 1 ? real_ns : WM_MIN(sum->least_measured, real_ns);
    sum->l1_points +=
        hit_points(got->l1_load_hits, got->global_load_sectors, measured(row, "hw_load_hits"),
                   measured(row, "hw_load_sectors"), 1);
    sum->l2_points +=
        hit_points(got->l2_read_hits, got->l2_read_sectors, measured(row, "hw_l2_read_hits"),
                   measured(row, "hw_l2_read_sectors"), FEWEST_L2_SECTORS);
    sum->time_percent += 100 * fabs((double)got->time_ns / (double)real_ns - 1);
}

double regret_of(const model_errors *group)
{
    return 100 * (group->picked_ns / group->picks / (double)group->least_measured - 1);
}

void print_error_heading(void)
{
    printf("\n%-22s %8s %9s %9s %7s %9s\n", "group", "launches", "L1 points", "L2 points", "time %",
           "regret %");
}

void print_errors(const char *name, const model_errors *sum, double regret)
{
    printf("%-22s %8u %9.2f %9.1f %7.1f %9.1f\n", name, sum->rows, sum->l1_points / sum->rows,
           sum->l2_points / sum->rows, sum->time_percent / sum->rows, regret);
}
