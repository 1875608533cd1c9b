/* Numbers keys in the order in which they are first seen. A zeroed index is empty. */
#ifndef WM_BASE_INDEX_H
#define WM_BASE_INDEX_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/probe.h"
#include "base/vector.h"

typedef struct {
    size_t count; /* of different keys so far */
    wm_probe_index probes;
    WM_VECTOR(wm_span) keys;
    wm_buffer key; /* the next, while it is put together */
    wm_arena arena;
} wm_index;

/* Gives the key's number, which for a new key is the count before the call. False when memory runs
 * out. */
bool wm_index_number(wm_index *index, wm_span key, size_t *number);

/* Each of these adds a part to the next key. */
void wm_index_key_text(wm_index *index, const char *text);
void wm_index_key_number(wm_index *index, uint64_t number);

/* Ends the key, and numbers it in the same way. */
bool wm_index_find(wm_index *index, size_t *number);

void wm_index_free(wm_index *index);

#endif
