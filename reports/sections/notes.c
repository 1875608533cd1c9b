/* What was assumed or not analyzed, each said once. */
#include <string.h>

#include "base/index.h"
#include "base/text.h"
#include "reports/sections/sections.h"

/* What was not analyzed has room for a note from every row of the overview. */
enum { USUAL_LIMIT = 20, MOST_PER_KIND = 200 };

/* A note that ends with a count, as "(12)" or "(12, such as LDC)", taken apart. */
typedef struct {
    size_t words_length; /* up to the count */
    double count;
    const char *rest; /* after it; NULL for any other note */
} tally;

typedef struct {
    const char *text;
    tally tally;                    /* with the count of all that have it */
    const wm_kernel_result *kernel; /* the last that has it */
    size_t kernel_count;
    bool several_workloads;
} shared_note;

static const char *where_it_holds(wm_report *report, const shared_note *note)
{
    wm_document *doc = report->doc;
    const size_t all = report->result->kernels.count;
    if (note->kernel_count == all)
        return "";
    if (note->kernel_count == 1)
        return wm_doc_printf(doc, " for %s", wm_kernel_label(report, note->kernel));
    if (*note->kernel->config.workload && !note->several_workloads)
        return wm_doc_printf(doc, " for %s of %s",
                             wm_doc_counted(doc, note->kernel_count, wm_entry_noun(report)),
                             wm_workload_label(report, &note->kernel->config));
    return wm_doc_printf(doc, " for %s of %s", wm_doc_count(doc, note->kernel_count),
                         wm_doc_counted(doc, all, wm_entry_noun(report)));
}

static tally tally_of(const char *text)
{
    static const char example[] = ", such as ";
    const char *bracket = strrchr(text, '(');
    if (!bracket || bracket == text || bracket[-1] != ' ')
        return (tally){0};
    const wm_span digits = {bracket + 1, strspn(bracket + 1, "0123456789")};
    const char *rest = digits.start + digits.length;
    uint64_t count = 0;
    if (!wm_parse_unsigned(digits, &count) ||
        (strcmp(rest, ")") != 0 && strncmp(rest, example, strlen(example)) != 0))
        return (tally){0};
    return (tally){(size_t)(digits.start - text), (double)count, rest};
}

static const char *note_words(wm_report *report, const shared_note *note)
{
    const tally *sum = &note->tally;
    if (!sum->rest || note->kernel_count == 1)
        return wm_sentence_words(report, note->text);
    return wm_sentence_words(report,
                             wm_doc_printf(report->doc, "%.*s%.0f in all%s", (int)sum->words_length,
                                           note->text, sum->count, sum->rest));
}

static void share(shared_note *note, const char *text, tally counted,
                  const wm_kernel_result *kernel)
{
    counted.count += note->tally.count;
    note->tally = counted;
    note->several_workloads |=
        note->kernel && strcmp(note->kernel->config.workload, kernel->config.workload) != 0;
    note->kernel_count += note->kernel != kernel;
    note->kernel = kernel;
    note->text = text;
}

/* A program's launches share a note that differs only in its count. A sweep's entries are
 * alternatives, whose counts do not add up. */
static tally make_key(const wm_report *report, wm_index *index, const char *text)
{
    const tally counted = report->result->is_sweep ? (tally){0} : tally_of(text);
    if (counted.rest)
        wm_index_key_text(index,
                          wm_doc_printf(report->doc, "%.*s", (int)counted.words_length, text));
    else
        wm_index_key_text(index, text);
    return counted;
}

/* Returns how many different notes of this kind there are, and keeps the first of them. */
static size_t gather(wm_report *report, wm_note_kind kind, shared_note notes[MOST_PER_KIND])
{
    const size_t limit = kind == WM_NOTE_NOT_ANALYZED ? MOST_PER_KIND : USUAL_LIMIT;
    wm_index index = {0};
    for (size_t k = 0; k < report->result->kernels.count; k++) {
        const wm_kernel_result *kernel = &report->result->kernels.items[k];
        for (size_t i = 0; i < kernel->note_count; i++) {
            if (kernel->notes[i].kind != kind)
                continue;
            size_t at = 0;
            const tally counted = make_key(report, &index, kernel->notes[i].text);
            if (!wm_index_find(&index, &at))
                report->doc->failed = true;
            else if (at < limit)
                share(&notes[at], kernel->notes[i].text, counted, kernel);
        }
    }
    const size_t count = index.count;
    wm_index_free(&index);
    return count;
}

void wm_add_notes(wm_report *report)
{
    static const struct {
        wm_note_kind kind;
        const char *label;
    } kinds[] = {{WM_NOTE_INCOMPLETE, "Incomplete"},
                 {WM_NOTE_PARTIAL, "Damaged"},
                 {WM_NOTE_LOST, "Missing"},
                 {WM_NOTE_WARNING, "Warning"},
                 {WM_NOTE_NOT_ANALYZED, "Not analyzed"},
                 {WM_NOTE_SAMPLED, "Sampled"},
                 {WM_NOTE_ASSUMED, "Assumed"}};
    /* A sweep and a single launch have already said why they are incomplete. */
    const bool said = report->result->is_sweep || report->result->kernels.count == 1;
    size_t shown = 0;
    size_t count = 0;
    for (size_t k = said ? 1 : 0; k < WM_ARRAY_LEN(kinds); k++) {
        shared_note notes[MOST_PER_KIND] = {0};
        count += gather(report, kinds[k].kind, notes);
        for (size_t i = 0; i < MOST_PER_KIND && notes[i].text; i++) {
            if (shown++ == 0)
                wm_doc_add(report->doc, WM_BLOCK_HEADING, "Notes");
            wm_doc_add(report->doc, WM_BLOCK_ITEM, "%s%s: %s.", kinds[k].label,
                       kinds[k].kind == WM_NOTE_LOST ? "" : where_it_holds(report, &notes[i]),
                       note_words(report, &notes[i]));
        }
    }
    wm_add_cut_notice(report, shown, count, "first", "note");
}
