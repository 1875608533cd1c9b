/* A pattern's or a PTX file's launch as a kernel, for those who look at its events. */
#ifndef WM_TESTS_LAUNCHES_H
#define WM_TESTS_LAUNCHES_H

#include "api/lineup.h"
#include "gen/ir/program.h"

typedef struct {
    wm_kernel *kernel;
    wm_workload *workload;
    wm_options *options;
    wm_task task;
    wm_lineup *lineup;
} open_launch;

/* The arguments are as in runs.h. It leaves the test on failure. */
void launch_open(open_launch *launch, const char *workload, const char *options);
void launch_close(open_launch *launch);

/* For a kernel whose blocks need not run in order: its program, and what of that is needed. */
wm_program launch_program(const open_launch *launch, const bool **needed);

#endif
