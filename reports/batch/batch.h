/* What a report says of a plan's jobs, and of shards. */
#ifndef WM_REPORTS_BATCH_BATCH_H
#define WM_REPORTS_BATCH_BATCH_H

#include "reports/document/document.h"
#include "result/result.h"

/* For a result with jobs: the best shape of each, and then wm_describe_result of each. */
void wm_describe_batch(wm_document *doc, const wm_result *plan, size_t detailed_launches);
/* For one that was taken out of a plan's result. */
void wm_describe_failed_job(wm_document *doc, const wm_result *job);
/* "it is shard 1 of 4, counted from 0", or which shards a merge lacks. */
const char *wm_shard_words(wm_document *doc, const wm_shards *shards);
/* Says so if the result is a shard, or lacks some. */
void wm_add_shard_notice(wm_document *doc, const wm_result *result);

/* Appends "0, 2 to 5 and 9": the shards that are held, or else the others. A long list ends with
 * how many more there are. */
void wm_add_shard_numbers(wm_buffer *out, const wm_shards *shards, bool held);

#endif
