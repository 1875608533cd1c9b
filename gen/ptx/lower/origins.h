/* A set of regions. Of those from number 64 on, it tells only none, one, or perhaps all. */
#ifndef WM_GEN_PTX_LOWER_ORIGINS_H
#define WM_GEN_PTX_LOWER_ORIGINS_H

#include "traces/event.h"

enum { WM_PTX_NEAR_REGIONS = 64 };
#define WM_PTX_ALL_FAR WM_NONE

/* Zeroed, it is empty. */
typedef struct {
    uint64_t near; /* a mask */
    uint32_t far;  /* 0, a region, or WM_PTX_ALL_FAR */
} wm_ptx_origins;

static inline wm_ptx_origins wm_ptx_origin(uint32_t region)
{
    return region < WM_PTX_NEAR_REGIONS ? (wm_ptx_origins){.near = UINT64_C(1) << region}
                                        : (wm_ptx_origins){.far = region};
}

static inline bool wm_ptx_origins_any(wm_ptx_origins set)
{
    return set.near || set.far;
}

static inline bool wm_ptx_origins_equal(wm_ptx_origins a, wm_ptx_origins b)
{
    return a.near == b.near && a.far == b.far;
}

static inline bool wm_ptx_origins_have(wm_ptx_origins set, uint32_t region)
{
    return region < WM_PTX_NEAR_REGIONS ? set.near >> region & 1
                                        : set.far == region || set.far == WM_PTX_ALL_FAR;
}

/* Returns whether the set grew. */
static inline bool wm_ptx_origins_add(wm_ptx_origins *set, wm_ptx_origins more)
{
    const wm_ptx_origins before = *set;
    set->near |= more.near;
    if (more.far)
        set->far = !set->far || set->far == more.far ? more.far : WM_PTX_ALL_FAR;
    return !wm_ptx_origins_equal(before, *set);
}

#endif
