/* Whether a macro from the command line can change the source. The compiler's own preprocessor
 * answers, in two runs: one with the macro's value, which shows the definitions that take effect,
 * and one with a marker in its place, which shows where it is expanded. */
#include <stdlib.h>
#include <string.h>

#include "gen/cuda/tokens.h"
#include "gen/cuda/unit.h"

/* A string, so that an #if which needs its value makes the preprocessor fail. */
#define MARKER "\"warpmem macro\""

typedef struct {
    wm_unit unit;
    const char *name, *value;
    bool is_used;
    wm_span rest, file; /* of the preprocessor's output; the file is in quotes */
    uint64_t line;      /* of that file, from which the last line taken came */
    bool is_entered;    /* the last line was the marker of a file's start */
} inquiry;

/* Takes a line of output, and follows those that say:  # LINE "FILE" [1 on entering it] */
static bool next_line(inquiry *asked, wm_span *line)
{
    if (!wm_span_split(&asked->rest, "\n", line))
        return false;
    wm_span rest = *line;
    uint64_t number;
    asked->line++;
    asked->is_entered = false;
    if (wm_span_skip(&rest, "# ") && wm_parse_unsigned(wm_cuda_next_token(&rest), &number)) {
        asked->line = number - 1;
        asked->file = wm_cuda_next_token(&rest);
        asked->is_entered = wm_cuda_token_is(wm_cuda_next_token(&rest), "1");
    }
    return true;
}

/* A file that only a #line names cannot be read, and then the text stays empty. */
static wm_status read_current_file(inquiry *asked, wm_buffer *path, wm_buffer *text, wm_error *err)
{
    wm_error failure;
    wm_cuda_unquote(asked->file, path);
    if (path->failed)
        return wm_fail_memory(err);
    const wm_status status =
        wm_workspace_read(&asked->unit.space, wm_buffer_view(path), text, &failure);
    return status == WM_OK || status == WM_ERR_INPUT ? WM_OK : (*err = failure).status;
}

/* Puts the current line's place before the message, and its text after. */
static wm_status show_line(inquiry *asked, wm_error *err)
{
    wm_buffer path = {0}, text = {0}, shown = {0};
    wm_status status = read_current_file(asked, &path, &text, err);
    wm_unit_restore_names(&asked->unit, wm_buffer_span(&path), &shown);
    wm_span rest = wm_buffer_span(&text), line = rest;
    for (uint64_t i = 0; i < asked->line && wm_span_split(&rest, "\n", &line); i++)
        continue;
    wm_span_skip(&line, WM_BYTE_ORDER_MARK);
    line = wm_span_trim(line);
    if (shown.failed)
        status = wm_fail_memory(err);
    else if (status == WM_OK)
        status = wm_fail(err, WM_ERR_USAGE, "%s:%llu: %s\n    %.*s", wm_buffer_view(&shown),
                         (unsigned long long)asked->line, err->message,
                         (int)WM_MIN(line.length, 200), line.start);
    wm_buffer_free(&path);
    wm_buffer_free(&text);
    wm_buffer_free(&shown);
    return status;
}

static bool skip_token(wm_span *rest, const char *text)
{
    wm_span after = *rest;
    if (!wm_cuda_token_is(wm_cuda_next_token(&after), text))
        return false;
    *rest = after;
    return true;
}

static bool starts_definition(wm_span text, const char *name)
{
    return skip_token(&text, "#") && skip_token(&text, "define") && skip_token(&text, name);
}

/* Whether the lines after a test only give the macro a default, or insist on it. */
static bool is_guard(wm_span rest, const char *name)
{
    while (skip_token(&rest, ")") || skip_token(&rest, "\n"))
        continue;
    return starts_definition(rest, name) || (skip_token(&rest, "#") && skip_token(&rest, "error"));
}

static bool asks_whether_defined(wm_span source, const char *name)
{
    for (wm_span token; (token = wm_cuda_next_token(&source)).length;) {
        if (!wm_cuda_token_is(token, "ifdef") && !wm_cuda_token_is(token, "ifndef") &&
            !wm_cuda_token_is(token, "elifdef") && !wm_cuda_token_is(token, "elifndef") &&
            !wm_cuda_token_is(token, "defined"))
            continue;
        skip_token(&source, "(");
        if (skip_token(&source, name) && !is_guard(source, name))
            return true;
    }
    return false;
}

