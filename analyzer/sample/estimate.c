#include "analyzer/sample/estimate.h"

#include <math.h>

/* Latency has as much say in the time as a resource that is this busy. */
#define LATENCY_SHARE 0.6

static double fourth_power(double x)
{
    return x * x * x * x;
}

static double running_ns(const wm_gpu *gpu, const wm_measurement *m)
{
    return (double)(m->whole.time_ns - gpu->launch_ns);
}

static double dram_sectors(const wm_replay_launch *part)
{
    return (double)(part->dram_read_sectors + part->dram_write_sectors);
}

static double dram_ns_per_sector(const wm_measurement *m)
{
    return wm_quotient((double)m->whole.timing.busy_ns[WM_RESOURCE_DRAM], dram_sectors(&m->whole));
}

/* The share of the time between the first waves and the last. */
static double busy_share(const wm_measurement *m, uint32_t resource)
{
    const double share =
        wm_quotient((double)m->whole.timing.busy_ns[resource], m->ns_per_block * m->blocks);
    return WM_MIN(share, 1);
}

/* What one more sector for DRAM adds to the time: all of its own if DRAM is never idle, and little
 * once there is some slack. */
static double marginal_ns(const wm_measurement *m)
{
    const double say = fourth_power(busy_share(m, WM_RESOURCE_DRAM));
    return dram_ns_per_sector(m) * say * say;
}

/* How many times `seen` goes into `all`, by each measure; by blocks where it has none of that. */
static wm_load times_of(wm_load all, wm_load seen)
{
    const double blocks = wm_quotient(all.blocks, seen.blocks);
#define TIMES(measure, otherwise) (seen.measure > 0 ? all.measure / seen.measure : (otherwise))
    const double stored = TIMES(stored, blocks);
    return (wm_load){blocks,
                     TIMES(instructions, blocks),
                     TIMES(requests, blocks),
                     TIMES(transactions, blocks),
                     TIMES(loaded, stored),
                     stored};
}

static double dram_times(const wm_replay_launch *part, wm_load times)
{
    const double reads = (double)part->dram_read_sectors, writes = (double)part->dram_write_sectors;
    return reads + writes > 0 ? (reads * times.loaded + writes * times.stored) / (reads + writes)
                              : times.blocks;
}

/* By the measure that the resource's work follows. */
static double resource_times(const wm_replay_launch *part, wm_load times, uint32_t resource)
{
    const double by_resource[WM_RESOURCE_COUNT] = {[WM_RESOURCE_STARTS] = times.blocks,
                                                   [WM_RESOURCE_ISSUE] = times.instructions,
                                                   [WM_RESOURCE_MATH] = times.instructions,
                                                   [WM_RESOURCE_PIPE] = times.transactions,
                                                   [WM_RESOURCE_L2] =
                                                       (times.loaded + times.stored) / 2,
                                                   [WM_RESOURCE_ATOMICS] = times.stored,
                                                   [WM_RESOURCE_DRAM] = dram_times(part, times)};
    return by_resource[resource];
}

/* The time follows the work of the busiest resources most. */
static double scale_time(const wm_measurement *m, wm_load times)
{
    double weights = fourth_power(LATENCY_SHARE);
    double sum = weights * times.requests;
    for (uint32_t resource = 0; resource < WM_RESOURCE_COUNT; resource++) {
        const double weight = fourth_power(busy_share(m, resource));
        weights += weight;
        sum += weight * resource_times(&m->inner, times, resource);
    }
    return m->ns_per_block * m->inner_blocks * sum / weights;
}

/* What the whole window leaves to be written back, sooner or later. */
static double dirtied(const wm_measurement *m)
{
    const double sectors =
        (double)m->whole.dram_write_sectors + m->dirty_after.now - m->dirty_before.now;
    return WM_MAX(sectors, 0);
}

static double misfit_of(wm_load times)
{
    const double by_instructions = fabs(wm_quotient(times.instructions, times.blocks) - 1);
    const double by_requests = fabs(wm_quotient(times.requests, times.blocks) - 1);
    return WM_MAX(by_instructions, by_requests);
}

