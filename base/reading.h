/* Reading from a descriptor, however the system cuts the bytes up. */
#ifndef WM_BASE_READING_H
#define WM_BASE_READING_H

#include "base/buffer.h"
#include "base/error.h"

/* Appends all that is left. Returns 0 or an errno code: EFBIG once `all` is longer than `limit`. */
int wm_read_all(int descriptor, size_t limit, wm_buffer *all);

/* Fails if the file ends before all the bytes. `name` is for the message. */
wm_status wm_read_at(int descriptor, uint64_t offset, void *bytes, size_t length, const char *name,
                     wm_error *err);

#endif
