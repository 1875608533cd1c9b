/* Users' text, made safe to show. */
#ifndef WM_BASE_UTF8_H
#define WM_BASE_UTF8_H

#include "base/common.h"

/* Decodes the character at `text`, which ends in NUL. Returns its length in bytes, or 0 if the
 * bytes there are not UTF-8. */
size_t wm_utf8_decode(const char *text, uint32_t *code_point);

/* Whether `c` is a control character or changes the direction of text. */
bool wm_utf8_steers_display(uint32_t c);

/* Rewrites `text` in place, without changing its length: a tab becomes a space; other control
 * characters, text-direction overrides and bytes that are not UTF-8 become '?'. */
void wm_utf8_make_printable(char *text, bool keep_newlines);

/* Text that was pasted from a web page has no-break spaces. Makes each a plain one, in place, and
 * returns the new length. If that is less, a NUL follows. */
size_t wm_utf8_plain_spaces(char *text, size_t length);

#endif
