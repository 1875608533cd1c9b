/* Digests of what a run rests on, by which shards and journals tell that two runs do the same work.
 * They are 64-bit CRCs: proof against a change, not against a forger. */
#ifndef WM_API_BATCH_DIGEST_H
#define WM_API_BATCH_DIGEST_H

#include "api/lineup.h"

typedef struct {
    uint64_t inputs; /* the workloads' contents, what they were compiled to, and data files */
    uint64_t preset;
} wm_digests;

uint64_t wm_digest_number(uint64_t digest, uint64_t number);
uint64_t wm_digest_text(uint64_t digest, const char *text);
/* Of the version and the command. */
uint64_t wm_digest_command(uint64_t digest, const wm_result *result);

/* False for a trace from a pipe, which can be read only once. */
bool wm_can_digest(const wm_task *task);
wm_status wm_digest_lineup(const wm_lineup *lineup, wm_digests *digests, wm_error *err);

/* Makes `result` the shard that the options name, if they name one. */
wm_status wm_mark_shard(wm_result *result, const wm_batch_options *options, wm_digests digests,
                        uint64_t configurations, wm_error *err);

/* ---- digest_files.c ---- */

wm_status wm_digest_file(const char *path, uint64_t *digest, wm_error *err);

/* Adds the bytes of a trace's file, or of all the traces in its folder or beside its list. */
wm_status wm_digest_trace(const wm_workload *trace, uint64_t *digest, wm_error *err);

#endif
