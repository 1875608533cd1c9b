/* Why the best shape beats the user's. A figure is given as a reason only if it differs by enough
 * to account for a fair part of the difference in time. */

#include "reports/sections/sections.h"
#include "result/time_figures.h"

enum { MOST_REASONS = 2 };

/* A figure differs if the smaller is at most this share of the larger. */
static const double clearly = 0.95;

typedef struct {
    wm_document *doc;
    const wm_gpu_result *gpu;
    const wm_kernel_result *best, *other;
    double gap_ns;
} contest;

static bool is_less(double mine, double others)
{
    return mine < others && mine <= clearly * others;
}

/* "5 blocks instead of 9", or NULL unless they are fewer. */
static const char *fewer(const contest *c, uint64_t mine, uint64_t others, const char *what)
{
    if (!is_less((double)mine, (double)others))
        return NULL;
    return wm_doc_printf(c->doc, "%s %s instead of %s", mine ? wm_doc_rounded(c->doc, mine) : "no",
                         what, wm_doc_rounded(c->doc, others));
}

/* L1 takes a cycle for each wavefront, and about one for each line of a request. */
static const char *pipe_cause(const contest *c)
{
    const wm_totals *mine = &c->best->totals;
    const wm_totals *others = &c->other->totals;
    const wm_site_counts my = wm_kernel_figures(c->gpu, c->best, WM_SPACE_COUNT).counts;
    const wm_site_counts their = wm_kernel_figures(c->gpu, c->other, WM_SPACE_COUNT).counts;
    const double wavefronts = (double)others->shared_wavefronts - (double)mine->shared_wavefronts;
    if (wavefronts > 0 && wavefronts >= (double)their.lines - (double)my.lines) {
        const char *conflicts =
            fewer(c, mine->shared_bank_conflicts, others->shared_bank_conflicts, "bank conflicts");
        return conflicts
                   ? conflicts
                   : fewer(c, mine->shared_wavefronts, others->shared_wavefronts, "wavefronts");
    }
    const char *lines = fewer(c, my.lines, their.lines, "cache lines touched");
    return lines ? lines : fewer(c, my.transactions, their.transactions, "transactions");
}

static uint64_t l2_sectors(const wm_totals *totals)
{
    return totals->l2_read_sectors + totals->l2_write_sectors + totals->l2_atomic_sectors;
}

static const char *l2_cause(const contest *c)
{
    const char *sectors =
        fewer(c, l2_sectors(&c->best->totals), l2_sectors(&c->other->totals), "sectors");
    return sectors ? sectors
                   : fewer(c, wm_kernel_figures(c->gpu, c->best, WM_SPACE_COUNT).counts.lines,
                           wm_kernel_figures(c->gpu, c->other, WM_SPACE_COUNT).counts.lines,
                           "cache lines touched");
}

/* The count that makes the resource less busy, or NULL. */
static const char *cause_of(const contest *c, wm_resource resource)
{
    const wm_totals *mine = &c->best->totals;
    const wm_totals *others = &c->other->totals;
    switch (resource) {
    case WM_RESOURCE_STARTS:
        return fewer(c, wm_dim3_volume(c->best->grid), wm_dim3_volume(c->other->grid), "blocks");
    case WM_RESOURCE_PIPE:
        return pipe_cause(c);
    case WM_RESOURCE_L2:
        return l2_cause(c);
    case WM_RESOURCE_ATOMICS:
        return fewer(c, mine->l2_atomic_sectors, others->l2_atomic_sectors, "sectors");
    case WM_RESOURCE_DRAM:
        return fewer(c, mine->dram_read_sectors + mine->dram_write_sectors,
                     others->dram_read_sectors + others->dram_write_sectors, "sectors");
    default:
        return fewer(c, mine->instructions, others->instructions, "instructions");
    }
}

/* Of the resources that it relieves, the one that the other shape keeps busiest. */
static const char *by_resource(const contest *c)
{
    const uint64_t *mine = c->best->schedule.timing.busy_ns;
    const uint64_t *others = c->other->schedule.timing.busy_ns;
    wm_resource chosen = WM_RESOURCE_COUNT;
    for (wm_resource r = 0; r < WM_RESOURCE_COUNT; r++) {
        const bool matters = wm_ratio(others[r], wm_working_ns(c->other)) >= 0.3 &&
                             (double)others[r] - (double)mine[r] >= c->gap_ns / 4;
        if (matters && is_less((double)mine[r], (double)others[r]) &&
            (chosen == WM_RESOURCE_COUNT || others[r] > others[chosen]))
            chosen = r;
    }
    if (chosen == WM_RESOURCE_COUNT)
        return NULL;
    const char *cause = cause_of(c, chosen);
    const char *time =
        wm_doc_printf(c->doc, "keeps %s busy for %s instead of %s", wm_resource_names[chosen],
                      wm_doc_time(c->doc, mine[chosen]), wm_doc_time(c->doc, others[chosen]));
    return cause ? wm_doc_printf(c->doc, "%s (%s)", time, cause) : time;
}

static uint64_t sms_with_work(const wm_kernel_result *kernel)
{
    return WM_MIN(wm_dim3_volume(kernel->grid), kernel->schedule.sms);
}

