#include "api/options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analyzer/occupancy.h"
#include "base/team.h"

enum { MOST_JOBS = 1024, MOST_ARGUMENTS = 4096, MOST_KERNELS = 1024 };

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
    free(options->kernels.items);
    free(options->launches.items);
    free(options->arguments.items);
    free(options->includes.items);
    free(options->words.items);
    wm_formulas_free(&options->formulas);
    wm_arena_free(&options->arena);
    free(options);
}

void wm_options_on_progress(wm_options *options, wm_progress_fn *callback, void *context)
{
    options->progress = callback;
    options->progress_context = context;
}

void wm_options_on_share(wm_options *options, wm_share_fn *callback, void *context)
{
    options->pace = (wm_pace){callback, context};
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

const char *wm_options_for_compiler(const wm_options *options)
{
    const wm_formulas *formulas = &options->formulas;
    for (size_t i = 0; i < formulas->macros.count; i++)
        if (!wm_expression_store_mentions(&formulas->store, formulas->macros.items[i].name))
            return "-D";
    if (options->includes.count)
        return "-I";
    return options->standard ? "--std" : options->compiler ? "--compiler" : NULL;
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

static wm_status add_blocks(wm_options *options, const char *text, wm_error *err)
{
    wm_span rest = wm_span_of(text);
    WM_TRY(wm_check_digit_groups(rest, err));
    for (wm_span piece; wm_span_split(&rest, ",;", &piece);) {
        wm_dim3 block;
        if (wm_span_is(wm_span_trim(piece), "all")) {
            options->all_blocks = true;
            continue;
        }
        if (wm_identifier_length(wm_span_trim(piece)))
            return wm_fail(
                err, WM_ERR_USAGE,
                "'%.*s' is no plain shape such as 32x8; one block of expressions is --block %.60s",
                WM_SPAN_ARGS(piece), text);
        WM_TRY(wm_shape_parse_plain(piece, &block, err));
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

static wm_status set_extent(wm_formulas *formulas, wm_extent which, const char *text, wm_error *err)
{
    return wm_shape_parse(wm_span_of(text), &formulas->store, &formulas->extents[which], err);
}

static wm_status set_block(wm_options *options, const char *text, wm_error *err)
{
    return set_extent(&options->formulas, WM_EXTENT_BLOCK, text, err);
}

static wm_status set_grid(wm_options *options, const char *text, wm_error *err)
{
    return set_extent(&options->formulas, WM_EXTENT_GRID, text, err);
}

static wm_status set_domain(wm_options *options, const char *text, wm_error *err)
{
    return set_extent(&options->formulas, WM_EXTENT_DOMAIN, text, err);
}

static wm_status keep_text(wm_options *options, wm_span text, const char **kept, wm_error *err)
{
    *kept = wm_arena_text(&options->arena, text.start, text.length);
    return *kept ? WM_OK : wm_fail_memory(err);
}

/* Up to the first comma that is not between a template's or a parameter list's brackets. */
static size_t name_length(const char *text)
{
    size_t length = 0;
    for (int64_t depth = 0; text[length] && (depth > 0 || text[length] != ','); length++)
        depth += (strchr("<(", text[length]) != NULL) - (strchr(">)", text[length]) != NULL);
    return length;
}

static wm_status add_names(wm_options *options, const char *text, bool tunes, wm_error *err)
{
    if (options->kernel && options->tunes != tunes)
        return wm_fail(err, WM_ERR_USAGE,
                       "--kernel runs a kernel alone, and --tune among the others; leave one out");
    options->tunes = tunes;
    WM_TRY(keep_text(options, wm_span_of(text), &options->kernel, err));
    options->kernel_is_list = text[name_length(text)] != '\0';
    do {
        const wm_span piece = {text, name_length(text)};
        const char *name = NULL;
        if (options->kernels.count == MOST_KERNELS)
            return wm_fail(err, WM_ERR_USAGE, "there are more than %d kernels", MOST_KERNELS);
        WM_TRY(keep_text(options, wm_span_trim(piece), &name, err));
        if (!WM_PUSH(options->kernels, name))
            return wm_fail_memory(err);
        text += piece.length;
    } while (*text++);
    return WM_OK;
}

static wm_status add_kernels(wm_options *options, const char *text, wm_error *err)
{
    return add_names(options, text, false, err);
}

static wm_status add_tuned(wm_options *options, const char *text, wm_error *err)
{
    return add_names(options, text, true, err);
}

static wm_status add_argument(wm_options *options, const char *text, wm_error *err)
{
    if (options->arguments.count == MOST_ARGUMENTS)
        return wm_fail(err, WM_ERR_USAGE, "there are more than %d arguments", MOST_ARGUMENTS);
    wm_argument argument;
    WM_TRY(wm_argument_parse(text, &options->formulas.store, &argument, err));
    return WM_PUSH(options->arguments, argument) ? WM_OK : wm_fail_memory(err);
}

static wm_status add_include(wm_options *options, const char *text, wm_error *err)
{
    const char *folder = NULL;
    WM_TRY(keep_text(options, wm_span_of(text), &folder, err));
    return WM_PUSH(options->includes, folder) ? WM_OK : wm_fail_memory(err);
}

static wm_status set_standard(wm_options *options, const char *text, wm_error *err)
{
    return keep_text(options, wm_span_trim(wm_span_of(text)), &options->standard, err);
}

static wm_status set_compiler(wm_options *options, const char *text, wm_error *err)
{
    return keep_text(options, wm_span_of(text), &options->compiler, err);
}

/* A trace has no names, and takes the number from the config. */
static wm_status set_smem(wm_options *options, const char *text, wm_error *err)
{
    const wm_expression *bytes = NULL;
    int64_t value = 0;
    WM_TRY(wm_size_parse(wm_span_of(text), &options->formulas.store, 0, INT32_MAX, &bytes, err));
    if (!bytes->has_names)
        WM_TRY(wm_expression_within(bytes, NULL, 0, INT32_MAX, &value, err));
    options->formulas.shared = bytes;
    options->config.dynamic_shared = (uint32_t)value;
    return WM_OK;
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

static const wm_option_row common_rows[] = {
    {"--gpu", set_gpu, WM_NEEDS_VALUE},
    {"--block", set_block, WM_NEEDS_VALUE},
    {"--grid", set_grid, WM_NEEDS_VALUE},
    {"--domain", set_domain, WM_NEEDS_VALUE},
    {"--blocks", add_blocks, WM_NEEDS_VALUE},
    {"--set", wm_options_set_params, WM_NEEDS_VALUE},
    {"--vary", wm_options_vary_param, WM_NEEDS_VALUE},
    {"--kernel", add_kernels, WM_NEEDS_VALUE},
    {"--tune", add_tuned, WM_NEEDS_VALUE},
    {"--launch", wm_options_add_launches, WM_NEEDS_VALUE},
    {"--arg", add_argument, WM_NEEDS_VALUE},
    {"-D", wm_options_define, WM_NEEDS_VALUE},
    {"-I", add_include, WM_NEEDS_VALUE},
    {"--std", set_standard, WM_NEEDS_VALUE},
    {"--compiler", set_compiler, WM_NEEDS_VALUE},
    {"--smem", set_smem, WM_NEEDS_VALUE},
    {"--regs", set_regs, WM_NEEDS_VALUE},
    {"--jobs", set_jobs, WM_NEEDS_VALUE | WM_UNRECORDED},
    {"--max-instructions", set_max_instructions, WM_NEEDS_VALUE},
    {"--max-size", wm_options_set_max_size, WM_NEEDS_VALUE},
    {"--carveout", wm_options_set_carveout, WM_NEEDS_VALUE},
    {"--scheduler", wm_options_set_scheduler, WM_NEEDS_VALUE},
    {"--timeline", wm_options_set_timeline, WM_MAY_HAVE_VALUE},
    {"--misses", wm_options_set_misses, 0},
    {"--cold", wm_options_set_cold, 0},
    {"--sample", wm_options_set_sample, 0},
    {"--warm-l2", wm_options_set_warm_l2, 0},
    {"--overlap", wm_options_set_overlap, 0},
    {"--salvage", wm_options_set_salvage, 0},
    {"--advise", wm_options_set_advise, 0},
    {0},
};

static const wm_option_row *row_named(const char *name)
{
    static const wm_option_row *const tables[] = {common_rows, wm_explain_option_rows,
                                                  wm_check_option_rows, wm_batch_option_rows,
                                                  wm_diff_option_rows};
    for (size_t i = 0; i < WM_ARRAY_LEN(tables); i++)
        for (const wm_option_row *row = tables[i]; row->flag; row++)
            if (strcmp(row->flag + strspn(row->flag, "-"), name) == 0)
                return row;
    return NULL;
}

/* A value that may be left out is joined to its flag, as a command line needs it. */
static bool remember(wm_options *options, const wm_option_row *row, const char *value)
{
    const bool stands_apart = row->traits & WM_NEEDS_VALUE;
    if (stands_apart && !WM_PUSH(options->words, row->flag))
        return false;
    const wm_span joined = wm_span_trim(wm_span_of(row->traits & WM_MAY_HAVE_VALUE ? value : ""));
    const char *word = stands_apart    ? wm_arena_string(&options->arena, value)
                       : joined.length ? wm_arena_printf(&options->arena, "%s=%.*s", row->flag,
                                                         (int)joined.length, joined.start)
                                       : row->flag;
    return word && WM_PUSH(options->words, word);
}

wm_status wm_options_set(wm_options *options, const char *name, const char *value, wm_error *err)
{
    const wm_option_row *row = row_named(name);
    if (!row)
        return wm_fail(err, WM_ERR_USAGE, "there is no option '%.60s'", name);
    value = value ? value : "";
    if (row->set(options, value, err) != WM_OK)
        return err->status == WM_ERR_USAGE ? wm_error_prefix(err, "%s: ", row->flag) : err->status;
    return row->traits & WM_UNRECORDED || remember(options, row, value) ? WM_OK
                                                                        : wm_fail_memory(err);
}

/* A preset is not read again, since it may have come from a pipe. */
static wm_status copy_word(wm_options *copy, const char *const *words, size_t *at, wm_error *err)
{
    const char *flag = words[(*at)++];
    flag += strspn(flag, "-");
    const size_t length = strcspn(flag, "=");
    const char *name = wm_arena_text(&copy->arena, flag, length);
    if (!name)
        return wm_fail_memory(err);
    const wm_option_row *row = row_named(name);
    const char *joined = flag + length + (flag[length] == '=');
    const char *value = row && row->traits & WM_NEEDS_VALUE ? words[(*at)++] : joined;
    if (row && row->set == set_gpu)
        return remember(copy, row, value) ? WM_OK : wm_fail_memory(err);
    return wm_options_set(copy, name, value, err);
}

wm_options *wm_options_copy(const wm_options *options, wm_error *err)
{
    wm_options *copy = wm_options_new(err);
    if (!copy)
        return NULL;
    copy->has_gpu = options->has_gpu;
    copy->gpu = options->gpu;
    copy->jobs = options->jobs;
    for (size_t at = 0; at < options->words.count;)
        if (copy_word(copy, options->words.items, &at, err) != WM_OK) {
            wm_options_free(copy);
            return NULL;
        }
    return copy;
}
