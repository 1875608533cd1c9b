/* The files of a document's figures, which lie beside its Markdown. */
#ifndef WM_REPORTS_PLOT_FILES_H
#define WM_REPORTS_PLOT_FILES_H

#include "base/output.h"
#include "reports/document/document.h"

/* Gives each figure its `file`, named after the report at `path`, and drafts that. Fails if a file
 * that is not a plot of ours is in the way. */
wm_status wm_draft_plots(wm_document *doc, const char *path, wm_drafts *drafts, wm_error *err);

#endif
