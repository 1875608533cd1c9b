/* Turning a launch's events into event chunks, and back. */
#ifndef WM_TRACES_WMT_EVENTS_H
#define WM_TRACES_WMT_EVENTS_H

#include "traces/spool.h"
#include "traces/wmt/chunks.h"
#include "traces/wmt/model.h"

/* Start it zeroed, but for `chunks` and the model's launch. */
typedef struct {
    wm_chunk_writer *chunks;
    wm_event_model model;
    bool chunk_open;
    uint64_t first_block;
    uint64_t block; /* of the chunk's last segment */
    uint32_t next_warp;
    wm_buffer columns[WM_COLUMN_COUNT];
    wm_shape_table shapes;     /* the chunk's kept ones */
    wm_probe_index form_index; /* of the forms from 1 on */
} wm_event_encoder;

/* Blocks come in order. A chunk is written whenever one is full. */
wm_status wm_event_encoder_add(wm_event_encoder *encoder, uint64_t block, uint32_t warp,
                               const wm_event *events, size_t count, wm_error *err);
/* Writes the chunk in hand, if there is one. */
wm_status wm_event_encoder_flush(wm_event_encoder *encoder, wm_error *err);
void wm_event_encoder_free(wm_event_encoder *encoder);

/* Start it zeroed, but for `spool` and the model's launch. */
typedef struct {
    wm_spool *spool;
    wm_event_model model;
    uint64_t block; /* of the last segment, in this chunk or an earlier one */
    wm_cursor columns[WM_COLUMN_COUNT];
    WM_VECTOR(const wm_shape *) shapes; /* the chunk's kept ones */
    wm_arena shape_arena;
    uint64_t widest; /* no offset of any shape so far is larger */
} wm_event_decoder;

/* Checks a chunk's events against the launch and pushes them into the spool. */
wm_status wm_event_decoder_read(wm_event_decoder *decoder, wm_cursor content, wm_error *err);
void wm_event_decoder_free(wm_event_decoder *decoder);

#endif
