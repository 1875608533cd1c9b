/* The distinct shared requests of a few blocks, and what each site does in them. */
#ifndef WM_ANALYZER_ADVICE_SHARED_SAMPLE_H
#define WM_ANALYZER_ADVICE_SHARED_SAMPLE_H

#include "analyzer/advice/shared/layout.h"
#include "analyzer/async_copy.h"
#include "analyzer/gpu.h"
#include "traces/source.h"

enum { WM_SAMPLE_SITE_LIMIT = 1 << 15 };

typedef struct {
    uint64_t hash; /* of all that its cost depends on */
    uint64_t addresses[WM_WARP_LANES];
    uint32_t mask, site;
    uint32_t from_site; /* of an asynchronous copy's global half, or WM_NONE */
    wm_copy_half from;
    uint64_t weight; /* in proportion to how many requests it stands for */
    uint32_t ideal, wavefronts;
    uint32_t least; /* the wavefronts that it takes even with its addresses side by side */
} wm_bank_request;

typedef struct {
    const wm_site *site;
    uint64_t seen;      /* requests; the rest is unset without any */
    uint64_t low, end;  /* of the bytes that they touch */
    uint64_t character; /* the same for sites that do the same at other addresses */
    /* Weighted wavefronts beyond the ideal, and those of them that some layout might remove. */
    uint64_t conflicts, removable;
    bool is_scattered;          /* its lanes' addresses follow no rule */
    bool is_by_chance;          /* and they conflict no more than random banks do */
    wm_bank_request **requests; /* a hash table, with gaps */
} wm_site_sample;

typedef struct {
    const wm_gpu *gpu;
    const wm_launch *launch;
    wm_site_sample *sites; /* the shared ones, in the launch's order */
    size_t site_count;
    uint32_t slots; /* in each site's table */
    wm_arena arena;
} wm_bank_sample;

size_t wm_count_shared_sites(const wm_launch *launch);

/* Free the sample's arena afterwards, also on failure. */
wm_status wm_sample_banks(const wm_gpu *gpu, const wm_kernel *kernel, uint32_t blocks,
                          wm_bank_sample *sample, wm_error *err);

/* ---- costs.c ---- */

uint32_t wm_wavefronts_in_layout(const wm_bank_sample *sample, const wm_bank_request *request,
                                 const wm_tile_layout *layout);
/* Turns the requests' counts into weights, and works out their costs and the site's. */
void wm_weigh_site(const wm_bank_sample *sample, wm_site_sample *site);

#endif
