/* One suggestion: what to change, and the figures before and after. */
#ifndef WM_REPORTS_ADVICE_SUGGESTION_H
#define WM_REPORTS_ADVICE_SUGGESTION_H

#include "reports/sections/sections.h"

/* Of suggestion `index`, starting in lower case. */
const char *wm_suggestion_title(wm_document *doc, const wm_advice *advice, size_t index);
/* "1.42 times as fast" */
const char *wm_speedup_words(wm_document *doc, const wm_outcome *before, const wm_outcome *after);
void wm_add_suggestion(wm_report *report, const wm_advice *advice, size_t index);

#endif
