/* From a plan's entry to settings: lists are taken apart, and paths get the plan's folder. */
#include <string.h>
#include <unistd.h>

#include "analyzer/gpu.h"
#include "api/batch/plan.h"
#include "base/buffer.h"
#include "gen/launch/expression.h"
#include "gen/pattern/pattern.h"

typedef struct {
    const wm_plan_target *target;
    const wm_plan_key *key;
    uint32_t line;
    wm_buffer name, value; /* of the next setting */
    wm_error *err;
} entry;

static bool is_parameter(const wm_plan_key *key)
{
    return key->kind == WM_PLAN_VALUES || key->kind == WM_PLAN_NAMED;
}

bool wm_setting_overrides(const wm_setting *own, const wm_setting *by_default)
{
    if (own->key == by_default->key && !own->value && !*own->name)
        return true;
    return (own->key == by_default->key ||
            (is_parameter(own->key) && is_parameter(by_default->key))) &&
           strcmp(own->name, by_default->name) == 0;
}

static wm_status check_new(const entry *e, const wm_setting *added)
{
    const wm_plan_job *job = e->target->job;
    if (job->settings.count == WM_PLAN_MAX_SETTINGS)
        return wm_fail(e->err, WM_ERR_LIMIT, "a section has more than %d values; split the job",
                       WM_PLAN_MAX_SETTINGS);
    for (size_t i = 0; i < job->settings.count; i++) {
        const wm_setting *earlier = &job->settings.items[i];
        if (!wm_setting_overrides(added, earlier))
            continue;
        if (*added->name || e->key->kind >= WM_PLAN_ONE || !added->value)
            return wm_fail(e->err, WM_ERR_INPUT, "%.60s was already given on line %u; keep one",
                           *added->name ? added->name : e->key->name, earlier->line);
        if (e->key->kind <= WM_PLAN_GPUS && earlier->value &&
            strcmp(earlier->value, added->value) == 0)
            return wm_fail(e->err, WM_ERR_INPUT, "%.200s is listed twice; keep one", added->value);
    }
    return WM_OK;
}

/* Takes the entry's name and, if `has_value`, its value. */
static wm_status add_setting(entry *e, bool has_value)
{
    wm_arena *arena = e->target->arena;
    const wm_setting added = {e->key, wm_arena_string(arena, wm_buffer_view(&e->name)),
                              has_value ? wm_arena_string(arena, wm_buffer_view(&e->value)) : NULL,
                              e->line};
    if (e->name.failed || e->value.failed || !added.name || (has_value && !added.value))
        return wm_fail_memory(e->err);
    wm_buffer_clear(&e->name);
    wm_buffer_clear(&e->value);
    WM_TRY(check_new(e, &added));
    return WM_PUSH(e->target->job->settings, added) ? WM_OK : wm_fail_memory(e->err);
}

static bool next_item(wm_span *rest, wm_span *item)
{
    while (wm_span_split(rest, ",;", item)) {
        *item = wm_span_trim(*item);
        if (item->length >= 2 && strchr("\"'", item->start[0]) &&
            item->start[item->length - 1] == item->start[0])
            *item = (wm_span){item->start + 1, item->length - 2};
        if (item->length)
            return true;
    }
    return false;
}

static void add_path(wm_buffer *out, wm_span folder, wm_span path)
{
    if (path.length && path.start[0] != '/')
        wm_buffer_add(out, folder.start, folder.length);
    /* Neither standard input nor an option, on the command line that a report shows. */
    if (!folder.length && path.length && path.start[0] == '-')
        wm_buffer_text(out, "./");
    wm_buffer_add(out, path.start, path.length);
}

/* A bare word that is no file stays as it is, so that the message speaks of built-in names. */
static void add_name_or_path(wm_buffer *out, wm_span folder, wm_span word,
                             const wm_embedded_file *builtins)
{
    wm_buffer name = {0}, path = {0};
    wm_buffer_add(&name, word.start, word.length);
    add_path(&path, folder, word);
    const char *bare = wm_buffer_view(&name), *placed = wm_buffer_view(&path);
    const bool is_path =
        strpbrk(bare, "./") || *bare == '-' || access(placed, F_OK) == 0 || access(bare, F_OK) == 0;
    wm_buffer_text(out, is_path && !wm_embedded_find(builtins, bare) ? placed : bare);
    out->failed |= name.failed || path.failed;
    wm_buffer_free(&name);
    wm_buffer_free(&path);
}

static wm_status add_files(entry *e, wm_span list)
{
    const wm_span folder = e->target->folder;
    for (wm_span item; next_item(&list, &item);) {
        if (e->key->kind == WM_PLAN_FOLDERS)
            add_path(&e->value, folder, item);
        else
            add_name_or_path(&e->value, folder, item,
                             e->key->kind == WM_PLAN_GPUS ? wm_builtin_gpus : wm_builtin_patterns);
        WM_TRY(add_setting(e, true));
    }
    return WM_OK;
}

