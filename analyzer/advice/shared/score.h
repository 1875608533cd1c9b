/* Judges layouts by all of a tile's accesses together. */
#ifndef WM_ANALYZER_ADVICE_SHARED_SCORE_H
#define WM_ANALYZER_ADVICE_SHARED_SCORE_H

#include "analyzer/advice/shared/tiles.h"

typedef struct {
    const wm_bank_request *request;
    uint64_t weight;
    double priority;
} wm_weighed_request;

/* A score is the weighted wavefronts that some layout might remove. Sites that conflict by chance
 * count only by how much worse they get, and those that follow assumed zeros not at all. */
typedef struct {
    const wm_bank_sample *sample;
    wm_weighed_request *requests; /* those of the sites that conflict by chance come last */
    size_t ruled_count, count;
    uint64_t before;
    uint64_t luck; /* scores that differ by no more may do so by the data's accident */
} wm_scorer;

/* False when memory runs out. It lives in the sample's arena. */
bool wm_scorer_init(wm_scorer *scorer, wm_bank_sample *sample, const wm_tile *tile);
/* Gives up as soon as it is past `limit`. */
uint64_t wm_tile_score(const wm_scorer *scorer, const wm_tile_layout *layout, uint64_t limit);

#endif
