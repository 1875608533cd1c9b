/* A request as 128-byte lines, each with a mask of its 32 words. A row of the 32 banks is the same
 * thing, so this serves global and shared memory alike. */
#ifndef WM_ANALYZER_LINES_H
#define WM_ANALYZER_LINES_H

#include "analyzer/gpu.h"
#include "base/cpu.h"
#include "traces/event.h"

enum {
    WM_WORD_BYTES = 4,
    WM_HALF_WARP = WM_WARP_LANES / 2,
    WM_ALL_SECTORS = 0xf,
    /* Every word of a local access can be in a line of its own. */
    WM_REQUEST_LINES = WM_WARP_LANES * (WM_MAX_WIDTH / WM_WORD_BYTES + 1)
};

typedef struct {
    uint64_t line; /* counted from the line of the request's base */
    uint32_t words;
    uint32_t sectors; /* those that have any of the words */
} wm_line_use;

/* All that the cost of a request depends on. */
typedef struct {
    const wm_shape *shape;
    uint32_t alignment; /* of the base, in its line */
    uint32_t width;
    wm_isa isa;
    const wm_gpu *gpu;
    bool odd_line; /* whether the base is in one; known only where rows of banks span two */
} wm_lane_request;

/* The lines that the lanes in `mask` touch, by first lane. Returns how many. */
uint32_t wm_lines_of(const wm_lane_request *request, uint32_t mask, wm_line_use *lines);
/* The same for local memory, which interleaves the threads' copies: word w of lane l is word l of
 * line w. Lines count from the base's word. */
uint32_t wm_local_lines_of(const wm_lane_request *request, uint32_t mask, wm_line_use *lines);

/* Atomics go in rounds: round k holds the k-th lane of each address. Returns how many. */
uint32_t wm_atomic_rounds(const wm_lane_request *request, uint32_t rounds[WM_WARP_LANES]);

/* How often the busiest of the 32 word positions is used. */
uint32_t wm_busiest_bank(const wm_line_use *lines, uint32_t count);

/* The active ones of `size` lanes from lane `first`. */
static inline uint32_t wm_lane_group(uint32_t mask, uint32_t first, uint32_t size)
{
    return mask & (uint32_t)(wm_low_bits(size) << first);
}

/* The words of `width` bytes from byte `first` of a line. The upper half is in the next line. */
static inline uint64_t wm_words_touched(uint64_t first, uint32_t width)
{
    return (UINT64_C(2) << (first + width - 1) / WM_WORD_BYTES) -
           (UINT64_C(1) << first / WM_WORD_BYTES);
}

/* Marks each byte that is not zero in its top bit, and gathers those with one product. */
static inline uint32_t wm_sectors_touched(uint32_t words)
{
    const uint32_t marks = (((words & 0x7f7f7f7fU) + 0x7f7f7f7fU) | words) & 0x80808080U;
    return marks * 0x00204081U >> 28;
}

static inline uint32_t wm_sectors_filled(uint32_t words)
{
    return wm_sectors_touched(~words) ^ WM_ALL_SECTORS;
}

static inline uint32_t wm_count_sectors(uint32_t sectors)
{
    static const uint8_t counts[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return counts[sectors];
}

#endif
