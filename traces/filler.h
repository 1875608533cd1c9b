/* The guard against decompression bombs. How well a trace packs says nothing, since a regular one
 * packs thousands to one. What marks a bomb is filler: bytes that a reader passes over. */
#ifndef WM_TRACES_FILLER_H
#define WM_TRACES_FILLER_H

#include "base/error.h"

enum { WM_FILLER_MIB = 64, WM_FILLER_PER_USEFUL_BYTE = 100 };

/* Counts of unpacked bytes. Start it zeroed. */
typedef struct {
    uint64_t useful, filler;
} wm_filler_count;

/* The error names no place. */
static inline wm_status wm_filler_check(wm_filler_count count, wm_error *err)
{
    if (count.filler <= ((uint64_t)WM_FILLER_MIB << 20) + WM_FILLER_PER_USEFUL_BYTE * count.useful)
        return WM_OK;
    return wm_fail(err, WM_ERR_LIMIT,
                   "it unpacks to more than the limit of %d MiB of filler, such as blank lines or "
                   "comments, with hardly a record; if that is meant, unpack it first",
                   WM_FILLER_MIB);
}

#endif
