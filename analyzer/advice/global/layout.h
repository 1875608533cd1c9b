/* What the searches for one global array's layouts have in common. */
#ifndef WM_ANALYZER_ADVICE_GLOBAL_LAYOUT_H
#define WM_ANALYZER_ADVICE_GLOBAL_LAYOUT_H

#include "analyzer/advice/global/poll.h"
#include "analyzer/advice/global/sample.h"

/* The sample's requests, by their weights. */
typedef struct {
    double transactions, ideal, lines, passes;
} wm_global_score;

typedef struct {
    wm_search *search;
    const wm_sampled_array *array;
    wm_global_score before;
    uint64_t stride; /* from lane to lane, in most of the requests with excess; 0 if irregular */
    uint32_t element_bytes;
} wm_array_search;

/* The array cut into pieces of one size, from `origin` on, which go to `home`. */
typedef struct {
    wm_layout_fix fix;
    uint64_t origin, home;
    uint64_t piece, new_step;
} wm_global_layout;

/* With a NULL fix, as it is. */
wm_global_score wm_score_global(const wm_array_search *s, const wm_layout_fix *fix);
/* One number to choose by: less is better. */
double wm_layout_cost(wm_global_score score);
/* Whether it saves enough transactions to be worth a replay. */
bool wm_layout_saves(const wm_array_search *s, wm_global_score after);

/* Where an array starts, if its declaration says so; or else the start of its allocation, if that
 * is no more than `slack` bytes before the first address that was seen. */
uint64_t wm_array_origin(const wm_sampled_array *array, uint64_t slack);
/* Free addresses for an array that grows, with the same alignment as `origin`. */
uint64_t wm_new_home(const wm_array_search *s, uint64_t origin);

/* Adds a copy to the search's fixes, for all of the array's sites. Its title, reason, expression
 * and code are NULL if memory ran out. */
wm_status wm_offer_layout(const wm_array_search *s, const wm_global_layout *layout, wm_error *err);

wm_status wm_search_alignment(const wm_array_search *s, wm_error *err);
wm_status wm_search_pitch(const wm_array_search *s, wm_error *err);
wm_status wm_search_members(const wm_array_search *s, wm_error *err);
/* Adds to the search's widening. */
wm_status wm_search_widths(const wm_array_search *s, wm_error *err);

#endif
