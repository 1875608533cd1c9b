/* The shards of a sweep or a plan as one result. */
#ifndef WM_REPORTS_BATCH_JOIN_H
#define WM_REPORTS_BATCH_JOIN_H

#include "reports/merge.h"

/* One of the results at least is a shard. It takes them over, also on failure. Shards that are
 * missing, repeated or foreign are an error, unless `faults` is there to take that. */
wm_result *wm_join_shards(const wm_saved_result *saved, size_t count, wm_error *faults,
                          wm_error *err);

/* ---- roll_call.c ---- */

/* A zeroed one is empty. */
typedef struct {
    WM_VECTOR(wm_result *) members; /* of the run that most shards are from, by their numbers */
    WM_VECTOR(uint32_t) held;       /* the shards in them, ascending */
    wm_error faults;                /* WM_OK if they are all of it and all that was given */
} wm_roll_call;

/* The caller frees the vectors' items, also on failure. */
wm_status wm_call_roll(const wm_saved_result *saved, size_t count, wm_roll_call *roll,
                       wm_error *err);

/* How many of its arguments are those of the whole run, which has no --shard. */
size_t wm_unsharded_words(const wm_result *result);

#endif
