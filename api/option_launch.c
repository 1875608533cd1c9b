/* The options that say which kernel is launched, and how it is compiled and launched. */
#include <string.h>

#include "analyzer/occupancy.h"
#include "api/options.h"

enum { MOST_ARGUMENTS = 4096, MOST_KERNELS = 1024 };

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
    WM_TRY(wm_option_text(options, wm_span_of(text), &options->kernel, err));
    options->kernel_is_list = text[name_length(text)] != '\0';
    do {
        const wm_span piece = {text, name_length(text)};
        const char *name = NULL;
        if (options->kernels.count == MOST_KERNELS)
            return wm_fail(err, WM_ERR_USAGE, "there are more than %d kernels", MOST_KERNELS);
        WM_TRY(wm_option_text(options, wm_span_trim(piece), &name, err));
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
    WM_TRY(wm_option_text(options, wm_span_of(text), &folder, err));
    return WM_PUSH(options->includes, folder) ? WM_OK : wm_fail_memory(err);
}

static wm_status set_standard(wm_options *options, const char *text, wm_error *err)
{
    return wm_option_text(options, wm_span_trim(wm_span_of(text)), &options->standard, err);
}

static wm_status set_compiler(wm_options *options, const char *text, wm_error *err)
{
    return wm_option_text(options, wm_span_of(text), &options->compiler, err);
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
    return wm_option_small_count(text, 1, WM_MAX_REGISTERS, &options->config.registers, err);
}

static wm_status set_max_instructions(wm_options *options, const char *text, wm_error *err)
{
    return wm_option_count(text, 1, INT64_MAX, &options->config.max_instructions, err);
}

const wm_option_row wm_launch_option_rows[] = {
    {"--block", set_block, WM_NEEDS_VALUE},
    {"--grid", set_grid, WM_NEEDS_VALUE},
    {"--domain", set_domain, WM_NEEDS_VALUE},
    {"--blocks", add_blocks, WM_NEEDS_VALUE},
    {"--kernel", add_kernels, WM_NEEDS_VALUE},
    {"--tune", add_tuned, WM_NEEDS_VALUE},
    {"--arg", add_argument, WM_NEEDS_VALUE},
    {"-I", add_include, WM_NEEDS_VALUE},
    {"--std", set_standard, WM_NEEDS_VALUE},
    {"--compiler", set_compiler, WM_NEEDS_VALUE},
    {"--smem", set_smem, WM_NEEDS_VALUE},
    {"--regs", set_regs, WM_NEEDS_VALUE},
    {"--max-instructions", set_max_instructions, WM_NEEDS_VALUE},
    {0},
};
