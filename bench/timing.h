/* What the parts of the benchmark share. The two sides of a ratio take turns and their times are
 * added up, so that a machine whose speed drifts treats both alike. */
#ifndef WM_BENCH_TIMING_H
#define WM_BENCH_TIMING_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tests/support/runs.h"

static inline _Noreturn void give_up(const wm_error *err)
{
    fprintf(stderr, "bench: %s\n", err->message);
    exit(EXIT_FAILURE);
}

static inline double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double time_run(run_verb *verb, const char *workload, const char *options, uint32_t jobs);

void bench_executor(void);
void bench_floor(void);
void bench_start(void);
/* `megabytes` is the size of the trace whose peak memory is taken. */
void bench_traces(uint32_t megabytes);

#endif
