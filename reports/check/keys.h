/* The figures that a budget can name. */
#ifndef WM_REPORTS_CHECK_KEYS_H
#define WM_REPORTS_CHECK_KEYS_H

#include "result/figures.h"

typedef enum {
    WM_SENSE_COUNT, /* less is better, but it can have a least value too */
    WM_SENSE_COST,  /* less is better */
    WM_SENSE_WASTE, /* a ratio to the ideal, from 1 up */
    WM_SENSE_GAIN,  /* more is better */
    WM_SENSE_RATE   /* the same, from 0 to 1 */
} wm_key_sense;

typedef struct {
    const char *name;
    uint32_t measure; /* how its value is found */
    wm_key_sense sense;
    wm_grade grade;
    uint32_t accesses; /* those that have it; 0 if it is a launch's */
} wm_budget_key;

/* In any letter case, and with '-' for '_'. NULL if there is none. */
const wm_budget_key *wm_budget_key_named(wm_span name);
void wm_budget_keys_suggest(wm_suggestion *suggestion);

static inline bool wm_key_is_of_launch(const wm_budget_key *key)
{
    return !key->accesses;
}

static inline bool wm_key_wants_more(const wm_budget_key *key)
{
    return key->sense == WM_SENSE_GAIN || key->sense == WM_SENSE_RATE;
}

/* Whether a sample changes it: all do that do not follow from the launch's sizes or the code. */
bool wm_key_is_counted(const wm_budget_key *key);
bool wm_key_covers(const wm_budget_key *key, const wm_site_result *site);
/* "shared access", for a sentence that says that there is none. */
const char *wm_key_access_words(const wm_budget_key *key);

/* Each is NAN where there is no such figure. */
double wm_key_of_sites(const wm_budget_key *key, const wm_figures *figures);
double wm_key_of_launch(const wm_budget_key *key, const wm_gpu_result *gpu,
                        const wm_kernel_result *launch);

#endif
