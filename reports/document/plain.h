/* What the prose and the tables of plain text share. */
#ifndef WM_REPORTS_PLAIN_H
#define WM_REPORTS_PLAIN_H

#include "reports/document/document.h"

/* Gives `text` without its marks. It lives in `scratch`, until that is next used. */
const char *wm_plain_text(wm_buffer *scratch, const char *text);

void wm_plain_table(wm_buffer *out, const wm_block *table);

#endif
