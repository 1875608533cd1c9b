/* Floats of any format, rounded in any direction. It is done with integers, so that the CPU's own
 * rounding mode stays as it is. */
#ifndef WM_GEN_IR_ROUNDING_H
#define WM_GEN_IR_ROUNDING_H

#include "gen/ir/arithmetic.h"

/* digits * 2^exponent. If digits were lost, there are plenty left and the last of them is set. */
typedef struct {
    wm_uint128 digits;
    int32_t exponent;
    bool negative;
} wm_unrounded;

/* All operands are finite. Those of a quotient and a root are not zero, nor is a root's negative.
 */
wm_unrounded wm_unrounded_fma(double x, double y, double z, uint32_t mode);
wm_unrounded wm_unrounded_quotient(double x, double y);
wm_unrounded wm_unrounded_root(double x);

/* The bits of a float type. Of the mode's flags, these heed WM_MODE_FLUSH and WM_MODE_FINITE. */
uint64_t wm_float_round(wm_type type, uint32_t mode, wm_unrounded value);
uint64_t wm_float_encode(wm_type type, uint32_t mode, double value);
double wm_float_decode(wm_type type, uint32_t mode, uint64_t bits);
/* A quiet NaN with another's sign, and as much of its payload as fits. */
uint64_t wm_float_carry_nan(wm_type type, wm_type from, uint64_t bits);

#endif
