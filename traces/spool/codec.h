/* How the spool packs events. The bytes never leave the process.
 *
 * A form is all of an event but a request's address, and a kernel has few. So an event is its
 * form's number, and for a request how far its address has moved: two or three bytes in all. */
#ifndef WM_TRACES_SPOOL_CODEC_H
#define WM_TRACES_SPOOL_CODEC_H

#include "base/error.h"
#include "base/probe.h"
#include "traces/event.h"
#include "traces/varint.h"

enum {
    WM_PACK_SLOTS = 8,
    WM_PACKED_EVENT_BYTES = (8 + WM_WARP_LANES) * WM_VARINT_BYTES /* at most */
};

/* What packing and unpacking remember of one warp. Start it zeroed. Pieces of a warp that were each
 * packed from a fresh state can be joined end to end. */
typedef struct {
    /* How far the last request was from its form's first address. Sites share the slots, since
     * thousands of warps are under way at once. */
    uint64_t moved[WM_PACK_SLOTS];
    bool started;
} wm_pack_state;

/* What a kernel's events have in common. Start it zeroed. Its size is bounded. */
typedef struct {
    wm_shape_table shapes;
    WM_VECTOR(wm_event) forms; /* each with the first address that it came with */
    wm_probe_index form_index;
    WM_VECTOR(wm_shape_history) histories;  /* by site */
    WM_VECTOR(const wm_shape *) own_shapes; /* by the id that a shape came with */
} wm_codebook;

/* Returns the end of what it wrote. A full codebook or a lack of memory only makes that longer. */
uint8_t *wm_pack_event(wm_codebook *book, wm_pack_state *state, const wm_event *event, uint8_t *at);

enum { WM_UNPACK_EVENTS = 32, WM_UNPACK_SHAPES = 4 };

typedef struct {
    wm_pack_state state;
    wm_shape *loose; /* NULL, or WM_UNPACK_SHAPES of them for the owner to free */
    uint32_t count;
    wm_event events[WM_UNPACK_EVENTS];
} wm_unpacker;

/* Unpacks the next batch, out of the events that start before `stop`, and advances *at. */
wm_status wm_unpack_events(const wm_codebook *book, wm_unpacker *unpacker, const uint8_t **at,
                           const uint8_t *stop, wm_error *err);

void wm_codebook_free(wm_codebook *book);

#endif
