#include "analyzer/sample/measure.h"

#include <stdlib.h>

/* The first wave starts all at once with empty L1s, and the last has the GPU to itself. */
enum { WAVES_BEFORE = 2, WAVES_AFTER = 1 };
/* On a GPU with few SMs chance evens out less in a wave, so it gets more of them. */
enum { FEWEST_INNER_WAVES = 4, MOST_INNER_WAVES = 16, INNER_SM_WAVES = 256 };

/* L1 has settled if the last wave's hits and misses are both this close to those of the inner ones,
 * or its miss rate has fallen by too little to matter. */
#define SETTLED 0.03
#define LEAST_FALL 0.003

/* Whole planes or rows of the grid if they fit, so that each edge has its share. */
static uint64_t inner_length(const wm_block_probe *probe)
{
    const wm_dim3 grid = probe->kernel->launch.grid;
    const uint64_t waves = WM_MAX(INNER_SM_WAVES / probe->gpu->sms, FEWEST_INNER_WAVES);
    const uint64_t length = WM_MIN(waves, MOST_INNER_WAVES) * probe->wave;
    const uint64_t plane = (uint64_t)grid.x * grid.y;
    const uint64_t unit = plane <= length ? plane : grid.x <= length ? grid.x : 1;
    return (length + unit / 2) / unit * unit;
}

uint64_t wm_measured_blocks(const wm_block_probe *probe)
{
    return (uint64_t)(WAVES_BEFORE + WAVES_AFTER) * probe->wave + inner_length(probe);
}

static bool make_part(const wm_replay_launch *launch, wm_replay_launch *part)
{
    const wm_launch *tables = &launch->kernel->launch;
    *part = *launch;
    part->arena = NULL;
    part->sites = calloc(tables->sites.count + 1, sizeof *part->sites);
    part->runs = calloc(tables->runs.count + 1, sizeof *part->runs);
    return part->sites && part->runs;
}

/* Blocks start in bursts, so the mean of a whole wave's starts is compared with another's. */
static double cycles_per_block(const wm_window *window, uint64_t wave)
{
    const uint64_t from = (uint64_t)(WAVES_BEFORE - 1) * wave;
    if (window->started <= from + wave)
        return 0;
    const uint64_t distance = window->started - wave - from;
    uint64_t sum = 0;
    for (uint64_t i = from; i < from + wave; i++)
        sum += window->starts[i + distance] - window->starts[i];
    return (double)sum / (double)wave / (double)distance;
}

wm_status wm_measure(const wm_block_probe *probe, wm_device *device, uint64_t first, uint32_t jobs,
                     wm_measurement *measurement, wm_error *err)
{
    const uint64_t length = wm_measured_blocks(probe);
    const wm_dirty_sectors dirty_before = wm_l2_dirty_sectors(wm_device_l2(device));
    wm_window window = {.first = first,
                        .end = first + length,
                        .inner_first = first + (uint64_t)WAVES_BEFORE * probe->wave,
                        .inner_end = first + length - WAVES_AFTER * probe->wave,
                        .starts = calloc(length, sizeof *window.starts)};
    wm_replay_launch parts[WM_WINDOW_PARTS] = {0};
    bool made = window.starts != NULL;
    for (uint32_t i = 0; made && i < WM_WINDOW_PARTS; i++)
        made = make_part(probe->launch, &parts[i]);
    parts[WM_WHOLE_WINDOW].arena = probe->launch->arena;
    const wm_status status =
        made ? wm_replay_window(device, &window, parts, jobs, err) : wm_fail_memory(err);
    *measurement = (wm_measurement){.whole = parts[WM_WHOLE_WINDOW],
                                    .inner = parts[WM_INNER_WINDOW],
                                    .last = parts[WM_END_OF_WINDOW],
                                    .blocks = (double)window.started,
                                    .inner_blocks = (double)window.inner_started,
                                    .ns_per_block = cycles_per_block(&window, probe->wave) * 1000 /
                                                    probe->gpu->clock_mhz,
                                    .dirty_before = dirty_before,
                                    .dirty_after = wm_l2_dirty_sectors(wm_device_l2(device))};
    free(window.starts);
    return status;
}

/* Of the sectors that loads ask L1 for. */
static double l1_miss_rate(const wm_replay_launch *part)
{
    uint64_t lookups = 0, hits = 0;
    for (size_t i = 0; i < part->kernel->launch.sites.count; i++) {
        lookups += part->sites[i].l1_lookups;
        hits += part->sites[i].l1_hits;
    }
    return lookups ? 1 - (double)hits / (double)lookups : 1;
}

bool wm_l1_is_still_warming(const wm_measurement *measurement)
{
    const double before = l1_miss_rate(&measurement->inner);
    const double fall = before - l1_miss_rate(&measurement->last);
    return fall > LEAST_FALL && fall > SETTLED * WM_MIN(before, 1 - before);
}

void wm_measurement_free(wm_measurement *measurement)
{
    free(measurement->whole.sites);
    free(measurement->whole.runs);
    free(measurement->inner.sites);
    free(measurement->inner.runs);
    free(measurement->last.sites);
    free(measurement->last.runs);
    *measurement = (wm_measurement){0};
}
