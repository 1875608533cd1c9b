#include "gen/ir/series.h"

#include <math.h>
#include <stdint.h>

/* Enough terms for a double's digits, in the ranges that the arguments are reduced to. */
enum { EXPONENTIAL_TERMS = 14, SINE_TERMS = 11, LOGARITHM_TERMS = 11 };

/* e^x - 1 for |x| < 0.35 */
static double exponential_less_one(double x)
{
    double sum = 0;
    for (uint32_t n = EXPONENTIAL_TERMS; n > 0; n--)
        sum = x / n * (1 + sum);
    return sum;
}

static double sine_of_turns(double turns)
{
    const double halves = round(2 * turns);
    const double x = (2 * turns - halves) * M_PI;
    double sum = 1;
    for (uint32_t n = 2 * SINE_TERMS; n > 0; n -= 2)
        sum = 1 - x * x / (n * (n + 1)) * sum;
    return fmod(halves, 2) == 0 ? x * sum : -x * sum;
}

double wm_series_sin(double x)
{
    return x == 0 ? x : sine_of_turns(x / (2 * M_PI));
}

double wm_series_cos(double x)
{
    return sine_of_turns(x / (2 * M_PI) + 0.25);
}

/* ln m is 2 atanh((m - 1) / (m + 1)). */
double wm_series_log2(double x)
{
    if (x <= 0 || !isfinite(x))
        return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    int exponent = 0;
    if (frexp(x, &exponent) < M_SQRT1_2)
        exponent--;
    const double m = ldexp(x, -exponent);
    const double z = (m - 1) / (m + 1);
    double sum = 0;
    for (uint32_t n = LOGARITHM_TERMS; n > 0; n--)
        sum = 1.0 / (2 * n - 1) + z * z * sum;
    return exponent + 2 * z * sum * M_LOG2E;
}

double wm_series_exp2(double x)
{
    if (isnan(x))
        return x;
    const double bounded = fmax(-2000, fmin(x, 2000));
    const double whole = round(bounded);
    return ldexp(1 + exponential_less_one((bounded - whole) * M_LN2), (int)whole);
}

double wm_series_tanh(double x)
{
    if (fabs(x) > 20)
        return copysign(1, x);
    const double grown =
        fabs(x) < 0.17 ? exponential_less_one(2 * x) : wm_series_exp2(2 * x * M_LOG2E) - 1;
    return grown / (grown + 2);
}
