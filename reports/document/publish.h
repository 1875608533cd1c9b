/* Any document, in a format that is chosen by name: "text", "md", "html" or "svg".
 *
 *     wm_document doc = wm_doc_for(format, path);
 *     wm_doc_add(&doc, WM_BLOCK_TITLE, ...);
 *     return wm_doc_write(&doc, format, path, err);
 */
#ifndef WM_REPORTS_PUBLISH_H
#define WM_REPORTS_PUBLISH_H

#include "base/error.h"
#include "reports/document/document.h"

/* An empty document that knows its medium. `path` is NULL for standard output and for memory. */
wm_document wm_doc_for(const char *format, const char *path);

/* Both release the document, also on failure. They fail for another format than the four, and for
 * "svg" if there is no figure. Release the text with free(). */
char *wm_doc_render(wm_document *doc, const char *format, wm_error *err);
/* Markdown in a file gets its figures as files beside it. */
wm_status wm_doc_write(wm_document *doc, const char *format, const char *path, wm_error *err);

#endif
