/* What the prose and the tables of plain text share. */
#ifndef WM_REPORTS_PLAIN_H
#define WM_REPORTS_PLAIN_H

#include "reports/document/document.h"

/* Gives `text` without its marks. It lives in `scratch`, until that is next used. */
const char *wm_plain_text(wm_buffer *scratch, const char *text);

/* Ends a line that has reached `column` with code, which may go on for one more line. */
void wm_plain_code(wm_buffer *out, const char *text, size_t column);
void wm_plain_table(wm_buffer *out, const wm_block *table);

#endif
