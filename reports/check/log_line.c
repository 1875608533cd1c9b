#include "reports/check/log_line.h"

#include <string.h>

#include "base/names/name.h"
#include "reports/document/document.h"

void wm_add_quoted_words(wm_buffer *out, const char *words)
{
    for (; *words; words++)
        if (*words != *WM_STRONG_MARK)
            wm_buffer_add(out, *words == *WM_CODE_MARK ? "'" : words, 1);
}

static bool ends_in(wm_span text, const char *word)
{
    const size_t length = strlen(word);
    return text.length >= length &&
           wm_span_is((wm_span){text.start + text.length - length, length}, word);
}

/* Whether a colon and a space after this would end "FILE:12", "FILE(12)" or "error". */
static bool ends_like_a_message(wm_span text)
{
    if (ends_in(text, "error") || ends_in(text, "warning"))
        return true;
    const bool closes = ends_in(text, ")");
    const size_t end = text.length - closes;
    size_t start = end;
    while (start &&
           (wm_is_digit(text.start[start - 1]) || (closes && text.start[start - 1] == ',')))
        start--;
    return start && start < end && text.start[start - 1] == (closes ? '(' : ':');
}

/* GitHub's "##[", Azure's "##vso[" and TeamCity's "##teamcity[" count anywhere in a line. */
static bool starts_a_command(const char *text)
{
    if (text[0] != '#' || text[1] != '#')
        return false;
    for (text += 2; wm_is_word_byte(*text);)
        text++;
    return *text == '[';
}

void wm_add_without_commands(wm_buffer *out, const char *text)
{
    for (; *text; text++) {
        wm_buffer_add(out, text, 1);
        wm_buffer_repeat(out, ' ', starts_a_command(text));
    }
}

/* GitHub's "::error::" counts only there, after any white space, also Unicode's. */
static bool is_at_start_of_line(const wm_buffer *out)
{
    size_t at = out->length;
    while (at && (out->bytes[at - 1] == ' ' || (int8_t)out->bytes[at - 1] < 0))
        at--;
    return !at || out->bytes[at - 1] == '\n';
}

void wm_add_log_text(wm_buffer *out, const char *words)
{
    wm_buffer quoted = {0};
    wm_add_quoted_words(&quoted, words);
    const char *text = wm_buffer_view(&quoted);
    for (const char *at = text; *at; at++) {
        const wm_span before = {text, (size_t)(at - text)};
        const bool is_forged =
            *at == ':' &&
            (at[1] == ':' ? is_at_start_of_line(out) : at[1] == ' ' && ends_like_a_message(before));
        wm_buffer_add(out, is_forged ? ";" : at, 1);
        wm_buffer_repeat(out, ' ', starts_a_command(at));
    }
    out->failed |= quoted.failed;
    wm_buffer_free(&quoted);
}
