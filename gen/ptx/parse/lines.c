#include "gen/ptx/parse/lines.h"

#include <stdlib.h>

#include "base/hash.h"
#include "gen/ptx/parse/sources.h"

enum { LONGEST_PATH = 4096 };

typedef struct wm_ptx_numbered {
    uint32_t number;
    UT_hash_handle hh;
    uint8_t key[];
} numbered;

typedef struct {
    uint32_t file, line, column;
} place;

wm_ptx_lines *wm_ptx_lines_make(void)
{
    return calloc(1, sizeof(wm_ptx_lines));
}

void wm_ptx_lines_free(wm_ptx_lines *lines)
{
    if (!lines)
        return;
    for (uint32_t table = 0; table < WM_PTX_TABLE_COUNT; table++)
        HASH_CLEAR(hh, lines->tables[table]);
    free(lines->files.items);
    free(lines->frames.items);
    free(lines->functions.items);
    free(lines);
}

uint32_t *wm_ptx_lines_number(wm_ptx_parser *p, wm_ptx_table table, const void *key, size_t bytes)
{
    numbered *found = NULL;
    HASH_FIND(hh, p->lines->tables[table], key, (uint32_t)bytes, found);
    if (!found && (found = wm_arena_alloc(&p->scratch, 1, sizeof *found + bytes))) {
        found->number = WM_NONE;
        memcpy(found->key, key, bytes);
        HASH_ADD_KEYPTR(hh, p->lines->tables[table], found->key, (uint32_t)bytes, found);
    }
    return wm_ptx_allocated(p, found && WM_HASH_ADDED(found)) && !p->failed ? &found->number : NULL;
}

/* WM_NONE on failure. */
static uint32_t intern_file(wm_ptx_parser *p, wm_ptx_table table, const void *key, size_t bytes)
{
    uint32_t *file = wm_ptx_lines_number(p, table, key, bytes);
    if (file && *file == WM_NONE &&
        wm_ptx_allocated(p, WM_PUSH(p->lines->files, (wm_ptx_file){.first_use = p->last_line})))
        *file = (uint32_t)p->lines->files.count - 1;
    return file ? *file : WM_NONE;
}

static uint32_t read_file_number(wm_ptx_parser *p)
{
    uint32_t key[] = {(uint32_t)wm_ptx_read_count(p, "a file's number", UINT32_MAX)};
    return intern_file(p, WM_PTX_FILE_BY_NUMBER, key, sizeof key);
}

static bool is_octal_escape(wm_span rest)
{
    for (size_t i = 1; i <= 3; i++)
        if (i >= rest.length || rest.start[i] < '0' || rest.start[i] > (i == 1 ? '3' : '7'))
            return false;
    return true;
}

/* LLVM escapes a backslash and writes other bytes in octal. Windows' separators become '/'. */
static const char *read_path(wm_ptx_parser *p)
{
    const wm_span quoted = wm_ptx_expect_kind(p, WM_PTX_TOKEN_STRING, "a path in quotes").text;
    char *path = wm_arena_alloc(&p->scratch, quoted.length + 1, 1);
    if (quoted.length > LONGEST_PATH)
        wm_ptx_reject(p, p->last_line, "a path can have at most %d characters", LONGEST_PATH);
    if (!wm_ptx_allocated(p, path) || !path || p->failed)
        return "";
    char *out = path;
    for (const char *at = quoted.start + 1, *end = quoted.start + quoted.length - 1; at < end;
         at++) {
        if (*at != '\\') {
            *out++ = *at;
        } else if (is_octal_escape((wm_span){at, (size_t)(end - at)})) {
            *out++ = (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + (at[3] - '0'));
            at += 3;
        } else if (at[1] != '"') {
            *out++ = '/';
            at += at[1] == '\\';
        }
    }
    return path;
}

/* After ".file": NUMBER FOLDER? PATH ("," NUMBER)* */
void wm_ptx_read_file(wm_ptx_parser *p)
{
    const uint32_t file = read_file_number(p);
    const char *path = read_path(p);
    if (p->token.kind == WM_PTX_TOKEN_STRING) {
        const char *name = read_path(p);
        path = *name == '/' || !*path ? name : wm_arena_printf(&p->scratch, "%s/%s", path, name);
    }
    while (wm_ptx_accept(p, ","))
        wm_ptx_read_count(p, "a time or a size", UINT64_MAX);
    if (wm_ptx_allocated(p, path) && !p->failed)
        p->lines->files.items[file].path = path;
}

static uint32_t add_frame(wm_ptx_parser *p, uint32_t file, uint32_t line, uint32_t caller)
{
    if (!wm_ptx_allocated(p, WM_PUSH(p->lines->frames, (wm_ptx_frame){file, line, caller})))
        return WM_NONE;
    return (uint32_t)p->lines->frames.count - 1;
}

