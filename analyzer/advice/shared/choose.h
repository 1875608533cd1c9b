/* The best padding and the best swizzle of one tile. */
#ifndef WM_ANALYZER_ADVICE_SHARED_CHOOSE_H
#define WM_ANALYZER_ADVICE_SHARED_CHOOSE_H

#include "analyzer/advice/shared/score.h"

/* Where a layout's row comes from. The earlier is the easier to write. */
typedef enum {
    WM_ROW_DECLARED,
    WM_ROW_STRIDE, /* a distance between lanes that conflict */
    WM_ROW_POWER_OF_TWO
} wm_row_origin;

typedef struct {
    bool is_found;
    wm_tile_layout layout;
    wm_row_origin origin;
    bool as_declared; /* it keeps the declared elements and dimensions */
    uint64_t score;
    uint32_t growth;        /* in bytes */
    uint32_t blocks_per_sm; /* with that */
} wm_layout_choice;

typedef struct {
    wm_layout_choice padding, swizzle;
    uint64_t left; /* the lowest score, which may be that of the tile as it is */
    bool is_solved;
    uint64_t without_room;  /* the lowest score of those that need more than a block may have */
    uint32_t blocks_per_sm; /* as it is */
} wm_tile_choices;

/* False when memory runs out. */
bool wm_choose_layouts(wm_bank_sample *sample, const wm_tile *tile, wm_tile_choices *choices);

/* Whether WMMA's functions touch it. They take a pointer and a row length, and nothing else. */
bool wm_tile_has_fragments(const wm_launch *launch, const wm_tile *tile);

#endif
