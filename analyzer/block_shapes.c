/* The shapes that a sweep tries when none are given: powers of two that fit the domain. */
#include "analyzer/sweep.h"

/* The more dimensions, the more shapes there are, and the more of them nobody would launch. */
static const struct {
    uint32_t fewest_threads, narrowest, deepest;
} by_rank[] = {{32, 1, 1}, {64, 4, 1}, {128, 8, 8}};

static uint32_t widest(uint32_t extent)
{
    uint32_t side = 1;
    while (side < extent && side < WM_BLOCK_THREADS)
        side *= 2;
    return side;
}

size_t wm_sensible_shapes(wm_dim3 domain, wm_dim3 shapes[WM_MOST_SENSIBLE_SHAPES])
{
    const uint32_t rank = domain.z > 1 ? 2 : domain.y > 1 ? 1 : 0;
    const wm_dim3 most = {widest(domain.x), widest(domain.y),
                          WM_MIN(widest(domain.z), by_rank[rank].deepest)};
    const uint64_t fewest = WM_MIN(by_rank[rank].fewest_threads, wm_dim3_volume(most));
    size_t count = 0;
    for (uint32_t x = WM_MIN(by_rank[rank].narrowest, most.x); x <= most.x; x *= 2)
        for (uint32_t y = 1; y <= most.y; y *= 2)
            for (uint32_t z = 1; z <= most.z; z *= 2)
                if (x * y * z >= fewest && x * y * z <= WM_BLOCK_THREADS)
                    shapes[count++] = (wm_dim3){x, y, z};
    return count;
}
