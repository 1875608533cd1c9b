#include "gen/ptx/lower/exits.h"

enum { MOST_BLOCKS = 1024 };

uint32_t wm_ptx_end_of_lap(const wm_ptx_body *body, uint32_t first, uint32_t last)
{
    uint32_t meeting = last + 1;
    for (uint32_t number = first; number < meeting; number++) {
        const wm_ptx_block *block = &body->blocks.items[number];
        const uint32_t taken =
            block->condition.kind == WM_PTX_REGISTER ? block->taken : block->next;
        const bool has_other_way_in = number > last && block->dominator < first;
        meeting = WM_MAX(meeting, WM_MAX(taken, block->next));
        if (meeting - first > MOST_BLOCKS || meeting == WM_PTX_END || has_other_way_in ||
            WM_MIN(taken, block->next) < first)
            return last + 1;
    }
    const wm_ptx_block *join = meeting > last + 1 ? &body->blocks.items[meeting] : NULL;
    const bool only_exits = join && join->count == 0 && join->next == WM_PTX_END &&
                            join->condition.kind != WM_PTX_REGISTER;
    return only_exits ? last + 1 : meeting;
}
