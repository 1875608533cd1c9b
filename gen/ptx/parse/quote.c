#include "gen/ptx/parse/quote.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "gen/ptx/parse/lines.h"
#include "gen/ptx/parse/sources.h"
#include "gen/ptx/parse/statements.h"

enum { LONGEST_QUOTE = 400, MOST_SHOWN_FOLDERS = 8, MOST_SOURCE_BYTES = 256 << 20 };
enum { MOST_DECLARATIONS = 4096 };

typedef struct {
    wm_ptx_place place;
    uint32_t location;
} wanted_line;

typedef struct {
    wm_ptx_parser *p;
    wanted_line *wanted; /* by file and line */
    size_t count;
    const char **found; /* by location: the path of its source, or NULL */
    size_t bytes_read;
} quoter;

static int by_place(const void *left, const void *right)
{
    const wm_ptx_place *a = &((const wanted_line *)left)->place;
    const wm_ptx_place *b = &((const wanted_line *)right)->place;
    return a->file != b->file ? WM_COMPARE(a->file, b->file) : WM_COMPARE(a->line, b->line);
}

static const char *path_of(const quoter *q, size_t wanted)
{
    const uint32_t file = q->wanted[wanted].place.file;
    return file == WM_NONE ? q->p->module->file : q->p->lines->files.items[file].path;
}

/* Where the wanted lines of the next file start. */
static size_t next_file(const quoter *q, size_t first)
{
    size_t end = first;
    while (end < q->count && q->wanted[end].place.file == q->wanted[first].place.file)
        end++;
    return end;
}

/* The file's name with its last `folders` folders. */
static const char *ending_of(const char *path, uint32_t folders)
{
    for (const char *at = path + strlen(path); at > path; at--)
        if (at[-1] == '/' && !folders--)
            return at;
    return path;
}

/* Notes the one file that has each ending, or else that several do. */
static void claim_endings(const quoter *q, size_t first)
{
    for (uint32_t folders = 0; folders < MOST_SHOWN_FOLDERS; folders++) {
        const char *ending = ending_of(path_of(q, first), folders);
        uint32_t *owner =
            wm_ptx_lines_number(q->p, WM_PTX_SHOWN_FILE_BY_ENDING, ending, strlen(ending));
        if (owner)
            *owner = (uint32_t)(*owner == WM_NONE || *owner == first ? first : q->count);
    }
}

static const char *shortest_name(const quoter *q, size_t first)
{
    for (uint32_t folders = 0; folders < MOST_SHOWN_FOLDERS; folders++) {
        const char *ending = ending_of(path_of(q, first), folders);
        const uint32_t *owner =
            wm_ptx_lines_number(q->p, WM_PTX_SHOWN_FILE_BY_ENDING, ending, strlen(ending));
        if (owner && *owner == first)
            return ending;
    }
    return path_of(q, first);
}

static const char *keep_printable(wm_ptx_parser *p, wm_span text)
{
    char *copy = wm_arena_text(&p->module->arena, text.start, text.length);
    if (!wm_ptx_allocated(p, copy) || !copy)
        return "";
    wm_utf8_make_printable(copy, false);
    return copy;
}

static wm_span shorten(wm_span line)
{
    if (line.length <= LONGEST_QUOTE)
        return line;
    line.length = LONGEST_QUOTE;
    while (line.length && (line.start[line.length] & 0xc0) == 0x80)
        line.length--;
    return line;
}

static const char *quote(const quoter *q, wm_span text, wm_span line, bool is_source)
{
    if (!is_source || !line.length)
        return keep_printable(q->p, shorten(wm_span_trim(line)));
    wm_buffer statement = {0};
    wm_ptx_join_statement(text, line, &statement);
    wm_ptx_allocated(q->p, !statement.failed);
    const char *kept = keep_printable(q->p, shorten(wm_buffer_span(&statement)));
    wm_buffer_free(&statement);
    return kept;
}

