/* The sections of a report, and the words that they share. */
#ifndef WM_REPORTS_SECTIONS_H
#define WM_REPORTS_SECTIONS_H

#include "reports/document/numbers.h"
#include "reports/groups.h"
#include "reports/params.h"
#include "reports/summary.h"
#include "result/source_code.h"

typedef WM_VECTOR(const wm_kernel_result *) wm_kernel_list;

/* One setting of the preset's values, in a sweep that varies them. */
typedef struct {
    const wm_kernel_result *best;
    size_t ties; /* its other entries that tie with that */
} wm_varied_gpu;

typedef struct {
    wm_document *doc;
    const wm_result *result;
    wm_param_list params;
    wm_summary summary;
    bool workloads_vary;
    bool names_vary;               /* some workload has several kernels */
    size_t folder_length;          /* of the folders that the names of all workloads start with */
    bool wide_shared;              /* some shared request needs several wavefronts at best */
    wm_kernel_list ranked;         /* a sweep's complete entries, fastest first */
    wm_kernel_list incomplete;     /* the entries that leave work undone */
    WM_VECTOR(wm_varied_gpu) gpus; /* fastest first */
    const wm_timeline *drawn;      /* the latest */
    bool marked_zeros, marked_gaps, marked_partial; /* marks that await their footnotes */
} wm_report;

void wm_report_open(wm_report *report, wm_document *doc, const wm_result *result);
void wm_report_close(wm_report *report);
void wm_list_gpus(wm_report *report); /* part of opening */
/* Entries that ran, and then those that could not. */
const wm_config_result *wm_config_at(const wm_result *result, size_t at);
/* The user's own shape, with the parameters of the best entry; or NULL. */
const wm_kernel_result *wm_users_shape(const wm_report *report);
/* The entry that has the timeline of this one's replay. NULL if none has, or it was just drawn. */
const wm_kernel_result *wm_undrawn_timeline(wm_report *report, const wm_kernel_result *kernel);
/* The number that its timeline gives this launch. Those replayed with it follow one by one. */
size_t wm_first_drawn_number(const wm_result *result, const wm_kernel_result *kernel);
/* All launches if there are at most `limit`, and otherwise the worst one of that many of the worst
 * kernels. The caller frees the items. */
wm_kernel_list wm_worst_launches(wm_report *report, size_t limit);
/* The kernels' sites, added up and worst first. The caller frees the items. */
wm_groups wm_worst_groups(wm_report *report, const wm_kernel_result *kernels, size_t count,
                          wm_grouping grouping);

/* ---- In the order of the report ---- */

/* "This result is partial", and why; or NULL. */
const char *wm_partial_words(wm_report *report);
/* Likewise, that it is sampled. */
const char *wm_sampled_words(wm_report *report);
void wm_add_finding(wm_report *report);
/* Part of the finding. `opening` leads into its first sentence, as in "With block 32,", or is "".
 */
void wm_add_worst_line(wm_report *report, const wm_kernel_result *kernels, size_t count,
                       const char *opening);
void wm_add_why(wm_report *report);          /* part of the finding too */
void wm_add_worst_kernel(wm_report *report); /* likewise */
const char *wm_best_gpu_sentences(wm_report *report);
void wm_add_gpus(wm_report *report);
void wm_add_summary(wm_report *report);
/* The table with a row for each shape or launch, and the entries that are not ranked. */
void wm_add_overview(wm_report *report);
void wm_add_schedule(wm_report *report);
void wm_add_miss_causes(wm_report *report);
void wm_add_details(wm_report *report, const wm_kernel_result *kernel);
/* Parts of the details. */
void wm_add_residency(wm_report *report, const wm_kernel_result *kernel);
void wm_add_time_details(wm_report *report, const wm_kernel_result *kernel);
void wm_add_lines(wm_report *report, const wm_kernel_result *kernel);
void wm_add_hit_curves(wm_report *report, const wm_kernel_result *kernel);
void wm_add_timeline(wm_report *report, const wm_kernel_result *launch);
void wm_add_notes(wm_report *report);
/* How far the figures can be trusted, and the command that makes them again. */
void wm_add_provenance(wm_report *report);
/* The command alone, from the words after "warpmem". */
void wm_add_reproduction(wm_document *doc, const char *const *words, size_t count);

/* ---- Cells. One with no figure is blank. ---- */

