#include "analyzer/advice/relaunch.h"

#include "analyzer/advice/rewrite.h"
#include "analyzer/advice/trial.h"
#include "traces/walk.h"

void wm_relauncher_free(wm_relauncher *relauncher)
{
    wm_retiler_free(relauncher->retiler);
}

wm_dim3 wm_threads_wanted(const wm_launch *launch)
{
    const wm_dim3 grid = launch->grid, block = launch->block;
    if (wm_dim3_given(launch->domain) && wm_dim3_equal(wm_dim3_cover(launch->domain, block), grid))
        return launch->domain;
    return wm_dim3_threads(grid, block);
}

static wm_status launch_anew(const wm_relauncher *relauncher, wm_dim3 block, wm_kernel **kernel,
                             wm_error *err)
{
    const wm_sweep_entry *maker = relauncher->maker;
    wm_config config = maker->config;
    config.block = block;
    config.grid = wm_dim3_cover(wm_threads_wanted(&relauncher->kernel->launch), block);
    wm_source *source = NULL;
    WM_TRY(maker->open(maker->subject, &config, &source, err));
    wm_status status = source->next_kernel(source, kernel, err);
    for (size_t i = 0; i < relauncher->position && status == WM_OK && *kernel; i++) {
        (*kernel)->close(*kernel);
        *kernel = NULL;
        status = source->next_kernel(source, kernel, err);
    }
    source->close(source);
    return status;
}

static wm_status generate(const wm_relauncher *relauncher, wm_dim3 block, bool exchanges,
                          wm_relaunch *relaunch, wm_error *err)
{
    const wm_kernel *plain = relauncher->kernel;
    if (!exchanges || !wm_dim3_equal(block, plain->launch.block)) {
        WM_TRY(launch_anew(relauncher, block, &relaunch->under, err));
        plain = relaunch->under;
    }
    /* The options may shape only another of a pattern's kernels. */
    if (!plain || !wm_dim3_equal(plain->launch.block, block))
        return WM_OK;
    if (exchanges)
        return plain->exchange_xy ? plain->exchange_xy(plain, &relaunch->kernel, err) : WM_OK;
    *relaunch = (wm_relaunch){.kernel = relaunch->under};
    return WM_OK;
}

static wm_status retile(wm_relauncher *relauncher, wm_dim3 block, bool exchanges,
                        wm_relaunch *relaunch, wm_error *err)
{
    if (!relauncher->retiler && relauncher->refusal.status == WM_OK) {
        wm_kernel *borrowed = NULL;
        WM_TRY(wm_kernel_rewritten(relauncher->kernel, (wm_rewrite){0}, &borrowed, err));
        if (wm_retiler_new(borrowed, &relauncher->retiler, err) != WM_OK) {
            relauncher->refusal = *err;
            return err->status;
        }
    }
    if (!relauncher->retiler)
        return WM_OK;
    return (exchanges ? wm_retile_exchanged : wm_retile)(
        relauncher->retiler, &(wm_config){.block = block}, &relaunch->kernel, err);
}

wm_status wm_relaunch_open(wm_relauncher *relauncher, wm_dim3 block, bool exchanges,
                           wm_relaunch *relaunch, wm_error *err)
{
    const wm_launch *launch = &relauncher->kernel->launch;
    *relaunch = (wm_relaunch){0};
    if (exchanges && (launch->crosses_lanes || launch->hides_threads))
        return WM_OK;
    wm_status status = relauncher->maker ? generate(relauncher, block, exchanges, relaunch, err)
                                         : retile(relauncher, block, exchanges, relaunch, err);
    if (status == WM_OK && relaunch->kernel)
        status = wm_launch_check_size(relaunch->kernel->launch.grid, relaunch->kernel->launch.block,
                                      err);
    if (status != WM_OK)
        wm_relaunch_close(relaunch);
    return wm_only_rules_out(status) ? WM_OK : status;
}

void wm_relaunch_close(wm_relaunch *relaunch)
{
    if (relaunch->kernel)
        relaunch->kernel->close(relaunch->kernel);
    if (relaunch->under)
        relaunch->under->close(relaunch->under);
    *relaunch = (wm_relaunch){0};
}

/* Sums of hashes, so that the order does not count. */
typedef struct {
    const wm_launch *launch;
    uint64_t written, read, lanes_read;
} footprint;

static wm_status add_requests(void *context, uint64_t block, uint32_t warp, const wm_event *events,
                              uint32_t count, wm_error *err)
{
    (void)block, (void)warp, (void)err;
    footprint *print = context;
    for (const wm_event *event = events; event < events + count; event++) {
        const wm_site *site = event->shape ? &print->launch->sites.items[event->site] : NULL;
        if (!site || site->space != WM_SPACE_GLOBAL)
            continue;
        const bool reads = site->op == WM_OP_LOAD;
        print->lanes_read += reads ? wm_count_bits(event->shape->mask) : 0;
        if (reads && print->written)
            continue;
        uint64_t sum = 0;
        WM_FOR_EACH_BIT (lane, event->shape->mask) {
            const uint64_t hash = wm_hash_add(0, event->address + event->shape->offsets[lane] + 1);
            sum += wm_hash_add(hash, 0) >> 8;
        }
        *(reads ? &print->read : &print->written) += sum;
    }
    return WM_OK;
}

/* The loads are counted too, or a tile's loop that skipped half of its work would pass. */
static wm_status find_work(const wm_kernel *kernel, uint64_t *work, wm_error *err)
{
    footprint print = {.launch = &kernel->launch};
    WM_TRY(wm_kernel_walk(kernel, add_requests, &print, err));
    *work = wm_hash_add(print.written ? print.written : print.read, print.lanes_read);
    return WM_OK;
}

wm_status wm_does_same_work(wm_relauncher *relauncher, const wm_kernel *other, bool *same,
                            wm_error *err)
{
    *same = !relauncher->maker; /* re-tiling keeps each thread's accesses */
    if (*same)
        return WM_OK;
    if (!relauncher->knows_work)
        WM_TRY(find_work(relauncher->kernel, &relauncher->work, err));
    relauncher->knows_work = true;
    uint64_t work = 0;
    const wm_status status = find_work(other, &work, err);
    *same = status == WM_OK && work == relauncher->work;
    return wm_only_rules_out(status) ? WM_OK : status;
}
