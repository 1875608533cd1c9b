/* The sections of a report, and the words that they share. */
#ifndef WM_REPORTS_SECTIONS_H
#define WM_REPORTS_SECTIONS_H

#include "reports/document/numbers.h"
#include "reports/groups.h"
#include "reports/params.h"

typedef WM_VECTOR(const wm_kernel_result *) wm_kernel_list;

typedef struct {
    wm_document *doc;
    const wm_result *result;
    wm_param_list params;
    bool workloads_vary;
    bool names_vary;           /* some workload has several kernels */
    bool names_clash;          /* only their mangled names tell some of a sweep's entries apart */
    size_t folder_length;      /* of the folders that the names of all workloads start with */
    bool wide_shared;          /* some shared request needs several wavefronts at best */
    wm_kernel_list ranked;     /* a sweep's complete entries, fastest first */
    wm_kernel_list incomplete; /* the entries that leave work undone */
    bool marked_zeros, marked_gaps; /* marks that await their footnotes */
} wm_report;

/* Fills in what follows `params` in the report. */
void wm_sort_entries(wm_report *report);
/* Up to `limit` launches, in their own order: those with the most transactions beyond the ideal,
 * then the longest. The caller frees the items. */
wm_kernel_list wm_worst_launches(wm_report *report, size_t limit);
/* The kernels' sites, added up and worst first. The caller frees the items. */
wm_groups wm_worst_groups(wm_report *report, const wm_kernel_result *kernels, size_t count,
                          wm_grouping grouping);

/* ---- In the order of the report ---- */

void wm_add_finding(wm_report *report);
/* Part of the finding. `opening` leads into its first sentence, as in "With block 32,", or is "".
 */
void wm_add_worst_line(wm_report *report, const wm_kernel_result *kernels, size_t count,
                       const char *opening);
/* The table with a row for each shape or launch, and the entries that are not ranked. */
void wm_add_overview(wm_report *report);
void wm_add_details(wm_report *report, const wm_kernel_result *kernel);
void wm_add_lines(wm_report *report, const wm_kernel_result *kernel); /* part of the details */
void wm_add_notes(wm_report *report);
/* How far the figures can be trusted, and the command that makes them again. */
void wm_add_provenance(wm_report *report);

/* ---- Cells. One with no figure is blank. ---- */

void wm_add_count_cell(wm_document *doc, const char *title, uint64_t count);
void wm_add_rate_cell(wm_document *doc, const char *title, double rate);
void wm_add_hit_cells(wm_document *doc, const wm_figures *figures);
/* The text, with "*" if the figures assume zeros. */
const char *wm_marked(wm_report *report, const char *text, const wm_figures *figures);
/* The same for a whole entry, and "!" if it has accesses that were not analyzed. */
const char *wm_marked_entry(wm_report *report, const char *text, const wm_kernel_result *kernel);
/* Explains the marks that tables have used since the last call. */
void wm_add_footnotes(wm_report *report);

/* ---- Words ---- */

/* What a row of the overview is: "launch", "shape" or "configuration". */
const char *wm_entry_noun(const wm_report *report);
/* A mangled name is cut down to the function's own, unless a sweep needs it to tell rows apart. */
const char *wm_kernel_name(wm_report *report, const wm_config_result *config);
/* Without the folders that all workloads share. "" unless there are several. */
const char *wm_workload_label(wm_report *report, const wm_config_result *config);
/* A path without its folders. */
const char *wm_file_name(const char *path);
/* "pad=1, n=64" */
const char *wm_params_label(wm_report *report, const wm_config_result *config, bool only_varying);
/* "32x8 (pad=1)", with the kernel's name and the workload if those vary too. */
const char *wm_config_label(wm_report *report, const wm_config_result *config);
/* "block 32x8 (pad=1)" in a sweep, else "launch 2 (name)". */
const char *wm_kernel_label(wm_report *report, const wm_kernel_result *kernel);
/* "file:line", or the id of a site with no line. */
const char *wm_site_label(wm_report *report, const wm_site_result *site);
/* "shared load" */
const char *wm_access_label(wm_report *report, const wm_site_result *site);
/* A line of source, without its indentation and with single spaces. */
const char *wm_source_words(wm_report *report, const char *text, size_t width);
/* A note or a reason. */
const char *wm_sentence_words(wm_report *report, const char *text);
/* A term of the model or the preset, such as a bottleneck. */
const char *wm_term_words(wm_report *report, const char *text);
/* "Sectors", to head a column. */
const char *wm_transactions_title(wm_report *report);

/* Builds "a, b, c and 5 more". Zero all but `limit` to start. */
typedef struct {
    size_t limit, count;
    const char *text, *last;
} wm_series;

void wm_series_add(wm_report *report, wm_series *series, const wm_config_result *config);
const char *wm_series_text(wm_report *report, const wm_series *series);

/* Says that only `shown` of `count` `noun`s are there, if so. `which` is such as "worst". */
void wm_add_cut_notice(wm_report *report, size_t shown, size_t count, const char *which,
                       const char *noun);

#endif
