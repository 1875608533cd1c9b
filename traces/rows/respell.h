/* A log that went through an editor can have tabs, runs of spaces or another letter case. The
 * readers search for the tools' exact words, which is quick, and come here when that fails. */
#ifndef WM_TRACES_ROWS_RESPELL_H
#define WM_TRACES_ROWS_RESPELL_H

#include "base/buffer.h"
#include "base/error.h"

/* Moves *line to `copy`, with single spaces and the words as NVBit's tools print them. */
wm_status wm_log_respell(wm_span *line, wm_buffer *copy, wm_error *err);
/* Whether `head` passes the test, or its start does when it is respelt. */
bool wm_log_passes(wm_span head, bool (*test)(wm_span head));

#endif
