#include "api/workload.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/loose_text.h"
#include "gen/ptx/parse/title.h"
#include "traces/trace.h"

void wm_workload_free(wm_workload *workload)
{
    if (!workload)
        return;
    wm_pattern_free(workload->pattern);
    wm_ptx_module_free(workload->code.module);
    wm_buffer_free(&workload->text);
    if (workload->unread)
        wm_input_close(workload->unread);
    wm_arena_free(&workload->arena);
    free(workload);
}

static wm_status parse_pattern(wm_workload *workload, const char *file, wm_span text, wm_error *err)
{
    workload->kind = &wm_pattern_kind;
    workload->pattern = wm_pattern_parse(file, text, err);
    return workload->pattern ? WM_OK : err->status;
}

static wm_status parse_ptx(wm_workload *workload, const char *file, wm_span text, wm_error *err)
{
    workload->kind = &wm_ptx_kind;
    workload->code = (wm_ptx_code){.text = text,
                                   .module = wm_ptx_parse(file, text, err),
                                   .path = workload->can_reopen ? workload->name : NULL};
    return workload->code.module ? WM_OK : err->status;
}

static wm_status open_builtin(wm_workload *workload, const wm_embedded_file *builtin, wm_error *err)
{
    char file[64];
    snprintf(file, sizeof file, "%s.wm", builtin->name);
    return parse_pattern(workload, file, wm_span_of(builtin->text), err);
}

static wm_status fail_unknown(const char *name, wm_error *err)
{
    wm_suggestion near = {.typed = wm_span_of(name)};
    for (const wm_embedded_file *builtin = wm_builtin_patterns; builtin->name; builtin++)
        wm_suggestion_consider(&near, builtin->name);
    if (near.best)
        return wm_fail(err, WM_ERR_INPUT,
                       "'%s' is no file and no built-in pattern; did you mean %s?", name,
                       near.best);
    return wm_fail(
        err, WM_ERR_INPUT,
        "'%.200s' is no file and no built-in pattern; `warpmem list patterns` shows those", name);
}

static bool is_saved_result(wm_span head)
{
    static const char json_key[] = "\"format_version\"";
    static const char csv_header[] = "name,grid,block,";
    wm_span_skip_title(&head, "{");
    head = wm_span_trim(head);
    if (head.length && head.start[0] == '{')
        return memmem(head.start, head.length, json_key, strlen(json_key)) != NULL;
    return head.length >= strlen(csv_header) &&
           memcmp(head.start, csv_header, strlen(csv_header)) == 0;
}

static bool is_triton_source(wm_span head)
{
    for (wm_span line; wm_span_split(&head, "\n", &line);)
        if (wm_span_skip(&line, "import triton") || wm_span_skip(&line, "@triton."))
            return true;
    return false;
}

/* Its first line is a list of names, and no statement or comment. */
static bool is_table(wm_span head)
{
    wm_span line = {0};
    while (wm_span_split(&head, "\r\n", &line) && !wm_span_trim(line).length)
        continue;
    line = wm_span_trim(line);
    size_t separators = 0;
    for (size_t i = 0; i < line.length; i++) {
        if (strchr("=[{}/*", line.start[i]))
            return false;
        separators += strchr(",;\t", line.start[i]) != NULL;
    }
    return separators && line.start[0] != '#' && line.start[line.length - 1] != ';';
}

/* Its first line has none of the marks of code. That could also be a slip in a statement. */
static bool may_have_title(wm_span head)
{
    wm_span line = {0};
    head = wm_span_trim(head);
    if (!wm_span_split(&head, "\r\n", &line) || !head.start)
        return false;
    wm_span_split(&line, ";=[{/", &(wm_span){0});
    return !line.start;
}

/* The first comment of such a file would never end. */
static bool is_code_on_one_line(const wm_workload *workload, wm_span head)
{
    static const char version[] = "\r.version";
    return head.length && memchr(head.start, '\r', head.length) &&
           !memchr(head.start, '\n', head.length) &&
           (memmem(head.start, head.length, version, strlen(version)) ||
            wm_cuda_sniff(workload->name, head));
}