void wm_add_count_cell(wm_document *doc, const char *title, uint64_t count);
void wm_add_rate_cell(wm_document *doc, const char *title, double rate);
void wm_add_hit_cells(wm_document *doc, const wm_figures *figures);
/* Transactions per request. `ideal_kind` is that of the columns for their ideals. */
void wm_add_per_request_cells(wm_report *report, const wm_figures *global, const wm_figures *shared,
                              wm_cell_kind ideal_kind);
/* The time, and its ratio to `best` unless that is 0. */
void wm_add_time_cells(wm_document *doc, uint64_t time, wm_time_unit unit, uint64_t best);
/* A bar between two shares of its full length. */
void wm_add_bar_cell(wm_document *doc, double from, double to, uint32_t columns);
/* The text, with "*" if the figures assume zeros. */
const char *wm_marked(wm_report *report, const char *text, const wm_figures *figures);
/* "*" for zeros, "!" for accesses that were not analyzed, and "~" for a salvaged launch. */
const char *wm_marks(wm_report *report, bool zeros, bool gaps, bool partial);
/* The text, with the entry's marks. */
const char *wm_marked_entry(wm_report *report, const char *text, const wm_kernel_result *kernel);
/* Explains one of the marks that have been used, and forgets it. NULL if none is left. */
const char *wm_next_footnote(wm_report *report);
/* Explains them all. */
void wm_add_footnotes(wm_report *report);

/* ---- Words ---- */

extern const char *const wm_level_names[WM_LEVEL_COUNT];

typedef enum {
    WM_VARYING_KERNEL_PARAMS = 1,
    WM_VARYING_GPU_PARAMS = 2,
    WM_VARYING_PARAMS = WM_VARYING_KERNEL_PARAMS | WM_VARYING_GPU_PARAMS,
    WM_FIXED_PARAMS = 4,
    WM_ALL_PARAMS = WM_VARYING_PARAMS | WM_FIXED_PARAMS
} wm_param_choice;

/* "transpose on h100" */
const char *wm_report_subject(wm_report *report);
/* "was checked on hardware" */
const char *wm_preset_trust(const wm_gpu_result *gpu);
const char *wm_timeline_title(wm_report *report, const wm_kernel_result *kernel);
/* " with block 32x8" or " in launch 2 (name)"; "" for the only entry. */
const char *wm_entry_phrase(wm_report *report, const wm_kernel_result *kernel);
/* Whether `limit` is one of those that allow no more blocks. */
bool wm_limit_binds(const wm_occupancy_result *occupancy, wm_limit limit);
/* " With ... it would hold 48 warps.", or "". */
const char *wm_step_sentence(wm_document *doc, const wm_occupancy_step *step);
/* "12% longer" */
const char *wm_how_much_slower(wm_document *doc, uint64_t time, uint64_t best);
/* Active lanes per instruction. */
const char *wm_lanes_words(wm_document *doc, uint64_t thread_instructions, uint64_t instructions);
/* What a row of the overview is: "launch", "shape" or "configuration". */
const char *wm_entry_noun(const wm_report *report);
/* The short name, which no other kernel of the result has. */
const char *wm_kernel_name(wm_report *report, const wm_config_result *config);
/* Without the folders that all workloads share. "" unless there are several. */
const char *wm_workload_label(wm_report *report, const wm_config_result *config);
/* "pad=1, n=64" */
const char *wm_params_label(wm_report *report, const wm_config_result *config,
                            wm_param_choice choice);
/* "32x8 (pad=1)", with the kernel's name and the workload if those vary too. */
const char *wm_config_label(wm_report *report, const wm_config_result *config,
                            wm_param_choice choice);
/* "block 32x8 (pad=1)" in a sweep, else "launch 2 (name)". */
const char *wm_kernel_label(wm_report *report, const wm_kernel_result *kernel);
/* "file:line", or the id of a site with no line. */
const char *wm_site_label(wm_report *report, const wm_site_result *site);
/* "shared load" */
const char *wm_access_label(wm_report *report, const wm_site_result *site);
/* "shared load from tile" */
const char *wm_access_words(wm_report *report, const wm_site_result *site);
/* A line of source, without its indentation and with single spaces. */
const char *wm_source_words(wm_report *report, const char *text, size_t width);
/* The site's line as a block of its own, if it has a text. */
void wm_add_source_line(wm_report *report, const wm_site_result *site);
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
void wm_series_add_text(wm_document *doc, wm_series *series, const char *text);
const char *wm_series_text(wm_document *doc, const wm_series *series);

/* Says that only `shown` of `count` `noun`s are there, if so. `which` is such as "worst". */
void wm_add_cut_notice(wm_report *report, size_t shown, size_t count, const char *which,
                       const char *noun);

#endif
