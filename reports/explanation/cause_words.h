/* Why a request costs what it does, in words. */
#ifndef WM_REPORTS_CAUSE_WORDS_H
#define WM_REPORTS_CAUSE_WORDS_H

#include "reports/document/document.h"
#include "result/request.h"

/* A few words in lower case: "a column walk", "a stride and a misaligned base", "ideal". */
const char *wm_cause_label(wm_document *doc, const wm_cause *cause);
/* One sentence, with its full stop and with no marks of a document in it. */
const char *wm_cause_sentence(wm_document *doc, const wm_request *request);

#endif
