#include "analyzer/advice/widen.h"

#include <string.h>

/* A run may lose its request, and has to wait for another load once earlier ones are gone. */
enum { WAITS = WM_MAX_WAIT + 1, FORMS = 2 * WAITS };

static size_t form_of(const wm_launch *original, uint32_t run, uint32_t wait, bool loses_request)
{
    return original->runs.count + (size_t)run * FORMS + (size_t)wait * 2 + loses_request;
}

bool wm_can_widen(const wm_launch *launch)
{
    return launch->runs.count * (FORMS + 1) <= WM_LAUNCH_TABLE_LIMIT &&
           launch->sites.count * 2 <= WM_LAUNCH_TABLE_LIMIT;
}

bool wm_widen_tables(const wm_widening *widening, wm_launch *launch)
{
    const size_t sites = launch->sites.count, runs = launch->runs.count;
    if (!WM_RESERVE(launch->sites, 2 * sites) || !WM_RESERVE(launch->runs, runs * (FORMS + 1)))
        return false;
    for (size_t i = 0; i < sites; i++) {
        wm_site twin = launch->sites.items[i];
        twin.width = WM_MAX(twin.width, widening->widths[i]);
        launch->sites.items[launch->sites.count++] = twin;
    }
    for (size_t i = 0; i < runs * FORMS; i++) {
        wm_run form = launch->runs.items[i / FORMS];
        form.wait_loads = (uint8_t)(i % FORMS / 2);
        if (i % 2 && form.counts[WM_CLASS_MEMORY])
            form.counts[WM_CLASS_MEMORY]--;
        launch->runs.items[launch->runs.count++] = form;
    }
    return true;
}

/* Zero if the lanes do not all lie at the same place in their wide access. */
static uint64_t key_of(const wm_event *event, const wm_site *site, uint32_t width)
{
    uint64_t key =
        wm_hash_add(event->address / width, (uint64_t)event->shape->mask << 8 | site->op);
    uint64_t all = 0;
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++) {
        key = wm_hash_add(key, event->shape->offsets[lane]);
        all |= event->shape->offsets[lane];
    }
    return all % width ? 0 : key | 1;
}

/* Returns whether an earlier access has made this one needless. */
static bool widen_request(const wm_launch *original, uint32_t width, wm_widening_warp *warp,
                          wm_event *event)
{
    const wm_site *site = &original->sites.items[event->site];
    const uint64_t key = key_of(event, site, width);
    const uint32_t bytes = (uint32_t)wm_low_bits(site->width) << event->address % width;
    if (!key)
        return false;
    for (uint32_t i = 0; i < WM_WIDEN_WINDOW; i++)
        if (warp->open[i].key == key && !(warp->open[i].bytes & bytes)) {
            warp->open[i].bytes |= bytes;
            return true;
        }
    warp->open[warp->next].key = key;
    warp->open[warp->next].bytes = bytes;
    warp->next = (warp->next + 1) % WM_WIDEN_WINDOW;
    event->address -= event->address % width;
    event->site += (uint32_t)original->sites.count;
    return false;
}

/* A load that was dropped came with the latest one before it that was not. */
static uint32_t new_wait(uint32_t wait, uint32_t dropped)
{
    return wait ? wait - wm_count_bits(dropped & (uint32_t)wm_low_bits(wait - 1)) : 0;
}

void wm_widen_event(const wm_widening *widening, const wm_launch *original, wm_widening_warp *warp,
                    wm_event *event)
{
    const wm_site *site = event->site == WM_NONE ? NULL : &original->sites.items[event->site];
    const uint32_t width = event->shape ? widening->widths[event->site] : 0;
    const bool drops = width && widen_request(original, width, warp, event);
    if (event->run != WM_NO_RUN) {
        const uint32_t wait = original->runs.items[event->run].wait_loads;
        event->run =
            form_of(original, event->run, new_wait(wait, warp->dropped_loads), drops) & WM_NO_RUN;
    }
    if (site && !event->shape) /* past a barrier, memory may hold something else */
        memset(warp->open, 0, sizeof warp->open);
    else if (site && wm_site_is_long_load(site))
        warp->dropped_loads = warp->dropped_loads << 1 | drops;
    if (drops) {
        event->shape = NULL;
        event->site = WM_NONE;
    }
}
