/* A verdict for a pull request. */
#include "reports/check/judge.h"
#include "reports/check/log_line.h"
#include "reports/check/writers.h"
#include "reports/document/render.h"

/* A comment on GitHub holds 65,536 characters. */
enum { MOST_ROWS = 40, SOURCE_WIDTH = 80 };

static void add_row(wm_document *doc, const wm_check_finding *finding)
{
    const wm_finding_place *place = &finding->place;
    const char *where =
        place->line ? wm_doc_printf(doc, "%s:%u", place->path, place->line) : place->path;
    wm_doc_row(doc);
    wm_doc_cell(doc, "Where", WM_CELL_NAME, wm_doc_name(doc, where));
    wm_doc_cell(doc, "Rule", WM_CELL_LABEL, wm_doc_code(doc, finding->rule));
    wm_doc_cell(doc, "Finding", WM_CELL_LABEL, finding->words);
    wm_doc_cell(doc, "Source", WM_CELL_SOURCE,
                wm_doc_code(doc, wm_doc_words(doc, finding->text, SOURCE_WIDTH, WM_CUT_END)));
    wm_doc_cell(doc, "Waiver", WM_CELL_LABEL, finding->waiver ? wm_waiver_words(doc, finding) : "");
}

static void add_findings(wm_document *doc, const wm_verdict *verdict, bool waived)
{
    const uint64_t count = waived ? verdict->waived : verdict->errors;
    if (count)
        wm_doc_add(doc, WM_BLOCK_HEADING, "%s", waived ? "Waived" : "Errors");
    for (size_t i = 0, rows = 0; i < verdict->findings.count && rows < MOST_ROWS; i++)
        if ((verdict->findings.items[i].waiver != NULL) == waived) {
            add_row(doc, &verdict->findings.items[i]);
            rows++;
        }
    if (count > MOST_ROWS)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "These are the first %d of %s; the log has them all.",
                   MOST_ROWS, wm_doc_count(doc, count));
}

void wm_write_verdict_markdown(wm_buffer *out, const wm_verdict *verdict, wm_document *doc)
{
    const char *workload = wm_doc_name(doc, verdict->workload);
    wm_doc_add(doc, WM_BLOCK_TITLE, "Memory check%s%s %s", *workload ? " of " : "", workload,
               wm_verdict_word(verdict));
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "It found %s.", verdict->closing_words);
    for (size_t i = 0; i < verdict->tallies.count; i++)
        wm_doc_add(doc, WM_BLOCK_ITEM, "%s %s.",
                   wm_option_words(doc, verdict->tallies.items[i].option),
                   verdict->tallies.items[i].words);
    add_findings(doc, verdict, false);
    add_findings(doc, verdict, true);
    if (verdict->remarks.count)
        wm_doc_add(doc, WM_BLOCK_HEADING, "Notes");
    for (size_t i = 0; i < verdict->remarks.count; i++)
        wm_doc_add(doc, WM_BLOCK_ITEM, "%s: %s.",
                   verdict->remarks.items[i].is_warning ? WM_STRONG("Warning") : "Note",
                   verdict->remarks.items[i].words);
    if (verdict->update_command) {
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, WM_UPDATE_WORDS);
        wm_doc_add(doc, WM_BLOCK_COMMAND, "%s", verdict->update_command);
    }
    wm_buffer page = {0};
    if (!doc->failed)
        wm_render_markdown(&page, doc);
    wm_add_without_commands(out, wm_doc_take(doc, &page));
}
