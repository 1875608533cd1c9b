/* Builds the SMs and threads for a replay, and takes them down again. */
#include <stdlib.h>

#include "analyzer/replay/census.h"
#include "analyzer/replay/state.h"

/* How far a warp that is not blocked may get ahead of its SM's clock. Under round-robin it is the
 * scheduler's finest step, so that the warp gives way after each run. */
enum { GREEDY_TURN_CYCLES = 64, SHORTEST_TURN_CYCLES = WM_WHEEL_CYCLES };

struct wm_device {
    const wm_gpu *gpu;
    wm_l2 l2;
};

wm_device *wm_device_new(const wm_gpu *gpu)
{
    wm_device *device = calloc(1, sizeof *device);
    if (!device)
        return NULL;
    device->gpu = gpu;
    if (wm_l2_init(&device->l2, gpu))
        return device;
    wm_device_free(device);
    return NULL;
}

void wm_device_cool(wm_device *device)
{
    wm_l2_empty(&device->l2);
}

const wm_l2 *wm_device_l2(const wm_device *device)
{
    return &device->l2;
}

void wm_device_free(wm_device *device)
{
    if (device)
        wm_l2_free(&device->l2);
    free(device);
}

static wm_status open_launch(const wm_gpu *gpu, const wm_replay_launch *launch,
                             wm_launch_view *context, wm_error *err)
{
    const wm_kernel *kernel = launch->kernel;
    context->of = launch;
    context->sites = kernel->launch.sites.items;
    context->runs = wm_time_runs(&kernel->launch, gpu);
    context->counts = calloc(kernel->launch.sites.count + 1, sizeof *context->counts);
    if (!wm_cost_table_init(&context->costs, gpu, wm_best_isa()) || !context->counts ||
        !context->runs || !wm_worst_init(&context->worst, launch))
        return wm_fail_memory(err);
    return kernel->open_reader(kernel, &context->reader, err);
}

static void close_launch(wm_launch_view *context)
{
    if (context->reader)
        context->reader->close(context->reader);
    wm_cost_table_free(&context->costs);
    wm_worst_free(&context->worst);
    free(context->counts);
    free(context->runs);
}

static wm_status hire(wm_replay_state *r, uint32_t member, wm_error *err)
{
    wm_worker *w = r->workers[member] = calloc(1, sizeof *w);
    if (!w)
        return wm_fail_memory(err);
    wm_sm_context *context = &w->context;
    wm_crossbar *crossbar = &context->l1.crossbar;
    w->first_sm = r->sm_count * member / r->worker_count;
    w->end_sm = r->sm_count * (member + 1) / r->worker_count;
    context->gpu = context->l1.gpu = r->gpu;
    context->turn_cycles =
        r->gpu->scheduler == WM_ROUND_ROBIN ? SHORTEST_TURN_CYCLES : GREEDY_TURN_CYCLES;
    context->pipe_delay_ticks = WM_TICKS_PER_CYCLE * r->gpu->pipe_delay_permille / 1000;
    for (uint32_t slot = 0; slot < WM_SM_WARPS; slot++)
        context->warps_of[slot % r->gpu->schedulers] |= UINT64_C(1) << slot;
    wm_l1_hash_init(&context->l1.hash);
    crossbar->pair_count = r->l2->pair_count;
    for (uint32_t pair = 0; pair < crossbar->pair_count; pair++)
        crossbar->server_of[pair] = (uint8_t)(pair * r->worker_count / crossbar->pair_count);
    context->ends = malloc((size_t)(w->end_sm - w->first_sm) * WM_SM_WARPS * sizeof *context->ends);
    context->launches = calloc(r->launch_count, sizeof *context->launches);
    if (!context->ends || !context->launches)
        return wm_fail_memory(err);
    for (uint32_t i = 0; i < r->launch_count; i++) {
        w->l2_work[i].watcher = r->launches[i].l2_watcher;
        WM_TRY(open_launch(r->gpu, &r->launches[i], &context->launches[i], err));
    }
    return WM_OK;
}

