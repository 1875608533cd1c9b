/* From a source's launches to a result. */
#ifndef WM_ANALYZER_ANALYZE_H
#define WM_ANALYZER_ANALYZE_H

#include "analyzer/gpu.h"
#include "result/result.h"
#include "traces/source.h"

/* Replays each launch by itself, and appends its entry to the result. */
wm_status wm_analyze_source(wm_source *source, const wm_gpu *gpu, uint32_t jobs, wm_result *result,
                            wm_error *err);

/* Copies the name and parameters into the arena, with no workload. False if memory runs out. */
bool wm_config_result_copy(wm_arena *arena, const char *name, wm_dim3 block, const wm_param *params,
                           size_t param_count, wm_config_result *config);

#endif
