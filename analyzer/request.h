/* From a request of a launch to its description in a result. */
#ifndef WM_ANALYZER_REQUEST_H
#define WM_ANALYZER_REQUEST_H

#include "analyzer/gpu.h"
#include "result/request.h"
#include "traces/launch.h"

typedef struct {
    const wm_shape *shape;
    uint64_t address;
    uint64_t block;
    uint16_t transactions, ideal;
    uint8_t warp;
} wm_made_request;

/* Whether it has more transactions beyond the ideal, or as many and an earlier block or warp. */
bool wm_is_worse(const wm_made_request *a, const wm_made_request *b);

/* NULL if memory runs out. */
const wm_request *wm_describe_request(wm_arena *arena, const wm_gpu *gpu, const wm_launch *launch,
                                      const wm_site *site, const wm_made_request *made);

#endif
