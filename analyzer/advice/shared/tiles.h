/* The stretches of shared memory that can each be given a layout of their own. */
#ifndef WM_ANALYZER_ADVICE_SHARED_TILES_H
#define WM_ANALYZER_ADVICE_SHARED_TILES_H

#include "analyzer/advice/shared/sample.h"

typedef struct {
    const wm_array *array; /* or NULL */
    bool is_whole;         /* it is all of that array */
    uint64_t start, bytes;
    const wm_site_sample **sites; /* all that were seen to touch it */
    size_t site_count;
    uint32_t narrowest, widest; /* of their accesses */
} wm_tile;

/* An array, or the memory that a trace does not name. */
typedef struct {
    wm_tile all;
    wm_tile *parts; /* by address; no site touches two. If there is one, it is `all` */
    size_t part_count;
    bool is_tangled; /* it is several arrays, which one pointer leads into */
} wm_tiled_array;

/* They live in the sample's arena. NULL when memory runs out. */
wm_tiled_array *wm_find_tiles(wm_bank_sample *sample, size_t *count);

/* Whether it lies in the memory whose size the launch gives. */
static inline bool wm_tile_is_dynamic(const wm_launch *launch, const wm_tile *tile)
{
    return launch->dynamic_shared && tile->start >= launch->static_shared;
}

#endif
