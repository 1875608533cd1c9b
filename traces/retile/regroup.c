/* It goes by the recorded blocks, not the new ones, so that a trace of a few blocks out of a huge
 * grid is quick. A new block is made along with the first recorded one that it overlaps. */
#include "traces/retile/regroup.h"

#include "traces/retile/weave.h"

typedef struct {
    const wm_kernel *recorded;
    const wm_launch *launch;
    bool has_all_blocks, y_first;
    wm_loom loom;
} regrouper;

/* Positions in a grid, from `first` up to and without `end`. */
typedef struct {
    wm_dim3 first, end;
} box;

/* The blocks of `other` that share threads with the one at `position`, whose shape is `block`. */
static box overlapped(wm_dim3 position, wm_dim3 block, const wm_launch *other)
{
    uint32_t first[3], end[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint64_t side = wm_dim3_along(block, axis);
        const uint64_t start = wm_dim3_along(position, axis) * side;
        const uint32_t other_side = wm_dim3_along(other->block, axis);
        first[axis] = (uint32_t)(start / other_side);
        end[axis] = (uint32_t)WM_MIN(wm_divide_up(start + side, other_side),
                                     wm_dim3_along(other->grid, axis));
    }
    return (box){{first[0], first[1], first[2]}, {end[0], end[1], end[2]}};
}

static uint64_t first_recorded_under(const regrouper *r, wm_dim3 position)
{
    const wm_kernel *recorded = r->recorded;
    const box under = overlapped(position, r->launch->block, &recorded->launch);
    for (wm_dim3 row = under.first; row.z < under.end.z; row.z++)
        for (row.y = under.first.y; row.y < under.end.y; row.y++) {
            const uint64_t start = wm_dim3_number(recorded->launch.grid, row);
            const uint64_t found =
                r->has_all_blocks ? start : recorded->next_block(recorded, start);
            if (found - start < under.end.x - under.first.x)
                return found;
        }
    return WM_NO_BLOCK;
}

static wm_status make_block(regrouper *r, wm_dim3 position, wm_error *err)
{
    const wm_dim3 grid = r->launch->grid;
    const uint64_t number =
        r->y_first ? wm_dim3_number(wm_dim3_exchanged(grid), wm_dim3_exchanged(position))
                   : wm_dim3_number(grid, position);
    const uint32_t warps = wm_launch_warps_per_block(r->launch);
    for (uint32_t warp = 0; warp < warps; warp++) {
        wm_warp_pieces pieces;
        wm_warp_pieces_find(&r->recorded->launch, r->launch->block, position, warp, r->y_first,
                            &pieces);
        WM_TRY(wm_weave_warp(&r->loom, &pieces, number, warp, err));
    }
    return WM_OK;
}

static wm_status make_blocks_over(regrouper *r, uint64_t number, wm_error *err)
{
    const wm_launch *old = &r->recorded->launch;
    const box over = overlapped(wm_dim3_position(old->grid, number), old->block, r->launch);
    for (wm_dim3 at = over.first; at.z < over.end.z; at.z++)
        for (at.y = over.first.y; at.y < over.end.y; at.y++)
            for (at.x = over.first.x; at.x < over.end.x; at.x++)
                if (first_recorded_under(r, at) == number)
                    WM_TRY(make_block(r, at, err));
    return WM_OK;
}

wm_status wm_regroup(const wm_kernel *recorded, const wm_survey *survey, const wm_launch *launch,
                     bool y_first, wm_spool *spool, wm_error *err)
{
    regrouper r = {.recorded = recorded,
                   .launch = launch,
                   .y_first = y_first,
                   .has_all_blocks = survey->blocks == wm_dim3_volume(recorded->launch.grid),
                   .loom = {.survey = survey,
                            .old_threads = (uint32_t)wm_dim3_volume(recorded->launch.block),
                            .spool = spool}};
    WM_TRY(recorded->open_reader(recorded, &r.loom.shelf.reader, err));
    wm_status status = WM_OK;
    for (uint64_t number = recorded->next_block(recorded, 0);
         number != WM_NO_BLOCK && status == WM_OK;
         number = recorded->next_block(recorded, number + 1))
        status = make_blocks_over(&r, number, err);
    wm_shelf_close(&r.loom.shelf);
    return status;
}
