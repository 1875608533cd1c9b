#include "analyzer/sample/sample.h"

#include <string.h>

#include "analyzer/sample/estimate.h"

/* In waves. A shorter stretch would cost half as much to sample as to replay. */
enum { SHORTEST_STRETCH = 44, MOST_WARMING = 48 };
/* The time before the steady state is measured too if it is more than this part of the launch. */
enum { START_WORTH_MEASURING = 24 };
/* A trace that lacks more of its grid's blocks may have been recorded only in part. */
#define LEAST_PRESENT 0.9
/* Beyond these, the result says that it may be far off. */
#define MOST_MISFIT 0.15
#define HEAVIEST_BLOCK 8.0

typedef struct {
    wm_block_probe probe;
    wm_replay_launch *launch;
    wm_device *own;  /* with the L2 that the launch finds and leaves, if that matters */
    wm_device *test; /* for the measurements */
    uint32_t jobs;
    wm_grid_survey survey;
    wm_sample_estimate estimate;
    uint32_t doubts;
    wm_measurement steady, cold;
} sampler;

/* Warms L2 with blocks from the middle of the stretch, and measures those that follow. */
static wm_status measure_stretch(sampler *s, const wm_stretch_tally *stretch, wm_warming *warming,
                                 wm_error *err)
{
    const uint64_t room = stretch->end - stretch->first - wm_measured_blocks(&s->probe);
    const uint64_t most = WM_MIN(MOST_WARMING * s->probe.wave, room);
    const uint64_t first = stretch->first + (room - most) / 2;
    *warming = (wm_warming){.first = first, .end = first + most, .stops_when_full = true};
    wm_device_cool(s->test);
    WM_TRY(wm_warm_l2(&s->probe, s->test, warming, err));
    wm_measurement_free(&s->steady);
    return wm_measure(&s->probe, s->test, warming->end, s->jobs, &s->steady, err);
}

/* On an empty L2, the launch is taken to begin as the warming did. Otherwise its own first blocks
 * show what it finds there, and its last ones leave what the next launch finds. */
static wm_status add_start(sampler *s, const wm_warming *warming, wm_error *err)
{
    const uint64_t length = warming->end - warming->first, blocks = s->probe.blocks;
    wm_launch_start start = {*warming, s->steady.dirty_before.now, (double)(blocks - length), NULL};
    if (s->own) {
        start.warming = (wm_warming){.end = length};
        WM_TRY(wm_warm_l2(&s->probe, s->own, &start.warming, err));
        start.dirty = wm_l2_dirty_sectors(wm_device_l2(s->own)).now;
        WM_TRY(wm_warm_l2(&s->probe, s->own,
                          &(wm_warming){.first = WM_MAX(blocks - length, length), .end = blocks},
                          err));
    }
    if (length * START_WORTH_MEASURING > blocks) {
        wm_device_cool(s->test);
        WM_TRY(wm_measure(&s->probe, s->test, warming->end, s->jobs, &s->cold, err));
        start.cold = &s->cold;
    }
    wm_estimate_start(&s->estimate, &start, &s->steady);
    return WM_OK;
}

static bool has_enough_blocks(const sampler *s)
{
    for (uint32_t i = 0; i < s->survey.stretch_count; i++) {
        const wm_stretch_tally *stretch = &s->survey.stretches[i];
        if (stretch->blocks < LEAST_PRESENT * (double)(stretch->end - stretch->first))
            return false;
    }
    return true;
}

/* Counts have to fit 64 bits, also as bytes and as cycles. */
static wm_status check_size(const sampler *s, wm_error *err)
{
    const wm_launch *tables = &s->probe.kernel->launch;
    double count = 0;
    for (uint32_t i = 0; i < s->survey.stretch_count; i++) {
        const wm_load load = wm_load_of_tally(tables, &s->survey.stretches[i]);
        count += WM_MAX(load.blocks, WM_MAX(load.instructions, load.transactions));
    }
    if (count <= 0x1p55)
        return WM_OK;
    return wm_fail(err, WM_ERR_LIMIT,
                   "%.200s: the launch has about %.1e blocks, instructions or transactions, and a "
                   "result holds at most 2^55. Make the grid smaller.",
                   tables->name, count);
}

