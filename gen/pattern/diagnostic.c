#include "gen/pattern/diagnostic.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "base/utf8.h"

enum { EXCERPT_BYTES = 88, BEFORE_CARET = 56, LINE_TEXT_BYTES = 240, FILE_BYTES = 200 };

static bool continues_a_character(char byte)
{
    return ((uint8_t)byte & 0xc0) == 0x80;
}

static bool ends_a_line(char byte)
{
    return byte == '\0' || byte == '\n' || byte == '\r';
}

/* The rest of the line, or the whole characters of it that fit in `most` bytes. */
static size_t length_within(const char *text, size_t most)
{
    size_t length = 0;
    while (length < most && !ends_a_line(text[length]))
        length++;
    while (length > 0 && continues_a_character(text[length]))
        length--;
    return length;
}

static const char *excerpt_start(wm_position position)
{
    const char *start = position.line_start;
    if (position.at - start >= EXCERPT_BYTES)
        start = position.at - BEFORE_CARET;
    while (start < position.at &&
           (*start == ' ' || *start == '\t' || continues_a_character(*start)))
        start++;
    return start;
}

static void write_detail(wm_diagnostic *out, wm_position position, const char *advice)
{
    const char *start = excerpt_start(position);
    const size_t length = length_within(start, EXCERPT_BYTES);
    char line[EXCERPT_BYTES + 1] = "";
    memcpy(line, start, length);
    wm_utf8_make_printable(line, false);

    const char *lead = position.at - position.line_start >= EXCERPT_BYTES ? "..." : "";
    size_t indent = strlen(lead);
    for (size_t i = 0; start + i < position.at; i++)
        indent += !continues_a_character(line[i]);
    snprintf(out->detail, sizeof out->detail, "    %s%s%s\n    %*s^%s", lead, line,
             ends_a_line(start[length]) ? "" : "...", (int)indent, "", advice);
}

void wm_diagnose(wm_diagnostic *out, const char *file, wm_position position, const char *format,
                 va_list args)
{
    char text[512];
    vsnprintf(text, sizeof text, format, args);
    const size_t first_line = strcspn(text, "\n");
    const size_t file_length = strlen(file);
    const bool long_file = file_length > FILE_BYTES;
    snprintf(out->where, sizeof out->where, "%s%.*s:%u:%u", long_file ? "..." : "", FILE_BYTES,
             long_file ? file + file_length - FILE_BYTES : file, position.line, position.column);
    snprintf(out->found, sizeof out->found, "%.*s", (int)first_line, text);
    write_detail(out, position, text + first_line);
}

void wm_raise(wm_reporter *reporter, wm_status status, wm_position position, const char *format,
              ...)
{
    wm_diagnostic parts;
    va_list args;
    va_start(args, format);
    wm_diagnose(&parts, reporter->file, position, format, args);
    va_end(args);
    wm_error_set(reporter->err, status, "%s: %s\n%s", parts.where, parts.found, parts.detail);
    wm_escape(reporter);
}

void wm_escape(wm_reporter *reporter)
{
    longjmp(reporter->escape, 1);
}

void *wm_need(wm_reporter *reporter, void *memory)
{
    if (memory)
        return memory;
    (void)wm_fail_memory(reporter->err);
    wm_escape(reporter);
}

const char *wm_message_for_later(wm_reporter *reporter, wm_arena *arena, wm_position position,
                                 const char *format, ...)
{
    wm_diagnostic parts;
    va_list args;
    va_start(args, format);
    wm_diagnose(&parts, reporter->file, position, format, args);
    va_end(args);
    return wm_need(reporter,
                   wm_arena_printf(arena, "%s: %s\n%s", parts.where, parts.found, parts.detail));
}

const char *wm_line_text(wm_reporter *reporter, wm_arena *arena, wm_position position)
{
    const char *start = position.line_start + strspn(position.line_start, " \t");
    const wm_span line = wm_span_trim((wm_span){start, length_within(start, LINE_TEXT_BYTES)});
    char *text = wm_need(reporter, wm_arena_text(arena, line.start, line.length));
    wm_utf8_make_printable(text, false);
    return text;
}
