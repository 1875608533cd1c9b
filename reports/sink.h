/* Where a report goes: into memory, or through it into a file. A writer appends to `text` freely,
 * sets text.failed if it runs out of memory itself, and leaves the checking to its caller. */
#ifndef WM_REPORTS_SINK_H
#define WM_REPORTS_SINK_H

#include "base/buffer.h"
#include "base/output.h"

typedef struct {
    wm_buffer text;
    wm_output *output; /* NULL to keep all of the text */
    wm_status status;  /* the first failure */
    wm_error *err;
} wm_sink;

/* Passes the text so far on to the file, so that a long report needs little memory. Returns whether
 * all is well, and so whether it is worth going on. */
bool wm_sink_drain(wm_sink *sink);
/* Ends a sink that has no file. Release the text with free(); it is NULL after a failure. */
char *wm_sink_take(wm_sink *sink);
/* A sink for a file that appears whole or not at all. Close it unless this fails. */
wm_status wm_sink_open(wm_sink *sink, const char *path, wm_error *err);
wm_status wm_sink_close(wm_sink *sink);

#endif
