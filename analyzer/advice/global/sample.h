/* Some of a launch's global requests, by the array that they are to. */
#ifndef WM_ANALYZER_ADVICE_GLOBAL_SAMPLE_H
#define WM_ANALYZER_ADVICE_GLOBAL_SAMPLE_H

#include "analyzer/advice/search.h"

enum { WM_SAMPLED_BLOCKS = 16 };

typedef struct {
    uint64_t base, block;
    uint32_t site, warp;
    uint32_t turn;  /* how many requests its warp had made at the site */
    uint32_t array; /* among the sample's */
    double weight;  /* the requests that it stands for */
    wm_shape shape;
} wm_sampled_request;

/* Sites that name no array belong to one if their addresses overlap. */
typedef struct {
    const wm_array *declared;   /* or NULL */
    const char *name;           /* for sentences */
    const char *identifier;     /* for code */
    uint64_t first, end;        /* of the addresses that were seen */
    uint32_t narrowest, widest; /* of its accesses */
    bool is_fixed; /* its addresses rest on assumed zeros, or the copy engine makes some */
    bool is_written;
    const wm_sampled_request *requests; /* by site, and then as they were made */
    size_t count;
} wm_sampled_array;

typedef struct {
    WM_VECTOR(wm_sampled_request) requests;
    WM_VECTOR(wm_sampled_array) arrays;
} wm_global_sample;

/* Free it also on failure. Texts are in the search's arena. */
wm_status wm_sample_global(wm_search *search, wm_global_sample *sample, wm_error *err);
void wm_global_sample_free(wm_global_sample *sample);

#endif
