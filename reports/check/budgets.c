/* Holds each site, or each launch, to the budgets. */
#include <math.h>

#include "reports/check/judge.h"

typedef struct {
    wm_judge *judge;
    const wm_clause *budget;
    wm_tally tally;
    uint64_t overruled; /* figures that a narrower budget took over */
    bool has_sampled;
} budget_test;

static uint32_t narrowness(const wm_clause_scope *scope)
{
    return (scope->site ? 4U : 0) + (scope->array ? 2U : 0) + (scope->kernel ? 1U : 0);
}

/* So one array can be allowed more than the rest, as well as less. */
static bool is_overruled(const budget_test *test, const wm_breach *at)
{
    const wm_clauses *budgets = &test->judge->policy->budgets;
    for (const wm_clause *other = budgets->items; other < budgets->items + budgets->count; other++)
        if (other->key == test->budget->key && other->is_min == test->budget->is_min &&
            narrowness(&other->scope) > narrowness(&test->budget->scope) &&
            wm_scope_has_site(&other->scope, at->site) &&
            wm_scope_has_kernel(test->judge, &other->scope, at->config))
            return true;
    return false;
}

static void test_value(budget_test *test, const wm_kernel_result *launch,
                       const wm_site_result *site, double value)
{
    const wm_clause *budget = test->budget;
    const wm_breach breach = {.fault = WM_FAULT_BUDGET,
                              .key = budget->key,
                              .launch = launch,
                              .config = &launch->config,
                              .site = site,
                              .budget = budget,
                              .value = value,
                              .limit = budget->value,
                              .is_sampled = wm_kernel_is_sampled(launch)};
    wm_tally *tally = &test->tally;
    if (isnan(value))
        return;
    if (is_overruled(test, &breach)) {
        test->overruled++;
        return;
    }
    tally->tested++;
    test->has_sampled |= breach.is_sampled;
    tally->worst = budget->is_min ? fmin(tally->worst, value) : fmax(tally->worst, value);
    if (wm_misses_limit(test->judge, budget->key, budget->is_min, value, budget->value,
                        breach.is_sampled))
        ++*(wm_record_breach(test->judge, breach) ? &tally->broken : &tally->waived);
}

static void test_launch(budget_test *test, const wm_kernel_result *launch)
{
    const wm_clause *budget = test->budget;
    const wm_gpu_result *gpu = &test->judge->result->gpu;
    if (wm_key_is_of_launch(budget->key)) {
        test_value(test, launch, NULL, wm_key_of_launch(budget->key, gpu, launch));
        return;
    }
    for (size_t i = 0; i < launch->site_count; i++) {
        const wm_site_result *site = &launch->sites[i];
        if (site->counts.requests && wm_key_covers(budget->key, site) &&
            wm_scope_has_site(&budget->scope, site)) {
            const wm_figures figures = wm_site_figures(gpu, site);
            test_value(test, launch, site, wm_key_of_sites(budget->key, &figures));
        }
    }
}

/* A kernel with no shared memory has no bank conflicts. But it has no hit rate without loads, and
 * whoever names an array expects it to have the figure. */
static bool holds_by_absence(const wm_clause *budget)
{
    return !budget->is_min && !wm_key_is_of_launch(budget->key) && !budget->scope.array &&
           !budget->scope.site;
}

static const char *tally_words(const budget_test *test)
{
    wm_document *doc = test->judge->doc;
    const wm_tally *tally = &test->tally;
    const wm_budget_key *key = test->budget->key;
    if (!tally->tested)
        return test->overruled
                   ? "gives way to narrower budgets everywhere"
                   : wm_doc_printf(doc, "holds, since there is no %s", wm_key_access_words(key));
    const bool of_launch = wm_key_is_of_launch(key);
    const char *all = wm_doc_counted(doc, tally->tested,
                                     of_launch ? wm_entry_noun(&test->judge->report) : "site");
    const char *words =
        tally->broken
            ? wm_doc_printf(doc, "is broken by %s of %s", wm_doc_count(doc, tally->broken), all)
        : tally->waived ? wm_doc_printf(doc, "holds for %s of %s",
                                        wm_doc_count(doc, tally->tested - tally->waived), all)
                        : wm_doc_printf(doc, "holds for %s", all);
    if (tally->waived)
        words =
            wm_doc_printf(doc, "%s, and is waived for %s", words, wm_doc_count(doc, tally->waived));
    return wm_doc_printf(doc, "%s; the worst is %s", words,
                         wm_figure_words(doc, tally->worst, test->budget->value));
}

static wm_status judge_budget(wm_judge *judge, const wm_clause *budget, wm_error *err)
{
    wm_document *doc = judge->doc;
    budget_test test = {judge, budget, {.option = budget->text, .worst = NAN}, 0, false};
    const char *why_untested = wm_empty_scope_words(judge, &budget->scope);
    for (size_t i = 0; i < judge->result->kernels.count && !why_untested; i++) {
        const wm_kernel_result *launch = &judge->result->kernels.items[i];
        if (wm_scope_has_kernel(judge, &budget->scope, &launch->config))
            test_launch(&test, launch);
    }
    if (!why_untested && !test.tally.tested && !test.overruled && !holds_by_absence(budget))
        why_untested = wm_key_is_of_launch(budget->key) ? "no launch that it covers has that figure"
                                                        : "no site that it covers has that figure";
    if (why_untested)
        return wm_refuse_with_words(err, WM_ERR_USAGE,
                                    wm_doc_printf(doc, "%s would test nothing, since %s",
                                                  wm_option_words(doc, budget->text),
                                                  why_untested));
    const double tolerance = wm_policy_tolerance(judge->policy, budget->key, test.has_sampled);
    if (isnan(tolerance))
        return wm_fail(err, WM_ERR_USAGE,
                       "%s is sampled here, so it gates only with a tolerance; add --tolerance "
                       "3%%, or leave out --sample",
                       budget->key->name);
    WM_TRY(wm_policy_check_room(budget, tolerance, err));
    test.tally.words = tally_words(&test);
    wm_add_tally(judge, test.tally);
    return WM_OK;
}

wm_status wm_judge_budgets(wm_judge *judge, wm_error *err)
{
    for (size_t i = 0; i < judge->policy->budgets.count; i++)
        WM_TRY(judge_budget(judge, &judge->policy->budgets.items[i], err));
    return WM_OK;
}