/* Leaves the launch's `sampling` zero if it has to be replayed in full after all. */
static wm_status sample(sampler *s, wm_error *err)
{
    const uint64_t stretches = s->probe.blocks / s->probe.wave / SHORTEST_STRETCH;
    WM_TRY(wm_grid_survey_take(&s->probe, (uint32_t)WM_MIN(stretches, WM_MOST_STRETCHES),
                               &s->survey, err));
    if (!has_enough_blocks(s))
        return WM_OK;
    WM_TRY(check_size(s, err));
    for (uint32_t i = 0; i < s->survey.stretch_count; i++) {
        const wm_stretch_tally *stretch = &s->survey.stretches[i];
        wm_warming warming;
        WM_TRY(measure_stretch(s, stretch, &warming, err));
        /* A launch that does not fill L2 may live on what an earlier one left anywhere in it. */
        if (i == 0 && ((s->own && !warming.is_full) || s->steady.inner_blocks <= 0))
            return WM_OK;
        wm_counts_scale_up(stretch, &s->steady, s->launch);
        wm_estimate_add(&s->estimate, s->probe.gpu, stretch, &s->steady);
        s->doubts |= wm_l1_is_still_warming(&s->steady) ? WM_DOUBT_COLD_L1 : 0;
        if (i == 0)
            WM_TRY(add_start(s, &warming, err));
    }
    wm_estimate_finish(&s->estimate, s->probe.gpu, s->launch);
    s->doubts |= s->estimate.misfit > MOST_MISFIT || s->survey.heaviest > HEAVIEST_BLOCK
                     ? WM_DOUBT_UNEVEN
                     : 0;
    s->launch->sampling = (wm_sampling){true, s->doubts};
    return WM_OK;
}

static wm_status set_up_and_sample(sampler *s, wm_error *err)
{
    wm_block_probe *probe = &s->probe;
    wm_status status = s->test && wm_cost_table_init(&probe->costs, probe->gpu, wm_best_isa())
                           ? probe->kernel->open_reader(probe->kernel, &probe->reader, err)
                           : wm_fail_memory(err);
    if (status == WM_OK) {
        status = sample(s, err);
        probe->reader->close(probe->reader);
    }
    wm_cost_table_free(&probe->costs);
    wm_grid_survey_free(&s->survey);
    wm_measurement_free(&s->steady);
    wm_measurement_free(&s->cold);
    return status;
}

static uint64_t wave_of(const wm_gpu *gpu, const wm_replay_launch *launch)
{
    return (uint64_t)gpu->sms * launch->occupancy.blocks_per_sm;
}

bool wm_is_worth_sampling(const wm_gpu *gpu, const wm_replay_launch *launch)
{
    return wm_dim3_volume(launch->kernel->launch.grid) >= SHORTEST_STRETCH * wave_of(gpu, launch);
}

wm_status wm_sample_launch(wm_device *device, wm_replay_launch *launch, wm_sample_mode mode,
                           uint32_t jobs, wm_error *err)
{
    const wm_gpu *gpu = wm_device_l2(device)->gpu;
    const wm_kernel *kernel = launch->kernel;
    sampler s = {.probe = {.gpu = gpu,
                           .launch = launch,
                           .kernel = kernel,
                           .blocks = wm_dim3_volume(kernel->launch.grid),
                           .wave = wave_of(gpu, launch)},
                 .launch = launch,
                 .own = mode == WM_SAMPLE_WARM ? device : NULL,
                 .test = mode == WM_SAMPLE_WARM ? wm_device_new(gpu) : device,
                 .jobs = jobs};
    const wm_status status = set_up_and_sample(&s, err);
    if (s.own)
        wm_device_free(s.test);
    if (status != WM_OK || launch->sampling.is_sampled)
        return status;
    if (!s.own)
        wm_device_cool(device);
    memset(launch->worst, 0, kernel->launch.sites.count * sizeof(const wm_request *));
    return WM_OK;
}
