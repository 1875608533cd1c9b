/* The sentences of a check. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "reports/check/judge.h"
#include "reports/check/log_line.h"
#include "reports/explanation/cause_words.h"

enum { OPTION_WIDTH = 200, MOST_PLACES = 9, NAMES_LISTED = 6 };

const char *wm_figure_words(wm_document *doc, double value, double other)
{
    uint32_t places = 0;
    double scale = 1;
    /* Two decimals unless fewer say it all, and more if it would then look equal to the other. */
    for (; places < MOST_PLACES && round(value * scale) / scale != value; places++, scale *= 10)
        if (places >= 2 && (value == other || round(value * scale) != round(other * scale)))
            break;
    return wm_doc_decimal(doc, value, places);
}

const char *wm_option_words(wm_document *doc, const char *text)
{
    return wm_doc_code(doc, wm_doc_words(doc, text, OPTION_WIDTH, WM_CUT_MIDDLE));
}

/* "the shared load of `tile` in `transpose`" */
static const char *subject_words(wm_judge *judge, const wm_breach *breach)
{
    wm_document *doc = judge->doc;
    const wm_site_result *site = breach->site;
    const char *kernel = wm_kernel_name(&judge->report, breach->config);
    if (!site)
        return wm_doc_printf(doc, "the kernel%s%s", *kernel ? " " : "", kernel);
    const bool is_new = breach->fault == WM_FAULT_REGRESSION && isnan(breach->limit);
    const char *words = wm_doc_printf(doc, "%s %s", is_new ? "a new" : "the",
                                      wm_access_label(&judge->report, site));
    if (*site->array)
        words = wm_doc_printf(doc, "%s %s %s", words,
                              wm_plain_op(site->op) == WM_OP_LOAD    ? "of"
                              : wm_plain_op(site->op) == WM_OP_STORE ? "to"
                                                                     : "on",
                              wm_doc_name(doc, site->array));
    if (!site->line && *site->id)
        words = wm_doc_printf(doc, "%s at site %s", words, wm_doc_name(doc, site->id));
    return *kernel ? wm_doc_printf(doc, "%s in %s", words, kernel) : words;
}

/* " (the worst of 4 copies in 3 launches: launch 2)" */
static const char *which_words(wm_judge *judge, const wm_breach_group *group)
{
    wm_document *doc = judge->doc;
    const wm_result *result = judge->result;
    const wm_breach *breach = &group->worst;
    const char *words = "";
    if (result->is_sweep)
        words = wm_doc_printf(doc, "block %s",
                              wm_config_label(&judge->report, breach->config, WM_VARYING_PARAMS));
    else if (result->kernels.count > 1 && breach->launch)
        words = wm_doc_printf(doc, "launch %" PRIu64, wm_launch_number(result, breach->launch));
    if (group->launches > 1)
        words = wm_doc_printf(doc, "%s, the %s of %s", words, breach->key ? "worst" : "first",
                              wm_doc_counted(doc, group->launches, wm_entry_noun(&judge->report)));
    if (breach->site && group->sites > 1)
        words = wm_doc_printf(doc, "%s%s%s copies on this line", words, *words ? "; " : "",
                              wm_doc_count(doc, group->sites));
    return *words ? wm_doc_printf(doc, " (%s)", words) : "";
}

static const char *limit_words(wm_judge *judge, const wm_breach *breach)
{
    wm_document *doc = judge->doc;
    if (isnan(breach->limit))
        return "which the baseline does not have";
    const double tolerance = wm_policy_tolerance(judge->policy, breach->key, breach->is_sampled);
    const char *words =
        wm_doc_printf(doc, "%s the %s %s", breach->value > breach->limit ? "above" : "below",
                      breach->budget ? "budget of" : "baseline's",
                      wm_figure_words(doc, breach->limit, breach->value));
    if (breach->note)
        words = wm_doc_printf(doc, "%s from %s", words, breach->note);
    if (breach->is_sampled && wm_key_is_counted(breach->key))
        words = wm_doc_printf(doc, "which as sampled is %s", words);
    return tolerance > 0 ? wm_doc_printf(doc, "%s by more than %s%%", words,
                                         wm_figure_words(doc, 100 * tolerance, NAN))
                         : words;
}

/* Waste explains a cost, but not a count of requests or a hit rate. */
static const char *cause_words(wm_judge *judge, const wm_breach *breach)
{
    const wm_request *worst = breach->site ? breach->site->worst : NULL;
    const bool is_cost =
        breach->key->sense == WM_SENSE_WASTE || breach->key->sense == WM_SENSE_COST;
    if (!worst || !is_cost || worst->transactions <= worst->ideal)
        return "";
    const char *sentence = wm_cause_sentence(judge->doc, worst);
    return wm_doc_printf(judge->doc, ". %.*s", (int)strlen(sentence) - 1, sentence);
}

