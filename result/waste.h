/* Which of two sites is worse. */
#ifndef WM_RESULT_WASTE_H
#define WM_RESULT_WASTE_H

#include "result/result.h"

/* Above 0 if `a` has more transactions beyond the ideal, or as many and more in all. */
static inline int32_t wm_compare_waste(const wm_site_result *a, const wm_site_result *b)
{
    const wm_site_counts *mine = &a->counts;
    const wm_site_counts *other = &b->counts;
    const uint64_t my_ideal = WM_MIN(mine->ideal_transactions, mine->transactions);
    const uint64_t other_ideal = WM_MIN(other->ideal_transactions, other->transactions);
    const int32_t order =
        WM_COMPARE(mine->transactions - my_ideal, other->transactions - other_ideal);
    return order ? order : WM_COMPARE(mine->transactions, other->transactions);
}

#endif
