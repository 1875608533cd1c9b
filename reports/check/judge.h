/* The state of a check while it runs, and its steps. Running out of memory is remembered in
 * doc->failed. */
#ifndef WM_REPORTS_CHECK_JUDGE_H
#define WM_REPORTS_CHECK_JUDGE_H

#include "reports/check/verdict.h"
#include "reports/sections/sections.h"

/* A failure at one site or launch. */
typedef struct {
    wm_fault fault;
    const wm_budget_key *key;
    const wm_kernel_result *launch; /* NULL for a configuration that could not run */
    const wm_config_result *config;
    const wm_site_result *site; /* NULL if it is the whole launch's */
    const wm_clause *budget;
    double value, limit;
    bool is_sampled;  /* either of those is */
    const char *note; /* of a gap, the result's own words; of a regression, ours or NULL */
    const wm_clause *waiver;
} wm_breach;

/* Those that share a message. */
typedef struct {
    wm_breach worst;
    const wm_config_result *latest;
    uint64_t launches, sites; /* the latter in the first of the former */
} wm_breach_group;

typedef struct {
    const wm_policy *policy;
    const wm_result *result;
    wm_verdict *verdict;
    wm_document *doc;
    wm_report report; /* for the names of kernels and accesses */
    WM_VECTOR(wm_breach_group) groups;
    wm_index group_keys, remark_keys;
    bool waiver_used[WM_MOST_CLAUSES];
} wm_judge;

/* ---- breaches.c ---- */

bool wm_scope_has_kernel(wm_judge *judge, const wm_clause_scope *scope,
                         const wm_config_result *config);
bool wm_scope_has_site(const wm_clause_scope *scope, const wm_site_result *site);
/* Whether `value` is beyond `limit` by more than the key's tolerance, if it has one. */
bool wm_misses_limit(const wm_judge *judge, const wm_budget_key *key, bool is_min, double value,
                     double limit, bool is_sampled);
/* Returns false if it is waived. */
bool wm_record_breach(wm_judge *judge, wm_breach breach);
/* Drops one that it has had before. */
void wm_add_remark(wm_judge *judge, const char *kind, bool is_warning, const char *words);
void wm_add_tally(wm_judge *judge, wm_tally tally);

/* ---- The steps, in order ---- */

wm_status wm_judge_budgets(wm_judge *judge, wm_error *err);
wm_status wm_judge_baseline(wm_judge *judge, const wm_result *baseline, wm_error *err);
void wm_judge_gaps(wm_judge *judge, bool has_baseline);
/* `source_root` is a real path. */
wm_status wm_make_findings(wm_judge *judge, const char *source_root, wm_error *err);

/* ---- wording.c ---- */

const char *wm_breach_words(wm_judge *judge, const wm_breach_group *group);
/* With as many decimals as it takes to tell it from `other`, which may be NAN. */
const char *wm_figure_words(wm_document *doc, double value, double other);
/* An option or a path, as code. */
const char *wm_option_words(wm_document *doc, const char *text);
/* Why the scope has no request, with the names that would have. NULL if it has one. */
const char *wm_empty_scope_words(wm_judge *judge, const wm_clause_scope *scope);
wm_status wm_refuse_with_words(wm_error *err, wm_status status, const char *words);

#endif
