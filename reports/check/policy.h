/* What a check is to enforce: budgets, tolerances and waivers, as read from their options. */
#ifndef WM_REPORTS_CHECK_POLICY_H
#define WM_REPORTS_CHECK_POLICY_H

#include "reports/check/keys.h"

enum { WM_MOST_CLAUSES = 256 }; /* of each kind */

/* Each is NULL where it sets no limit. */
typedef struct {
    const char *kernel, *array, *site;
    const char *squeezed_kernel; /* as wm_name_fits wants it */
} wm_clause_scope;

/* What can fail a check. Those from WM_FAULT_NOT_ANALYZED on are gaps in what is known. */
typedef enum {
    WM_FAULT_BUDGET,
    WM_FAULT_REGRESSION,
    WM_FAULT_NOT_ANALYZED,
    WM_FAULT_ZEROS,
    WM_FAULT_PARTIAL,
    WM_FAULT_INCOMPLETE,
    WM_FAULT_COUNT
} wm_fault;

extern const char *const wm_fault_names[WM_FAULT_COUNT];

/* A budget, a tolerance or a waiver. */
typedef struct {
    const char *text;         /* the option and its value, for messages */
    const wm_budget_key *key; /* NULL in a tolerance or a waiver that names none */
    double value;
    bool is_min;
    wm_clause_scope scope;
    uint32_t faults;    /* a bit for each that a waiver is for */
    const char *reason; /* a waiver's, or NULL */
} wm_clause;

typedef struct {
    wm_clause *items;
    size_t count;
} wm_clauses;

/* A zeroed one is empty. Its memory is in the arena that the functions below are given. */
typedef struct {
    wm_clauses budgets, tolerances, waivers;
    const char *baseline, *source_root; /* paths, or NULL */
} wm_policy;

static inline const char *wm_policy_source_root(const wm_policy *policy)
{
    return policy->source_root ? policy->source_root : ".";
}

/* KEY=VALUE[,KEY=VALUE...][,SCOPE] */
wm_status wm_policy_add_budgets(wm_policy *policy, bool is_min, const char *text, wm_arena *arena,
                                wm_error *err);
/* [KEY=]SHARE[,...] */
wm_status wm_policy_add_tolerances(wm_policy *policy, const char *text, wm_arena *arena,
                                   wm_error *err);
/* [WHAT,...][SCOPE][,reason=TEXT] */
wm_status wm_policy_add_waivers(wm_policy *policy, const char *text, wm_arena *arena,
                                wm_error *err);

/* Fails unless there is something to enforce, and every clause can take effect. */
wm_status wm_policy_validate(const wm_policy *policy, bool has_baseline, wm_error *err);

/* The share by which `key` may miss its limit: its own, or for a modelled figure the general one.
 * So for one that `is_sampled`. NAN for those with neither, which so cannot gate. */
double wm_policy_tolerance(const wm_policy *policy, const wm_budget_key *key, bool is_sampled);
bool wm_policy_has_general_tolerance(const wm_policy *policy);
/* Fails if the tolerance leaves the budget nothing to test. */
wm_status wm_policy_check_room(const wm_clause *budget, double tolerance, wm_error *err);

#endif
