#include "base/names/name.h"

#include <stdio.h>
#include <string.h>

#include "base/mangled.h"

void wm_add_squeezed(wm_buffer *out, wm_span text)
{
    char last = '\0';
    for (size_t at = 0; at < text.length; at++) {
        if (text.start[at] == ' ')
            continue;
        if (wm_is_word_byte(last) && text.start[at - 1] == ' ' && wm_is_word_byte(text.start[at]))
            wm_buffer_text(out, " ");
        last = text.start[at];
        wm_buffer_add(out, &last, 1);
    }
}

/* Where the brackets that close just before `end` open; `end` if there are none. An angle bracket
 * in parentheses may be an operator. */
static size_t group_start(const char *text, size_t end, char closing)
{
    if (!end || text[end - 1] != closing)
        return end;
    int64_t round = 0, angle = 0;
    for (size_t at = end; at--;) {
        round += (text[at] == ')') - (text[at] == '(');
        angle += round ? 0 : (text[at] == '>') - (text[at] == '<');
        if (!round && !angle)
            return at;
    }
    return end;
}

static size_t word_start(const char *text, size_t end)
{
    while (end && wm_is_word_byte(text[end - 1]))
        end--;
    return end;
}

static bool ends_with(const char *text, size_t end, const char *ending)
{
    const size_t length = strlen(ending);
    return end >= length && memcmp(text + end - length, ending, length) == 0;
}

/* Reads from the end, since a result's type can be as long as the rest. */
static wm_spelling split(const char *text)
{
    wm_spelling parts = {.text = text, .end = strlen(text)};
    parts.parameters = group_start(text, parts.end, ')');
    parts.arguments = group_start(text, parts.parameters, '>');
    parts.plain = word_start(text, parts.arguments);
    return parts;
}

/* The name from its first namespace on, or NULL if this is no C++ function. */
static const char *without_result(const char *text, bool is_demangled)
{
    const wm_spelling parts = split(text);
    size_t start = parts.plain;
    while (ends_with(text, start, "::")) {
        const size_t scope = group_start(text, group_start(text, start - 2, ')'), '>');
        start = word_start(text, scope);
    }
    const bool follows_result = !start || is_demangled || ends_with(text, start, "::type ") ||
                                (start == strlen("void ") && ends_with(text, start, "void "));
    return parts.plain < parts.arguments && follows_result ? text + start : NULL;
}

static bool keep(wm_buffer *text, wm_arena *arena, wm_spelling *spelling)
{
    const char *kept = wm_buffer_finish(text, arena);
    if (kept)
        *spelling = split(kept);
    return kept != NULL;
}

static bool spell(const char *function, wm_arena *arena, wm_name *name)
{
    wm_buffer text = {0};
    wm_add_squeezed(&text, wm_span_of(function));
    if (!keep(&text, arena, &name->full))
        return false;
    const wm_spelling *full = &name->full;
    wm_buffer_add(&text, full->text, full->arguments);
    wm_add_brief(&text, wm_span_of(full->text + full->arguments));
    return keep(&text, arena, &name->brief);
}

static bool has_outline(const char *symbol)
{
    return wm_plain_name(symbol).start != symbol && word_start(symbol, strlen(symbol)) == 0;
}

static void set_tag(wm_name *name)
{
    uint64_t hash = 0;
    for (const char *at = name->symbol; *at; at++)
        hash = wm_hash_add(hash, (uint8_t)*at);
    snprintf(name->tag, sizeof name->tag, "@%08x", (uint32_t)(hash >> 32));
}

bool wm_name_parse(const char *symbol, wm_arena *arena, wm_name *name)
{
    const char *mangled = wm_without_static_prefix(symbol);
    const size_t length = strlen(symbol);
    const wm_spelling opaque = {symbol, 0, length, length, length};
    *name = (wm_name){symbol, wm_demangle(mangled, arena), opaque, opaque, ""};
    set_tag(name);
    if (!name->demangled)
        return false;
    const bool is_demangled = name->demangled != mangled;
    const char *function = without_result(name->demangled, is_demangled);
    if (!is_demangled)
        name->demangled = symbol;
    if (!has_outline(mangled) || (is_demangled && function))
        return !function || spell(function, arena, name);
    wm_buffer outline = {0};
    wm_add_outline(&outline, mangled);
    const bool fits = !outline.failed && spell(wm_buffer_view(&outline), arena, name);
    wm_buffer_free(&outline);
    return fits;
}
