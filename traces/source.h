/* The one way in to the analyzer and the trace writers.
 *
 *     source -> kernels -> a reader per thread -> blocks -> each warp's events, a batch at a time
 *
 * Each struct here is the first member of its implementation's own. */
#ifndef WM_TRACES_SOURCE_H
#define WM_TRACES_SOURCE_H

#include "traces/launch.h"

#define WM_NO_BLOCK UINT64_MAX

typedef struct wm_source wm_source;
typedef struct wm_kernel wm_kernel;
typedef struct wm_reader wm_reader;
typedef struct wm_block wm_block;

/* The events and their loose shapes last until the next call for that warp or the block's close.
 * How events are cut into batches means nothing. */
typedef struct {
    const wm_event *events;
    uint32_t count; /* 0 once the warp has ended */
    bool is_last;   /* may be set on the last events, to save the caller asking again */
} wm_batch;

/* Belongs to one thread, and has any number of blocks open at once. Among all the events that it
 * yields, one shape id means one shape. */
struct wm_reader {
    /* Blocks are numbered x first. One that a trace lacks opens with no events. */
    wm_status (*open_block)(wm_reader *reader, uint64_t number, wm_block **block, wm_error *err);
    /* Any order of warps works, but memory stays small only for a caller that takes the warps in
     * turn and holds each at a barrier until the others have arrived or ended. */
    wm_status (*next_batch)(wm_reader *reader, wm_block *block, uint32_t warp, wm_batch *batch,
                            wm_error *err);
    void (*close_block)(wm_reader *reader, wm_block *block);
    void (*close)(wm_reader *reader); /* after its blocks */
};

/* One launch. It does not change, may be shared by threads, and may outlive its source. Its sizes
 * have passed wm_launch_check_size, and its events name only sites and runs that it has. */
struct wm_kernel {
    wm_launch launch;
    /* The first block from number `from` on that has events, or WM_NO_BLOCK. */
    uint64_t (*next_block)(const wm_kernel *kernel, uint64_t from);
    wm_status (*open_reader)(const wm_kernel *kernel, wm_reader **reader, wm_error *err);
    void (*close)(wm_kernel *kernel); /* after its readers */
    /* NULL unless the kernel has its code. Makes one in which x and y have changed places, in the
     * grid, the block and the code, so each thread does as before. Close that one first. */
    wm_status (*exchange_xy)(const wm_kernel *kernel, wm_kernel **exchanged, wm_error *err);
};

struct wm_source {
    /* Gives the caller the next launch to own, or NULL after the last. */
    wm_status (*next_kernel)(wm_source *source, wm_kernel **kernel, wm_error *err);
    void (*close)(wm_source *source);
};

/* What the user asks of a workload that can run in any shape. Zero leaves a choice to it. */
typedef struct {
    wm_dim3 block, grid, domain;
    const wm_param *params;
    size_t param_count;
    uint32_t dynamic_shared;
    uint32_t registers;
    uint64_t max_instructions; /* warp instructions in one block */
} wm_config;

static inline void wm_launch_exchange_xy(wm_launch *launch)
{
    launch->grid = wm_dim3_exchanged(launch->grid);
    launch->block = wm_dim3_exchanged(launch->block);
    launch->domain = wm_dim3_exchanged(launch->domain);
}

void wm_kernels_close(wm_kernel *const *kernels, size_t count);

/* A source of just these kernels, which it takes over, also on failure. */
wm_status wm_source_of_kernels(wm_kernel *const *kernels, size_t count, wm_source **source,
                               wm_error *err);

static inline wm_status wm_source_of_kernel(wm_kernel *kernel, wm_source **source, wm_error *err)
{
    return wm_source_of_kernels(&kernel, 1, source, err);
}

#endif
