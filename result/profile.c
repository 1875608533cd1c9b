#include "result/profile.h"

#include <stdlib.h>
#include <string.h>

#define AS_INFO(id, kind, name, label) [WM_METRIC_##id] = {WM_IS_##kind, name, label},
const wm_metric_info wm_metric_table[WM_METRIC_COUNT] = {WM_METRICS(AS_INFO)};

wm_metric wm_metric_find(wm_span text)
{
    const bool closes = text.length && text.start[text.length - 1] == ')';
    const char *opening = closes ? memrchr(text.start, '(', text.length) : NULL;
    if (opening)
        text = (wm_span){opening + 1, text.length - (size_t)(opening - text.start) - 2};
    for (wm_metric metric = WM_NO_METRIC + 1; metric < WM_METRIC_COUNT; metric++) {
        const wm_metric_info *info = &wm_metric_table[metric];
        if (wm_span_is(text, info->name) || (info->label && wm_span_is(text, info->label)))
            return metric;
    }
    return WM_NO_METRIC;
}

void wm_profile_free(wm_profile *profile)
{
    wm_result_free(profile->launches);
    free(profile->readings.items);
    *profile = (wm_profile){0};
}
