/* The bytes of a launch that reach each level of memory. Shared and constant memory are apart. */
#ifndef WM_REPORTS_TRAFFIC_H
#define WM_REPORTS_TRAFFIC_H

#include "result/result.h"

typedef enum { WM_FLOW_READ, WM_FLOW_WRITTEN, WM_FLOW_ATOMIC, WM_FLOW_COUNT } wm_flow;

typedef struct {
    const char *name;
    double bytes[WM_FLOW_COUNT];
    double hit_rate; /* of reads; NAN if there is none */
} wm_traffic_level;

typedef struct {
    wm_traffic_level requested; /* by the lanes */
    wm_traffic_level levels[3]; /* those of L1, L2 and DRAM that the GPU has */
    size_t count;               /* 0 if nothing reaches any */
} wm_traffic;

wm_traffic wm_traffic_of(const wm_gpu_result *gpu, const wm_kernel_result *kernel);

#endif
