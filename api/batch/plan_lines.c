/* A plan's text as sections and entries. inih cuts long lines and long names of sections short
 * without a word, and passes over an empty section. So it gets only the start of each entry, and
 * the rest is taken from the whole line. */
#include <ini.h>
#include <stdio.h>
#include <string.h>

#include "api/batch/plan.h"
#include "base/buffer.h"
#include "base/utf8.h"

typedef struct {
    wm_span rest;
    const wm_plan_listener *listener;
    uint32_t lines_taken, line; /* the latter is where `whole` starts */
    wm_buffer whole;            /* without comments, and with the lines that continue it */
    const char *fed;            /* inih's copy of its start */
    bool has_begun;             /* a section or an entry has been seen */
    wm_status status;
    wm_error *err;
} scanner;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* A comment starts with '#' or ';', at the start of the line or after a space. */
static wm_span take_line(wm_span *rest, size_t *indent)
{
    wm_span line = {0};
    wm_span_split(rest, "\r\n", &line);
    if (rest->length && line.start[line.length] == '\r')
        wm_span_skip(rest, "\n");
    size_t length = 0;
    while (length < line.length && !((line.start[length] == '#' || line.start[length] == ';') &&
                                     (!length || is_blank(line.start[length - 1]))))
        length++;
    for (*indent = 0; *indent < length && is_blank(line.start[*indent]);)
        ++*indent;
    return wm_span_trim((wm_span){line.start, length});
}

/* A line that ends in a comma goes on in the next, if that is indented further. */
static void gather_line(scanner *s)
{
    size_t own_indent = 0, indent = 0;
    wm_span piece = take_line(&s->rest, &own_indent);
    s->line = ++s->lines_taken;
    wm_buffer_clear(&s->whole);
    wm_buffer_add(&s->whole, piece.start, piece.length);
    while (piece.length && piece.start[piece.length - 1] == ',' && s->rest.start) {
        wm_span after = s->rest;
        piece = take_line(&after, &indent);
        if (indent <= own_indent)
            break;
        wm_buffer_add(&s->whole, piece.start, piece.length);
        s->rest = after;
        s->lines_taken++;
    }
}

/* Web pages leave non-breaking spaces, and spreadsheets separators at the end. */
static wm_span tidy(wm_buffer *line)
{
    line->length = wm_utf8_plain_spaces(line->bytes, line->length);
    while (line->bytes && line->length && strchr(",; \t", line->bytes[line->length - 1]))
        line->bytes[--line->length] = '\0';
    return wm_span_trim(wm_buffer_span(line));
}

static wm_span first_word(wm_span text)
{
    wm_span word = {0};
    wm_span_split(&text, " \t=:,;", &word);
    return word;
}

/* Words above all else, unless they may be an entry that is written wrongly. */
static bool is_title(const scanner *s, wm_span line)
{
    const wm_span word = first_word(line);
    const bool has_colon = word.length < line.length && line.start[word.length] == ':';
    return !s->has_begun && !wm_span_contains(line, "=") && !wm_plan_key_find(word) &&
           !(has_colon && wm_plan_key_near(word));
}

static wm_status take_section(scanner *s, wm_span line)
{
    if (line.start[line.length - 1] != ']')
        return wm_fail(s->err, WM_ERR_INPUT,
                       "expected `[name]` alone on its line, but found '%.*s'", WM_SPAN_ARGS(line));
    s->has_begun = true;
    const wm_span name = wm_span_trim((wm_span){line.start + 1, line.length - 2});
    return s->listener->on_section(s->listener->context, name, s->line, s->err);
}

