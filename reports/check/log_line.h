/* Lines for a log that editors and CI systems scan for messages and commands. */
#ifndef WM_REPORTS_CHECK_LOG_LINE_H
#define WM_REPORTS_CHECK_LOG_LINE_H

#include "base/buffer.h"

/* Appends a document's words, with quotes around their code. */
void wm_add_quoted_words(wm_buffer *out, const char *words);
/* The same, changed where it could be read as the start of a message or as a command. */
void wm_add_log_text(wm_buffer *out, const char *words);
/* Appends any text, with a space inside each "##" that would start a command. */
void wm_add_without_commands(wm_buffer *out, const char *text);

#endif
