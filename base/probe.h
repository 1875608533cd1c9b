/* Finds the items of an array by their hashes. A zeroed index is empty.
 *
 * Importing looks up a run, a form and a block for every event. With uthash each lookup missed the
 * cache twice, and the three took an eighth of the time; here one is a probe of 8 bytes. */
#ifndef WM_BASE_PROBE_H
#define WM_BASE_PROBE_H

#include "base/common.h"

typedef struct {
    uint32_t hash;
    uint32_t rank; /* the item's number plus 1, or 0 in an empty slot */
} wm_probe_slot;

typedef struct {
    wm_probe_slot *slots;
    uint32_t size, count;
} wm_probe_index;

/* A search that is under way. */
typedef struct {
    uint32_t hash, position;
} wm_probe;

/* `mixed` comes from wm_hash_add. */
static inline wm_probe wm_probe_for(uint64_t mixed)
{
    const uint32_t hash = (uint32_t)(wm_hash_add(mixed, 0) >> 32);
    return (wm_probe){hash, hash};
}

/* Gives the next item with the probe's hash, for the caller to compare. */
static inline bool wm_probe_next(const wm_probe_index *index, wm_probe *probe, uint32_t *number)
{
    while (index->size) {
        const wm_probe_slot slot = index->slots[probe->position++ & (index->size - 1)];
        if (!slot.rank)
            break;
        *number = slot.rank - 1;
        if (slot.hash == probe->hash)
            return true;
    }
    return false;
}

/* Adds the item whose number is the count before the call. False if memory runs out. */
bool wm_probe_add(wm_probe_index *index, wm_probe probe);
void wm_probe_index_free(wm_probe_index *index);

#endif
