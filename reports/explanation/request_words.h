/* What is said around a request's map. */
#ifndef WM_REPORTS_EXPLANATION_REQUEST_WORDS_H
#define WM_REPORTS_EXPLANATION_REQUEST_WORDS_H

#include "reports/explanation/map.h"
#include "reports/sections/sections.h"

/* "shared load from tile at k.cu:9" */
const char *wm_site_subject(wm_report *report, const wm_site_result *site);
/* "8 wavefronts, where 1 is ideal" */
const char *wm_request_cost_words(wm_report *report, const wm_request *request);
/* "warp 3 of block (1, 0)" */
const char *wm_request_maker(wm_document *doc, const wm_kernel_result *kernel,
                             const wm_request *request);
/* Sentences: which lanes are active and where they are, and what is moved for them. */
const char *wm_request_facts(wm_document *doc, const wm_site_result *site,
                             const wm_request_map *map);

#endif
