#include "traces/spool/replay.h"

#include <stdlib.h>

#include "traces/spool.h"

/* A warp reads this much at a time. With its events and loose shapes, it costs at most 3 KB. */
enum { WINDOW_BYTES = 1024 };
_Static_assert(WINDOW_BYTES > 2 * WM_PACKED_EVENT_BYTES, "most of a window must be of use");

typedef struct {
    wm_kernel kernel;
    wm_codebook book;
    wm_spool_layout layout;
} spooled_kernel;

typedef struct {
    wm_reader reader;
    const spooled_kernel *kernel;
    wm_store_cache index_cache, data_cache;
} spooled_reader;

typedef struct {
    const uint8_t *at, *filled; /* the bytes at hand */
    uint64_t offset, end;       /* the rest, in the layout's data */
    wm_unpacker unpacker;
} spooled_warp;

typedef struct {
    uint32_t warp_count;
    uint8_t *bytes; /* the whole block if it is small, or else a window for each warp */
    spooled_warp warps[];
} spooled_block;

static void place_warps(spooled_block *block, const wm_block_place *place, size_t bytes_read)
{
    uint64_t lengths[WM_BLOCK_WARPS] = {0};
    if (bytes_read > 0)
        wm_layout_warp_lengths(block->bytes + bytes_read, lengths);
    const bool whole = bytes_read == place->end - place->start;
    uint64_t start = 0;
    for (uint32_t i = 0; i < block->warp_count; start += lengths[i++]) {
        spooled_warp *warp = &block->warps[i];
        warp->at = block->bytes + (whole ? start : 0);
        warp->filled = warp->at + (whole ? lengths[i] : 0);
        warp->end = place->start + start + lengths[i];
        warp->offset = whole ? warp->end : place->start + start;
        warp->unpacker.loose = NULL;
    }
}

static wm_status open_block(wm_reader *reader, uint64_t number, wm_block **opened, wm_error *err)
{
    spooled_reader *spooled = (spooled_reader *)reader;
    const spooled_kernel *kernel = spooled->kernel;
    wm_block_place place;
    WM_TRY(wm_layout_find(&kernel->layout, &spooled->index_cache, number, &place, err));
    const uint32_t warp_count = wm_launch_warps_per_block(&kernel->kernel.launch);
    const uint64_t size = place.end - place.start;
    const size_t room = WM_MIN(size, (size_t)warp_count * WINDOW_BYTES);
    spooled_block *block = malloc(sizeof *block + warp_count * sizeof *block->warps + room);
    if (!block)
        return wm_fail_memory(err);
    block->warp_count = warp_count;
    block->bytes = (uint8_t *)&block->warps[warp_count];

    const size_t length = size == room ? room : WM_BLOCK_TRAILER_BYTES;
    if (wm_store_read_cached(&kernel->layout.data, &spooled->data_cache, place.end - length,
                             block->bytes, length, err) != WM_OK) {
        free(block);
        return err->status;
    }
    place_warps(block, &place, length);
    *opened = (wm_block *)block;
    return WM_OK;
}

static wm_status slide_window(const wm_store *data, spooled_warp *warp, uint8_t *window,
                              wm_error *err)
{
    const uint64_t start = warp->offset - (uint64_t)(warp->filled - warp->at);
    const size_t length = WM_MIN(warp->end - start, WINDOW_BYTES);
    WM_TRY(wm_store_read(data, start, window, length, err));
    warp->offset = start + length;
    warp->at = window;
    warp->filled = window + length;
    return WM_OK;
}

static wm_status next_batch(wm_reader *reader, wm_block *opened, uint32_t number, wm_batch *batch,
                            wm_error *err)
{
    const spooled_kernel *kernel = ((spooled_reader *)reader)->kernel;
    spooled_block *block = (spooled_block *)opened;
    spooled_warp *warp = &block->warps[number];
    if (warp->offset < warp->end && warp->filled - warp->at <= WM_PACKED_EVENT_BYTES)
        WM_TRY(slide_window(&kernel->layout.data, warp,
                            block->bytes + (size_t)number * WINDOW_BYTES, err));
    /* An event that starts near the window's end may reach past it. */
    const uint8_t *stop = warp->filled - (warp->offset < warp->end ? WM_PACKED_EVENT_BYTES : 0);
    WM_TRY(wm_unpack_events(&kernel->book, &warp->unpacker, &warp->at, stop, err));
    *batch = (wm_batch){.events = warp->unpacker.events, .count = warp->unpacker.count};
    return WM_OK;
}

static void close_block(wm_reader *reader, wm_block *opened)
{
    (void)reader;
    spooled_block *block = (spooled_block *)opened;
    for (uint32_t i = 0; i < block->warp_count; i++)
        free(block->warps[i].unpacker.loose);
    free(block);
}

static void close_reader(wm_reader *reader)
{
    free(reader);
}

static wm_status open_reader(const wm_kernel *kernel, wm_reader **opened, wm_error *err)
{
    spooled_reader *reader = malloc(sizeof *reader);
    if (!reader)
        return wm_fail_memory(err);
    *reader = (spooled_reader){.reader = {open_block, next_batch, close_block, close_reader},
                               .kernel = (const spooled_kernel *)kernel};
    *opened = &reader->reader;
    return WM_OK;
}

static uint64_t next_block(const wm_kernel *kernel, uint64_t from)
{
    /* If the index cannot be read, answering `from` skips nothing, and opening it tells why. */
    uint64_t number = 0;
    wm_error unreported;
    const wm_spool_layout *layout = &((const spooled_kernel *)kernel)->layout;
    return wm_layout_next(layout, from, &number, &unreported) == WM_OK ? number : from;
}

static void close_kernel(wm_kernel *closed)
{
    spooled_kernel *kernel = (spooled_kernel *)closed;
    wm_launch_free(&closed->launch);
    wm_codebook_free(&kernel->book);
    wm_layout_free(&kernel->layout);
    free(kernel);
}

wm_status wm_spool_shrink(wm_kernel *kernel, size_t memory, wm_error *err)
{
    if (kernel->close != close_kernel)
        return WM_OK;
    wm_spool_layout *layout = &((spooled_kernel *)kernel)->layout;
    WM_TRY(wm_store_shrink(&layout->data, memory / 4 * 3, err));
    return wm_store_shrink(&layout->index, memory / 4, err);
}

wm_status wm_replay_kernel(wm_launch *launch, wm_codebook *book, wm_spool_layout *layout,
                           wm_kernel **kernel, wm_error *err)
{
    spooled_kernel *made = malloc(sizeof *made);
    if (!made)
        return wm_fail_memory(err);
    *made =
        (spooled_kernel){{*launch, next_block, open_reader, close_kernel, NULL}, *book, *layout};
    *launch = (wm_launch){0};
    *book = (wm_codebook){0};
    *layout = (wm_spool_layout){0};
    *kernel = &made->kernel;
    return WM_OK;
}
