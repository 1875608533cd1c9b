#include "api/saved.h"

#include <stdlib.h>

#include "reports/batch/join.h"
#include "reports/json/read.h"
#include "reports/merge.h"
#include "reports/params.h"

enum { MOST_PARAMS = 1024 }; /* each is a column */

/* Passes the result on, or releases it if it has too many parameters. */
static wm_result *within_limits(wm_result *result, const char *first_path, wm_error *err)
{
    if (!result)
        return NULL;
    wm_param_list params = {0};
    const bool listed = wm_list_params(result, &params);
    free(params.items);
    if (listed && params.count <= MOST_PARAMS)
        return result;
    if (listed)
        wm_error_set(err, WM_ERR_LIMIT, "%s: %zu different parameters; the limit is %d", first_path,
                     params.count, MOST_PARAMS);
    else
        (void)wm_fail_memory(err);
    wm_result_free(result);
    return NULL;
}

wm_result *wm_read_saved_input(wm_input *input, wm_error *err)
{
    const char *name = wm_input_name(input);
    wm_buffer text = {0};
    wm_result *result = wm_input_read_text(input, WM_LARGEST_SAVED_FILE, &text, err) == WM_OK
                            ? wm_result_parse(name, wm_buffer_span(&text), err)
                            : NULL;
    wm_buffer_free(&text);
    return within_limits(result, name, err);
}

static wm_result *read_one(const char *path, wm_error *err)
{
    wm_input *input = wm_input_open(path, err);
    wm_result *result = input ? wm_read_saved_input(input, err) : NULL;
    wm_input_close(input);
    return result;
}

static void name_unread(wm_error *faults, const wm_error *first, size_t count)
{
    const wm_error roll = *faults;
    wm_error_set(faults, WM_ERR_INPUT, "%zu %s could not be read%s: %.300s%s%s", count,
                 count > 1 ? "files" : "file", count > 1 ? "; the first" : "", first->message,
                 roll.status == WM_OK ? "" : "\n", roll.status == WM_OK ? "" : roll.message);
}

/* A shard that died leaves no file, or through a redirection an empty or a torn one. With `faults`,
 * such files are passed over if there is a shard among the rest. */
static wm_result *read_all(const char *const *paths, size_t count, wm_saved_result *saved,
                           wm_error *faults, wm_error *err)
{
    wm_error unread = {0};
    size_t kept = 0;
    bool has_shard = false, goes_on = true;
    for (size_t i = 0; i < count && goes_on; i++) {
        wm_error why = {0};
        saved[kept] = (wm_saved_result){paths[i], read_one(paths[i], &why)};
        if (saved[kept].result) {
            has_shard |= saved[kept++].result->shards.count != 0;
            continue;
        }
        goes_on = faults && why.status == WM_ERR_INPUT;
        if (!goes_on || unread.status == WM_OK)
            unread = why;
    }
    if (kept < count && !(goes_on && has_shard)) {
        while (kept--)
            wm_result_free(saved[kept].result);
        *err = unread;
        return NULL;
    }
    wm_result *result =
        has_shard ? wm_join_shards(saved, kept, faults, err) : wm_merge_results(saved, kept, err);
    if (faults && kept < count)
        name_unread(faults, &unread, count - kept);
    return result;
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
    return within_limits(result, paths[0], err);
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

wm_result *wm_result_from_json(const char *name, const char *json, wm_error *err)
{
    return within_limits(wm_result_parse(name, wm_span_of(json), err), name, err);
}
