#include <stdlib.h>

#include "traces/rows/maker.h"
#include "traces/salvage.h"

const wm_shape wm_first_lane_only = {.id = WM_SHAPE_LOOSE, .mask = 1};

bool wm_place_number(wm_place place, wm_dim3 size, uint64_t *number)
{
    if (place.y == WM_NONE) {
        *number = place.x;
        return place.x < wm_dim3_volume(size);
    }
    *number = wm_dim3_number(size, (wm_dim3){(uint32_t)place.x, place.y, place.z});
    return place.x < size.x && place.y < size.y && place.z < size.z;
}

wm_status wm_holder_launch(wm_holder *holder, wm_span key, wm_held_launch **launch, wm_error *err)
{
    uint32_t number = 0;
    WM_TRY(wm_keys_number(&holder->keys, key, "launches", &number, err));
    if (number == holder->launches.count) {
        const wm_held_launch added = {.name = "kernel",
                                      .first_line = holder->lines.number,
                                      .details = wm_arena_alloc(&holder->import->launch.arena, 1,
                                                                holder->dialect->details_size),
                                      .number = number};
        if (!added.details || !WM_PUSH(holder->launches, added))
            return wm_fail_memory(err);
    }
    *launch = &holder->launches.items[number];
    return WM_OK;
}

static void stretch(wm_reach *reach, uint32_t axis, uint64_t position, uint64_t line)
{
    if (position >= reach->count[axis]) {
        reach->count[axis] = position + 1;
        reach->line[axis] = line;
    }
}

static void extend(wm_reach *reach, wm_place place, uint64_t line)
{
    if (place.y == WM_NONE) {
        stretch(reach, WM_REACH_NUMBERED, place.x, line);
    } else {
        stretch(reach, 0, place.x, line);
        stretch(reach, 1, place.y, line);
        stretch(reach, 2, place.z, line);
    }
}

/* The highest thread that the row shows to exist. */
static wm_place last_thread(const wm_held_launch *launch, const wm_row *row)
{
    if (launch->numbering >= WM_BY_THREAD)
        return row->member;
    const uint32_t lane = row->mask ? wm_highest_bit(row->mask) : 0;
    return wm_place_numbered((launch->numbering == WM_BY_WARP ? row->member.x * WM_WARP_LANES : 0) +
                             lane);
}

static wm_status hold(wm_holder *holder, const wm_held_launch *launch, uint32_t site,
                      uint64_t address, const wm_shape *shape, wm_error *err)
{
    const wm_event event = {.address = address,
                            .shape = shape ? wm_import_shape(holder->import, site, shape) : NULL,
                            .site = site,
                            .run = WM_NO_RUN};
    return wm_import_push(holder->import, launch->number, 0, event, err);
}

static wm_status mark(wm_holder *holder, const wm_held_launch *launch, uint32_t first_site,
                      wm_place place, wm_place *latest, wm_error *err)
{
    if (place.x != latest->x)
        WM_TRY(hold(holder, launch, first_site, place.x, &wm_first_lane_only, err));
    if (place.y != latest->y || place.z != latest->z)
        WM_TRY(hold(holder, launch, first_site + 1, (uint64_t)place.z << 32 | place.y,
                    &wm_first_lane_only, err));
    *latest = place;
    return WM_OK;
}

wm_status wm_holder_add(wm_holder *holder, wm_held_launch *launch, const wm_row *row, wm_error *err)
{
    extend(&launch->blocks, row->block, holder->lines.number);
    extend(&launch->threads, last_thread(launch, row), holder->lines.number);
    if (row->site == WM_NONE)
        return WM_OK;
    WM_TRY(mark(holder, launch, WM_MARK_BLOCK_X, row->block, &launch->block, err));
    WM_TRY(mark(holder, launch, WM_MARK_MEMBER_X, row->member, &launch->member, err));
    if (!row->mask)
        return hold(holder, launch, row->site, row->operand,
                    launch->numbering >= WM_BY_THREAD ? &wm_first_lane_only : NULL, err);
    wm_shape shape;
    const uint64_t base = wm_shape_from_addresses(&shape, row->mask, row->addresses);
    return hold(holder, launch, row->site, base, &shape, err);
}

wm_status wm_holder_damage(wm_holder *holder, wm_error *err)
{
    if (err->status != WM_ERR_INPUT || !wm_input_salvage(holder->lines.input))
        return wm_salvage_loss(NULL, err);
    if (holder->damage_count++ == 0)
        holder->first_damage = *err;
    return WM_OK;
}

wm_status wm_holder_bad_line(wm_holder *holder, wm_error *err)
{
    wm_lines_blame(&holder->lines, err);
    return wm_holder_damage(holder, err);
}

wm_status wm_holder_next_line(wm_holder *holder, wm_span *line, wm_error *err)
{
    if (wm_lines_next(&holder->lines, line, err) == WM_OK)
        return WM_OK;
    *line = (wm_span){0};
    return wm_holder_damage(holder, err);
}

wm_status wm_holder_each_line(wm_holder *holder, wm_take_line_fn *take, void *context,
                              wm_error *err)
{
    for (;;) {
        wm_span line;
        WM_TRY(wm_holder_next_line(holder, &line, err));
        if (!line.start)
            return WM_OK;
        WM_TRY(take(context, line, err));
    }
}

wm_status wm_holder_fail_empty(const wm_holder *holder, const char *reason, wm_error *err)
{
    if (holder->damage_count)
        return wm_fail(err, WM_ERR_INPUT, "%s", holder->first_damage.message);
    return wm_fail(err, WM_ERR_INPUT, "%s: %s", wm_input_name(holder->lines.input), reason);
}

/* No row can name a mark, since no reader's variants go so high. */
static wm_status add_marks(wm_import *import, wm_error *err)
{
    const wm_site site = {.array = WM_NONE, .location = WM_NONE, .width = 1};
    for (uint64_t i = 0; i < WM_MARKS; i++)
        WM_TRY(wm_import_site(import, wm_span_of(""), (uint64_t)WM_LAUNCH_TABLE_LIMIT << 32 | i,
                              &site, &(uint32_t){0}, err));
    return WM_OK;
}

static wm_status read_all(wm_holder *holder, wm_fill_fn *fill, wm_source **source, wm_error *err)
{
    WM_TRY(add_marks(holder->import, err));
    WM_TRY(fill(holder, err));
    for (size_t i = 0; i < holder->launches.count; i++)
        if (!holder->launches.items[i].dropped)
            WM_TRY(wm_holder_settle(holder, &holder->launches.items[i], err));
    return wm_holder_source(holder, source, err);
}

wm_status wm_holder_read(wm_input *input, const wm_row_dialect *dialect, wm_fill_fn *fill,
                         wm_source **source, wm_error *err)
{
    wm_holder holder = {.dialect = dialect,
                        .lines = {.input = input, .longest = dialect->longest_line},
                        .import = wm_import_new(WM_HOLDER_MEMORY, err)};
    const wm_status status = holder.import ? read_all(&holder, fill, source, err) : err->status;
    wm_import_free(holder.import);
    free(holder.launches.items);
    wm_index_free(&holder.keys);
    wm_lines_free(&holder.lines);
    wm_input_close(input);
    return status;
}
