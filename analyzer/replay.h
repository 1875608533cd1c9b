/* Replays launches through the SMs, L2 and DRAM. */
#ifndef WM_ANALYZER_REPLAY_H
#define WM_ANALYZER_REPLAY_H

#include "analyzer/occupancy.h"
#include "result/timing.h"
#include "traces/source.h"

enum { WM_REPLAY_LAUNCHES = 64 }; /* the most in one call */

typedef struct {
    uint64_t count; /* how often it happened */
    uint64_t lanes; /* active, over all those times */
} wm_run_counts;

/* Told of each line that is looked up in a cache. `cache` is the SM's number for L1, and the
 * partition's for L2. `missed` are those of the sectors that a load did not find; a store that
 * evicts its line misses them all. */
typedef struct wm_lookup_watcher wm_lookup_watcher;
struct wm_lookup_watcher {
    void (*see)(wm_lookup_watcher *watcher, uint32_t cache, uint64_t line, uint32_t sectors,
                uint32_t missed, bool is_load);
};

/* Told of what the warps of one SM do. A warp's spans come in order and do not overlap. */
typedef struct wm_warp_watcher wm_warp_watcher;
struct wm_warp_watcher {
    uint32_t sm;
    void (*see)(wm_warp_watcher *watcher, const wm_warp_span *span);
};

/* Narrows the requests among which each site's worst is found. A zeroed one leaves them all. */
typedef struct {
    bool has_block, has_warp;
    bool is_linear; /* block.x counts through the whole grid */
    wm_dim3 block;  /* its index */
    uint32_t warp;
    uint64_t nth; /* of the warp's requests at the site, from 1; it needs a block and a warp */
} wm_request_choice;

/* Why a sample may be far off. */
enum { WM_DOUBT_UNEVEN = 1, WM_DOUBT_COLD_L1 = 2 };

/* All zero for a launch that was replayed in full. */
typedef struct {
    bool is_sampled;
    uint32_t doubts;
} wm_sampling;

/* Told how far a replay has come. */
typedef struct {
    wm_share_fn *tell; /* or NULL */
    void *context;
} wm_pace;

typedef struct {
    const wm_kernel *kernel;
    wm_block_needs needs;
    wm_occupancy_result occupancy;
    wm_request_choice choice;
    wm_pace pace;
    bool could_be_sampled; /* for the pace */
    /* The rest is the outcome. These are zeroed arrays, by the launch's sites and runs. */
    wm_site_counts *sites;
    wm_run_counts *runs;
    const wm_request **worst;
    wm_arena *arena; /* takes the worst requests; NULL if they are not wanted */
    uint64_t instructions, dram_read_sectors, dram_write_sectors;
    uint64_t time_ns;
    const char *bottleneck;
    wm_timing timing;
    wm_sampling sampling;
    /* Each may be NULL. With any, the replay takes one thread. */
    wm_lookup_watcher *l1_watcher, *l2_watcher;
    wm_warp_watcher *warp_watcher;
} wm_replay_launch;

/* A GPU whose L2 keeps its contents from one replay to the next. It starts cold. */
typedef struct wm_device wm_device;

/* `gpu` must outlive it. NULL if memory runs out. */
wm_device *wm_device_new(const wm_gpu *gpu);
/* Makes it as it was when new. After a small launch that is far quicker than making another. */
void wm_device_cool(wm_device *device);
void wm_device_free(wm_device *device);

/* Launches of one stream run in order, and the streams side by side. The outcome does not depend on
 * `jobs`. */
wm_status wm_replay(wm_device *device, wm_replay_launch *launches, size_t count, uint32_t jobs,
                    wm_error *err);

/* `running_ns` leaves out `launch_ns`. */
const char *wm_name_bottleneck(const uint64_t *busy_ns, uint64_t running_ns, uint64_t launch_ns);

/* A run of one launch's blocks, by their numbers. Each range leaves out its end. */
typedef struct {
    uint64_t first, end;
    uint64_t inner_first, inner_end;
    /* The outcome. */
    uint64_t *starts; /* has room for the cycle in which each is handed out */
    uint64_t started, inner_started;
} wm_window;

enum { WM_WHOLE_WINDOW, WM_INNER_WINDOW, WM_END_OF_WINDOW, WM_WINDOW_PARTS };

/* Replays the window as if the launch had no other blocks. The parts are for the same kernel. Of
 * the outcome for the inner blocks and for those after them, only the counts and the warps' cycles
 * are their own. */
wm_status wm_replay_window(wm_device *device, wm_window *window,
                           wm_replay_launch parts[WM_WINDOW_PARTS], uint32_t jobs, wm_error *err);

#endif
