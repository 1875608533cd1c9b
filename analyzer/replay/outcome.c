/* Adds up what the threads have counted for a launch, and names what held it back. */
#include "analyzer/replay/state.h"

typedef struct {
    wm_sm_work sms;
    wm_l2_work l2;
    uint64_t issue_ticks, running_cycles, unit_cycles[WM_UNIT_COUNT];
} sums;

static void add_runs(const wm_run_timing *timings, wm_replay_launch *launch, sums *all)
{
    for (size_t i = 0; i < launch->kernel->launch.runs.count; i++) {
        const wm_run_timing *run = &timings[i + 1];
        const uint64_t count = run->counts.count;
        launch->runs[i].count += count;
        launch->runs[i].lanes += run->counts.lanes;
        for (uint32_t pipe = 0; pipe < WM_CLASS_COUNT; pipe++)
            launch->instructions += count * launch->kernel->launch.runs.items[i].counts[pipe];
        all->issue_ticks += count * run->issue_ticks;
        all->running_cycles += count * run->cycles;
        for (uint32_t unit = 0; unit < WM_UNIT_COUNT; unit++)
            all->unit_cycles[unit] += count * run->unit_cycles[unit];
    }
}

static void add_worker(const wm_worker *w, uint32_t number, wm_replay_launch *launch, sums *all)
{
    const wm_launch_view *context = &w->context.launches[number];
    const wm_l2_work *l2 = &w->l2_work[number];
    for (size_t site = 0; site < launch->kernel->launch.sites.count; site++)
        wm_site_counts_add(&launch->sites[site], &context->counts[site]);
    add_runs(context->runs, launch, all);
    all->sms.pipe_ticks += context->work.pipe_ticks;
    all->sms.constant_cycles += context->work.constant_cycles;
    all->sms.lifetimes += context->work.lifetimes;
    all->sms.ready_cycles += context->work.ready_cycles;
    all->sms.barrier_cycles += context->work.barrier_cycles;
    all->l2.slice_ticks += l2->slice_ticks;
    all->l2.atomic_ticks += l2->atomic_ticks;
    all->l2.dram_ticks += l2->dram_ticks;
    launch->dram_read_sectors += l2->dram_read_sectors;
    launch->dram_write_sectors += l2->dram_write_sectors;
}

static void find_busy_times(const wm_replay_state *r, const wm_dispatch *dispatch, const sums *all,
                            uint64_t *busy_ns)
{
    const wm_gpu *gpu = r->gpu;
    const uint64_t sms = WM_MAX(WM_MIN(dispatch->started, r->sm_count), 1);
    const uint64_t slices = (uint64_t)r->l2->pair_count * gpu->l2_partitions;
    uint64_t unit_cycles = 0;
    for (uint32_t unit = 0; unit < WM_UNIT_COUNT; unit++)
        unit_cycles = WM_MAX(unit_cycles, all->unit_cycles[unit]);
    const uint64_t ticks[WM_RESOURCE_COUNT] = {
        [WM_RESOURCE_STARTS] = dispatch->started * r->dispatcher.interval,
        [WM_RESOURCE_ISSUE] = all->issue_ticks / sms / gpu->schedulers,
        [WM_RESOURCE_MATH] = unit_cycles / sms / gpu->schedulers * WM_TICKS_PER_CYCLE,
        [WM_RESOURCE_PIPE] =
            WM_MAX(all->sms.pipe_ticks, all->sms.constant_cycles * WM_TICKS_PER_CYCLE) / sms,
        [WM_RESOURCE_L2] = all->l2.slice_ticks / slices,
        [WM_RESOURCE_ATOMICS] = WM_MIN(all->l2.atomic_ticks, wm_l2_busiest_atomic_ticks(r->l2)),
        [WM_RESOURCE_DRAM] =
            all->l2.dram_ticks / slices * 1000 / (1000 - gpu->dram_refresh_permille)};
    for (uint32_t resource = 0; resource < WM_RESOURCE_COUNT; resource++)
        busy_ns[resource] = wm_ns_of_cycles(gpu, ticks[resource] / WM_TICKS_PER_CYCLE);
}

