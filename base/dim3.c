#include "base/dim3.h"

#include <stdio.h>

uint64_t wm_dim3_volume(wm_dim3 dim)
{
    uint64_t volume = 0;
    return __builtin_mul_overflow((uint64_t)dim.x * dim.y, dim.z, &volume) ? UINT64_MAX : volume;
}

wm_dim3 wm_dim3_position(wm_dim3 dim, uint64_t linear)
{
    if (linear < dim.x)
        return (wm_dim3){(uint32_t)linear, 0, 0};
    const uint64_t row = linear / dim.x;
    const uint64_t plane = row < dim.y ? 0 : row / dim.y;
    return (wm_dim3){(uint32_t)(linear - row * dim.x), (uint32_t)(row - plane * dim.y),
                     (uint32_t)plane};
}

wm_dim3 wm_dim3_cover(wm_dim3 domain, wm_dim3 block)
{
    return (wm_dim3){(uint32_t)wm_divide_up(domain.x, block.x),
                     (uint32_t)wm_divide_up(domain.y, block.y),
                     (uint32_t)wm_divide_up(domain.z, block.z)};
}

static uint32_t product(uint64_t blocks, uint32_t threads)
{
    return (uint32_t)WM_MIN(blocks * threads, UINT32_MAX);
}

wm_dim3 wm_dim3_threads(wm_dim3 grid, wm_dim3 block)
{
    return (wm_dim3){product(grid.x, block.x), product(grid.y, block.y), product(grid.z, block.z)};
}

bool wm_dim3_parse(wm_span span, wm_dim3 *dim)
{
    span = wm_span_trim(span);
    if (span.length >= 2 && span.start[0] == '(' && span.start[span.length - 1] == ')')
        span = (wm_span){span.start + 1, span.length - 2};
    uint32_t sizes[] = {1, 1, 1};
    size_t count = 0;
    for (wm_span piece; wm_span_split(&span, "xX,*", &piece); count++) {
        uint64_t size = 0;
        if (count == WM_ARRAY_LEN(sizes) || !wm_parse_unsigned(wm_span_trim(piece), &size) ||
            size == 0 || size > UINT32_MAX)
            return false;
        sizes[count] = (uint32_t)size;
    }
    *dim = (wm_dim3){sizes[0], sizes[1], sizes[2]};
    return count > 0;
}

wm_dim3_text wm_dim3_format(wm_dim3 dim)
{
    wm_dim3_text out;
    if (dim.z != 1)
        snprintf(out.text, sizeof out.text, "%ux%ux%u", dim.x, dim.y, dim.z);
    else if (dim.y != 1)
        snprintf(out.text, sizeof out.text, "%ux%u", dim.x, dim.y);
    else
        snprintf(out.text, sizeof out.text, "%u", dim.x);
    return out;
}
