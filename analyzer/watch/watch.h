/* What --timeline and --misses record during a replay. For each wm_device:
 *
 *     watch = wm_watch_new(gpu, request, err);
 *     for each replay: wm_watch_attach, wm_replay, wm_collect
 *     wm_watch_free(watch);
 */
#ifndef WM_ANALYZER_WATCH_H
#define WM_ANALYZER_WATCH_H

#include "analyzer/replay.h"

/* The most distinct lines that --misses follows, over every SM's L1 and L2's partitions. */
enum { WM_WATCHED_LINES = 1 << 24 };

/* A zeroed one asks for nothing, which costs nothing. */
typedef struct {
    bool misses;
    bool timeline;
    uint32_t sm; /* whose timeline */
    wm_request_choice choice;
} wm_watch_request;

/* Like its device, it remembers what L2 has seen from one replay to the next. */
typedef struct wm_watch wm_watch;

/* `gpu` must outlive it. WM_ERR_USAGE if that has no such SM. */
wm_watch *wm_watch_new(const wm_gpu *gpu, wm_watch_request request, wm_error *err);
void wm_watch_free(wm_watch *watch);

/* Sets the watchers of launches that will be replayed together, whose occupancy is known. */
wm_status wm_watch_attach(wm_watch *watch, wm_replay_launch *launches, size_t count, wm_error *err);

/* For wm_collect: adds what was seen to those launches' entries. */
wm_status wm_watch_collect(wm_watch *watch, wm_arena *arena, wm_kernel_result *entries,
                           size_t count, wm_error *err);

#endif