/* A resource that is busy for 60% of the time explains it: barriers and waves leave it idle between
 * bursts. Blocks queue to start only when they need nearly all of the time. */
const char *wm_name_bottleneck(const uint64_t *busy_ns, uint64_t running_ns, uint64_t launch_ns)
{
#define AS_NAME(id, key, name) name,
    static const char *const names[] = {WM_RESOURCES(AS_NAME)};
    if (running_ns < launch_ns)
        return "kernel launch";
    uint32_t busiest = busy_ns[WM_RESOURCE_STARTS] * 100 >= running_ns * 85 ? WM_RESOURCE_STARTS
                                                                            : WM_RESOURCE_ISSUE;
    for (uint32_t resource = WM_RESOURCE_ISSUE; resource < WM_RESOURCE_COUNT; resource++)
        busiest = busy_ns[resource] > busy_ns[busiest] ? resource : busiest;
    return busy_ns[busiest] * 100 >= running_ns * 60 ? names[busiest] : "latency";
}

void wm_sum_up(const wm_replay_state *r, uint32_t launch)
{
    const wm_gpu *gpu = r->gpu;
    const wm_dispatch *dispatch = &r->dispatcher.at[r->window ? 0 : launch];
    const uint64_t end = r->ends[r->window ? 0 : launch];
    wm_replay_launch *outcome = &r->launches[launch];
    wm_timing *timing = &outcome->timing;
    sums all = {0};
    outcome->instructions = outcome->dram_read_sectors = outcome->dram_write_sectors = 0;
    for (uint32_t member = 0; member < r->worker_count; member++)
        for (uint32_t part = launch; part < wm_parts_end(r, launch); part++)
            add_worker(r->workers[member], part, outcome, &all);
    const uint64_t accounted = all.running_cycles + all.sms.ready_cycles + all.sms.barrier_cycles;
    *timing = (wm_timing){
        .start_ns = wm_ns_of_cycles(gpu, dispatch->ready),
        .tail_ns = wm_ns_of_cycles(gpu, end - dispatch->last_start),
        .warp_cycles = {[WM_WARP_RUNNING] = all.running_cycles,
                        [WM_WARP_READY] = all.sms.ready_cycles,
                        [WM_WARP_MEMORY] = all.sms.lifetimes - WM_MIN(accounted, all.sms.lifetimes),
                        [WM_WARP_BARRIER] = all.sms.barrier_cycles},
        .sm_cycles = dispatch->sm_cycles};
    find_busy_times(r, dispatch, &all, timing->busy_ns);
    const uint64_t running_ns = wm_ns_of_cycles(gpu, end) - timing->start_ns;
    outcome->time_ns = gpu->launch_ns + running_ns;
    outcome->bottleneck = wm_name_bottleneck(timing->busy_ns, running_ns, gpu->launch_ns);
}

bool wm_gather_worst(const wm_replay_state *r, uint32_t launch)
{
    wm_replay_launch *outcome = &r->launches[launch];
    const wm_launch *tables = &outcome->kernel->launch;
    const uint32_t parts = wm_parts_end(r, launch) - launch;
    for (size_t site = 0; site < tables->sites.count; site++) {
        const wm_made_request *worst = NULL;
        for (uint32_t i = 0; i < r->worker_count * parts; i++) {
            const wm_worst_requests *seen =
                &r->workers[i / parts]->context.launches[launch + i % parts].worst;
            const wm_made_request *request = &seen->at[site].request;
            if (seen->failed)
                return false;
            if (request->shape && (!worst || wm_is_worse(request, worst)))
                worst = request;
        }
        if (!worst)
            continue;
        outcome->worst[site] =
            wm_describe_request(outcome->arena, r->gpu, tables, &tables->sites.items[site], worst);
        if (!outcome->worst[site])
            return false;
    }
    return true;
}
