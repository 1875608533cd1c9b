/* The formats of a verdict. Each appends to `out`, and uses `doc` for its texts. */
#ifndef WM_REPORTS_CHECK_WRITERS_H
#define WM_REPORTS_CHECK_WRITERS_H

#include <jansson.h>

#include "reports/check/verdict.h"

typedef void wm_verdict_writer(wm_buffer *out, const wm_verdict *verdict, wm_document *doc);

wm_verdict_writer wm_write_verdict_text, wm_write_verdict_markdown, wm_write_verdict_json,
    wm_write_verdict_sarif;

/* What stands before the command that updates the baseline. */
#define WM_UPDATE_WORDS "If this change is meant, update the baseline:"

/* ---- messages.c ---- */

/* "waived by `--waive ...` (REASON)" */
const char *wm_waiver_words(wm_document *doc, const wm_check_finding *finding);

/* ---- json.c ---- */

/* A document's words as a JSON string. */
json_t *wm_json_words(const char *words);
/* Appends the value, indented, and releases it. NULL counts as running out of memory. */
void wm_add_json_file(wm_buffer *out, json_t *value);

#endif
