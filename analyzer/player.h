/* Replays launches on one device, and makes their entries. */
#ifndef WM_ANALYZER_PLAYER_H
#define WM_ANALYZER_PLAYER_H

#include "analyzer/sample/sample.h"
#include "analyzer/watch/watch.h"

/* Set the first four, and zero the rest. */
typedef struct {
    const wm_gpu *gpu;
    wm_watch_request request;
    wm_sample_mode sample;
    wm_pace pace;
    wm_device *device;
    wm_watch *watch;
} wm_player;

/* Replays the kernels together. Without a result, that only warms L2. */
wm_status wm_player_play(wm_player *player, wm_kernel *const *kernels, size_t count, uint32_t jobs,
                         wm_result *result, wm_error *err);
/* The next replay starts cold. */
void wm_player_cool(wm_player *player);
void wm_player_free(wm_player *player);

#endif
