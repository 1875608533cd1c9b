/* What the figures do not cover cannot be said to keep a budget, so it fails. */
#include <math.h>

#include "reports/batch/batch.h"
#include "reports/check/judge.h"

enum { MOST_NOTES = 20 };

/* Whether some budget is for this site, or with no site, for some part of this kernel. */
static bool is_checked(wm_judge *judge, const wm_config_result *config, const wm_site_result *site)
{
    const wm_clauses *budgets = &judge->policy->budgets;
    for (size_t i = 0; i < budgets->count; i++)
        if ((!site || wm_scope_has_site(&budgets->items[i].scope, site)) &&
            wm_scope_has_kernel(judge, &budgets->items[i].scope, config))
            return true;
    return false;
}

static wm_breach gap_in(const wm_config_result *config, wm_fault fault, const char *note)
{
    return (wm_breach){.fault = fault, .config = config, .note = note, .value = NAN, .limit = NAN};
}

static void pass_on_note(wm_judge *judge, const wm_note *note, size_t earlier_remarks)
{
    const bool is_warning = note->kind == WM_NOTE_WARNING;
    const size_t shown = judge->verdict->remarks.count - earlier_remarks;
    if (shown < MOST_NOTES)
        wm_add_remark(judge, wm_note_kind_names[note->kind], is_warning,
                      wm_doc_printf(judge->doc, "%s%s",
                                    is_warning                      ? ""
                                    : note->kind == WM_NOTE_SAMPLED ? "sampled: "
                                                                    : "assumed: ",
                                    wm_sentence_words(&judge->report, note->text)));
    else if (shown == MOST_NOTES)
        wm_add_remark(judge, "more_notes", false,
                      "the result has more warnings or assumptions, which analyze lists");
}

static wm_fault fault_of_note(wm_note_kind kind)
{
    return kind == WM_NOTE_NOT_ANALYZED ? WM_FAULT_NOT_ANALYZED
           : kind == WM_NOTE_INCOMPLETE ? WM_FAULT_INCOMPLETE
                                        : WM_FAULT_PARTIAL;
}

static void judge_launch(wm_judge *judge, const wm_kernel_result *launch, bool checks_all,
                         size_t earlier_remarks)
{
    const bool checked = checks_all || is_checked(judge, &launch->config, NULL);
    for (size_t i = 0; i < launch->note_count; i++) {
        const wm_note *note = &launch->notes[i];
        wm_breach gap = gap_in(&launch->config, fault_of_note(note->kind), note->text);
        gap.launch = launch;
        /* What a trace has lost may have been of any kernel. */
        if (!checked && note->kind != WM_NOTE_LOST)
            continue;
        if (note->kind == WM_NOTE_ASSUMED || note->kind == WM_NOTE_WARNING ||
            note->kind == WM_NOTE_SAMPLED)
            pass_on_note(judge, note, earlier_remarks);
        else
            wm_record_breach(judge, gap);
    }
    for (size_t i = 0; i < launch->site_count && checked; i++) {
        wm_breach gap = gap_in(&launch->config, WM_FAULT_ZEROS, "");
        gap.launch = launch;
        gap.site = &launch->sites[i];
        if (gap.site->assumes_zeros && (checks_all || is_checked(judge, gap.config, gap.site)))
            wm_record_breach(judge, gap);
    }
}

void wm_judge_gaps(wm_judge *judge, bool has_baseline)
{
    const wm_result *result = judge->result;
    const size_t earlier_remarks = judge->verdict->remarks.count;
    if (result->shards.count)
        wm_record_breach(judge, gap_in(&result->kernels.items[0].config, WM_FAULT_PARTIAL,
                                       wm_shard_words(judge->doc, &result->shards)));
    for (size_t i = 0; i < result->kernels.count; i++)
        judge_launch(judge, &result->kernels.items[i], has_baseline, earlier_remarks);
    for (size_t i = 0; i < result->skipped.count; i++) {
        const wm_skipped_result *skipped = &result->skipped.items[i];
        if (has_baseline || is_checked(judge, &skipped->config, NULL))
            wm_record_breach(judge, gap_in(&skipped->config, WM_FAULT_INCOMPLETE, skipped->reason));
    }
}
