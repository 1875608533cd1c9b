/* The options that give names their values: --set, --vary and -D. */
#include <stdlib.h>
#include <string.h>

#include "api/options.h"

typedef WM_VECTOR(wm_param) value_list;

size_t wm_options_param_count(const wm_options *options)
{
    return options->set.count + options->varied.count;
}

wm_varied_param wm_options_param(const wm_options *options, size_t index)
{
    if (index >= options->set.count)
        return options->varied.items[index - options->set.count];
    return (wm_varied_param){options->set.items[index].name, &options->set.items[index], 1};
}

static const char *without_workload(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

const wm_gpu_key *wm_options_gpu_key(const char *name)
{
    wm_span key = wm_span_of(without_workload(name));
    wm_span_skip(&key, WM_GPU_PREFIX);
    return wm_gpu_key_find(key);
}

static bool names_workload(const char *name, const char *workload)
{
    const size_t length = strlen(workload);
    return (size_t)(without_workload(name) - name) == length + 1 &&
           memcmp(name, workload, length) == 0;
}

bool wm_options_param_for(const wm_options *options, size_t index, const char *workload,
                          wm_varied_param *param)
{
    *param = wm_options_param(options, index);
    const char *whole = param->name;
    param->name = without_workload(whole);
    if (param->name != whole)
        return names_workload(whole, workload);
    for (size_t i = 0; i < wm_options_param_count(options); i++) {
        const char *other = wm_options_param(options, i).name;
        if (names_workload(other, workload) && strcmp(without_workload(other), whole) == 0)
            return false;
    }
    return true;
}

static wm_status refuse_macro(const wm_options *options, const char *name, wm_error *err)
{
    name = without_workload(name);
    if (wm_formulas_macro(&options->formulas, name))
        return wm_fail(err, WM_ERR_USAGE,
                       "%.60s is given both by -D and by --set or --vary; leave the -D out", name);
    return WM_OK;
}

static wm_status define(wm_options *options, const char *text, wm_error *err)
{
    WM_TRY(wm_formulas_define(&options->formulas, wm_span_of(text), err));
    for (size_t i = 0; i < wm_options_param_count(options); i++)
        WM_TRY(refuse_macro(options, wm_options_param(options, i).name, err));
    return WM_OK;
}

static wm_status parse_number(wm_span text, int64_t *value, wm_error *err)
{
    text = wm_span_trim(text);
    if (!wm_parse_signed(text, value))
        return wm_fail(
            err, WM_ERR_USAGE,
            "'%.*s' is not a whole number of up to 64 bits; a kernel's other values take --arg",
            WM_SPAN_ARGS(text));
    return WM_OK;
}

/* The range of a number is checked once it is known whose it is. */
static wm_status parse_value(wm_options *options, wm_span text, wm_param *param, wm_error *err)
{
    const wm_gpu_key *key = wm_options_gpu_key(param->name);
    text = wm_span_trim(text);
    *param = (wm_param){.name = param->name};
    if (!key || wm_parse_signed(text, &param->value))
        return parse_number(text, &param->value, err);
    wm_gpu trial = {0};
    if (wm_gpu_store(&trial, key, text, err) != WM_OK)
        return err->status = WM_ERR_USAGE;
    const char *word = wm_gpu_word(key, wm_gpu_value(&trial, key));
    param->word = word ? word : wm_arena_text(&options->arena, text.start, text.length);
    return param->word ? WM_OK : wm_fail_memory(err);
}

static wm_status refuse_unknown_key(const char *name, wm_error *err)
{
    wm_suggestion near = {.typed = wm_span_of(without_workload(name))};
    if (!wm_span_skip(&near.typed, WM_GPU_PREFIX) || wm_options_gpu_key(name))
        return WM_OK;
    wm_gpu_key_suggest(&near);
    if (near.best)
        return wm_fail(err, WM_ERR_USAGE, "a GPU has no key '%.*s'; did you mean %s?",
                       WM_SPAN_ARGS(near.typed), near.best);
    return wm_fail(err, WM_ERR_USAGE,
                   "a GPU has no key '%.*s'; `warpmem list gpus " WM_DEFAULT_GPU "` shows them",
                   WM_SPAN_ARGS(near.typed));
}

/* Takes "NAME=" off the front of *text. *name, if set, is the name before it in the same option,
 * whose workload goes for this one too. */
static wm_status parse_name(wm_options *options, wm_span *text, const char *example,
                            const char **name, wm_error *err)
{
    const wm_span whole = *text;
    WM_TRY(wm_check_digit_groups(whole, err));
    wm_span word;
    wm_span_split(text, "=", &word);
    word = wm_span_trim(word);
    if (!text->start || word.length == 0)
        return wm_fail(err, WM_ERR_USAGE, "'%.*s' is not a name and a value, as in %s",
                       WM_SPAN_ARGS(whole), example);
    if (wm_options_param_count(options) >= WM_PARAM_LIMIT)
        return wm_fail(err, WM_ERR_USAGE, "there are more than %d parameters", WM_PARAM_LIMIT);
    const char *before = *name && !memchr(word.start, ':', word.length) ? *name : "";
    *name = wm_arena_printf(&options->arena, "%.*s%.*s", (int)(without_workload(before) - before),
                            before, (int)word.length, word.start);
    if (!*name)
        return wm_fail_memory(err);
    for (size_t i = 0; i < options->varied.count; i++)
        if (strcmp(options->varied.items[i].name, *name) == 0)
            return wm_fail(err, WM_ERR_USAGE,
                           "%.*s is already varied; give all of its values in one --vary",
                           WM_SPAN_ARGS(word));
    WM_TRY(refuse_unknown_key(*name, err));
    return refuse_macro(options, *name, err);
}

static size_t find_set(const wm_options *options, const char *name)
{
    size_t at = 0;
    while (at < options->set.count && strcmp(options->set.items[at].name, name) != 0)
        at++;
    return at;
}

static wm_status set_param(wm_options *options, wm_span text, wm_param *param, wm_error *err)
{
    WM_TRY(parse_name(options, &text, "n=1024", &param->name, err));
    WM_TRY(parse_value(options, text, param, err));
    const size_t at = find_set(options, param->name);
    if (at == options->set.count)
        return WM_PUSH(options->set, *param) ? WM_OK : wm_fail_memory(err);
    options->set.items[at] = *param;
    return WM_OK;
}

wm_status wm_options_set_key(wm_options *options, const wm_gpu_key *key, wm_span value,
                             wm_error *err)
{
    const char *text =
        wm_arena_printf(&options->arena, WM_GPU_PREFIX "%s=%.*s", key->name, WM_SPAN_ARGS(value));
    return text ? set_param(options, wm_span_of(text), &(wm_param){0}, err) : wm_fail_memory(err);
}

static wm_status set_params(wm_options *options, const char *text, wm_error *err)
{
    wm_span rest = wm_span_of(text);
    WM_TRY(wm_check_digit_groups(rest, err));
    wm_param param = {0};
    for (wm_span piece; wm_span_split(&rest, ",;", &piece);) {
        const wm_gpu_key *key = param.name ? wm_options_gpu_key(param.name) : NULL;
        const bool lacks_name = piece.length && !memchr(piece.start, '=', piece.length);
        int64_t number = 0;
        if (lacks_name && key && key->kind == WM_KEY_SIZES)
            return wm_fail(err, WM_ERR_USAGE, "put spaces between the sizes, as in '%s=0 32 64'",
                           key->name);
        if (lacks_name && param.name &&
            (param.word || wm_parse_signed(wm_span_trim(piece), &number)))
            return wm_fail(err, WM_ERR_USAGE,
                           "'%.60s' has several values; a sweep takes them with --vary", text);
        WM_TRY(set_param(options, piece, &param, err));
    }
    return WM_OK;
}

static wm_status add_value(value_list *values, wm_param value, wm_error *err)
{
    if (values->count == WM_SWEEP_LIMIT)
        return wm_fail(err, WM_ERR_USAGE, "there are more than %d values", WM_SWEEP_LIMIT);
    return WM_PUSH(*values, value) ? WM_OK : wm_fail_memory(err);
}

/* One value, or FIRST..LAST. */
static wm_status add_values(wm_options *options, const char *name, value_list *values, wm_span text,
                            wm_error *err)
{
    const char *dots = memmem(text.start, text.length, "..", 2);
    wm_param param = {.name = name};
    if (!dots) {
        WM_TRY(parse_value(options, text, &param, err));
        return add_value(values, param, err);
    }
    const size_t length = (size_t)(dots - text.start);
    int64_t last = 0;
    WM_TRY(parse_number((wm_span){text.start, length}, &param.value, err));
    WM_TRY(parse_number((wm_span){dots + 2, text.length - length - 2}, &last, err));
    if (last < param.value)
        return wm_fail(err, WM_ERR_USAGE, "'%.*s' runs downwards; put the lower number first",
                       WM_SPAN_ARGS(text));
    for (; param.value < last; param.value++)
        WM_TRY(add_value(values, param, err));
    return add_value(values, param, err);
}

static int by_value(const void *a, const void *b)
{
    return wm_param_compare(a, b);
}

static wm_status keep_distinct(wm_options *options, const char *name, value_list *values,
                               wm_error *err)
{
    size_t count = 0;
    if (values->count)
        qsort(values->items, values->count, sizeof *values->items, by_value);
    for (size_t i = 0; i < values->count; i++)
        if (i == 0 || wm_param_compare(&values->items[i], &values->items[count - 1]) != 0)
            values->items[count++] = values->items[i];
    const wm_varied_param param = {
        name, wm_arena_copy(&options->arena, values->items, count, sizeof(wm_param)), count};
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
        status = add_values(options, name, &values, piece, err);
    if (status == WM_OK)
        status = keep_distinct(options, name, &values, err);
    free(values.items);
    return status;
}

const wm_option_row wm_param_option_rows[] = {
    {"--set", set_params, WM_NEEDS_VALUE},
    {"--vary", vary_param, WM_NEEDS_VALUE},
    {"-D", define, WM_NEEDS_VALUE},
    {0},
};