static void quote_lines(quoter *q, size_t first, size_t end, wm_span text, const char *found)
{
    const char *file = keep_printable(q->p, wm_span_of(shortest_name(q, first)));
    const char *text_end = text.start + text.length;
    const char *at = text.start;
    uint32_t line = 1;
    for (size_t i = first; i < end; i++) {
        const wanted_line *wanted = &q->wanted[i];
        const char *newline = memchr(at, '\n', (size_t)(text_end - at));
        for (; newline && line < wanted->place.line; line++) {
            at = newline + 1;
            newline = memchr(at, '\n', (size_t)(text_end - at));
        }
        if (line < wanted->place.line)
            at = text_end;
        const wm_span whole = {at, (size_t)((newline ? newline : text_end) - at)};
        q->p->module->locations.items[wanted->location] =
            (wm_location){file, quote(q, text, whole, found != NULL), wanted->place.line};
        q->found[wanted->location] = found;
    }
}

static void quote_declarations(const quoter *q, const char *file, wm_span text)
{
    static const char *const signs[] = {"__shared__", "#define", "const", "enum"};
    wm_ptx_module *module = q->p->module;
    wm_span line;
    for (uint32_t number = 1;
         module->declarations.count < MOST_DECLARATIONS && wm_span_split(&text, "\n", &line);
         number++) {
        size_t sign = 0;
        while (sign < WM_ARRAY_LEN(signs) && !wm_span_contains(line, signs[sign]))
            sign++;
        if (sign < WM_ARRAY_LEN(signs))
            wm_ptx_allocated(q->p,
                             WM_PUSH(module->declarations,
                                     (wm_location){file, quote(q, text, line, false), number}));
    }
}

static void quote_source(quoter *q, size_t first, size_t end)
{
    wm_buffer path = {0};
    wm_buffer contents = {0};
    wm_error failure = {0};
    const bool is_found =
        q->bytes_read < MOST_SOURCE_BYTES &&
        wm_ptx_source_find(q->p->module->file, path_of(q, first), &path, &contents, &failure);
    wm_span text = wm_buffer_span(&contents);
    wm_span_skip(&text, WM_BYTE_ORDER_MARK);
    q->bytes_read += contents.length;
    if (!wm_ptx_allocated(q->p, !path.failed && !contents.failed && failure.status == WM_OK) &&
        failure.status != WM_OK)
        *q->p->err = failure;
    quote_lines(q, first, end, text,
                is_found ? wm_ptx_keep_text(q->p, (wm_span){path.bytes, path.length}) : NULL);
    if (wm_span_contains(text, "__shared__"))
        quote_declarations(q, q->p->module->locations.items[q->wanted[first].location].file, text);
    wm_buffer_free(&path);
    wm_buffer_free(&contents);
}

void wm_ptx_quote_places(wm_ptx_parser *p, const wm_ptx_places *places, wm_span ptx)
{
    wm_ptx_module *module = p->module;
    quoter q = {.p = p,
                .wanted = wm_arena_alloc(&p->scratch, places->count, sizeof *q.wanted),
                .count = places->count,
                .found = wm_arena_alloc(&p->scratch, places->count, sizeof *q.found)};
    if (!q.wanted || !q.found || !WM_RESERVE(module->locations, q.count)) {
        wm_ptx_allocated(p, false);
        return;
    }
    module->locations.count = q.count;
    for (uint32_t i = 0; i < q.count; i++)
        q.wanted[i] = (wanted_line){places->items[i], i};
    qsort(q.wanted, q.count, sizeof *q.wanted, by_place);
    for (size_t first = 0; first < q.count; first = next_file(&q, first))
        claim_endings(&q, first);
    for (size_t first = 0; first < q.count; first = next_file(&q, first)) {
        if (q.wanted[first].place.file == WM_NONE)
            quote_lines(&q, first, q.count, ptx, NULL);
        else
            quote_source(&q, first, next_file(&q, first));
    }
    for (size_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i].location != WM_NONE)
            module->functions.items[i].source = q.found[module->functions.items[i].location];
}
