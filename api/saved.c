/* Opens saved results. Files come in as traces do, so they may be compressed or UTF-16. */
#include <stdlib.h>

#include "reports/batch/join.h"
#include "reports/json/read.h"
#include "reports/merge.h"
#include "reports/params.h"
#include "traces/input.h"

/* Reading takes several times a file's size in memory, and each parameter is a column. */
enum { LARGEST_FILE = 1024 * 1024 * 1024, MOST_PARAMS = 1024 };

static wm_status read_one(const char *path, wm_result **result, wm_error *err)
{
    wm_input *input = wm_input_open(path, err);
    if (!input)
        return err->status;
    wm_buffer text = {0};
    if (wm_input_read_text(input, LARGEST_FILE, &text, err) == WM_OK)
        *result = wm_result_parse(wm_input_name(input), wm_buffer_span(&text), err);
    wm_buffer_free(&text);
    wm_input_close(input);
    return *result ? WM_OK : err->status;
}

static wm_result *read_all(const char *const *paths, size_t count, wm_saved_result *saved,
                           wm_error *faults, wm_error *err)
{
    bool has_shard = false;
    for (size_t i = 0; i < count; i++) {
        saved[i].path = paths[i];
        if (read_one(paths[i], &saved[i].result, err) != WM_OK || !saved[i].result) {
            while (i--)
                wm_result_free(saved[i].result);
            return NULL;
        }
        has_shard |= saved[i].result->shards.count != 0;
    }
    return has_shard ? wm_join_shards(saved, count, faults, err)
                     : wm_merge_results(saved, count, err);
}

static wm_status check_params(const wm_result *result, const char *first_path, wm_error *err)
{
    wm_param_list params = {0};
    const bool listed = wm_list_params(result, &params);
    free(params.items);
    if (!listed)
        return wm_fail_memory(err);
    if (params.count > MOST_PARAMS)
        return wm_fail(err, WM_ERR_LIMIT, "%s: %zu different parameters; the limit is %d",
                       first_path, params.count, MOST_PARAMS);
    return WM_OK;
}

static wm_result *read_saved(const char *const *paths, size_t count, wm_error *faults,
                             wm_error *err)
{
    if (!count) {
        wm_error_set(err, WM_ERR_USAGE, "no result to read; name at least one JSON file");
        return NULL;
    }
    wm_saved_result *saved = calloc(count, sizeof *saved);
    if (!saved) {
        (void)wm_fail_memory(err);
        return NULL;
    }
    wm_result *result = read_all(paths, count, saved, faults, err);
    free(saved);
    if (result && check_params(result, paths[0], err) != WM_OK) {
        wm_result_free(result);
        return NULL;
    }
    return result;
}

wm_result *wm_result_read(const char *const *paths, size_t count, wm_error *err)
{
    return read_saved(paths, count, NULL, err);
}

wm_result *wm_result_read_partial(const char *const *paths, size_t count, wm_error *faults,
                                  wm_error *err)
{
    *faults = (wm_error){0};
    return read_saved(paths, count, faults, err);
}
