/* warpmem's own trace format. docs/wmt.md describes the bytes. */
#ifndef WM_TRACES_WMT_WMT_H
#define WM_TRACES_WMT_WMT_H

#include "base/output.h"
#include "traces/format.h"

extern const wm_trace_format wm_wmt_format;

/* Writes every kernel of the source. */
wm_status wm_wmt_write(wm_source *source, wm_output *output, wm_error *err);

#endif
