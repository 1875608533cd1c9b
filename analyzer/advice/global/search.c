#include <stdlib.h>
#include <string.h>

#include "analyzer/advice/global/layout.h"

enum { MOST_ARRAYS = 32 };

/* The distance between neighbouring lanes that most of the wide gaps have, or 0. */
static uint64_t usual_stride(const wm_search *search, const wm_sampled_array *array)
{
    wm_poll poll = {0};
    double all = 0, agreeing = 0;
    uint64_t stride = 0;
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (const wm_sampled_request *r = array->requests; r < array->requests + array->count; r++)
            WM_FOR_EACH_BIT (lane, r->shape.mask & r->shape.mask >> 1) {
                const uint64_t a = r->shape.offsets[lane], b = r->shape.offsets[lane + 1];
                const uint64_t gap = WM_MAX(a, b) - WM_MIN(a, b);
                if (!gap)
                    continue;
                if (pass == 0 && gap > search->kernel->launch.sites.items[r->site].width)
                    wm_poll_vote(&poll, gap, r->weight);
                all += pass * r->weight;
                agreeing += gap == stride ? r->weight : 0;
            }
        stride = pass ? stride : wm_poll_take(&poll);
    }
    return agreeing * 5 > all ? stride : 0;
}

static wm_status explain_rest(const wm_array_search *s, wm_error *err)
{
    const double excess = s->before.transactions / s->before.ideal;
    if (s->stride || excess < 2)
        return WM_OK;
    return wm_search_remark(s->search, err,
                            "The lanes of %s follow no stride, so no layout was found for it. If "
                            "they follow data, sorting that brings them together.",
                            s->array->name);
}

static wm_status search_array(wm_array_search *s, wm_error *err)
{
    wm_search *search = s->search;
    const wm_sampled_array *array = s->array;
    const uint32_t declared = array->declared ? array->declared->element_bytes : 0;
    const size_t found = search->fixes.count + search->widened.count;
    s->stride = usual_stride(search, array);
    s->element_bytes = declared ? declared : array->narrowest;
    if (s->stride >= WM_LINE_BYTES && !search->column_walk)
        search->column_walk = array->name;
    WM_TRY(wm_search_alignment(s, err));
    WM_TRY(wm_search_pitch(s, err));
    WM_TRY(wm_search_members(s, err));
    WM_TRY(wm_search_widths(s, err));
    return found == search->fixes.count + search->widened.count ? explain_rest(s, err) : WM_OK;
}

static int compare_excess(const void *left, const void *right)
{
    const wm_array_search *a = left, *b = right;
    const double a_excess = a->before.transactions - a->before.ideal;
    const double b_excess = b->before.transactions - b->before.ideal;
    return a_excess != b_excess ? WM_COMPARE(b_excess, a_excess) : WM_COMPARE(a->array, b->array);
}

static wm_status search_worst(wm_search *search, const wm_global_sample *sample,
                              wm_array_search *worst, wm_error *err)
{
    size_t count = 0;
    for (size_t i = 0; i < sample->arrays.count; i++) {
        const wm_sampled_array *array = &sample->arrays.items[i];
        if (array->is_fixed || (search->only_array && strcmp(array->name, search->only_array) != 0))
            continue;
        worst[count] = (wm_array_search){.search = search, .array = array};
        worst[count].before = wm_score_global(&worst[count], NULL);
        count += worst[count].before.transactions > worst[count].before.ideal;
    }
    qsort(worst, count, sizeof *worst, compare_excess);
    for (size_t i = 0; i < WM_MIN(count, MOST_ARRAYS); i++)
        WM_TRY(search_array(&worst[i], err));
    return count > MOST_ARRAYS
               ? wm_search_remark(search, err, "Only the worst %d of %zu arrays were searched.",
                                  MOST_ARRAYS, count)
               : WM_OK;
}

wm_status wm_search_global(wm_search *search, wm_error *err)
{
    wm_global_sample sample;
    wm_status status = wm_sample_global(search, &sample, err);
    wm_array_search *worst = calloc(sample.arrays.count + 1, sizeof *worst);
    if (status == WM_OK)
        status = worst ? search_worst(search, &sample, worst, err) : wm_fail_memory(err);
    free(worst);
    wm_global_sample_free(&sample);
    return status;
}
