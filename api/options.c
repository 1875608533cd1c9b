#include "api/options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analyzer/occupancy.h"
#include "base/team.h"

enum { MOST_JOBS = 1024, MOST_PARAMS = 256 };

typedef WM_VECTOR(int64_t) value_list;

wm_options *wm_options_new(wm_error *err)
{
    wm_options *options = calloc(1, sizeof *options);
    if (!options)
        (void)wm_fail_memory(err);
    return options;
}

void wm_options_free(wm_options *options)
{
    if (!options)
        return;
    free(options->set.items);
    free(options->varied.items);
    free(options->blocks.items);
    free(options->words.items);
    wm_arena_free(&options->arena);
    free(options);
}

void wm_options_on_progress(wm_options *options, wm_progress_fn *callback, void *context)
{
    options->progress = callback;
    options->progress_context = context;
}

const wm_options *wm_options_or_defaults(const wm_options *options)
{
    static const wm_options defaults = {0};
    return options ? options : &defaults;
}

wm_status wm_options_gpu(const wm_options *options, wm_gpu *gpu, wm_error *err)
{
    *gpu = options->gpu;
    return options->has_gpu ? WM_OK : wm_gpu_load(WM_DEFAULT_GPU, gpu, err);
}

uint32_t wm_options_jobs(const wm_options *options)
{
    return options->jobs ? options->jobs : wm_core_count();
}

static wm_status parse_size(wm_span text, wm_dim3 *size, wm_error *err)
{
    if (!wm_dim3_parse(text, size))
        return wm_fail(err, WM_ERR_USAGE,
                       "'%.*s' is not one to three positive numbers, as in 256, 32x8 or 8x8x4",
                       WM_SPAN_ARGS(text));
    return WM_OK;
}

static wm_status parse_count(const char *text, uint64_t least, uint64_t most, uint64_t *count,
                             wm_error *err)
{
    const wm_span span = wm_span_trim(wm_span_of(text));
    if (!wm_parse_unsigned(span, count) || *count < least || *count > most)
        return wm_fail(err, WM_ERR_USAGE,
                       "'%.*s' is not a whole number from %" PRIu64 " to %" PRIu64,
                       WM_SPAN_ARGS(span), least, most);
    return WM_OK;
}

static wm_status parse_small_count(const char *text, uint32_t least, uint32_t most, uint32_t *count,
                                   wm_error *err)
{
    uint64_t wide = 0;
    WM_TRY(parse_count(text, least, most, &wide, err));
    *count = (uint32_t)wide;
    return WM_OK;
}

static wm_status parse_value(wm_span text, int64_t *value, wm_error *err)
{
    text = wm_span_trim(text);
    if (!wm_parse_signed(text, value))
        return wm_fail(err, WM_ERR_USAGE, "'%.*s' is not a whole number of up to 64 bits",
                       WM_SPAN_ARGS(text));
    return WM_OK;
}

/* Takes "NAME=" off the front of *text. */
static wm_status parse_name(wm_options *options, wm_span *text, const char *example,
                            const char **name, wm_error *err)
{
    const wm_span whole = *text;
    wm_span word;
    wm_span_split(text, "=", &word);
    word = wm_span_trim(word);
    if (!text->start || word.length == 0)
        return wm_fail(err, WM_ERR_USAGE, "'%.*s' is not a name and a value, as in %s",
                       WM_SPAN_ARGS(whole), example);
    if (options->set.count + options->varied.count >= MOST_PARAMS)
        return wm_fail(err, WM_ERR_USAGE, "there are more than %d parameters", MOST_PARAMS);
    *name = wm_arena_text(&options->arena, word.start, word.length);
    if (!*name)
        return wm_fail_memory(err);
    for (size_t i = 0; i < options->varied.count; i++)
        if (strcmp(options->varied.items[i].name, *name) == 0)
            return wm_fail(err, WM_ERR_USAGE,
                           "%.*s is already varied; give all of its values in one --vary",
                           WM_SPAN_ARGS(word));
    return WM_OK;
}

static size_t find_set(const wm_options *options, const char *name)
{
    size_t at = 0;
    while (at < options->set.count && strcmp(options->set.items[at].name, name) != 0)
        at++;
    return at;
}

static wm_status set_params(wm_options *options, const char *text, wm_error *err)
{
    wm_span rest = wm_span_of(text);
    for (wm_span piece; wm_span_split(&rest, ",;", &piece);) {
        wm_param param;
        int64_t number = 0;
        if (piece.start != text && wm_parse_signed(wm_span_trim(piece), &number))
            return wm_fail(err, WM_ERR_USAGE,
                           "'%.60s' has several values; a sweep takes them with --vary", text);
        WM_TRY(parse_name(options, &piece, "n=1024", &param.name, err));
        WM_TRY(parse_value(piece, &param.value, err));
        const size_t at = find_set(options, param.name);
        if (at < options->set.count)
            options->set.items[at] = param;
        else if (!WM_PUSH(options->set, param))
            return wm_fail_memory(err);
        options->config.params = options->set.items;
        options->config.param_count = options->set.count;
    }
    return WM_OK;
}

