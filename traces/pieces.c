#include "traces/pieces.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/interrupts.h"

/* Waking a thread costs the waker some hundredths of a piece's time, so a sleeper is left alone
 * until there is work for BURST pieces. An input of fewer than that never gets a thread. */
enum { SLOTS = 16, BURST = 4, SLOT_BYTES = WM_PIECE_BYTES + 2 * WM_PIECE_MARGIN };

struct wm_pieces {
    wm_layers *layers;
    bool may_read_ahead, has_thread, has_ended;
    pthread_t thread;
    char *slots; /* one, or SLOTS for the thread */
    size_t lengths[SLOTS];
    uint64_t given;
    /* These are shared with the thread. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t made, released;
    bool has_made_all;
};

static char *slot_of(const wm_pieces *pieces, uint64_t number)
{
    return pieces->slots + number % SLOTS * SLOT_BYTES + WM_PIECE_MARGIN;
}

static void *read_ahead(void *argument)
{
    wm_pieces *pieces = argument;
    for (bool goes_on = true; goes_on;) {
        const uint64_t number = pieces->made;
        const size_t length =
            wm_layers_read(pieces->layers, slot_of(pieces, number), WM_PIECE_BYTES);
        pthread_mutex_lock(&pieces->lock);
        pieces->lengths[number % SLOTS] = length;
        pieces->made++;
        pieces->has_made_all = length < WM_PIECE_BYTES;
        if (pieces->has_made_all || pieces->made - pieces->released == BURST)
            pthread_cond_signal(&pieces->changed);
        while (pieces->made - pieces->released == SLOTS && !pieces->layers->is_abandoned)
            pthread_cond_wait(&pieces->changed, &pieces->lock);
        goes_on = !pieces->has_made_all && !pieces->layers->is_abandoned;
        pthread_mutex_unlock(&pieces->lock);
    }
    return NULL;
}

static wm_piece await_piece(wm_pieces *pieces)
{
    const uint64_t number = pieces->given;
    pthread_mutex_lock(&pieces->lock);
    pieces->released = number;
    if (pieces->made - number == SLOTS - BURST)
        pthread_cond_signal(&pieces->changed);
    while (pieces->made == number)
        pthread_cond_wait(&pieces->changed, &pieces->lock);
    const size_t length = pieces->lengths[number % SLOTS];
    pthread_mutex_unlock(&pieces->lock);
    return (wm_piece){slot_of(pieces, number), length};
}

/* If the system refuses, the caller's thread goes on doing the work. */
static void start_thread(wm_pieces *pieces)
{
    char *slots = realloc(pieces->slots, SLOTS * SLOT_BYTES);
    if (!slots)
        return;
    pieces->slots = slots;
    pieces->made = pieces->released = pieces->given;
    pieces->has_thread = wm_thread_start(&pieces->thread, read_ahead, pieces);
}

wm_pieces *wm_pieces_new(wm_layers *layers, bool may_read_ahead)
{
    wm_pieces *pieces = calloc(1, sizeof *pieces);
    if (!pieces)
        return NULL;
    pieces->layers = layers;
    pieces->may_read_ahead = may_read_ahead;
    pthread_mutex_init(&pieces->lock, NULL);
    pthread_cond_init(&pieces->changed, NULL);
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
        pthread_mutex_lock(&pieces->lock);
        pieces->layers->is_abandoned = true;
        pthread_cond_signal(&pieces->changed);
        pthread_mutex_unlock(&pieces->lock);
        pthread_join(pieces->thread, NULL);
    }
    pthread_cond_destroy(&pieces->changed);
    pthread_mutex_destroy(&pieces->lock);
    free(pieces->slots);
    free(pieces);
}
