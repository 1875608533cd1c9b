/* The options that spread a sweep over processes and over time. */
#ifndef WM_API_OPTION_BATCH_H
#define WM_API_OPTION_BATCH_H

#include "base/error.h"

/* A zeroed one has every default. */
typedef struct {
    uint32_t shard, shard_count; /* both 0 for the whole */
    wm_journal *journal;
    /* Set only for a plan's jobs: */
    const char *job;
    uint64_t earlier_configurations; /* of the jobs before it, since shards take turns over all */
} wm_batch_options;

#endif
