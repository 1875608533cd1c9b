#include "traces/spool/layout.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLE_LIMIT = 1 << 14 };

/* ---- Building ---- */

static bool sample_last_block(wm_spool_layout *layout)
{
    if (layout->block_count & wm_low_bits(layout->sample_shift))
        return true;
    if (layout->samples.count == SAMPLE_LIMIT) {
        layout->samples.count /= 2;
        layout->sample_shift++;
        for (size_t i = 0; i < layout->samples.count; i++)
            layout->samples.items[i] = layout->samples.items[2 * i];
    }
    return WM_PUSH(layout->samples, layout->last.number);
}

static wm_status end_block(wm_spool_layout *layout, wm_error *err)
{
    if (layout->warp_count == 0)
        return WM_OK;
    uint8_t trailer[WM_BLOCK_TRAILER_BYTES];
    uint8_t *at = trailer;
    for (uint32_t warp = 0; warp < layout->warp_count; warp++) {
        at = wm_varint_put(at, layout->warp_lengths[warp]);
        layout->warp_lengths[warp] = 0;
    }
    layout->warp_count = 0;
    const uint16_t size = (uint16_t)(at - trailer);
    memcpy(at, &size, sizeof size);
    WM_TRY(wm_store_append(&layout->data, trailer, size + sizeof size, err));

    layout->last.end = layout->data.size;
    if (!sample_last_block(layout))
        return wm_fail_memory(err);
    layout->block_count++;
    return wm_store_append(&layout->index, &layout->last, sizeof layout->last, err);
}

wm_status wm_layout_add(wm_spool_layout *layout, const wm_segment *segment, wm_error *err)
{
    if (layout->warp_count == 0 || segment->block != layout->last.number) {
        WM_TRY(end_block(layout, err));
        layout->last = (wm_block_place){.number = segment->block, .start = layout->data.size};
    }
    layout->warp_count = segment->warp + 1;
    layout->warp_lengths[segment->warp] += segment->length;
    return WM_OK;
}

wm_status wm_layout_seal(wm_spool_layout *layout, wm_error *err)
{
    WM_TRY(end_block(layout, err));
    WM_TRY(wm_store_seal(&layout->data, err));
    return wm_store_seal(&layout->index, err);
}

void wm_layout_free(wm_spool_layout *layout)
{
    wm_store_free(&layout->data);
    wm_store_free(&layout->index);
    free(layout->samples.items);
    *layout = (wm_spool_layout){0};
}

/* ---- Searching ---- */

typedef struct {
    uint64_t position; /* in the index */
    uint64_t number;
} known_block;

/* Past the last sample stands the last block. */
static known_block sample_at(const wm_spool_layout *layout, size_t sample)
{
    if (sample == layout->samples.count)
        return (known_block){layout->block_count - 1, layout->last.number};
    return (known_block){(uint64_t)sample << layout->sample_shift, layout->samples.items[sample]};
}

static size_t first_sample_from(const wm_spool_layout *layout, uint64_t from)
{
    size_t low = 0;
    for (size_t high = layout->samples.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (layout->samples.items[middle] < from)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Finds the first block from `from` on, which must exist. The index is read only where block
 * numbers have gaps. */
static wm_status search(const wm_spool_layout *layout, uint64_t from, known_block *found,
                        wm_error *err)
{
    const size_t sample = first_sample_from(layout, from);
    known_block above = sample_at(layout, sample);
    known_block below = sample ? sample_at(layout, sample - 1) : above;
    while (above.position - below.position > 1) {
        if (above.position - below.position == above.number - below.number) {
            above = (known_block){below.position + (from - below.number), from};
            break;
        }
        const uint64_t middle = below.position + (above.position - below.position) / 2;
        wm_block_place place;
        WM_TRY(wm_store_read(&layout->index, middle * sizeof place, &place, sizeof place, err));
        *(place.number < from ? &below : &above) = (known_block){middle, place.number};
    }
    *found = above;
    return WM_OK;
}

static bool has_blocks_from(const wm_spool_layout *layout, uint64_t from)
{
    return layout->block_count > 0 && from <= layout->last.number;
}

wm_status wm_layout_next(const wm_spool_layout *layout, uint64_t from, uint64_t *number,
                         wm_error *err)
{
    known_block found = {.number = UINT64_MAX};
    if (has_blocks_from(layout, from))
        WM_TRY(search(layout, from, &found, err));
    *number = found.number;
    return WM_OK;
}

wm_status wm_layout_find(const wm_spool_layout *layout, wm_store_cache *index_cache,
                         uint64_t number, wm_block_place *place, wm_error *err)
{
    *place = (wm_block_place){.number = number};
    if (!has_blocks_from(layout, number))
        return WM_OK;
    known_block found;
    WM_TRY(search(layout, number, &found, err));
    if (found.number != number)
        return WM_OK;
    return wm_store_read_cached(&layout->index, index_cache, found.position * sizeof *place, place,
                                sizeof *place, err);
}

void wm_layout_warp_lengths(const uint8_t *end, uint64_t lengths[WM_BLOCK_WARPS])
{
    uint16_t size = 0;
    end -= sizeof size;
    memcpy(&size, end, sizeof size);
    for (const uint8_t *at = end - size; at < end;)
        *lengths++ = wm_varint_take(&at);
}
