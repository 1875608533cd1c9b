#include <string.h>

#include "api/options.h"

static wm_status keep_name(wm_options *options, wm_span name, const char **kept, wm_error *err)
{
    if (!name.length)
        return wm_fail(err, WM_ERR_USAGE, "the name is empty");
    return wm_option_text(options, name, kept, err);
}

static bool parse_within(wm_span text, uint64_t least, uint64_t most, uint64_t *number)
{
    return wm_parse_unsigned(wm_span_trim(text), number) && *number >= least && *number <= most;
}

static wm_status set_array(wm_options *options, const char *text, wm_error *err)
{
    return keep_name(options, wm_span_trim(wm_span_of(text)), &options->explain.array, err);
}

static wm_status set_site(wm_options *options, const char *text, wm_error *err)
{
    return keep_name(options, wm_span_trim(wm_span_of(text)), &options->explain.site, err);
}

static wm_status set_line(wm_options *options, const char *text, wm_error *err)
{
    const char *colon = strrchr(text, ':');
    uint64_t line = 0;
    if (!parse_within(wm_span_of(colon ? colon + 1 : text), 1, UINT32_MAX, &line))
        return wm_fail(err, WM_ERR_USAGE, "'%.80s' is no line; write one as 12 or kernel.cu:12",
                       text);
    const wm_span file = wm_span_trim((wm_span){text, colon ? (size_t)(colon - text) : 0});
    options->explain.line = (uint32_t)line;
    options->explain.file = NULL;
    return file.length ? keep_name(options, file, &options->explain.file, err) : WM_OK;
}

/* index: ["("] NUMBER ["," NUMBER ["," NUMBER]] [")"] */
static wm_status set_block_index(wm_options *options, const char *text, wm_error *err)
{
    wm_span rest = wm_span_trim(wm_span_of(text));
    if (rest.length && rest.start[rest.length - 1] == ')' && wm_span_skip(&rest, "("))
        rest.length--;
    uint64_t at[3] = {0};
    size_t count = 0;
    for (wm_span piece; wm_span_split(&rest, ",", &piece); count++)
        if (count == WM_ARRAY_LEN(at) || !parse_within(piece, 0, UINT32_MAX, &at[count]))
            return wm_fail(err, WM_ERR_USAGE,
                           "'%.80s' is no block's index; write its number, as in 70, or its "
                           "blockIdx, as in 6,2",
                           text);
    wm_request_choice *choice = &options->explain.request;
    choice->has_block = true;
    choice->is_linear = count == 1;
    choice->block = (wm_dim3){(uint32_t)at[0], (uint32_t)at[1], (uint32_t)at[2]};
    return WM_OK;
}

static wm_status set_warp(wm_options *options, const char *text, wm_error *err)
{
    uint64_t warp = 0;
    if (!parse_within(wm_span_of(text), 0, WM_BLOCK_WARPS - 1, &warp))
        return wm_fail(err, WM_ERR_USAGE, "'%.80s' is no number from 0 to %d", text,
                       WM_BLOCK_WARPS - 1);
    options->explain.request.has_warp = true;
    options->explain.request.warp = (uint32_t)warp;
    return WM_OK;
}

/* Requests are counted within one warp, which is the first unless another is named. */
static wm_status set_request(wm_options *options, const char *text, wm_error *err)
{
    wm_request_choice *choice = &options->explain.request;
    uint64_t nth = 0;
    if (!parse_within(wm_span_of(text), 1, INT64_MAX, &nth))
        return wm_fail(err, WM_ERR_USAGE, "'%.80s' is no number from 1 up", text);
    choice->nth = nth;
    choice->is_linear |= !choice->has_block;
    choice->has_block = choice->has_warp = true;
    return WM_OK;
}

const wm_option_row wm_explain_option_rows[] = {
    {"--array", set_array, WM_NEEDS_VALUE},
    {"--site", set_site, WM_NEEDS_VALUE},
    {"--line", set_line, WM_NEEDS_VALUE},
    {"--block-index", set_block_index, WM_NEEDS_VALUE},
    {"--warp", set_warp, WM_NEEDS_VALUE},
    {"--request", set_request, WM_NEEDS_VALUE},
    {0},
};
