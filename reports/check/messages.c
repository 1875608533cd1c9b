/* A verdict as a compiler would give it: a line for each finding, and then a summary. */
#include "reports/check/judge.h"
#include "reports/check/log_line.h"
#include "reports/check/writers.h"

enum { PATH_WIDTH = 4096, SOURCE_WIDTH = 160, REASON_WIDTH = 200 };

const char *wm_waiver_words(wm_document *doc, const wm_check_finding *finding)
{
    const char *words = wm_doc_printf(doc, "waived by %s", wm_option_words(doc, finding->waiver));
    return finding->reason
               ? wm_doc_printf(doc, "%s (%s)", words,
                               wm_doc_words(doc, finding->reason, REASON_WIDTH, WM_CUT_END))
               : words;
}

static void add_line(wm_buffer *out, const char *lead, const char *words)
{
    wm_buffer_text(out, lead);
    wm_add_log_text(out, words);
    wm_end_line(out);
}

static void add_finding(wm_buffer *out, const wm_check_finding *finding, wm_document *doc)
{
    const wm_finding_place *place = &finding->place;
    wm_add_log_text(out, wm_doc_words(doc, place->path, PATH_WIDTH, WM_CUT_MIDDLE));
    if (place->line)
        wm_buffer_printf(out, ":%u", place->line);
    if (finding->waiver) {
        add_line(out, ": note: ",
                 wm_doc_printf(doc, "%s: %s [%s]", wm_waiver_words(doc, finding), finding->words,
                               finding->rule));
        return;
    }
    add_line(out, ": error: ", wm_doc_printf(doc, "%s [%s]", finding->words, finding->rule));
    if (place->line && *finding->text)
        add_line(out, wm_doc_printf(doc, "%5u | ", place->line),
                 wm_doc_words(doc, finding->text, SOURCE_WIDTH, WM_CUT_END));
}

void wm_write_verdict_text(wm_buffer *out, const wm_verdict *verdict, wm_document *doc)
{
    for (size_t i = 0; i < verdict->remarks.count; i++) {
        const wm_remark *remark = &verdict->remarks.items[i];
        add_line(out, remark->is_warning ? "warpmem: warning: " : "warpmem: note: ", remark->words);
    }
    for (size_t i = 0; i < verdict->findings.count; i++)
        add_finding(out, &verdict->findings.items[i], doc);
    wm_buffer_repeat(out, '\n', verdict->remarks.count || verdict->findings.count);
    add_line(out, "",
             wm_doc_printf(doc, "Check %s: %s.", wm_verdict_word(verdict), verdict->closing_words));
    for (size_t i = 0; i < verdict->tallies.count; i++) {
        const wm_tally *tally = &verdict->tallies.items[i];
        add_line(out, "  ",
                 wm_doc_printf(doc, "%s %s.",
                               wm_doc_words(doc, tally->option, PATH_WIDTH, WM_CUT_MIDDLE),
                               tally->words));
    }
    if (verdict->update_command)
        wm_buffer_printf(out, WM_UPDATE_WORDS "\n  %s\n", verdict->update_command);
}
