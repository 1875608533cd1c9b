/* What an SM holds of a launch, and what would make it hold more. */
#include <string.h>

#include "reports/sections/sections.h"

bool wm_limit_binds(const wm_occupancy_result *occupancy, wm_limit limit)
{
    return occupancy->limits >> limit & 1 || strcmp(occupancy->limit, wm_limit_names[limit]) == 0;
}

static const char *limit_words(wm_report *report, const wm_occupancy_result *occupancy)
{
    static const char *const words[WM_LIMIT_COUNT] = {[WM_LIMIT_WARPS] = "warp slots",
                                                      [WM_LIMIT_BLOCKS] = "block slots",
                                                      [WM_LIMIT_REGISTERS] = "registers",
                                                      [WM_LIMIT_SHARED] = "shared memory"};
    wm_series limits = {.limit = WM_LIMIT_COUNT};
    for (wm_limit limit = 0; limit < WM_LIMIT_COUNT; limit++)
        if (wm_limit_binds(occupancy, limit))
            wm_series_add_text(report->doc, &limits, words[limit]);
    return limits.count ? wm_series_text(report->doc, &limits)
                        : wm_term_words(report, occupancy->limit);
}

const char *wm_step_sentence(wm_document *doc, const wm_occupancy_step *step)
{
    wm_series changes = {.limit = 4};
    if (step->block_threads)
        wm_series_add_text(
            doc, &changes,
            wm_doc_printf(doc, "blocks of %s", wm_doc_counted(doc, step->block_threads, "thread")));
    if (step->registers)
        wm_series_add_text(
            doc, &changes,
            wm_doc_printf(doc, "at most %s", wm_doc_counted(doc, step->registers, "register")));
    if (step->shared_bytes)
        wm_series_add_text(doc, &changes,
                           wm_doc_printf(doc, "at most %s of shared memory",
                                         wm_doc_counted(doc, step->shared_bytes, "byte")));
    if (step->carveout_bytes)
        wm_series_add_text(
            doc, &changes,
            wm_doc_printf(doc, "a carve-out of %s", wm_doc_bytes(doc, step->carveout_bytes)));
    if (!changes.count || !step->warps_per_sm)
        return "";
    return wm_doc_printf(doc, " With %s it would hold %s.", wm_series_text(doc, &changes),
                         wm_doc_counted(doc, step->warps_per_sm, "warp"));
}

static const char *l1_sentence(wm_document *doc, const wm_kernel_result *kernel)
{
    const uint32_t bytes = kernel->occupancy.l1_bytes;
    const char *carveout = wm_doc_bytes(doc, kernel->occupancy.carveout_bytes);
    const char *l1 = bytes ? wm_doc_printf(doc, "%s of", wm_doc_bytes(doc, bytes)) : "no";
    for (size_t i = 0; i < kernel->config.param_count; i++) {
        const wm_param *param = &kernel->config.params[i];
        if (param->of_gpu && !param->word && strcmp(param->name, "l1_kib") == 0)
            return wm_doc_printf(doc, "The carve-out is %s, and l1_kib gives %s L1.", carveout, l1);
    }
    return wm_doc_printf(doc, "A carve-out of %s leaves %s L1.", carveout, l1);
}

/* Some traces have shared accesses but not the size that the launch asked for. */
static const char *shared_words(wm_report *report, const wm_kernel_result *kernel)
{
    if (kernel->shared_bytes)
        return wm_doc_printf(report->doc, "%s of shared memory a block",
                             wm_doc_bytes(report->doc, kernel->shared_bytes));
    return kernel->totals.shared_wavefronts ? "shared memory of unknown size, taken to need no room"
                                            : "no shared memory";
}

void wm_add_residency(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    const wm_occupancy_result *occupancy = &kernel->occupancy;
    wm_doc_add(doc, WM_BLOCK_ITEM, "%s a thread, and %s. %s",
               wm_doc_counted(doc, kernel->registers, "register"), shared_words(report, kernel),
               l1_sentence(doc, kernel));
    wm_doc_add(doc, WM_BLOCK_ITEM, "Occupancy %s: an SM holds %s, or %u of %u warps%s%s.%s",
               wm_doc_percent(doc, wm_occupancy_rate(occupancy)),
               wm_doc_counted(doc, occupancy->blocks_per_sm, "block"), occupancy->warps_per_sm,
               occupancy->max_warps_per_sm, *occupancy->limit ? ", limited by " : "",
               limit_words(report, occupancy), wm_step_sentence(doc, &occupancy->step));
}
