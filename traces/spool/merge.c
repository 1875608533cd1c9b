#include "traces/spool/merge.h"

#include <stdlib.h>
#include <string.h>

enum { FAN_IN = 64, READ_BYTES = 32 * 1024 };

typedef struct {
    uint64_t offset, end; /* what is still to be read from the store */
    size_t used, filled;  /* of the buffer */
    wm_segment segment;   /* the next one, whose bytes come next */
    uint8_t buffer[READ_BYTES];
} spill_cursor;

typedef struct {
    const wm_store *spills;
    uint64_t next_spill;         /* its offset */
    spill_cursor *queue[FAN_IN]; /* those with segments left, next first */
    uint32_t queued;
    spill_cursor cursors[FAN_IN]; /* oldest first */
} merger;

static size_t buffered(const spill_cursor *cursor)
{
    return cursor->filled - cursor->used;
}

static wm_status refill(const merger *m, spill_cursor *cursor, wm_error *err)
{
    const size_t kept = buffered(cursor);
    const size_t length = WM_MIN(READ_BYTES - kept, cursor->end - cursor->offset);
    memmove(cursor->buffer, cursor->buffer + cursor->used, kept);
    WM_TRY(wm_store_read(m->spills, cursor->offset, cursor->buffer + kept, length, err));
    cursor->offset += length;
    cursor->used = 0;
    cursor->filled = kept + length;
    return WM_OK;
}

/* Within a warp, the older spill goes first. */
static bool goes_before(const spill_cursor *a, const spill_cursor *b)
{
    if (a->segment.block != b->segment.block)
        return a->segment.block < b->segment.block;
    return a->segment.warp != b->segment.warp ? a->segment.warp < b->segment.warp : a < b;
}

/* Moves the head of the queue on to its next segment, and to its new place or out. */
static wm_status advance(merger *m, wm_error *err)
{
    spill_cursor *cursor = m->queue[0];
    if (buffered(cursor) < sizeof cursor->segment)
        WM_TRY(refill(m, cursor, err));
    if (buffered(cursor) == 0) {
        memmove(m->queue, m->queue + 1, --m->queued * sizeof *m->queue);
        return WM_OK;
    }
    memcpy(&cursor->segment, cursor->buffer + cursor->used, sizeof cursor->segment);
    cursor->used += sizeof cursor->segment;
    uint32_t place = 0;
    for (; place + 1 < m->queued && goes_before(m->queue[place + 1], cursor); place++)
        m->queue[place] = m->queue[place + 1];
    m->queue[place] = cursor;
    return WM_OK;
}

/* Queues the next FAN_IN spills, or all that are left, and gives the sum of their lengths. */
static wm_status open_group(merger *m, uint64_t *total, wm_error *err)
{
    *total = 0;
    for (uint32_t i = 0; i < FAN_IN && m->next_spill < m->spills->size; i++) {
        uint64_t length = 0;
        WM_TRY(wm_store_read(m->spills, m->next_spill, &length, sizeof length, err));
        spill_cursor *cursor = &m->cursors[i];
        cursor->offset = m->next_spill + sizeof length;
        cursor->end = m->next_spill = cursor->offset + length;
        cursor->used = cursor->filled = 0;
        *total += length;
        memmove(m->queue + 1, m->queue, m->queued++ * sizeof *m->queue);
        m->queue[0] = cursor;
        WM_TRY(advance(m, err));
    }
    return WM_OK;
}

static wm_status copy_segment(const merger *m, spill_cursor *cursor, wm_segment_sink sink,
                              wm_error *err)
{
    WM_TRY(wm_segment_begin(sink, &cursor->segment, err));
    for (size_t left = cursor->segment.length; left > 0;) {
        if (buffered(cursor) == 0)
            WM_TRY(refill(m, cursor, err));
        const size_t length = WM_MIN(left, buffered(cursor));
        WM_TRY(wm_store_append(sink.bytes, cursor->buffer + cursor->used, length, err));
        cursor->used += length;
        left -= length;
    }
    return WM_OK;
}

/* Makes one spill of every FAN_IN, or for a layout takes all, of which there are no more. */
static wm_status merge_pass(merger *m, wm_store *spills, wm_segment_sink sink, wm_error *err)
{
    WM_TRY(wm_store_seal(spills, err));
    m->spills = spills;
    m->next_spill = 0;
    m->queued = 0;
    while (m->next_spill < spills->size) {
        uint64_t length = 0;
        WM_TRY(open_group(m, &length, err));
        if (!sink.layout)
            WM_TRY(wm_store_append(sink.bytes, &length, sizeof length, err));
        while (m->queued > 0) {
            WM_TRY(copy_segment(m, m->queue[0], sink, err));
            WM_TRY(advance(m, err));
        }
    }
    return WM_OK;
}

wm_status wm_merge_spills(wm_store *spills, uint64_t spill_count, wm_spool_layout *layout,
                          wm_error *err)
{
    merger *m = malloc(sizeof *m);
    if (!m)
        return wm_fail_memory(err);
    wm_status status = WM_OK;
    for (; spill_count > FAN_IN && status == WM_OK;
         spill_count = wm_divide_up(spill_count, FAN_IN)) {
        wm_store fewer = {0};
        status = merge_pass(m, spills, (wm_segment_sink){NULL, &fewer}, err);
        wm_store_free(spills);
        *spills = fewer;
    }
    if (status == WM_OK)
        status = merge_pass(m, spills, (wm_segment_sink){layout, &layout->data}, err);
    free(m);
    return status;
}