static wm_status look_for_tests(inquiry *asked, wm_error *err)
{
    wm_buffer path = {0}, text = {0};
    const wm_status status = read_current_file(asked, &path, &text, err);
    asked->is_used = asks_whether_defined(wm_buffer_span(&text), asked->name);
    wm_buffer_free(&path);
    wm_buffer_free(&text);
    return status;
}

static wm_status look_at_definitions(inquiry *asked, wm_error *err)
{
    bool is_in_source = false;
    for (wm_span line; next_line(asked, &line);) {
        is_in_source |= wm_unit_is_users(asked->file);
        if (is_in_source && asked->is_entered && !asked->is_used && wm_unit_is_users(asked->file))
            WM_TRY(look_for_tests(asked, err));
        if (is_in_source && starts_definition(line, asked->name)) {
            wm_error_set(
                err, WM_ERR_USAGE,
                "%s is defined again here, so a value from the command line would be lost; "
                "put the definition between '#ifndef %s' and '#endif'",
                asked->name, asked->name);
            return show_line(asked, err);
        }
    }
    return WM_OK;
}

/* `int TILE`, as a variable or a parameter, or `TILE = 32` after any type or in an enum. */
static bool is_declaration(wm_span before, wm_span rest)
{
    static const char *const types[] = {"int",    "unsigned", "long",    "short",
                                        "bool",   "float",    "double",  "uint",
                                        "size_t", "int32_t",  "uint32_t"};
    for (size_t i = 0; i < WM_ARRAY_LEN(types); i++)
        if (wm_cuda_token_is(before, types[i]))
            return true;
    return skip_token(&rest, "=") && !skip_token(&rest, "=");
}

static wm_status look_at_expansions(inquiry *asked, wm_error *err)
{
    /* A macro that stands for a name may well be declared. */
    const bool is_name = wm_cuda_is_name(wm_span_of(asked->value));
    for (wm_span line; next_line(asked, &line);) {
        if (!wm_span_contains(line, "warpmem macro") || starts_definition(line, asked->name))
            continue;
        asked->is_used = true;
        wm_span last = {0};
        for (wm_span token; (token = wm_cuda_next_token(&line)).length; last = token) {
            if (is_name || !wm_cuda_token_is(token, MARKER) || !is_declaration(last, line))
                continue;
            wm_error_set(err, WM_ERR_USAGE,
                         "%s is declared here, and a macro of that name would break the line; give "
                         "it its value from a macro with another name, and set that one",
                         asked->name);
            return show_line(asked, err);
        }
    }
    return WM_OK;
}

/* Errors in the source are left for the compilation to report. */
static wm_status preprocess(inquiry *asked, bool with_marker, wm_error *err)
{
    wm_unit *unit = &asked->unit;
    const char *definition = wm_arena_printf(&unit->space.arena, "%s=%s", asked->name,
                                             with_marker ? MARKER : asked->value);
    if (!definition)
        return wm_fail_memory(err);
    WM_TRY(wm_unit_write_main(unit, definition, err));
    wm_process process = {0};
    wm_unit_command(unit, &process);
    WM_PROCESS_ADD(&process, "-E");
    if (!with_marker)
        WM_PROCESS_ADD(&process, unit->compiler.is_nvcc ? "-Xcompiler=-dD" : "-dD");
    wm_status status = wm_process_run(&process, &unit->space, err);
    asked->rest = wm_buffer_span(&process.output);
    asked->file = wm_span_of("");
    asked->is_used |= !process.succeeded;
    if (status == WM_OK)
        status = with_marker ? look_at_expansions(asked, err) : look_at_definitions(asked, err);
    wm_process_free(&process);
    return status;
}

wm_status wm_cuda_check_macro(const wm_cuda_request *request, const char *name, const char *value,
                              bool *is_used, wm_error *err)
{
    inquiry asked = {.name = name, .value = value ? value : "1"};
    wm_status status = wm_unit_open(&asked.unit, request, err);
    if (status == WM_OK)
        status = preprocess(&asked, false, err);
    if (status == WM_OK)
        status = preprocess(&asked, true, err);
    *is_used = asked.is_used;
    wm_unit_close(&asked.unit);
    return status;
}
