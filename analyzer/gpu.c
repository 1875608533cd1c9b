/* Reads a preset's INI text. */
#include "analyzer/gpu.h"

#include <ini.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/utf8.h"
#include "traces/input.h"

/* The keys that only a file has are numbered first, and those of wm_gpu_keys after them. */
enum { KEY_BASE, KEY_NAME, KEY_DESCRIPTION, KEY_MEASURED, FILE_KEYS };
enum { KEY_COUNT = FILE_KEYS + WM_GPU_KEY_COUNT };

typedef struct {
    wm_span rest;
    uint32_t line;
    wm_gpu *gpu;
    uint32_t line_of_key[KEY_COUNT];
    uint32_t keys_seen;
    uint32_t failed_line;
    wm_error *err;
} parser;

static const char *key_name(uint32_t key)
{
    static const char *const words[] = {"base", "name", "description", "measured"};
    return key < FILE_KEYS ? words[key] : wm_gpu_keys[key - FILE_KEYS].name;
}

static wm_status parse_over(const char *file, wm_span text, wm_gpu *gpu, wm_error *err);

static wm_status load_builtin(const char *name, wm_gpu *gpu, wm_error *err)
{
    const wm_embedded_file *preset = wm_embedded_find(wm_builtin_gpus, name);
    if (!preset)
        return wm_fail(err, WM_ERR_USAGE,
                       "no GPU is called '%.100s'; `warpmem list gpus` shows them", name);
    *gpu = (wm_gpu){0};
    WM_TRY(parse_over(preset->name, wm_span_of(preset->text), gpu, err));
    gpu->built_in = true;
    return WM_OK;
}

/* A user's file is never taken as checked on hardware unless it says so itself. */
static wm_status start_from(const char *base, wm_gpu *gpu, wm_error *err)
{
    WM_TRY(load_builtin(base, gpu, err));
    gpu->measured = gpu->built_in = false;
    gpu->name[0] = gpu->description[0] = '\0';
    return WM_OK;
}

static wm_status set_key(parser *p, uint32_t key, const char *text)
{
    const wm_span value = wm_span_of(text);
    wm_gpu *gpu = p->gpu;
    switch (key) {
    case KEY_BASE:
        if (p->keys_seen > 1)
            return wm_fail(p->err, WM_ERR_INPUT, "base would undo the keys above it; put it first");
        return start_from(text, gpu, p->err);
    case KEY_NAME:
        snprintf(gpu->name, sizeof gpu->name, "%.*s", (int)sizeof gpu->name - 1, text);
        return WM_OK;
    case KEY_DESCRIPTION:
        snprintf(gpu->description, sizeof gpu->description, "%.*s",
                 (int)sizeof gpu->description - 1, text);
        return WM_OK;
    case KEY_MEASURED:
        gpu->measured = wm_span_is(value, "yes") || wm_span_is(value, "true");
        if (!gpu->measured && !wm_span_is(value, "no") && !wm_span_is(value, "false"))
            return wm_fail(p->err, WM_ERR_INPUT, "measured is '%.*s'; it takes yes or no",
                           WM_SPAN_ARGS(value));
        return WM_OK;
    default:
        return wm_gpu_store(gpu, &wm_gpu_keys[key - FILE_KEYS], value, p->err);
    }
}

static uint32_t find_key(wm_span name)
{
    for (uint32_t key = 0; key < FILE_KEYS; key++)
        if (wm_span_is(name, key_name(key)))
            return key;
    const wm_gpu_key *key = wm_gpu_key_find(name);
    return key ? FILE_KEYS + (uint32_t)(key - wm_gpu_keys) : KEY_COUNT;
}

static wm_status take_entry(parser *p, const char *name, const char *value)
{
    wm_suggestion near = {.typed = wm_span_of(name)};
    uint32_t key = find_key(near.typed);
    if (key == KEY_COUNT) {
        for (key = 0; key < FILE_KEYS; key++)
            wm_suggestion_consider(&near, key_name(key));
        wm_gpu_key_suggest(&near);
        if (near.best)
            return wm_fail(p->err, WM_ERR_INPUT, "unknown key '%s'; did you mean %s?", name,
                           near.best);
        return wm_fail(p->err, WM_ERR_INPUT,
                       "unknown key '%s'; `warpmem list gpus %s` shows them all", name,
                       WM_DEFAULT_GPU);
    }
    if (p->line_of_key[key])
        return wm_fail(p->err, WM_ERR_INPUT, "%s was already set on line %u; keep one",
                       key_name(key), p->line_of_key[key]);
    p->line_of_key[key] = p->line;
    p->keys_seen++;
    const size_t length = strlen(value);
    const size_t quoted =
        length >= 2 && (*value == '"' || *value == '\'') && value[length - 1] == *value;
    char bare[INI_MAX_LINE];
    snprintf(bare, sizeof bare, "%.*s", (int)(length - 2 * quoted), value + quoted);
    return set_key(p, key, bare);
}

