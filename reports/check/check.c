/* A whole check: budgets, the baseline, gaps, and then what to say about it all. */
#include "reports/check/check.h"

#include <errno.h>
#include <stdlib.h>

#include "reports/check/judge.h"

static void count_traffic(wm_verdict *verdict, const wm_result *result)
{
    verdict->launches = result->kernels.count;
    for (size_t k = 0; k < result->kernels.count; k++)
        for (size_t i = 0; i < result->kernels.items[k].site_count; i++) {
            const uint64_t requests = result->kernels.items[k].sites[i].counts.requests;
            verdict->sites += requests > 0;
            verdict->requests = wm_capped_sum(verdict->requests, requests);
        }
}

static wm_status refuse_idle(wm_judge *judge, wm_error *err)
{
    wm_document *doc = judge->doc;
    const wm_result *result = judge->result;
    if (result->shards.count && !result->kernels.count)
        return wm_fail(err, WM_ERR_INPUT,
                       "nothing would be checked, since this shard has no launches; `warpmem "
                       "report` merges it with the others");
    const char *why = result->kernels.count
                          ? wm_kernel_note(&result->kernels.items[0], WM_NOTE_NOT_ANALYZED)
                          : NULL;
    return wm_refuse_with_words(
        err, WM_ERR_INPUT,
        wm_doc_printf(doc, "%s makes no requests, so nothing would be checked; %s%s",
                      *result->workload ? wm_option_words(doc, result->workload) : "the result",
                      why ? "not analyzed: " : "are its arguments and its size as meant?",
                      why ? wm_sentence_words(&judge->report, why) : ""));
}

/* It has no kernels of its own. */
static wm_status refuse_plan(const wm_result *result, const char *role, wm_error *err)
{
    if (!result || !wm_result_job_count(result))
        return WM_OK;
    return wm_fail(err, WM_ERR_INPUT,
                   "the %s holds the jobs of a plan; take one out, as with jq '.jobs[0]'", role);
}

static void remark_on_waivers(wm_judge *judge)
{
    wm_document *doc = judge->doc;
    for (size_t i = 0; i < judge->policy->waivers.count; i++) {
        const wm_clause *waiver = &judge->policy->waivers.items[i];
        if (judge->waiver_used[i])
            continue;
        const char *why = wm_empty_scope_words(judge, &waiver->scope);
        wm_add_remark(judge, "unused_waiver", true,
                      wm_doc_printf(doc, "%s is unused, since %s",
                                    wm_option_words(doc, waiver->text),
                                    why ? why : "nothing that it covers fails"));
    }
}

static void remark_on_tolerances(wm_judge *judge)
{
    const wm_policy *policy = judge->policy;
    for (size_t i = 0; i < policy->tolerances.count; i++) {
        const wm_clause *tolerance = &policy->tolerances.items[i];
        bool used = false;
        for (size_t b = 0; b < policy->budgets.count; b++) {
            const wm_budget_key *key = policy->budgets.items[b].key;
            used |= tolerance->key
                        ? key == tolerance->key
                        : key->grade == WM_MODELLED ||
                              (wm_result_is_sampled(judge->result) && wm_key_is_counted(key));
        }
        if (!used)
            wm_add_remark(judge, "unused_tolerance", true,
                          wm_doc_printf(judge->doc, "%s is unused, since no budget is for %s",
                                        wm_option_words(judge->doc, tolerance->text),
                                        tolerance->key ? "that key" : "a modelled figure"));
    }
}

static const char *closing_words(wm_judge *judge)
{
    wm_document *doc = judge->doc;
    const wm_verdict *verdict = judge->verdict;
    const char *waived =
        verdict->waived ? wm_doc_printf(doc, ", and %s waived,", wm_doc_count(doc, verdict->waived))
                        : "";
    return wm_doc_printf(doc, "%s%s in %s with %s, from %s on %s",
                         verdict->errors ? wm_doc_counted(doc, verdict->errors, "error")
                                         : "no errors",
                         waived, wm_doc_counted(doc, verdict->sites, "site"),
                         wm_doc_counted(doc, verdict->requests, "request"),
                         wm_doc_counted(doc, verdict->launches, wm_entry_noun(&judge->report)),
                         wm_term_words(&judge->report, verdict->gpu));
}

static wm_status judge_all(wm_judge *judge, const wm_result *baseline, const char *source_root,
                           wm_error *err)
{
    wm_verdict *verdict = judge->verdict;
    wm_document *doc = judge->doc;
    const char *baseline_path = judge->policy->baseline ? judge->policy->baseline : "baseline.json";
    verdict->workload = wm_doc_printf(doc, "%s", judge->result->workload);
    verdict->gpu = wm_doc_printf(doc, "%s", judge->result->gpu.name);
    verdict->baseline = baseline ? wm_doc_printf(doc, "%s", baseline_path) : "";
    count_traffic(verdict, judge->result);
    if (!verdict->requests)
        return refuse_idle(judge, err);
    WM_TRY(wm_judge_budgets(judge, err));
    if (baseline)
        WM_TRY(wm_judge_baseline(judge, baseline, err));
    else
        remark_on_tolerances(judge);
    wm_judge_gaps(judge, baseline != NULL);
    remark_on_waivers(judge);
    WM_TRY(wm_make_findings(judge, source_root, err));
    verdict->closing_words = closing_words(judge);
    return WM_OK;
}

static wm_status fill_verdict(wm_verdict *verdict, const wm_result *result,
                              const wm_result *baseline, const wm_policy *policy, wm_error *err)
{
    WM_TRY(wm_policy_validate(policy, baseline != NULL, err));
    WM_TRY(refuse_plan(result, "result", err));
    WM_TRY(refuse_plan(baseline, "baseline", err));
    const char *root = wm_policy_source_root(policy);
    char *real_root = realpath(root, NULL);
    if (!real_root)
        return wm_fail_errno(err, errno, "find the source root", root);
    wm_judge judge = {
        .policy = policy, .result = result, .verdict = verdict, .doc = &verdict->texts};
    wm_report_open(&judge.report, judge.doc, result);
    const wm_status status =
        judge.doc->failed ? WM_OK : judge_all(&judge, baseline, real_root, err);
    wm_report_close(&judge.report);
    free(judge.groups.items);
    wm_index_free(&judge.group_keys);
    wm_index_free(&judge.remark_keys);
    free(real_root);
    return verdict->texts.failed ? wm_fail_memory(err) : status;
}

wm_verdict *wm_check_policy(const wm_result *result, const wm_result *baseline,
                            const wm_policy *policy, wm_error *err)
{
    wm_verdict *verdict = calloc(1, sizeof *verdict);
    if ((verdict ? fill_verdict(verdict, result, baseline, policy, err) : wm_fail_memory(err)) ==
        WM_OK)
        return verdict;
    wm_verdict_free(verdict);
    return NULL;
}

bool wm_verdict_passed(const wm_verdict *verdict)
{
    return !verdict->errors;
}

void wm_verdict_free(wm_verdict *verdict)
{
    if (!verdict)
        return;
    free(verdict->findings.items);
    free(verdict->remarks.items);
    free(verdict->tallies.items);
    wm_doc_free(&verdict->texts);
    free(verdict);
}
