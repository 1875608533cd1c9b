/* What the prose and the tables of plain text share, with each other and with pictures. */
#ifndef WM_REPORTS_PLAIN_H
#define WM_REPORTS_PLAIN_H

#include "reports/document/document.h"

/* Gives `text` without its marks. It lives in `scratch`, until that is next used. */
const char *wm_plain_text(wm_buffer *scratch, const char *text);

/* The length of a line that has room for `fitting` bytes: up to the last space among those, or all
 * of them if a word is longer than the line. */
size_t wm_break_at_space(const char *text, size_t fitting);
/* Ends a line that has reached `column` with code, which may go on for one more line. */
void wm_plain_code(wm_buffer *out, const char *text, size_t column);
void wm_plain_table(wm_buffer *out, const wm_block *table);

#endif
