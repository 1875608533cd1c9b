#include "traces/pieces.h"

#include <stdlib.h>

#include "base/conveyor.h"

/* Waking a thread costs the waker some hundredths of a piece's time, so a sleeper is left alone
 * until there is work for BURST pieces. An input of fewer than that never gets a thread. */
enum { SLOTS = 16, BURST = 4, SLOT_BYTES = WM_PIECE_BYTES + 2 * WM_PIECE_MARGIN };

struct wm_pieces {
    wm_layers *layers;
    bool may_read_ahead, has_thread, has_ended;
    wm_conveyor conveyor;
    char *slots; /* one, or SLOTS for the thread */
    size_t lengths[SLOTS];
    uint64_t given;
};

static char *slot_of(const wm_pieces *pieces, size_t slot)
{
    return pieces->slots + slot * SLOT_BYTES + WM_PIECE_MARGIN;
}

static void *read_ahead(void *argument)
{
    wm_pieces *pieces = argument;
    for (uint32_t slot = 0; wm_conveyor_await_room(&pieces->conveyor, &slot);) {
        const size_t length = wm_layers_read(pieces->layers, slot_of(pieces, slot), WM_PIECE_BYTES);
        pieces->lengths[slot] = length;
        wm_conveyor_fill(&pieces->conveyor);
        if (length < WM_PIECE_BYTES)
            wm_conveyor_close(&pieces->conveyor);
    }
    return NULL;
}

/* There always is one, since only the last is short. */
static wm_piece await_piece(wm_pieces *pieces)
{
    uint32_t slot = 0;
    if (pieces->given > BURST) /* the previous one came from the thread too */
        wm_conveyor_empty(&pieces->conveyor);
    wm_conveyor_await_item(&pieces->conveyor, &slot);
    return (wm_piece){slot_of(pieces, slot), pieces->lengths[slot]};
}

/* If the system refuses, the caller's thread goes on doing the work. */
static void start_thread(wm_pieces *pieces)
{
    char *slots = realloc(pieces->slots, SLOTS * SLOT_BYTES);
    if (!slots)
        return;
    pieces->slots = slots;
    pieces->has_thread = wm_conveyor_start(&pieces->conveyor, SLOTS, BURST, read_ahead, pieces);
}

wm_pieces *wm_pieces_new(wm_layers *layers, bool may_read_ahead)
{
    wm_pieces *pieces = calloc(1, sizeof *pieces);
    if (!pieces)
        return NULL;
    pieces->layers = layers;
    pieces->may_read_ahead = may_read_ahead;
    pieces->slots = malloc(SLOT_BYTES);
    if (pieces->slots)
        return pieces;
    wm_pieces_free(pieces);
    return NULL;
}

wm_piece wm_pieces_next(wm_pieces *pieces)
{
    if (pieces->may_read_ahead && pieces->given == BURST && !pieces->has_ended)
        start_thread(pieces);
    wm_piece piece = {slot_of(pieces, 0), 0};
    if (pieces->has_ended)
        return piece;
    if (pieces->has_thread)
        piece = await_piece(pieces);
    else
        piece.length = wm_layers_read(pieces->layers, piece.bytes, WM_PIECE_BYTES);
    pieces->given++;
    pieces->has_ended = piece.length < WM_PIECE_BYTES;
    return piece;
}

void wm_pieces_free(wm_pieces *pieces)
{
    if (!pieces)
        return;
    if (pieces->has_thread) {
        pieces->layers->is_abandoned = true;
        wm_conveyor_stop(&pieces->conveyor);
    }
    free(pieces->slots);
    free(pieces);
}
