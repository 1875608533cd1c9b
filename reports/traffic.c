#include "reports/traffic.h"

#include <math.h>

#include "result/figures.h"

static wm_traffic_level requested(const wm_gpu_result *gpu, const wm_kernel_result *kernel)
{
    wm_traffic_level level = {"Requested", {0}, NAN};
    for (size_t i = 0; i < kernel->site_count; i++) {
        const wm_site_result *site = &kernel->sites[i];
        const wm_op op = wm_plain_op(site->op);
        const wm_flow flow = op == WM_OP_LOAD    ? WM_FLOW_READ
                             : op == WM_OP_STORE ? WM_FLOW_WRITTEN
                                                 : WM_FLOW_ATOMIC;
        if (wm_space_is_cached(site->space))
            level.bytes[flow] += (double)wm_site_figures(gpu, site).bytes_requested;
    }
    return level;
}

/* Constants have a cache of their own. */
static double l1_hit_rate(const wm_kernel_result *kernel)
{
    uint64_t hits = 0;
    uint64_t lookups = 0;
    for (size_t i = 0; i < kernel->site_count; i++)
        if (kernel->sites[i].space != WM_SPACE_CONSTANT) {
            hits += kernel->sites[i].counts.l1_hits;
            lookups += kernel->sites[i].counts.l1_lookups;
        }
    return wm_ratio(hits, lookups);
}

static double bytes_of(uint64_t sectors)
{
    return (double)sectors * WM_SECTOR_BYTES;
}

static bool is_reached(const wm_traffic_level *level)
{
    return level->bytes[WM_FLOW_READ] + level->bytes[WM_FLOW_WRITTEN] +
               level->bytes[WM_FLOW_ATOMIC] >
           0;
}

wm_traffic wm_traffic_of(const wm_gpu_result *gpu, const wm_kernel_result *kernel)
{
    const wm_totals *t = &kernel->totals;
    const wm_traffic_level l1 = {
        "L1",
        {bytes_of(t->global_load_sectors) + bytes_of(t->local_load_sectors) +
             bytes_of(t->texture_sectors),
         bytes_of(t->global_store_sectors) + bytes_of(t->local_store_sectors),
         bytes_of(t->global_atomic_sectors)},
        l1_hit_rate(kernel)};
    const wm_traffic_level l2 = {"L2",
                                 {bytes_of(t->l2_read_sectors), bytes_of(t->l2_write_sectors),
                                  bytes_of(t->l2_atomic_sectors)},
                                 wm_ratio(t->l2_read_hits, t->l2_read_sectors)};
    const wm_traffic_level dram = {
        "DRAM", {bytes_of(t->dram_read_sectors), bytes_of(t->dram_write_sectors)}, NAN};
    wm_traffic traffic = {.requested = requested(gpu, kernel)};
    if (!is_reached(&l1) && !is_reached(&l2) && !is_reached(&dram))
        return traffic;
    /* A result that was saved without L1's size shows by its lookups that there is one. */
    if (kernel->occupancy.l1_bytes || !isnan(l1.hit_rate))
        traffic.levels[traffic.count++] = l1;
    if (is_reached(&l2))
        traffic.levels[traffic.count++] = l2;
    traffic.levels[traffic.count++] = dram;
    return traffic;
}
