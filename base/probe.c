#include "base/probe.h"

#include <stdlib.h>

enum { FIRST_SIZE = 64 };

static void place(wm_probe_index *index, wm_probe_slot slot)
{
    uint32_t position = slot.hash;
    while (index->slots[position & (index->size - 1)].rank)
        position++;
    index->slots[position & (index->size - 1)] = slot;
}

static bool grow(wm_probe_index *index)
{
    wm_probe_index larger = {.size = WM_MAX(2 * index->size, FIRST_SIZE), .count = index->count};
    larger.slots = calloc(larger.size, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (uint32_t i = 0; i < index->size; i++)
        if (index->slots[i].rank)
            place(&larger, index->slots[i]);
    free(index->slots);
    *index = larger;
    return true;
}

bool wm_probe_add(wm_probe_index *index, wm_probe probe)
{
    if (index->count >= index->size / 2 && !grow(index))
        return false;
    place(index, (wm_probe_slot){probe.hash, ++index->count});
    return true;
}

void wm_probe_index_free(wm_probe_index *index)
{
    free(index->slots);
    *index = (wm_probe_index){0};
}
