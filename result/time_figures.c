#include "result/time_figures.h"

#include <math.h>

#include "result/figures.h"

#define AS_RESOURCE_NAME(id, key, name) name,
#define AS_STATE_KEY(id, key) key,
const char *const wm_resource_names[WM_RESOURCE_COUNT] = {WM_RESOURCES(AS_RESOURCE_NAME)};
const char *const wm_warp_state_keys[WM_WARP_STATE_COUNT] = {WM_WARP_STATES(AS_STATE_KEY)};

double wm_waves(const wm_kernel_result *kernel)
{
    return wm_ratio(wm_dim3_volume(kernel->grid),
                    (uint64_t)kernel->schedule.sms * kernel->occupancy.blocks_per_sm);
}

static uint64_t all_warp_cycles(const wm_kernel_result *kernel)
{
    uint64_t cycles = 0;
    for (size_t state = 0; state < WM_WARP_STATE_COUNT; state++)
        cycles = wm_capped_sum(cycles, kernel->schedule.timing.warp_cycles[state]);
    return cycles;
}

double wm_achieved_warps(const wm_kernel_result *kernel)
{
    return wm_ratio(all_warp_cycles(kernel), kernel->schedule.timing.sm_cycles);
}

double wm_achieved_occupancy(const wm_kernel_result *kernel)
{
    return wm_achieved_warps(kernel) * wm_ratio(1, kernel->occupancy.max_warps_per_sm);
}

double wm_state_share(const wm_kernel_result *kernel, wm_warp_state state)
{
    return wm_ratio(kernel->schedule.timing.warp_cycles[state], all_warp_cycles(kernel));
}

double wm_lanes_per_instruction(uint64_t thread_instructions, uint64_t instructions)
{
    return thread_instructions ? wm_ratio(thread_instructions, instructions) : NAN;
}

uint64_t wm_working_ns(const wm_kernel_result *kernel)
{
    return kernel->totals.time_ns - WM_MIN(kernel->schedule.launch_ns, kernel->totals.time_ns);
}

/* Of the resource's busy time, each of the resident warps brings an equal part. For the rest of the
 * time that warp waits, and the other warps' parts are what fills its wait. */
wm_hiding wm_latency_hiding(const wm_kernel_result *kernel)
{
    const uint64_t *busy_ns = kernel->schedule.timing.busy_ns;
    wm_resource busiest = WM_RESOURCE_ISSUE;
    for (wm_resource resource = 0; resource < WM_RESOURCE_COUNT; resource++)
        if (resource != WM_RESOURCE_STARTS && busy_ns[resource] > busy_ns[busiest])
            busiest = resource;
    const double time = (double)wm_working_ns(kernel);
    const double busy = fmin((double)busy_ns[busiest], time);
    /* The time of several launches holds gaps between them, which no warp could fill. */
    if (busy == 0 || kernel->launches > 1 || isnan(wm_achieved_warps(kernel)))
        return (wm_hiding){busiest, NAN, NAN};
    const double warps = fmax(wm_achieved_warps(kernel), 1);
    const double own = busy / warps;
    return (wm_hiding){busiest, busy < time ? (busy - own) / (time - own) : 1, warps * time / busy};
}

void wm_program_clock_add(wm_program_clock *clock, const wm_kernel_result *kernel)
{
    if (!kernel->schedule.with_previous)
        clock->replay_start_ns = clock->whole_ns;
    clock->start_ns = wm_capped_sum(clock->replay_start_ns, kernel->schedule.timing.start_ns);
    clock->end_ns = wm_capped_sum(clock->start_ns, kernel->totals.time_ns);
    clock->whole_ns = WM_MAX(clock->whole_ns, clock->end_ns);
}

uint64_t wm_whole_time(const wm_result *result)
{
    wm_program_clock clock = {0};
    for (size_t i = 0; i < result->kernels.count; i++)
        wm_program_clock_add(&clock, &result->kernels.items[i]);
    return clock.whole_ns;
}