/* Keys are unique over the whole file, so sections are only headings. */
static int on_entry(void *context, const char *section, const char *name, const char *value)
{
    (void)section;
    parser *p = context;
    if (!p->failed_line && take_entry(p, name, value) != WM_OK)
        p->failed_line = p->line;
    return !p->failed_line;
}

/* Words above the first key, unless they are a key whose '=' was forgotten. */
static bool is_title(const parser *p, wm_span line)
{
    wm_span first_word;
    wm_span rest = line;
    wm_span_split(&rest, " \t,;", &first_word);
    return !p->keys_seen && !memchr(line.start, '=', line.length) &&
           find_key(first_word) == KEY_COUNT && !memchr(first_word.start, ':', first_word.length);
}

/* inih itself knows only ';' as the start of a comment after a value. */
static wm_span without_comment(wm_span line)
{
    for (size_t i = 0; i < line.length; i++)
        if (line.start[i] == '#' &&
            (i == 0 || line.start[i - 1] == ' ' || line.start[i - 1] == '\t'))
            line.length = i;
    return line;
}

/* Feeds inih a line without its indentation, which it would take for a continued value. */
static char *next_line(char *buffer, int size, void *context)
{
    parser *p = context;
    wm_span line;
    if (p->failed_line || !wm_span_split(&p->rest, "\r\n", &line))
        return NULL;
    if (p->rest.length && line.start[line.length] == '\r' && p->rest.start[0] == '\n')
        p->rest = wm_span_after(p->rest, 1);
    p->line++;
    line = wm_span_trim(without_comment(line));
    if (line.length && (line.start[0] == ';' || is_title(p, line)))
        line.length = 0;
    if (line.length + 2 > (size_t)size || memchr(line.start, '\0', line.length)) {
        wm_error_set(p->err, WM_ERR_INPUT, "this is not a line of text of at most %d characters",
                     size - 2);
        p->failed_line = p->line;
        return NULL;
    }
    snprintf(buffer, (size_t)size, "%.*s", (int)line.length, line.start);
    wm_utf8_plain_spaces(buffer, strlen(buffer));
    return buffer;
}

static wm_status parse_over(const char *file, wm_span text, wm_gpu *gpu, wm_error *err)
{
    parser p = {.rest = text, .gpu = gpu, .err = err};
    const int32_t bad_line = ini_parse_stream(next_line, &p, on_entry, &p);
    if (bad_line < 0)
        return wm_fail_memory(err);
    if (p.failed_line && (!bad_line || p.failed_line == (uint32_t)bad_line))
        return wm_error_prefix(err, "%s:%u: ", file, p.failed_line);
    if (bad_line)
        return wm_fail(err, WM_ERR_INPUT, "%s:%d: expected `key = value` or `[section]`", file,
                       bad_line);
    if (!p.keys_seen)
        return wm_fail(
            err, WM_ERR_INPUT,
            "%s: no `key = value` lines; `warpmem list gpus %s` prints a preset to start from",
            file, WM_DEFAULT_GPU);
    return wm_gpu_check(gpu, err) == WM_OK ? WM_OK : wm_error_prefix(err, "%s: ", file);
}

/* A copy of a preset that has been edited is no longer that card, and was not checked on it. */
static wm_status drop_borrowed_name(wm_gpu *gpu, wm_error *err)
{
    if (!wm_embedded_find(wm_builtin_gpus, gpu->name))
        return WM_OK;
    wm_gpu original = {0};
    WM_TRY(load_builtin(gpu->name, &original, err));
    gpu->built_in = true;
    wm_gpu_mark_changes(gpu, &original);
    return WM_OK;
}

wm_status wm_gpu_parse(const char *file, wm_span text, wm_gpu *gpu, wm_error *err)
{
    *gpu = (wm_gpu){0};
    WM_TRY(start_from(WM_DEFAULT_GPU, gpu, err));
    WM_TRY(parse_over(file, text, gpu, err));
    const char *slash = strrchr(file, '/');
    const char *stem = slash ? slash + 1 : file;
    if (!gpu->name[0])
        snprintf(gpu->name, sizeof gpu->name, "%.*s", (int)strcspn(stem, "."), stem);
    return drop_borrowed_name(gpu, err);
}

wm_status wm_gpu_load(const char *name, wm_gpu *gpu, wm_error *err)
{
    *gpu = (wm_gpu){0};
    if (wm_embedded_find(wm_builtin_gpus, name) ||
        (!strpbrk(name, "./") && access(name, F_OK) != 0))
        return load_builtin(name, gpu, err);
    wm_input *input = wm_input_open(name, err);
    if (!input)
        return err->status;
    wm_buffer text = {0};
    wm_status status = wm_input_read_text(input, WM_GPU_MAX_BYTES, &text, err);
    if (status == WM_OK)
        status = wm_gpu_parse(name, wm_buffer_span(&text), gpu, err);
    wm_buffer_free(&text);
    wm_input_close(input);
    return status;
}
