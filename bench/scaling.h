/* What ten times the input costs, for each kind of input along each of its dimensions. */
#ifndef WM_BENCH_SCALING_H
#define WM_BENCH_SCALING_H

/* Runs the probes whose title contains `part`. */
void bench_scaling(const char *part);

#endif
