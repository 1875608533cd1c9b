/* Looks a value up in a kernel's JSON entry, making only the part that the path leads into. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/json/records.h"

typedef struct {
    const char *path;
    wm_span rest; /* the steps not yet taken */
    wm_error *err;
} lookup;

static wm_status take_position(lookup *look, size_t length, size_t *at)
{
    wm_span step = {0};
    uint64_t number = 0;
    if (!wm_span_split(&look->rest, ".", &step) || !wm_parse_unsigned(step, &number) ||
        number >= length)
        return wm_fail(look->err, WM_ERR_USAGE,
                       "\"%s\": expected a position, counted from 0, in a list of %zu", look->path,
                       length);
    *at = number;
    return WM_OK;
}

static wm_status take_key(lookup *look, json_t **node)
{
    wm_span step = {0};
    wm_span_split(&look->rest, ".", &step);
    wm_suggestion near = {.typed = step};
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (*node, key, member) {
        if (strlen(key) == step.length && memcmp(key, step.start, step.length) == 0) {
            *node = member;
            return WM_OK;
        }
        wm_suggestion_consider(&near, key);
    }
    wm_error_set(look->err, WM_ERR_USAGE, "\"%s\": there is no key \"%.*s\"", look->path,
                 WM_SPAN_ARGS(step));
    if (near.best)
        wm_error_set(look->err, WM_ERR_USAGE, "%s; did you mean \"%s\"?", look->err->message,
                     near.best);
    return WM_ERR_USAGE;
}

static wm_status follow(lookup *look, json_t *node, json_t **found)
{
    while (look->rest.start && !json_is_null(node)) {
        if (json_is_array(node)) {
            size_t at = 0;
            WM_TRY(take_position(look, json_array_size(node), &at));
            node = json_array_get(node, at);
        } else {
            WM_TRY(take_key(look, &node));
        }
    }
    *found = json_incref(node);
    return WM_OK;
}

static wm_status make_array(lookup *look, const wm_gpu_result *gpu, const wm_kernel_result *kernel,
                            json_t **part)
{
    wm_groups arrays = {0};
    size_t at = 0;
    const wm_status status = wm_group_sites(gpu, kernel, 1, WM_BY_ARRAY, &arrays)
                                 ? take_position(look, arrays.count, &at)
                                 : wm_fail_memory(look->err);
    if (status == WM_OK)
        *part = wm_json_array(&arrays.items[at]);
    free(arrays.items);
    return status;
}

static wm_status make_part(lookup *look, const wm_result *result, const wm_kernel_result *kernel,
                           json_t **part)
{
    const wm_gpu_result *gpu = &result->gpu;
    wm_span first = {0};
    size_t at = 0;
    wm_span_split(&look->rest, ".", &first);
    if (wm_span_is(first, "sites")) {
        WM_TRY(take_position(look, kernel->site_count, &at));
        *part = wm_json_site(gpu, &kernel->sites[at]);
    } else if (wm_span_is(first, "source_lines")) {
        WM_TRY(take_position(look, kernel->line_count, &at));
        *part = wm_json_line(&kernel->lines[at]);
    } else if (wm_span_is(first, "arrays")) {
        WM_TRY(make_array(look, gpu, kernel, part));
    } else {
        look->rest = wm_span_of(look->path);
        *part = wm_json_entry(result, NULL, kernel);
    }
    return *part ? WM_OK : wm_fail_memory(look->err);
}

static wm_status look_up(const wm_result *result, size_t kernel, const char *path, json_t **found,
                         wm_error *err)
{
    if (kernel >= result->kernels.count)
        return wm_fail(err, WM_ERR_USAGE, "there is no kernel %zu: the result has %zu, from 0",
                       kernel, result->kernels.count);
    lookup look = {path, wm_span_of(path), err};
    json_t *part = NULL;
    WM_TRY(make_part(&look, result, &result->kernels.items[kernel], &part));
    const wm_status status = follow(&look, part, found);
    json_decref(part);
    return status;
}

wm_status wm_result_number(const wm_result *result, size_t kernel, const char *path, double *value,
                           wm_error *err)
{
    json_t *node = NULL;
    WM_TRY(look_up(result, kernel, path, &node, err));
    wm_status status = WM_OK;
    if (json_is_number(node))
        *value = json_number_value(node);
    else if (json_is_boolean(node))
        *value = json_is_true(node);
    else if (json_is_null(node))
        *value = NAN;
    else
        status = wm_fail(err, WM_ERR_USAGE, "\"%s\" is not a number", path);
    json_decref(node);
    return status;
}

char *wm_result_text(const wm_result *result, size_t kernel, const char *path, wm_error *err)
{
    json_t *node = NULL;
    if (look_up(result, kernel, path, &node, err) != WM_OK)
        return NULL;
    const char *held = json_is_null(node) ? "" : json_string_value(node);
    char *text = held ? strdup(held) : NULL;
    if (!held)
        wm_error_set(err, WM_ERR_USAGE, "\"%s\" is not a text", path);
    else if (!text)
        (void)wm_fail_memory(err);
    json_decref(node);
    return text;
}