static wm_status set_up(wm_replay_state *r, uint32_t jobs, wm_error *err)
{
    for (const wm_replay_launch *launch = r->launches; launch < r->launches + r->launch_count;
         launch++) {
        r->sm_count = (uint32_t)WM_MIN(r->gpu->sms,
                                       r->sm_count + wm_dim3_volume(launch->kernel->launch.grid));
        jobs = launch->l1_watcher || launch->l2_watcher || launch->warp_watcher ? 1 : jobs;
    }
    r->sm_count = WM_MAX(r->sm_count, 1);
    r->sms = malloc(r->sm_count * sizeof *r->sms);
    for (uint32_t at = 0; r->sms && at < r->sm_count; at++)
        memset(&r->sms[at], 0, offsetof(wm_sm, named));
    r->awake = calloc(r->sm_count, sizeof(wm_sm *));
    r->team = wm_team_new(
        WM_MAX(WM_MIN(WM_MIN(jobs, WM_MAX_WORKERS), r->sm_count / WM_SMS_WORTH_A_THREAD), 1));
    if (!r->sms || !r->awake || !r->team ||
        !wm_dispatcher_init(&r->dispatcher, r->gpu, r->launches, r->launch_count, r->window,
                            r->sm_count))
        return wm_fail_memory(err);
    for (uint32_t at = 0; at < r->sm_count; at++)
        if (!wm_sm_init(&r->sms[at], r->gpu, at))
            return wm_fail_memory(err);
    r->worker_count = wm_team_size(r->team);
    for (uint32_t member = 0; member < r->worker_count; member++)
        WM_TRY(hire(r, member, err));
    return WM_OK;
}

static void dismiss(wm_replay_state *r, wm_worker *w)
{
    wm_sm_context *context = &w->context;
    for (uint32_t at = w->first_sm; at < w->end_sm; at++)
        wm_sm_abandon(&r->sms[at], context);
    for (uint32_t i = 0; context->launches && i < r->launch_count; i++)
        close_launch(&context->launches[i]);
    for (uint32_t server = 0; server < WM_MAX_WORKERS; server++)
        for (uint32_t phase = 0; phase < WM_EPOCH_PHASES; phase++)
            free(context->l1.crossbar.queues[phase][server].items);
    free(context->launches);
    free(context->ends);
    free(w);
}

static void tear_down(wm_replay_state *r)
{
    wm_team_free(r->team);
    for (uint32_t member = 0; member < WM_MAX_WORKERS && r->workers[member]; member++)
        dismiss(r, r->workers[member]);
    for (uint32_t at = 0; r->sms && at < r->sm_count; at++)
        wm_sm_free(&r->sms[at]);
    wm_dispatcher_free(&r->dispatcher);
    free(r->sms);
    free(r->awake);
}

static wm_status run(wm_device *device, wm_replay_launch *launches, uint32_t count,
                     wm_window *window, uint32_t jobs, wm_error *err)
{
    wm_replay_state r = {.gpu = device->gpu,
                         .l2 = &device->l2,
                         .launches = launches,
                         .launch_count = count,
                         .window = window};
    wm_l2_rewind(&device->l2);
    wm_status status = set_up(&r, jobs, err);
    if (status == WM_OK)
        status = wm_run_epochs(&r, err);
    for (uint32_t launch = 0; status == WM_OK && launch < count; launch++) {
        wm_sum_up(&r, launch);
        if (launches[launch].arena && !wm_gather_worst(&r, launch))
            status = wm_fail_memory(err);
    }
    tear_down(&r);
    return status;
}

wm_status wm_replay(wm_device *device, wm_replay_launch *launches, size_t count, uint32_t jobs,
                    wm_error *err)
{
    return count ? run(device, launches, (uint32_t)count, NULL, jobs, err) : WM_OK;
}

wm_status wm_replay_window(wm_device *device, wm_window *window,
                           wm_replay_launch parts[WM_WINDOW_PARTS], uint32_t jobs, wm_error *err)
{
    return run(device, parts, WM_WINDOW_PARTS, window, jobs, err);
}