/* Fills inih's buffer if the line is an entry. */
static wm_status sort_line(scanner *s, char *buffer, size_t size)
{
    if (strlen(wm_buffer_view(&s->whole)) != s->whole.length)
        return wm_fail(s->err, WM_ERR_INPUT, "this is not a line of text");
    const wm_span line = tidy(&s->whole);
    if (s->whole.failed)
        return wm_fail_memory(s->err);
    if (line.length && line.start[0] == '[')
        return take_section(s, line);
    if (!line.length || is_title(s, line))
        return WM_OK;
    /* inih takes a full buffer for part of a line, and an indented line for more of a value. */
    snprintf(buffer, size - 2, "%.*s", (int)line.length, line.start);
    if (!strpbrk(buffer, "=:") && memchr(line.start, '=', line.length))
        return wm_fail(s->err, WM_ERR_LIMIT, "the key is longer than the limit of %zu bytes",
                       strlen(buffer) - 1);
    if (!strpbrk(buffer, "=:"))
        return wm_fail(s->err, WM_ERR_INPUT, "expected `key = value` or `[job]`, but found '%.*s'",
                       WM_SPAN_ARGS(line));
    s->has_begun = true;
    return WM_OK;
}

static char *feed(char *buffer, int size, void *context)
{
    scanner *s = context;
    s->fed = buffer;
    for (*buffer = '\0'; !*buffer && s->status == WM_OK && s->rest.start;) {
        gather_line(s);
        s->status = sort_line(s, buffer, (size_t)size);
    }
    return *buffer && s->status == WM_OK ? buffer : NULL;
}

static wm_status fail_unknown(wm_span name, wm_error *err)
{
    const char *near = wm_plan_key_near(name);
    if (near || (near = wm_plan_key_near(first_word(name))))
        return wm_fail(err, WM_ERR_INPUT, "unknown key '%.*s'; did you mean %s?",
                       WM_SPAN_ARGS(name), near);
    return wm_fail(err, WM_ERR_INPUT,
                   "unknown key '%.*s'; a parameter is given as in `set %.*s = 1`, and `warpmem "
                   "help batch` shows the keys",
                   WM_SPAN_ARGS(name), WM_SPAN_ARGS(name));
}

/* "set n = 4" is "set = n=4". In "set a.ptx:n = 4", inih ends the key at the colon. */
static wm_status take_named_entry(scanner *s, wm_span name, char separator, wm_span value)
{
    const wm_span word = first_word(name);
    const wm_plan_key *key = wm_plan_key_find(word);
    if (!key || key->kind < WM_PLAN_VALUES || key->kind > WM_PLAN_ARGUMENT)
        return fail_unknown(name, s->err);
    const wm_span own =
        wm_span_trim((wm_span){word.start + word.length, name.length - word.length});
    wm_buffer text = {0};
    wm_buffer_add(&text, own.start, own.length);
    wm_buffer_text(&text, separator == ':' && wm_span_contains(value, "=") ? ":" : "=");
    wm_buffer_add(&text, value.start, value.length);
    const wm_status status = text.failed
                                 ? wm_fail_memory(s->err)
                                 : s->listener->on_entry(s->listener->context, key,
                                                         wm_buffer_span(&text), s->line, s->err);
    wm_buffer_free(&text);
    return status;
}

static wm_span unquoted(wm_span value)
{
    const bool is_quoted =
        value.length >= 2 && strchr("\"'", value.start[0]) &&
        memchr(value.start + 1, value.start[0], value.length - 1) == value.start + value.length - 1;
    return is_quoted ? (wm_span){value.start + 1, value.length - 2} : value;
}

static int take_entry(void *context, const char *section, const char *name, const char *start)
{
    (void)section;
    scanner *s = context;
    const char *line = wm_span_trim(wm_buffer_span(&s->whole)).start;
    const wm_span value = unquoted(wm_span_trim(wm_span_of(line + (start - s->fed))));
    const wm_plan_key *key = wm_plan_key_find(wm_span_of(name));
    s->status = key ? s->listener->on_entry(s->listener->context, key, value, s->line, s->err)
                    : take_named_entry(s, wm_span_of(name), line[strcspn(line, "=:")], value);
    return s->status == WM_OK;
}

wm_status wm_plan_scan(wm_span text, const wm_plan_listener *listener, uint32_t *line,
                       wm_error *err)
{
    scanner s = {.rest = text, .listener = listener, .err = err};
    const int32_t fault = ini_parse_stream(feed, &s, take_entry, &s);
    wm_buffer_free(&s.whole);
    *line = s.line;
    if (s.status != WM_OK || !fault)
        return s.status;
    return fault < 0 ? wm_fail_memory(err)
                     : wm_fail(err, WM_ERR_INPUT, "an entry above is not `key = value`");
}
