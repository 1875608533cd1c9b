/* Two results compared, or a result beside a profile. The profile is then the side after. */
#ifndef WM_REPORTS_DIFF_DIFF_H
#define WM_REPORTS_DIFF_DIFF_H

#include "reports/diff/figures.h"
#include "reports/sink.h"

typedef struct {
    wm_entry_pair pair;
    wm_line_pairs lines;
    bool changed;
} wm_diff_entry;

/* Something that was not the same on both sides, and so may be behind what changed. */
typedef struct {
    const char *key; /* "gpu", "compiler", or a parameter's name after "params." */
    const char *label;
    const char *value[WM_SIDE_COUNT]; /* of the first launch in which it differs; "" if unknown */
    bool warns;                       /* the sides are then not like for like */
} wm_difference;

/* Zero it, fill in all up to `arguments`, and call wm_diff_compare. */
struct wm_diff {
    const wm_result *result[WM_SIDE_COUNT];
    wm_result *owned[WM_SIDE_COUNT];
    wm_profile profile; /* empty unless there is one */
    const char *name[WM_SIDE_COUNT];
    WM_VECTOR(const char *) arguments; /* the words after "warpmem" that make this diff again */
    wm_diff_entry *entries;
    size_t entry_count, paired_count;
    WM_VECTOR(wm_difference) differences;
    bool changed;
    bool is_sampled; /* some launch of either side is */
    wm_arena arena;
};

/* A figure on both sides. */
typedef struct {
    wm_figure_info info;
    double value[WM_SIDE_COUNT];      /* NAN on a side that lacks it */
    const wm_metric_formula *formula; /* that gave the measured value, or NULL */
    bool differs;                     /* a measured one, by more than its rounding */
} wm_compared;

typedef struct {
    wm_compared at[WM_FIGURE_COUNT];
} wm_comparison;

/* ---- compare.c ---- */

static inline bool wm_diff_has_profile(const wm_diff *diff)
{
    return diff->profile.launches != NULL;
}

static inline bool wm_diff_is_paired(const wm_diff_entry *entry)
{
    return entry->pair.entry[WM_BEFORE] && entry->pair.entry[WM_AFTER];
}

wm_status wm_diff_compare(wm_diff *diff, wm_error *err);

wm_comparison wm_compare_entry(const wm_diff *diff, const wm_diff_entry *entry);
/* Whether the sides are programs, one of several launches, and neither a sweep nor a profile. */
bool wm_diff_has_totals(const wm_diff *diff);
wm_comparison wm_compare_totals(const wm_diff *diff);
wm_compared wm_compare_line(const wm_diff *diff, const wm_line_pair *pair, wm_line_figure figure);
bool wm_line_differs(const wm_diff *diff, const wm_line_pair *pair);
/* Whether an exact figure fails to agree with a counter that it should agree with. */
bool wm_disagrees(const wm_compared *compared);
/* After if it has one, else before. */
const wm_site_result *wm_line_site(const wm_line_pair *pair);
/* "same", "changed", "added" or "removed"; for a line also "edited". */
const char *wm_entry_status(const wm_diff_entry *entry);
const char *wm_line_status(const wm_diff *diff, const wm_line_pair *pair);

/* ---- Parts of comparing, which return false without memory ---- */

bool wm_find_differences(wm_diff *diff);
bool wm_match_measured_lines(wm_diff *diff, wm_diff_entry *entry);

/* ---- data.c ---- */

void wm_write_diff_json(wm_sink *sink, const wm_diff *diff);
void wm_write_diff_csv(wm_sink *sink, const wm_diff *diff);

#endif
