#include "messages.h"

#include <ctype.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* Two neighbours exchanged, or two letters missed, added or wrong in one place. */
enum { LONGEST_SLIP = 2 };

/* Escapes, line breaks and text-direction overrides have no width. The user's locale says how the
 * terminal will read the bytes; only this thread takes it on, and only for a moment. */
static void make_printable(char *text)
{
    const locale_t users = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
    const locale_t ours = uselocale(users);
    for (size_t left = strlen(text); left;) {
        wchar_t character = 0;
        const int decoded = mbtowc(&character, text, left);
        const size_t length = decoded > 0 ? (size_t)decoded : 1;
        if (decoded <= 0 || wcwidth(character) <= 0)
            memset(text, '?', length);
        text += length;
        left -= length;
    }
    uselocale(ours);
    if (users)
        freelocale(users);
}

wm_status wm_cli_fail(wm_error *err, wm_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    make_printable(err->message);
    err->status = status;
    return status;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

void wm_cli_consider(wm_cli_guess *guess, const char *name)
{
    /* Set aside what the two start and end with; the difference is what is left between. */
    const char *typed = guess->typed;
    size_t typed_end = strlen(typed), name_end = strlen(name), start = 0;
    while (start < typed_end && start < name_end && same_letter(typed[start], name[start]))
        start++;
    const bool one_starts_the_other = start > 1 && (start == typed_end || start == name_end);
    while (typed_end > start && name_end > start &&
           same_letter(typed[typed_end - 1], name[name_end - 1]))
        typed_end--, name_end--;
    const size_t distance = (typed_end > name_end ? typed_end : name_end) - start;
    const bool slip = distance <= LONGEST_SLIP && distance < strlen(typed);
    if ((slip || one_starts_the_other) && (!guess->best || distance < guess->distance)) {
        guess->best = name;
        guess->distance = distance;
    }
}

wm_status wm_cli_refuse_unknown(wm_error *err, const char *kind, const char *dashes,
                                const wm_cli_guess *guess)
{
    if (!guess->best)
        return wm_cli_fail(err, WM_ERR_USAGE, "unknown %s '%s%.80s'", kind, dashes, guess->typed);
    return wm_cli_fail(err, WM_ERR_USAGE, "unknown %s '%s%.80s'; did you mean '%s%s'?", kind,
                       dashes, guess->typed, dashes, guess->best);
}
