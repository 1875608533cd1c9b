/* The source files that line information points to. */
#ifndef WM_GEN_PTX_PARSE_SOURCES_H
#define WM_GEN_PTX_PARSE_SOURCES_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"

enum { WM_PTX_LARGEST_SOURCE = 16 << 20 };

/* What follows the last '/'. */
const char *wm_ptx_source_name(const char *path);
bool wm_ptx_source_is_python(const char *path);
/* Whether it belongs to a compiler, the system, our prelude or Triton's library. */
bool wm_ptx_source_is_library(const char *path);

/* Replaces *text with the file's contents. PTX may come from anywhere and reports get published, so
 * only a regular file with the ending of source code is read, also behind a link. *failure is
 * filled only if the system fails, and not if there is no such file. */
bool wm_ptx_source_read(const char *path, wm_buffer *text, wm_error *failure);

/* Reads the source that the file `ptx` names as `path`, and leaves where it was in *found. */
bool wm_ptx_source_find(const char *ptx, const char *path, wm_buffer *found, wm_buffer *text,
                        wm_error *failure);

#endif
