/* An open file and its wrappings, as a stack of layers. The lowest reads the file, and each other
 * decodes the one below. */
#ifndef WM_TRACES_LAYERS_H
#define WM_TRACES_LAYERS_H

#include <stdatomic.h>

#include "base/error.h"
#include "base/text.h"
#include "base/vector.h"

enum { WM_LAYERS_HEAD = 64 * 1024 };

/* Start it zeroed, but for the first two fields, which it does not own. */
typedef struct {
    int descriptor;
    const char *name;
    struct wm_layer *top;
    WM_VECTOR(char) ahead; /* taken from the top to be shown, and still to be read */
    size_t ahead_read;
    uint64_t file_bytes; /* read so far */
    bool is_packed;      /* some layer decompresses */
    /* The first fault. It ends its layer, and counts once the bytes before it are taken. */
    wm_error fault;
    atomic_bool is_abandoned; /* any thread may set this, to end a wait for a pipe */
} wm_layers;

/* Finds the wrappings and drops a byte-order mark. Free the layers whether or not this succeeds. */
wm_status wm_layers_start(wm_layers *layers, wm_error *err);
/* Before any reading: the first WM_LAYERS_HEAD bytes, or all if there are fewer. */
wm_span wm_layers_head(wm_layers *layers);
/* Likewise, for any length. It ends the life of earlier heads. */
wm_status wm_layers_long_head(wm_layers *layers, size_t length, wm_span *head, wm_error *err);
/* Before any reading: starts again with up to `jobs` threads, if the file can be read again and
 * one of its decoders can use them. */
wm_status wm_layers_use_threads(wm_layers *layers, uint32_t jobs, wm_error *err);
/* Gives less than `length` only at the end or at a fault. */
size_t wm_layers_read(wm_layers *layers, char *bytes, size_t length);
/* The fault's status, or WM_OK. */
wm_status wm_layers_report(const wm_layers *layers, wm_error *err);
void wm_layers_free(wm_layers *layers);

#endif