void wm_estimate_add(wm_sample_estimate *estimate, const wm_gpu *gpu,
                     const wm_stretch_tally *stretch, const wm_measurement *steady)
{
    const wm_load all = wm_load_of_tally(&steady->whole.kernel->launch, stretch);
    const wm_load inner = times_of(all, wm_load_of_replay(&steady->inner, steady->inner_blocks));
    const wm_load whole = times_of(all, wm_load_of_replay(&steady->whole, steady->blocks));
    const double reads = (double)steady->inner.dram_read_sectors * inner.loaded;
    const double writes = dirtied(steady) * whole.stored;
    /* The window may have written back a little more or less than it dirtied. */
    const double unwritten = writes - (double)steady->inner.dram_write_sectors * inner.stored;
    const double ns = scale_time(steady, inner) + unwritten * marginal_ns(steady);
    estimate->ns += ns;
    for (uint32_t i = 0; i < WM_RESOURCE_COUNT; i++)
        estimate->busy_ns[i] += i == WM_RESOURCE_DRAM
                                    ? (reads + writes) * dram_ns_per_sector(steady)
                                    : (double)steady->whole.timing.busy_ns[i] *
                                          resource_times(&steady->whole, whole, i);
    const double longer = wm_quotient(ns, steady->ns_per_block * steady->inner_blocks);
    for (uint32_t i = 0; i < WM_WARP_STATE_COUNT; i++)
        estimate->warp_cycles[i] += (double)steady->inner.timing.warp_cycles[i] * longer;
    estimate->sm_cycles +=
        (double)steady->whole.timing.sm_cycles * wm_quotient(ns, running_ns(gpu, steady));
    estimate->dram_reads += reads;
    estimate->dram_writes += writes;
    estimate->ramp_ns = running_ns(gpu, steady) - steady->ns_per_block * steady->blocks;
    estimate->tail_ns = steady->whole.timing.tail_ns;
    const double misfit = misfit_of(inner);
    estimate->misfit = WM_MAX(estimate->misfit, misfit);
}

/* Between two measurements whose traffic differs enough, the time is taken to be in proportion.
 * With only one, DRAM's time for a sector counts as far as DRAM holds the launch back. */
static double price_sector(const wm_measurement *steady, const wm_measurement *cold)
{
    const double own = dram_ns_per_sector(steady);
    const double guess = own * fourth_power(busy_share(steady, WM_RESOURCE_DRAM));
    if (!cold)
        return guess;
    const double warm_sectors = wm_quotient(dram_sectors(&steady->inner), steady->inner_blocks);
    const double more = warm_sectors - wm_quotient(dram_sectors(&cold->inner), cold->inner_blocks);
    if (fabs(more) <= warm_sectors / 8)
        return guess;
    const double slope = (steady->ns_per_block - cold->ns_per_block) / more;
    return WM_MAX(slope, 0);
}

void wm_estimate_start(wm_sample_estimate *estimate, const wm_launch_start *start,
                       const wm_measurement *steady)
{
    const wm_warming *warming = &start->warming;
    const wm_load first = {.blocks = (double)(warming->end - warming->first),
                           .loaded = (double)warming->loaded,
                           .stored = (double)warming->stored};
    const wm_load inner = times_of(first, wm_load_of_replay(&steady->inner, steady->inner_blocks));
    const wm_load whole = times_of(first, wm_load_of_replay(&steady->whole, steady->blocks));
    const double growth =
        wm_quotient(steady->dirty_after.now - steady->dirty_before.now, steady->blocks);
    const double grown = steady->dirty_before.now + WM_MAX(growth, 0) * start->later_blocks;
    const double most = WM_MIN(steady->dirty_before.steady, steady->dirty_after.steady);
    const double unwritten = WM_MIN(grown, most);
    estimate->first_reads =
        (double)warming->dram_read_sectors - (double)steady->inner.dram_read_sectors * inner.loaded;
    estimate->dram_reads += estimate->first_reads;
    const double writes = (double)warming->dram_write_sectors + start->dirty -
                          dirtied(steady) * whole.stored - unwritten;
    estimate->dram_writes += writes;
    estimate->start_ns = (estimate->first_reads + writes) * price_sector(steady, start->cold);
    estimate->busy_ns[WM_RESOURCE_DRAM] +=
        (estimate->first_reads + writes) * dram_ns_per_sector(steady);
}

void wm_estimate_finish(const wm_sample_estimate *estimate, const wm_gpu *gpu,
                        wm_replay_launch *launch)
{
    wm_timing *timing = &launch->timing;
    launch->dram_read_sectors = wm_nearest_count(estimate->dram_reads);
    launch->dram_write_sectors = wm_nearest_count(estimate->dram_writes);
    wm_counts_add_misses(launch, estimate->first_reads);
    uint64_t ns = wm_nearest_count(estimate->ns + estimate->ramp_ns + estimate->start_ns);
    for (uint32_t i = 0; i < WM_RESOURCE_COUNT; i++) {
        timing->busy_ns[i] = wm_nearest_count(estimate->busy_ns[i]);
        ns = WM_MAX(ns, timing->busy_ns[i]);
    }
    const double longer = wm_quotient((double)ns, estimate->ns + WM_MAX(estimate->ramp_ns, 0));
    for (uint32_t i = 0; i < WM_WARP_STATE_COUNT; i++)
        timing->warp_cycles[i] = wm_nearest_count(estimate->warp_cycles[i] * longer);
    timing->sm_cycles =
        wm_nearest_count(estimate->sm_cycles * wm_quotient((double)ns, estimate->ns));
    timing->tail_ns = WM_MIN(estimate->tail_ns, ns);
    launch->time_ns = gpu->launch_ns + ns;
    launch->bottleneck = wm_name_bottleneck(timing->busy_ns, ns, gpu->launch_ns);
}
