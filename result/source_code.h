/* The files and lines of source that a result quotes. Its paths may be from Windows. */
#ifndef WM_RESULT_SOURCE_CODE_H
#define WM_RESULT_SOURCE_CODE_H

#include "base/buffer.h"

/* A path without its folders. */
const char *wm_file_name(const char *path);
/* Whether `end` is the whole path, or all that follows one of its folders. */
bool wm_path_ends_in(const char *path, const char *end);
bool wm_is_python(const char *file);
/* Appends a line without the white space and comments that a formatter may change. */
void wm_add_bare_code(wm_buffer *out, const char *file, const char *text);

#endif
