#include "result/counters.h"

const char *const wm_grade_names[WM_GRADE_COUNT] = {"exact", "modelled", "sampled"};

#define AS_INFO(key, grade, meaning) {#key, grade},
const wm_counter_info wm_site_counter_info[WM_SITE_COUNTER_COUNT] = {WM_SITE_COUNTERS(AS_INFO)};
const wm_counter_info wm_total_info[WM_TOTAL_COUNT] = {WM_TOTALS(AS_INFO)};

void wm_site_counts_add(wm_site_counts *sum, const wm_site_counts *more)
{
    for (size_t i = 0; i < WM_SITE_COUNTER_COUNT; i++)
        sum->at[i] += more->at[i];
}
