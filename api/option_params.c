/* The options that give names their values: --set, --vary and -D. */
#include <stdlib.h>
#include <string.h>

#include "api/options.h"

enum { MOST_PARAMS = 256 };

typedef WM_VECTOR(int64_t) value_list;

size_t wm_options_param_count(const wm_options *options)
{
    return options->set.count + options->varied.count;
}

wm_varied_param wm_options_param(const wm_options *options, size_t index)
{
    if (index >= options->set.count)
        return options->varied.items[index - options->set.count];
    return (wm_varied_param){options->set.items[index].name, &options->set.items[index].value, 1};
}

static const char *without_workload(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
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

wm_status wm_options_define(wm_options *options, const char *text, wm_error *err)
{
    WM_TRY(wm_formulas_define(&options->formulas, wm_span_of(text), err));
    for (size_t i = 0; i < wm_options_param_count(options); i++)
        WM_TRY(refuse_macro(options, wm_options_param(options, i).name, err));
    return WM_OK;
}

static wm_status parse_value(wm_span text, int64_t *value, wm_error *err)
{
    text = wm_span_trim(text);
    if (!wm_parse_signed(text, value))
        return wm_fail(
            err, WM_ERR_USAGE,
            "'%.*s' is not a whole number of up to 64 bits; a kernel's other values take --arg",
            WM_SPAN_ARGS(text));
    return WM_OK;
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
    if (wm_options_param_count(options) >= MOST_PARAMS)
        return wm_fail(err, WM_ERR_USAGE, "there are more than %d parameters", MOST_PARAMS);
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
    return refuse_macro(options, *name, err);
}

static size_t find_set(const wm_options *options, const char *name)
{
    size_t at = 0;
    while (at < options->set.count && strcmp(options->set.items[at].name, name) != 0)
        at++;
    return at;
}

wm_status wm_options_set_params(wm_options *options, const char *text, wm_error *err)
{
    wm_span rest = wm_span_of(text);
    WM_TRY(wm_check_digit_groups(rest, err));
    wm_param param = {0};
    for (wm_span piece; wm_span_split(&rest, ",;", &piece);) {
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

wm_status wm_options_vary_param(wm_options *options, const char *text, wm_error *err)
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
