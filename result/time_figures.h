/* The figures that follow from a launch's timing. Each is NAN where the result cannot tell. */
#ifndef WM_RESULT_TIME_FIGURES_H
#define WM_RESULT_TIME_FIGURES_H

#include "result/result.h"

extern const char *const wm_resource_names[WM_RESOURCE_COUNT];
extern const char *const wm_warp_state_keys[WM_WARP_STATE_COUNT];

/* The blocks, over those that all SMs hold at once. */
double wm_waves(const wm_kernel_result *kernel);
/* The warps in an SM, on average while it has a block. */
double wm_achieved_warps(const wm_kernel_result *kernel);
double wm_achieved_occupancy(const wm_kernel_result *kernel);
/* Of all warps' time. */
double wm_state_share(const wm_kernel_result *kernel, wm_warp_state state);
double wm_lanes_per_instruction(uint64_t thread_instructions, uint64_t instructions);
/* The launch's time without the fixed cost of launching. */
uint64_t wm_working_ns(const wm_kernel_result *kernel);

typedef struct {
    wm_resource resource; /* the busiest of those that warps give work to */
    double hidden;        /* the share of a warp's waiting in which others keep that busy */
    double warps_needed;  /* in an SM, for it never to idle */
} wm_hiding;

wm_hiding wm_latency_hiding(const wm_kernel_result *kernel);

/* Follows a program's launches in order. Those that were replayed together start when all earlier
 * ones have ended. Zero it to begin. */
typedef struct {
    uint64_t start_ns, end_ns; /* of the latest launch */
    uint64_t replay_start_ns, whole_ns;
} wm_program_clock;

void wm_program_clock_add(wm_program_clock *clock, const wm_kernel_result *kernel);
/* From the start of the first launch to the end of the last. */
uint64_t wm_whole_time(const wm_result *result);

#endif
