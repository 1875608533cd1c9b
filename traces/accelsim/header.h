/* The "-key = value" lines that open a kernel file. */
#ifndef WM_TRACES_ACCELSIM_HEADER_H
#define WM_TRACES_ACCELSIM_HEADER_H

#include "traces/launch.h"
#include "traces/sass.h"

/* Splits "key = value" and trims both. */
bool wm_accelsim_split(wm_span line, wm_span *key, wm_span *value);

/* Whether a line is one that only a kernel file's header has. */
bool wm_accelsim_is_header_line(wm_span line);
/* Takes in one line that starts with '-'. Unknown keys are ignored. */
wm_status wm_accelsim_header_line(wm_span line, wm_sass_windows *windows, wm_launch *launch,
                                  wm_error *err);
/* After the last of them. */
wm_status wm_accelsim_header_end(wm_launch *launch, wm_error *err);

#endif