static const char *gap_words(wm_judge *judge, const wm_breach *breach, const char *subject)
{
    wm_document *doc = judge->doc;
    const char *note = wm_sentence_words(&judge->report, breach->note);
    switch (breach->fault) {
    case WM_FAULT_NOT_ANALYZED:
        return wm_doc_printf(doc, "%s has traffic that was not analyzed: %s", subject, note);
    case WM_FAULT_ZEROS:
        return wm_doc_printf(doc,
                             "%s follows data that was taken to be zero, and real data can cost "
                             "far more",
                             subject);
    case WM_FAULT_PARTIAL:
        return breach->launch
                   ? wm_doc_printf(doc, "the result is partial at %s: %s", subject, note)
                   : wm_doc_printf(doc, "the result is partial: %s. %s merges the shards", note,
                                   wm_doc_code(doc, "warpmem report"));
    default:
        return wm_doc_printf(doc, "%s %s: %s", subject,
                             breach->launch ? "leaves work undone" : "could not run", note);
    }
}

const char *wm_breach_words(wm_judge *judge, const wm_breach_group *group)
{
    wm_document *doc = judge->doc;
    const wm_breach *breach = &group->worst;
    const char *subject =
        wm_doc_printf(doc, "%s%s", subject_words(judge, breach), which_words(judge, group));
    if (breach->key)
        return wm_doc_printf(doc, "%s has %s = %s, %s%s", subject, breach->key->name,
                             wm_figure_words(doc, breach->value, breach->limit),
                             limit_words(judge, breach), cause_words(judge, breach));
    const char *words = gap_words(judge, breach, subject);
    const char *waiver = wm_doc_printf(doc, "--waive %s", wm_fault_names[breach->fault]);
    return breach->waiver
               ? words
               : wm_doc_printf(doc, "%s. To accept that, add %s", words, wm_doc_code(doc, waiver));
}

/* The names that a scope could have had. */
typedef struct {
    wm_index seen;
    wm_series series;
} choices;

static void offer(wm_judge *judge, choices *list, const wm_config_result *kernel, const char *name)
{
    if (!*name)
        return;
    wm_index_key_text(&list->seen, name);
    if (wm_doc_is_new(judge->doc, &list->seen))
        wm_series_add_text(judge->doc, &list->series,
                           kernel ? wm_kernel_name(&judge->report, kernel)
                                  : wm_doc_name(judge->doc, name));
}

static const char *miss_words(wm_document *doc, const char *noun, const char *name,
                              const choices *list)
{
    const char *words =
        wm_doc_printf(doc, "no %s %s makes a request", noun, wm_doc_name(doc, name));
    return list->series.count ? wm_doc_printf(doc, "%s; the result has %s", words,
                                              wm_series_text(doc, &list->series))
                              : wm_doc_printf(doc, "%s; the result names no %s", words, noun);
}

const char *wm_empty_scope_words(wm_judge *judge, const wm_clause_scope *scope)
{
    choices kernels = {.series.limit = NAMES_LISTED}, parts = kernels;
    bool has_kernel = false, has_site = false;
    for (size_t k = 0; k < judge->result->kernels.count && !has_site; k++) {
        const wm_kernel_result *launch = &judge->result->kernels.items[k];
        const bool fits = wm_scope_has_kernel(judge, scope, &launch->config);
        offer(judge, &kernels, &launch->config, launch->config.name);
        for (size_t i = 0; i < launch->site_count && fits; i++) {
            const wm_site_result *site = &launch->sites[i];
            has_kernel |= site->counts.requests > 0;
            has_site |= site->counts.requests && wm_scope_has_site(scope, site);
            offer(judge, &parts, NULL, scope->site ? site->id : site->array);
        }
    }
    wm_index_free(&kernels.seen);
    wm_index_free(&parts.seen);
    return has_site      ? NULL
           : !has_kernel ? miss_words(judge->doc, "kernel", scope->kernel, &kernels)
           : scope->site ? miss_words(judge->doc, "site", scope->site, &parts)
                         : miss_words(judge->doc, "array", scope->array, &parts);
}

wm_status wm_refuse_with_words(wm_error *err, wm_status status, const char *words)
{
    wm_buffer line = {0};
    wm_add_log_text(&line, words);
    status = line.failed ? wm_fail_memory(err) : wm_fail(err, status, "%s", wm_buffer_view(&line));
    wm_buffer_free(&line);
    return status;
}