/* place: NUMBER NUMBER NUMBER? */
static place read_place(wm_ptx_parser *p)
{
    place at = {.file = read_file_number(p)};
    at.line = (uint32_t)wm_ptx_read_count(p, "a line's number", UINT32_MAX);
    if (p->token.kind == WM_PTX_TOKEN_NUMBER)
        at.column = (uint32_t)wm_ptx_read_count(p, "a column", UINT32_MAX);
    return at;
}

/* inlined_at names only the nearest caller. The last .loc of that place tells the rest. */
static uint32_t read_caller(wm_ptx_parser *p)
{
    const place at = read_place(p);
    const uint32_t *frame = wm_ptx_lines_number(p, WM_PTX_FRAME_BY_PLACE, &at, sizeof at);
    return frame && *frame != WM_NONE ? *frame : add_frame(p, at.file, at.line, WM_NONE);
}

/* Takes the last ":NUMBER" off *text. */
static bool take_last_number(wm_span *text, uint64_t *number)
{
    const char *colon = memrchr(text->start, ':', text->length);
    const size_t kept = colon ? (size_t)(colon - text->start) : 0;
    if (!colon || !wm_parse_unsigned((wm_span){colon + 1, text->length - kept - 1}, number))
        return false;
    text->length = kept;
    return true;
}

/* `text` is "NAME:LINE:COLUMN", without the column if that is 0. */
static uint32_t add_commented_frame(wm_ptx_parser *p, wm_span text, uint32_t caller)
{
    uint64_t line = 0;
    uint64_t before = 0;
    if (!take_last_number(&text, &line) || text.length > LONGEST_PATH)
        return caller;
    if (take_last_number(&text, &before))
        line = before;
    const uint32_t file = intern_file(p, WM_PTX_FILE_BY_NAME, text.start, text.length);
    if (file == WM_NONE)
        return caller;
    wm_ptx_file *named = &p->lines->files.items[file];
    if (!named->path) {
        named->is_name_only = true;
        named->path = wm_arena_text(&p->scratch, text.start, text.length);
        wm_ptx_allocated(p, named->path);
    }
    return add_frame(p, file, (uint32_t)line, caller);
}

/* LLVM may tell the callers only in a comment: // a.py:1:2 @[ b.py:3:4 @[ c.py:5:6 ] ] */
static uint32_t read_commented_callers(wm_ptx_parser *p, const char *start)
{
    const char *end = p->token.text.start;
    const char *newline = memchr(start, '\n', (size_t)(end - start));
    uint32_t caller = WM_NONE;
    end = newline ? newline : end;
    for (const char *at = end; at > start + 1; at--) {
        if (at[-2] != '@' || at[-1] != '[')
            continue;
        const char *close = memchr(at, ']', (size_t)(end - at));
        const wm_span text = {at, (size_t)((close ? close : end) - at)};
        caller = add_commented_frame(p, wm_span_trim(text), caller);
        end = at - 2;
    }
    return caller;
}

/* loc: ".loc" place ("," "function_name" NAME offset)? ("," "inlined_at" place)? */
void wm_ptx_read_loc(wm_ptx_parser *p)
{
    const char *start = wm_ptx_advance(p).text.start;
    const place at = read_place(p);
    uint32_t caller = WM_NONE;
    while (wm_ptx_accept(p, ",")) {
        if (wm_ptx_accept(p, "inlined_at")) {
            caller = read_caller(p);
        } else {
            wm_ptx_expect(p, "function_name");
            wm_ptx_advance(p);
            wm_ptx_read_offset(p);
        }
    }
    if (caller == WM_NONE && !p->failed)
        caller = read_commented_callers(p, start);
    wm_ptx_lines *lines = p->lines;
    uint32_t *latest = wm_ptx_lines_number(p, WM_PTX_FRAME_BY_PLACE, &at, sizeof at);
    if (latest)
        *latest = lines->frame = add_frame(p, at.file, at.line, caller);
    if (lines->first_frame == WM_NONE && at.line)
        lines->first_frame = lines->frame;
}

void wm_ptx_lines_start_function(wm_ptx_lines *lines)
{
    lines->frame = lines->first_frame = WM_NONE;
}

void wm_ptx_lines_end_function(wm_ptx_parser *p, wm_ptx_instr *instrs)
{
    wm_ptx_unlocated function = {.function = p->function, .first_frame = p->lines->first_frame};
    function.instrs = instrs;
    wm_ptx_allocated(p, WM_PUSH(p->lines->functions, function));
}

bool wm_ptx_lines_name_python(const wm_ptx_lines *lines)
{
    for (size_t i = 0; i < lines->files.count; i++)
        if (lines->files.items[i].path && wm_ptx_source_is_python(lines->files.items[i].path))
            return true;
    return false;
}
