/* A file that appears whole or not at all. */
#ifndef WM_BASE_OUTPUT_H
#define WM_BASE_OUTPUT_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/vector.h"

typedef struct wm_output wm_output;

/* NULL or "-" is standard output. That, devices and pipes are written directly. */
wm_output *wm_output_open(const char *path, wm_error *err);
/* Buffered, so small writes are cheap. */
wm_status wm_output_write(wm_output *output, const void *bytes, size_t length, wm_error *err);
/* How many bytes it has been given. */
uint64_t wm_output_length(const wm_output *output);
/* Releases the handle. If `status` is WM_OK the file takes its name; if not, it is thrown away and
 * `status` comes back, with *err untouched. */
wm_status wm_output_close(wm_output *output, wm_status status, wm_error *err);

/* Files that are all written in full before any of them takes its name. Start with a zeroed set. */
typedef WM_VECTOR(wm_output *) wm_drafts;

wm_status wm_drafts_add(wm_drafts *drafts, const char *path, const wm_buffer *text, wm_error *err);
/* If `status` is WM_OK, all take their names or none does. Interrupts wait from the first until
 * then. */
wm_status wm_drafts_close(wm_drafts *drafts, wm_status status, wm_error *err);

/* Whether `path` is, or would become, an ordinary file in a folder: no stream, device or pipe. */
bool wm_is_file_path(const char *path);

/* Opens a file with no name in $TMPDIR, which is gone once its descriptor is closed. */
wm_status wm_temporary_open(int *descriptor, wm_error *err);
/* Writes all the bytes to a descriptor. `name` is for the message. */
wm_status wm_write_all(int descriptor, const void *bytes, size_t length, const char *name,
                       wm_error *err);

#endif