static wm_status read_text(wm_workload *workload, bool is_ptx, wm_error *err)
{
    wm_buffer *text = &workload->text;
    WM_TRY(wm_input_read_text(workload->unread, is_ptx ? WM_PTX_MAX_BYTES : WM_PATTERN_MAX_BYTES,
                              text, err));
    /* ptxas gets this text too, and has to count the same lines. */
    for (size_t i = is_ptx ? wm_ptx_title_length(wm_buffer_span(text)) : 0; i-- > 0;)
        text->bytes[i] = text->bytes[i] == '\n' ? '\n' : ' ';
    return (is_ptx ? parse_ptx : parse_pattern)(workload, wm_input_name(workload->unread),
                                                wm_buffer_span(text), err);
}

/* A pattern's syntax error would not help someone who meant a table. */
static wm_status read_pattern(wm_workload *workload, wm_span head, wm_error *err)
{
    const bool looks_like_table = is_table(head);
    const wm_status status = read_text(workload, false, err);
    if (status == WM_ERR_INPUT && workload->can_reopen && wm_is_plan(workload->name)) {
        const wm_error as_pattern = *err;
        return wm_fail(
            err, WM_ERR_INPUT,
            "%.300s looks like a plan, which `warpmem batch` runs. As a pattern:\n%.600s",
            workload->name, as_pattern.message);
    }
    if (status != WM_ERR_INPUT)
        return status;
    wm_span start = wm_span_trim(wm_buffer_span(&workload->text));
    if (wm_span_skip(&start, "{\""))
        return wm_fail(err, status,
                       "%.300s is JSON, but no trace from CUTracer, whose records have a key "
                       "\"type\" in that letter case",
                       wm_input_name(workload->unread));
    if (!looks_like_table)
        return may_have_title(wm_buffer_span(&workload->text))
                   ? wm_fail(err, status,
                             "%s\nIf the first line is a title, put // in front of it.",
                             err->message)
                   : status;
    return wm_fail(err, WM_ERR_INPUT,
                   "%.300s looks like a table, but its header is not that of a CSV trace\n"
                   "Name its columns thread and address, for a row per thread, or space, op, width "
                   "and lane0 to lane31, for a row per warp. docs/traces.md has the others.",
                   wm_input_name(workload->unread));
}

static wm_status fail_not_a_file(const char *name, wm_error *err)
{
    return wm_fail(err, WM_ERR_INPUT,
                   "%.300s is CUDA source, which a compiler can read only from a plain file in "
                   "UTF-8; save it as one",
                   name);
}

/* The compiler opens the file itself, so that has to hold the very text that we saw. */
static wm_status accept_cuda(wm_workload *workload, wm_span head, wm_error *err)
{
    char stored[16];
    FILE *file = workload->can_reopen ? fopen(workload->name, "rbe") : NULL;
    if (workload->can_reopen && !file)
        return wm_fail_errno(err, errno, "open", workload->name);
    const size_t length = file ? fread(stored, 1, sizeof stored, file) : 0;
    if (file)
        fclose(file);
    wm_span start = {stored, length};
    wm_span_skip(&start, WM_BYTE_ORDER_MARK);
    if (!length || start.length > head.length || memcmp(start.start, head.start, start.length) != 0)
        return fail_not_a_file(wm_input_name(workload->unread), err);
    workload->kind = &wm_cuda_kind;
    return WM_OK;
}

