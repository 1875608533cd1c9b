/* Everything about one kernel launch but its events. */
#ifndef WM_TRACES_LAUNCH_H
#define WM_TRACES_LAUNCH_H

#include "base/dim3.h"
#include "base/error.h"
#include "traces/event.h"

/* The most sites, runs, locations or arrays that one launch may have. */
enum { WM_LAUNCH_TABLE_LIMIT = 1 << 20 };

/* A named array or an allocation. */
typedef struct {
    const char *name;
    uint64_t address, bytes;
    uint8_t space; /* wm_space */
    /* As declared; 0 when unknown, and not stored. An element may be a vector or a struct. A row is
     * the last dimension of an array that has several. */
    uint32_t element_bytes;
    uint64_t row_bytes;
    uint64_t rows;           /* the dimension before the last */
    wm_location declaration; /* of a shared array; its text is NULL when unknown */
} wm_array;

/* A zeroed launch is empty. Its text lives in `arena`. */
typedef struct {
    const char *name;
    const char *compiler; /* what made the code, or NULL */
    wm_dim3 grid, block;
    wm_dim3 domain;                         /* the threads that have work, where known */
    uint32_t static_shared, dynamic_shared; /* bytes per block; a known sum is all static */
    uint32_t registers;                     /* per thread; 0 when unknown */
    uint32_t architecture;                  /* 90 for sm_90; 0 when unknown */
    uint64_t stream;
    bool hides_threads; /* its warps are told apart, but are not at their places in the block */
    bool crosses_lanes; /* the kernel is known to shuffle, vote or match among a warp's lanes */
    uint64_t number;    /* in its trace, from 1, once wm_source_select has counted; not stored */
    WM_VECTOR(wm_param) params;
    WM_VECTOR(wm_array) arrays;
    WM_VECTOR(wm_location) locations;
    WM_VECTOR(wm_site) sites;
    WM_VECTOR(wm_run) runs;
    WM_VECTOR(wm_line_share) line_shares;
    WM_VECTOR(wm_note) notes;
    wm_arena arena;
} wm_launch;

static inline uint32_t wm_launch_warps_per_block(const wm_launch *launch)
{
    return (uint32_t)wm_divide_up(wm_dim3_volume(launch->block), WM_WARP_LANES);
}

/* Refuses, with WM_ERR_LAUNCH, a grid or block that no CUDA GPU accepts. */
wm_status wm_launch_check_size(wm_dim3 grid, wm_dim3 block, wm_error *err);

/* For a launch that is given only the threads that it needs. */
wm_dim3 wm_usual_block(wm_dim3 domain);

/* Copies the name. */
wm_status wm_launch_add_param(wm_launch *launch, wm_param param, wm_error *err);
wm_status wm_launch_note(wm_launch *launch, wm_note_kind kind, wm_error *err, const char *format,
                         ...) WM_PRINTF(4, 5);
/* Copies the tables but not their text, so `from` has to outlive the copy. False if memory runs
 * out; free the copy then too. */
bool wm_launch_borrow(wm_launch *copy, const wm_launch *from);
void wm_launch_free(wm_launch *launch);

#endif
