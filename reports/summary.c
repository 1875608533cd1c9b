#include "reports/summary.h"

#include <stdlib.h>

#include "result/lost_time.h"

static wm_kernel_sum sum_of_one(const wm_gpu_result *gpu, const wm_kernel_result *kernel)
{
    return (wm_kernel_sum){.first = kernel,
                           .worst = kernel,
                           .launches = 1,
                           .time_ns = kernel->totals.time_ns,
                           .lost_ns = wm_lost_ns(gpu, kernel),
                           .all = wm_kernel_figures(gpu, kernel, WM_SPACE_COUNT),
                           .global = wm_kernel_figures(gpu, kernel, WM_SPACE_GLOBAL),
                           .shared = wm_kernel_figures(gpu, kernel, WM_SPACE_SHARED),
                           .has_gaps = wm_kernel_note(kernel, WM_NOTE_NOT_ANALYZED) != NULL,
                           .is_partial = wm_kernel_note(kernel, WM_NOTE_PARTIAL) != NULL,
                           .is_sampled = wm_kernel_is_sampled(kernel)};
}

static int worst_first(const void *left, const void *right)
{
    const wm_kernel_sum *a = left;
    const wm_kernel_sum *b = right;
    if (a->lost_ns != b->lost_ns)
        return WM_COMPARE(b->lost_ns, a->lost_ns);
    if (a->all.excess != b->all.excess)
        return WM_COMPARE(b->all.excess, a->all.excess);
    return a->time_ns != b->time_ns ? WM_COMPARE(b->time_ns, a->time_ns)
                                    : WM_COMPARE(a->first, b->first);
}

static void add_to(wm_kernel_sum *sum, wm_kernel_sum *worst, const wm_kernel_sum *one)
{
    if (worst_first(one, worst) < 0)
        *worst = *one;
    sum->worst = worst->worst;
    sum->launches++;
    sum->time_ns = wm_capped_sum(sum->time_ns, one->time_ns);
    sum->lost_ns = wm_capped_sum(sum->lost_ns, one->lost_ns);
    wm_figures_add(&sum->all, &one->all);
    wm_figures_add(&sum->global, &one->global);
    wm_figures_add(&sum->shared, &one->shared);
    sum->has_gaps |= one->has_gaps;
    sum->is_partial |= one->is_partial;
    sum->is_sampled |= one->is_sampled;
}

/* What adding up needs beside the sums. */
typedef struct {
    wm_index index;
    WM_VECTOR(wm_kernel_sum) worsts; /* each sum's worst launch, by itself */
} tally;

static bool add_launch(wm_summary *summary, tally *seen, const wm_gpu_result *gpu,
                       const wm_kernel_result *kernel)
{
    const wm_kernel_sum one = sum_of_one(gpu, kernel);
    size_t number = 0;
    summary->time_ns = wm_capped_sum(summary->time_ns, one.time_ns);
    summary->lost_ns = wm_capped_sum(summary->lost_ns, one.lost_ns);
    wm_index_key_text(&seen->index, kernel->config.name);
    wm_index_key_text(&seen->index, wm_dim3_format(kernel->config.block).text);
    if (!wm_index_find(&seen->index, &number))
        return false;
    if (number >= seen->worsts.count)
        return WM_PUSH(summary->sums, one) && WM_PUSH(seen->worsts, one);
    add_to(&summary->sums.items[number], &seen->worsts.items[number], &one);
    return true;
}

bool wm_summarize(const wm_result *result, wm_summary *summary)
{
    *summary = (wm_summary){0};
    tally seen = {0};
    bool fits = true;
    for (size_t i = 0; i < result->kernels.count && fits; i++) {
        const wm_kernel_result *kernel = &result->kernels.items[i];
        fits = wm_summary_kernel(summary, &kernel->config) &&
               (result->is_sweep || add_launch(summary, &seen, &result->gpu, kernel));
    }
    for (size_t i = 0; i < result->skipped.count && fits; i++)
        fits = wm_summary_kernel(summary, &result->skipped.items[i].config) != NULL;
    wm_index_free(&seen.index);
    free(seen.worsts.items);
    if (summary->sums.count)
        qsort(summary->sums.items, summary->sums.count, sizeof *summary->sums.items, worst_first);
    return fits && wm_names_shorten(&summary->names);
}

const wm_named_kernel *wm_summary_kernel(wm_summary *summary, const wm_config_result *config)
{
    return wm_names_find(&summary->names, config->name);
}

void wm_summary_free(wm_summary *summary)
{
    wm_names_free(&summary->names);
    free(summary->sums.items);
}
