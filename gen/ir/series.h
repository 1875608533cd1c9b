/* The functions that the GPU approximates. The C library's differ in their last place from one CPU
 * to the next, so these use nothing but sums, products and quotients. */
#ifndef WM_GEN_IR_SERIES_H
#define WM_GEN_IR_SERIES_H

double wm_series_sin(double x);
double wm_series_cos(double x);
double wm_series_log2(double x);
double wm_series_exp2(double x);
double wm_series_tanh(double x);

#endif