static const char *by_spread(const contest *c)
{
    const uint64_t mine = sms_with_work(c->best);
    const uint64_t others = sms_with_work(c->other);
    if (!is_less((double)others, (double)mine))
        return NULL;
    return wm_doc_printf(c->doc, "has work for %s SMs instead of %s", wm_doc_count(c->doc, mine),
                         wm_doc_count(c->doc, others));
}

/* More warps help only where some latency was left to hide. */
static const char *by_warps(const contest *c)
{
    const double mine = wm_achieved_warps(c->best);
    const double others = wm_achieved_warps(c->other);
    if (!is_less(others, mine) ||
        !(wm_latency_hiding(c->other).hidden < wm_latency_hiding(c->best).hidden))
        return NULL;
    return wm_doc_printf(c->doc, "hides more latency, with %s warps in an SM instead of %s",
                         wm_doc_decimal(c->doc, mine, 1), wm_doc_decimal(c->doc, others, 1));
}

/* A single wave is nothing but tail. */
static const char *by_tail(const contest *c)
{
    const uint64_t mine = c->best->schedule.timing.tail_ns;
    const uint64_t others = c->other->schedule.timing.tail_ns;
    const double in_step =
        (double)mine * wm_ratio(c->other->totals.time_ns, c->best->totals.time_ns);
    if (!(wm_waves(c->other) > 1) || (double)others - in_step < c->gap_ns / 3)
        return NULL;
    return wm_doc_printf(c->doc, "has a tail of %s instead of %s", wm_doc_time(c->doc, mine),
                         wm_doc_time(c->doc, others));
}

static const char *by_barriers(const contest *c)
{
    const double mine = wm_state_share(c->best, WM_WARP_BARRIER);
    const double others = wm_state_share(c->other, WM_WARP_BARRIER);
    if (!(others - mine >= 0.05))
        return NULL;
    return wm_doc_printf(c->doc, "keeps its warps at barriers for %s of their time instead of %s",
                         wm_doc_share(c->doc, mine), wm_doc_share(c->doc, others));
}

/* The last resort: the kind of waiting that shrinks most, if by half as much as the time does. */
static const char *by_waiting(const contest *c)
{
    const uint64_t *mine = c->best->schedule.timing.warp_cycles;
    const uint64_t *others = c->other->schedule.timing.warp_cycles;
    const bool in_queue = (double)others[WM_WARP_READY] - (double)mine[WM_WARP_READY] >
                          (double)others[WM_WARP_MEMORY] - (double)mine[WM_WARP_MEMORY];
    const wm_warp_state state = in_queue ? WM_WARP_READY : WM_WARP_MEMORY;
    const double saved = 1 - wm_ratio(mine[state], others[state]);
    if (!(saved >= c->gap_ns / (double)c->other->totals.time_ns / 2))
        return NULL;
    return wm_doc_printf(c->doc, "has its warps wait %s less for %s", wm_doc_share(c->doc, saved),
                         in_queue ? "their turn" : "memory");
}

static const char *reasons(const contest *c)
{
    static const char *(*const finders[])(const contest *) = {by_spread, by_resource, by_tail,
                                                              by_warps, by_barriers};
    wm_series found = {.limit = MOST_REASONS};
    for (size_t i = 0; i < WM_ARRAY_LEN(finders) && found.count < MOST_REASONS; i++) {
        const char *reason = finders[i](c);
        if (reason)
            wm_series_add_text(c->doc, &found, reason);
    }
    return found.count ? wm_series_text(c->doc, &found) : by_waiting(c);
}

const wm_kernel_result *wm_users_shape(const wm_report *report)
{
    for (size_t i = 0; i < report->ranked.count; i++)
        if (report->ranked.items[i]->is_baseline &&
            wm_same_job(report->ranked.items[i], report->ranked.items[0]))
            return report->ranked.items[i];
    return NULL;
}

void wm_add_why(wm_report *report)
{
    wm_document *doc = report->doc;
    const wm_kernel_result *own = wm_users_shape(report);
    size_t peers = 0;
    for (size_t i = 0; own && i < report->ranked.count; i++)
        peers += wm_same_job(report->ranked.items[i], own);
    if (peers < 2)
        return;
    const wm_kernel_result *best = report->ranked.items[0];
    const char *block = wm_doc_printf(
        doc, "%s%s%s", wm_dim3_format(own->config.block).text, report->names_vary ? " of " : "",
        report->names_vary ? wm_kernel_name(report, &own->config) : "");
    if (report->gpus.count > 1)
        block = wm_doc_printf(doc, "%s (%s)", block,
                              wm_params_label(report, &own->config, WM_VARYING_PARAMS));
    const contest c = {doc, &report->result->gpu, best, own,
                       (double)(own->totals.time_ns - best->totals.time_ns)};
    if (own == best) {
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "No shape beats your block %s.", block);
    } else if (wm_times_tie(c.gpu, best, own)) {
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
                   "The model cannot tell your block %s from the best, so there is no reason to "
                   "change it.",
                   block);
    } else {
        const char *why = reasons(&c);
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "Your block %s takes %s%s %s %s.", block,
                   wm_how_much_slower(doc, own->totals.time_ns, best->totals.time_ns),
                   why ? ", because" : ", but no single figure shows why",
                   wm_kernel_label(report, best), why ? why : "is faster");
    }
}
