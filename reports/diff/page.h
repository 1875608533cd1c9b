/* A diff as a document. */
#ifndef WM_REPORTS_DIFF_PAGE_H
#define WM_REPORTS_DIFF_PAGE_H

#include "reports/diff/records.h"
#include "reports/sections/sections.h"

/* An entry or a line, and how much it changed. */
typedef struct {
    const wm_diff_entry *entry;
    const wm_line_pair *line;
    double weight[2];
    size_t place;
} wm_ranked_change;

typedef WM_VECTOR(wm_ranked_change) wm_ranked_changes;

typedef struct {
    wm_document *doc;
    const wm_diff *diff;
    bool has_profile;
    wm_report report[WM_SIDE_COUNT];
    wm_ranked_changes entries; /* those worth a row, the largest change first */
    bool marked_loose;
} wm_diff_page;

/* ---- page.c ---- */

void wm_describe_diff(wm_document *doc, const wm_diff *diff);
/* The lines that changed, or beside a profile all, the largest change first. Free the items. */
wm_ranked_changes wm_rank_lines(wm_diff_page *page, const wm_diff_entry *entries, size_t count);

/* ---- finding.c ---- */

void wm_add_diff_finding(wm_diff_page *page);

/* ---- caveats.c ---- */

void wm_add_diff_caveats(wm_diff_page *page);
void wm_add_diff_provenance(wm_diff_page *page);

/* ---- tables.c ---- */

void wm_add_figure_table(wm_diff_page *page, const wm_comparison *all);
void wm_add_entry_table(wm_diff_page *page);
void wm_add_line_table(wm_diff_page *page, const wm_diff_entry *entry);

/* ---- words.c ---- */

/* "Before" and "After", or "warpmem" and "Measured". */
const char *wm_side_title(const wm_diff_page *page, wm_side side);
/* The side that names a pair: after, unless it lacks the entry or is a profile. */
wm_side wm_naming_side(const wm_diff_page *page, const wm_diff_entry *entry);
const char *wm_diff_entry_label(wm_diff_page *page, const wm_diff_entry *entry);
/* "launch", or for a sweep "shape" or "configuration". */
const char *wm_diff_entry_noun(const wm_diff_page *page);
/* "shared load"; beside a profile, "shared". */
const char *wm_diff_access_label(wm_diff_page *page, const wm_line_pair *pair);
const char *wm_value_words(wm_document *doc, const wm_compared *one, wm_side side);
/* "32.00 -> 1.00", or one value if that is all there is to tell. */
const char *wm_both_values(wm_document *doc, const wm_compared *one);
/* "-96.9%", "32.0x" or "+12.5 points"; "" if it does not differ. From the value before, or
 * from the measured one. */
const char *wm_change_words(wm_document *doc, const wm_compared *one);
/* After less before, with a side that lacks it as zero. */
double wm_change_of(const wm_compared *one);
const char *wm_signed_count(wm_document *doc, double value);

#endif
