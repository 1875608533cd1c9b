#include "gen/exec/barriers.h"

uint32_t wm_barriers_company(const wm_barriers *barriers, uint32_t waiting, uint32_t warp)
{
    uint32_t company = 0;
    WM_FOR_EACH_BIT (other, waiting)
        company |= (uint32_t)(barriers->latest[other].number == barriers->latest[warp].number)
                   << other;
    return company;
}

static uint32_t lowest_warps(uint32_t warps, uint32_t count)
{
    uint32_t left = warps;
    for (; left && count; count--)
        left &= left - 1;
    return warps & ~left;
}

uint32_t wm_barriers_open(wm_barriers *barriers, uint32_t waiting, uint32_t alive)
{
    uint32_t opened = 0;
    while (waiting) {
        const wm_arrival first = barriers->latest[wm_lowest_bit(waiting)];
        const uint32_t company = wm_barriers_company(barriers, waiting, wm_lowest_bit(waiting));
        uint32_t *passed = &barriers->passed[first.number];
        const uint32_t wanted = first.warps ? first.warps : wm_count_bits(alive);
        const uint32_t present = WM_MIN(wm_count_bits(company), wanted);
        if (present + *passed >= wanted) {
            opened |= lowest_warps(company, wanted);
            *passed -= WM_MIN(*passed, wanted - present);
        }
        waiting &= ~company;
    }
    return opened;
}
