/* The renderers of a document. Each appends to `out`. */
#ifndef WM_REPORTS_RENDER_H
#define WM_REPORTS_RENDER_H

#include "reports/document/document.h"

/* Plain text, at most WM_PAGE_WIDTH columns wide. */
void wm_render_text(wm_buffer *out, const wm_document *doc);
/* GitHub's Markdown, with no HTML. */
void wm_render_markdown(wm_buffer *out, const wm_document *doc);
/* A page with its own style and script. */
void wm_render_html(wm_buffer *out, const wm_document *doc);
/* The figures, one below the other. */
void wm_render_sheet(wm_buffer *out, const wm_document *doc);

#endif
