/* Traces read through the table of formats, and spelled out so that a test can compare text. */
#ifndef WM_TESTS_IMPORTED_H
#define WM_TESTS_IMPORTED_H

#include "base/buffer.h"
#include "traces/source.h"

/* What to spell out. Each gives a line per launch, request, site, run or note. */
enum {
    SHOW_LAUNCHES = 1, /* "name grid 4 block 32x8 smem 0 regs 16" */
    SHOW_REQUESTS = 2, /* "BLOCK.WARP id global load 4 LANE=HEX LANE=HEX"; LANE-LANE=HEX+STRIDE */
    SHOW_SITES = 4,    /* "id global load 4 hint 0 flags 0 array a source k.cu:3" */
    SHOW_RUNS = 8,     /* "32 lanes i2 m1 chain 2 wait 1 shared @LINE*COUNT" */
    SHOW_NOTES = 16    /* "assumed: text" */
};

/* Opens a file or a folder. */
wm_status open_trace(const char *path, wm_source **source, wm_error *err);
wm_status spell_trace(const char *path, uint32_t show, wm_buffer *text, wm_error *err);

/* These save `content` as the file "trace" first, unless it is NULL. */
void expect_trace(const char *content, uint32_t show, const char *want);
void expect_note(const char *content, const char *part);
void expect_trace_error(const char *content, const char *part);

#endif