/* One number, or FIRST..LAST. */
static wm_status add_values(value_list *values, wm_span text, wm_error *err)
{
    const char *dots = memmem(text.start, text.length, "..", 2);
    const size_t length = dots ? (size_t)(dots - text.start) : text.length;
    int64_t first = 0;
    WM_TRY(parse_value((wm_span){text.start, length}, &first, err));
    int64_t last = first;
    if (dots)
        WM_TRY(parse_value((wm_span){dots + 2, text.length - length - 2}, &last, err));
    if (last < first)
        return wm_fail(err, WM_ERR_USAGE, "'%.*s' runs downwards; put the lower number first",
                       WM_SPAN_ARGS(text));
    for (int64_t value = first;; value++) {
        if (values->count == WM_SWEEP_LIMIT)
            return wm_fail(err, WM_ERR_USAGE, "there are more than %d values", WM_SWEEP_LIMIT);
        if (!WM_PUSH(*values, value))
            return wm_fail_memory(err);
        if (value == last)
            return WM_OK;
    }
}

static int by_value(const void *a, const void *b)
{
    return WM_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static wm_status keep_distinct(wm_options *options, const char *name, value_list *values,
                               wm_error *err)
{
    size_t count = 0;
    if (values->count)
        qsort(values->items, values->count, sizeof *values->items, by_value);
    for (size_t i = 0; i < values->count; i++)
        if (i == 0 || values->items[i] != values->items[count - 1])
            values->items[count++] = values->items[i];
    const wm_varied_param param = {
        name, wm_arena_copy(&options->arena, values->items, count, sizeof(int64_t)), count};
    return param.values && WM_PUSH(options->varied, param) ? WM_OK : wm_fail_memory(err);
}

static wm_status vary_param(wm_options *options, const char *text, wm_error *err)
{
    wm_span rest = wm_span_of(text);
    const char *name = NULL;
    WM_TRY(parse_name(options, &rest, "pad=0,1,2", &name, err));
    if (find_set(options, name) < options->set.count)
        return wm_fail(err, WM_ERR_USAGE, "%.60s is already set; either set it or vary it", name);
    value_list values = {0};
    wm_status status = WM_OK;
    for (wm_span piece; status == WM_OK && wm_span_split(&rest, ",;", &piece);)
        status = add_values(&values, piece, err);
    if (status == WM_OK)
        status = keep_distinct(options, name, &values, err);
    free(values.items);
    return status;
}

static wm_status add_blocks(wm_options *options, const char *text, wm_error *err)
{
    wm_span rest = wm_span_of(text);
    for (wm_span piece; wm_span_split(&rest, ",;", &piece);) {
        wm_dim3 block;
        WM_TRY(parse_size(piece, &block, err));
        if (!WM_PUSH(options->blocks, block))
            return wm_fail_memory(err);
    }
    return WM_OK;
}

static wm_status set_gpu(wm_options *options, const char *text, wm_error *err)
{
    wm_gpu gpu;
    WM_TRY(wm_gpu_load(text, &gpu, err));
    options->gpu = gpu;
    options->has_gpu = true;
    return WM_OK;
}

static wm_status set_block(wm_options *options, const char *text, wm_error *err)
{
    return parse_size(wm_span_of(text), &options->config.block, err);
}

static wm_status set_grid(wm_options *options, const char *text, wm_error *err)
{
    return parse_size(wm_span_of(text), &options->config.grid, err);
}

static wm_status set_domain(wm_options *options, const char *text, wm_error *err)
{
    return parse_size(wm_span_of(text), &options->config.domain, err);
}

static wm_status set_kernel(wm_options *options, const char *text, wm_error *err)
{
    options->kernel = wm_arena_string(&options->arena, text);
    return options->kernel ? WM_OK : wm_fail_memory(err);
}

static wm_status set_smem(wm_options *options, const char *text, wm_error *err)
{
    return parse_small_count(text, 0, INT32_MAX, &options->config.dynamic_shared, err);
}

static wm_status set_regs(wm_options *options, const char *text, wm_error *err)
{
    return parse_small_count(text, 1, WM_MAX_REGISTERS, &options->config.registers, err);
}

static wm_status set_jobs(wm_options *options, const char *text, wm_error *err)
{
    return parse_small_count(text, 1, MOST_JOBS, &options->jobs, err);
}

static wm_status set_max_instructions(wm_options *options, const char *text, wm_error *err)
{
    return parse_count(text, 1, INT64_MAX, &options->config.max_instructions, err);
}

static const struct {
    const char *flag;
    wm_status (*set)(wm_options *options, const char *text, wm_error *err);
} setters[] = {
    {"--gpu", set_gpu},       {"--block", set_block},
    {"--grid", set_grid},     {"--domain", set_domain},
    {"--blocks", add_blocks}, {"--set", set_params},
    {"--vary", vary_param},   {"--kernel", set_kernel},
    {"--smem", set_smem},     {"--regs", set_regs},
    {"--jobs", set_jobs},     {"--max-instructions", set_max_instructions},
};

wm_status wm_options_set(wm_options *options, const char *name, const char *value, wm_error *err)
{
    size_t at = 0;
    while (at < WM_ARRAY_LEN(setters) && strcmp(setters[at].flag + strlen("--"), name) != 0)
        at++;
    if (at == WM_ARRAY_LEN(setters))
        return wm_fail(err, WM_ERR_USAGE, "there is no option '%.60s'", name);
    if (setters[at].set(options, value, err) != WM_OK)
        return err->status == WM_ERR_USAGE ? wm_error_prefix(err, "%s: ", setters[at].flag)
                                           : err->status;
    if (setters[at].set == set_jobs)
        return WM_OK;
    const char *word = wm_arena_string(&options->arena, value);
    if (!word || !WM_PUSH(options->words, setters[at].flag) || !WM_PUSH(options->words, word))
        return wm_fail_memory(err);
    return WM_OK;
}
