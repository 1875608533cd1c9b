/* A step's record is its part as a saved result, or else the message of its failure. */
#include "api/batch/once.h"

#include "api/batch/journal.h"
#include "reports/json/read.h"
#include "reports/json/write.h"

static wm_status restore(wm_status outcome, const wm_buffer *text, wm_result *part, wm_error *err)
{
    if (outcome != WM_OK)
        return wm_fail(err, outcome, "%s", wm_buffer_view(text));
    wm_result *saved = wm_result_parse("the journal", wm_buffer_span(text), err);
    if (saved && !saved->kernels.count && saved->is_sweep) {
        wm_result_free(saved);
        return wm_fail(err, WM_ERR_INPUT, "the journal has a record with no entry; remove it");
    }
    return saved ? wm_result_absorb(part, saved, err) : err->status;
}

static wm_status save(const wm_sweep_memory *memory, wm_journal_key key, const wm_result *part,
                      wm_error *err)
{
    wm_result shown = *part;
    shown.gpu = memory->result->gpu;
    shown.is_sweep = memory->result->is_sweep;
    wm_sink sink = {.err = err};
    wm_write_json(&sink, &shown);
    const wm_status status = wm_sink_drain(&sink) ? wm_journal_put(memory->journal, key, WM_OK,
                                                                   wm_buffer_span(&sink.text), err)
                                                  : sink.status;
    wm_buffer_free(&sink.text);
    return status;
}

wm_status wm_take_step_once(const void *memory, uint64_t position, wm_sweep_step *step,
                            const void *context, wm_result *part, wm_error *err)
{
    const wm_sweep_memory *own = memory;
    if (!own->journal)
        return step(context, part, err);
    const wm_journal_key key = {own->digest, position};
    bool found = false;
    wm_status outcome = WM_OK;
    wm_buffer text = {0};
    wm_status status = wm_journal_get(own->journal, key, &found, &outcome, &text, err);
    if (status == WM_OK && found)
        status = restore(outcome, &text, part, err);
    wm_buffer_free(&text);
    if (status != WM_OK || found)
        return status;
    outcome = step(context, part, err);
    if (outcome == WM_OK)
        return save(own, key, part, err);
    if (outcome == WM_ERR_LAUNCH || outcome == WM_ERR_LIMIT)
        WM_TRY(wm_journal_put(own->journal, key, outcome, wm_span_of(err->message), err));
    return outcome;
}
