/* What a check found. It points into neither result. Texts marked "words" are a document's, with
 * its marks; the others are the user's own bytes, and "" where they are unknown. */
#ifndef WM_REPORTS_CHECK_VERDICT_H
#define WM_REPORTS_CHECK_VERDICT_H

#include "reports/check/policy.h"
#include "reports/document/document.h"

typedef struct {
    const char *path; /* as the user would name it from here */
    const char *uri;  /* percent-encoded, and relative to the source root if it lies below that */
    uint32_t line;    /* 0 if there is none; `path` is then the workload */
    uint32_t first_column, end_column; /* of the line's code, in characters; 0 if unknown */
} wm_finding_place;

/* One failure, for all copies of its line and all launches of its kernel. */
typedef struct {
    wm_fault fault;
    const wm_budget_key *key; /* NULL for a gap */
    const char *rule;         /* "KEY", "regression/KEY" or the name of a gap */
    wm_finding_place place;
    const char *kernel, *array, *site, *text;
    const char *space, *op;
    double value, limit; /* the worst; NAN for a gap, and the limit also for a new site */
    uint64_t launches, sites;
    uint64_t fingerprint;        /* the same wherever its line moves to */
    const char *words;           /* a sentence that starts in lower case, without its full stop */
    const char *waiver, *reason; /* the option that waives it, or NULL; and its reason, or NULL */
} wm_check_finding;

/* About the check as a whole. It fails nothing. */
typedef struct {
    const char *kind; /* a name for scripts */
    bool is_warning;
    const char *words;
} wm_remark;

/* What one budget, or the baseline, was tested on. Each site counts once for each launch. */
typedef struct {
    const char *option;
    uint64_t tested, broken, waived;
    double worst; /* NAN if there is none */
    const char *words;
} wm_tally;

struct wm_verdict {
    WM_VECTOR(wm_check_finding) findings;
    WM_VECTOR(wm_remark) remarks;
    WM_VECTOR(wm_tally) tallies;
    uint64_t errors, waived, launches, sites, requests;
    const char *workload, *gpu, *baseline;
    const char *closing_words;  /* what follows "passed" or "failed" */
    const char *update_command; /* makes this result the baseline; NULL if nothing calls for that */
    wm_document texts;
};

static inline const char *wm_verdict_word(const wm_verdict *verdict)
{
    return verdict->errors ? "failed" : "passed";
}

#endif
