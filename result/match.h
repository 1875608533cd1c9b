/* Which entries and sites of two results are the same ones. All that these functions make lives in
 * `arena` and points into the results. They return false without memory. */
#ifndef WM_RESULT_MATCH_H
#define WM_RESULT_MATCH_H

#include "result/figures.h"
#include "result/pairing.h"

/* ---- match.c ---- */

/* One side is NULL if the entry was added or removed. */
typedef struct {
    const wm_kernel_result *entry[WM_SIDE_COUNT];
} wm_entry_pair;

typedef struct {
    wm_entry_pair *items; /* in the order of the result after, and then those that were removed */
    size_t count;
} wm_entry_pairs;

/* Pairs by kernel and configuration. What is left of a program's launches goes by kernel and order,
 * and what is left of a sweep only where there is no choice. A kernel is known by its symbol, then
 * by its name with template arguments, then without. If each result has one kernel, names do not
 * count. */
bool wm_match_entries(const wm_result *before, const wm_result *after, wm_arena *arena,
                      wm_entry_pairs *pairs);

/* ---- match_sites.c ---- */

/* The name by which another run knows the site's array. A trace names an allocation by its
 * address, which changes from run to run, and so gives "". */
const char *wm_lasting_array_name(const wm_site_result *site);

/* The sites of one line that share an array, a space and an operation, such as the copies that
 * unrolling makes. A site with no line stands for itself. */
typedef struct {
    const wm_site_result **sites; /* in program order; at least one */
    size_t site_count;
    const char *code;   /* the line without white space and comments; "" if it is unknown */
    wm_figures figures; /* added up */
} wm_access_line;

typedef enum {
    WM_MATCH_SAME,   /* by text, or by id where there is none */
    WM_MATCH_EDITED, /* by array, space and operation alone */
    WM_MATCH_ADDED,
    WM_MATCH_REMOVED
} wm_match_kind;

typedef struct {
    wm_match_kind kind;
    const wm_access_line *line[WM_SIDE_COUNT]; /* NULL on the side that lacks it */
} wm_line_pair;

typedef struct {
    wm_line_pair *items; /* in the order of the source after, and then those that were removed */
    size_t count;
} wm_line_pairs;

bool wm_match_sites(const wm_result *before, const wm_result *after, const wm_entry_pair *entries,
                    wm_arena *arena, wm_line_pairs *pairs);

#endif
