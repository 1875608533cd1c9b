/* The size of a block, a grid or a domain. */
#ifndef WM_BASE_DIM3_H
#define WM_BASE_DIM3_H

#include "base/text.h"

/* All zero means that none was given. */
typedef struct {
    uint32_t x, y, z;
} wm_dim3;

typedef struct {
    char text[36];
} wm_dim3_text;

static inline bool wm_dim3_given(wm_dim3 dim)
{
    return dim.x != 0;
}

static inline bool wm_dim3_equal(wm_dim3 a, wm_dim3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* Axis 0 is x, 1 is y and 2 is z. */
static inline uint32_t wm_dim3_along(wm_dim3 dim, uint32_t axis)
{
    return axis == 0 ? dim.x : axis == 1 ? dim.y : dim.z;
}

static inline wm_dim3 wm_dim3_exchanged(wm_dim3 dim)
{
    return (wm_dim3){dim.y, dim.x, dim.z};
}

/* x * y * z, or UINT64_MAX if that does not fit. */
uint64_t wm_dim3_volume(wm_dim3 dim);
/* The coordinates of element number `linear`, counting x first. */
wm_dim3 wm_dim3_position(wm_dim3 dim, uint64_t linear);
/* The number of the element at those coordinates. */
static inline uint64_t wm_dim3_number(wm_dim3 dim, wm_dim3 at)
{
    return at.x + (uint64_t)dim.x * (at.y + (uint64_t)dim.y * at.z);
}

/* How many `block`s it takes in each dimension to cover `domain`. */
wm_dim3 wm_dim3_cover(wm_dim3 domain, wm_dim3 block);
/* How many threads a launch has in each dimension, up to UINT32_MAX. */
wm_dim3 wm_dim3_threads(wm_dim3 grid, wm_dim3 block);

/* Reads one to three positive numbers, as in "32x8", "32,8" or "(32, 8, 1)". */
bool wm_dim3_parse(wm_span span, wm_dim3 *dim);
/* Writes "32x8", leaving out the ones at the end. */
wm_dim3_text wm_dim3_format(wm_dim3 dim);

#endif