static void add_items(wm_buffer *out, wm_span list)
{
    size_t count = 0;
    for (wm_span item; next_item(&list, &item);)
        wm_buffer_printf(out, "%s%.*s", count++ ? "," : "", (int)item.length, item.start);
}

/* *workload is that of the name before it on the line, which goes for this one too. */
static wm_status add_parameter(entry *e, wm_span text, wm_span *workload)
{
    wm_span name;
    wm_span_split(&text, "=", &name);
    name = wm_span_trim(name);
    const char *colon = name.length ? memrchr(name.start, ':', name.length) : NULL;
    if (colon) {
        *workload = (wm_span){name.start, (size_t)(colon - name.start)};
        name = (wm_span){colon + 1, name.length - workload->length - 1};
    }
    if (workload->length) {
        add_name_or_path(&e->name, e->target->folder, *workload, wm_builtin_patterns);
        wm_buffer_text(&e->name, ":");
    }
    wm_buffer_add(&e->name, name.start, name.length);
    wm_buffer_printf(&e->value, "%s%s", wm_buffer_view(&e->name), text.start ? "=" : "");
    const wm_span value = wm_span_trim(text);
    if (strcmp(e->key->option, "D") == 0)
        wm_buffer_add(&e->value, value.start, value.length);
    else
        add_items(&e->value, value);
    return add_setting(e, !text.start || value.length);
}

/* If some item has no name, the line stays whole, and its option says what is wrong. */
static wm_status add_values(entry *e, wm_span list)
{
    wm_span workload = {0};
    for (wm_span rest = list, item; next_item(&rest, &item);)
        if (!wm_span_contains(item, "="))
            return add_parameter(e, list, &workload);
    for (wm_span item; next_item(&list, &item);)
        WM_TRY(add_parameter(e, item, &workload));
    return WM_OK;
}

static wm_status add_argument(entry *e, wm_span text)
{
    wm_span rest = text, name;
    wm_span_split(&rest, "=", &name);
    name = wm_span_trim(name);
    if (rest.start && name.length && wm_identifier_length(name) == name.length) {
        wm_buffer_add(&e->name, name.start, name.length);
        wm_buffer_printf(&e->value, "%s=", wm_buffer_view(&e->name));
        text = wm_span_trim(rest);
    }
    const bool has_value = text.length != 0;
    for (bool starts_form = true; text.length;) {
        if (starts_form && wm_span_skip(&text, "file:")) {
            text = wm_span_trim(text);
            wm_buffer_text(&e->value, "file:");
            if (text.length && text.start[0] != '/')
                wm_buffer_add(&e->value, e->target->folder.start, e->target->folder.length);
            starts_form = false;
            continue;
        }
        starts_form = strchr("{,:= ", text.start[0]) != NULL;
        wm_buffer_add(&e->value, text.start++, 1);
        text.length--;
    }
    return add_setting(e, has_value);
}

static bool is_one_of(wm_span word, const char *a, const char *b, const char *c)
{
    return wm_span_is(word, a) || wm_span_is(word, b) || wm_span_is(word, c);
}

/* For a timeline, a number is that of an SM. */
static wm_status add_flag(entry *e, wm_span word)
{
    const bool takes_number = strcmp(e->key->name, "timeline") == 0;
    if (is_one_of(word, "no", "false", "off") || (!takes_number && wm_span_is(word, "0")))
        return add_setting(e, false);
    if (is_one_of(word, "yes", "true", "on") || (!takes_number && wm_span_is(word, "1")))
        return add_setting(e, true);
    if (!takes_number)
        return wm_fail(e->err, WM_ERR_INPUT, "%s is '%.*s'; it takes yes or no", e->key->name,
                       WM_SPAN_ARGS(word));
    wm_buffer_add(&e->value, word.start, word.length);
    return add_setting(e, true);
}

static wm_status add_by_kind(entry *e, wm_span value)
{
    switch (e->key->kind) {
    case WM_PLAN_WORKLOADS:
    case WM_PLAN_GPUS:
    case WM_PLAN_FOLDERS:
        return add_files(e, value);
    case WM_PLAN_VALUES:
        return add_values(e, value);
    case WM_PLAN_NAMED:
        return add_parameter(e, value, &(wm_span){0});
    case WM_PLAN_ARGUMENT:
        return add_argument(e, value);
    case WM_PLAN_FLAG:
        return add_flag(e, value);
    case WM_PLAN_LIST:
        add_items(&e->value, value);
        return add_setting(e, true);
    default:
        if (e->key->kind == WM_PLAN_PROGRAM && wm_span_contains(value, "/"))
            add_path(&e->value, e->target->folder, value);
        else
            wm_buffer_add(&e->value, value.start, value.length);
        return add_setting(e, true);
    }
}

wm_status wm_plan_add_entry(const wm_plan_target *target, const wm_plan_key *key, wm_span value,
                            uint32_t line, wm_error *err)
{
    entry e = {.target = target, .key = key, .line = line, .err = err};
    const wm_status status = value.length ? add_by_kind(&e, value) : add_setting(&e, false);
    wm_buffer_free(&e.name);
    wm_buffer_free(&e.value);
    return status;
}