/* What is nothing else that we know is taken to be a pattern, if it is text at all. */
static wm_status recognise(wm_workload *workload, wm_error *err)
{
    wm_input *input = workload->unread;
    const char *name = wm_input_name(input);
    wm_span head;
    WM_TRY(wm_input_peek(input, &head, err));
    if (is_code_on_one_line(workload, head))
        return wm_fail(err, WM_ERR_INPUT,
                       "%s ends its lines with CR alone; save it with LF or CRLF", name);
    if (wm_ptx_sniff(head))
        return read_text(workload, true, err);
    bool is_trace = false;
    WM_TRY(wm_trace_recognise(input, &is_trace, err));
    if (is_trace)
        return WM_OK;
    WM_TRY(wm_input_peek(input, &head, err)); /* looking for a trace may have moved it */
    if (head.length == 0)
        return wm_fail(err, WM_ERR_INPUT,
                       "%s is empty; expected a pattern, a trace, PTX or CUDA source", name);
    if (memchr(head.start, '\0', head.length))
        return wm_fail(err, WM_ERR_INPUT,
                       "%s is neither a pattern nor a trace in a known format (" WM_TRACE_FORMATS
                       "), nor PTX "
                       "or CUDA source; `cuobjdump -ptx` shows the PTX in a compiled program",
                       name);
    if (is_saved_result(head))
        return wm_fail(
            err, WM_ERR_INPUT,
            "%s is a saved result, not a workload; `warpmem report` renders those saved as JSON",
            name);
    if (is_triton_source(head))
        return wm_fail(err, WM_ERR_INPUT,
                       "%s is Python; give the PTX that Triton makes of it, from its cache or from "
                       "kernel.asm[\"ptx\"], as docs/triton.md shows",
                       name);
    return wm_cuda_sniff(workload->name, head) ? accept_cuda(workload, head, err)
                                               : read_pattern(workload, head, err);
}

static wm_status open_file(wm_workload *workload, wm_error *err)
{
    if (!workload->unread)
        workload->unread = wm_input_open(workload->name, err);
    if (!workload->unread)
        return err->status;
    WM_TRY(recognise(workload, err));
    if (workload->kind != &wm_trace_kind) {
        wm_input_close(workload->unread);
        workload->unread = NULL;
    }
    return WM_OK;
}

/* A built-in's name means the built-in even if a file has it too, as a compiled `vecadd` may. */
static wm_status open_named(wm_workload *workload, wm_error *err)
{
    const char *name = workload->name;
    const wm_embedded_file *builtin = wm_embedded_find(wm_builtin_patterns, name);
    if (builtin)
        return open_builtin(workload, builtin, err);
    if (strcmp(name, "-") != 0) {
        struct stat info;
        if (stat(name, &info) != 0)
            return errno == ENOENT && !strpbrk(name, "./")
                       ? fail_unknown(name, err)
                       : wm_fail_errno(err, errno, "open", name);
        workload->is_folder = S_ISDIR(info.st_mode);
        workload->can_reopen = workload->is_folder || S_ISREG(info.st_mode);
    }
    return workload->is_folder ? WM_OK : open_file(workload, err);
}

static wm_status open_text(wm_workload *workload, const char *text, wm_error *err)
{
    workload->inline_text = wm_arena_string(&workload->arena, text);
    if (!workload->inline_text)
        return wm_fail_memory(err);
    const wm_span kept = wm_span_of(workload->inline_text);
    if (wm_ptx_sniff(kept))
        return parse_ptx(workload, workload->name, kept, err);
    return wm_cuda_sniff("", kept) ? fail_not_a_file(workload->name, err)
                                   : parse_pattern(workload, workload->name, kept, err);
}

static wm_workload *open_workload(const char *name, const char *text, wm_input *input,
                                  wm_error *err)
{
    wm_workload *workload = calloc(1, sizeof *workload);
    if (workload) {
        workload->name = wm_arena_string(&workload->arena, name);
        workload->kind = &wm_trace_kind; /* until it proves to be something else */
        workload->unread = input;
    } else if (input) {
        wm_input_close(input);
    }
    wm_status status = WM_OK;
    if (!workload || !workload->name)
        status = wm_fail_memory(err);
    else
        status = text ? open_text(workload, text, err) : open_named(workload, err);
    if (status == WM_OK)
        return workload;
    wm_workload_free(workload);
    return NULL;
}

wm_workload *wm_workload_open(const char *name, wm_error *err)
{
    return open_workload(name, NULL, NULL, err);
}

wm_workload *wm_workload_from_input(const char *name, wm_input *input, wm_error *err)
{
    return open_workload(name, NULL, input, err);
}

wm_workload *wm_workload_from_text(const char *name, const char *text, wm_error *err)
{
    return open_workload(name, text, NULL, err);
}
