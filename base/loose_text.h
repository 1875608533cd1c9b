/* Matching text as people save it. */
#ifndef WM_BASE_LOOSE_TEXT_H
#define WM_BASE_LOOSE_TEXT_H

#include "base/text.h"

/* Compares in any letter case. */
bool wm_span_is_alike(wm_span a, wm_span b);
/* Likewise, and any run of spaces and tabs is as good as one space. */
bool wm_span_is_phrase(wm_span span, const char *words);

/* Drops the first line that is not blank if the next such line starts with `start` and it does not.
 * Returns how many lines went. */
uint32_t wm_span_skip_title(wm_span *text, const char *start);

#endif
