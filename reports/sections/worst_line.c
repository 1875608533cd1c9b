/* The line that wastes most, and what keeps the figures from being the whole truth. */
#include <stdlib.h>

#include "reports/sections/sections.h"

enum { NAMED_ACCESSES = 3 };

typedef struct {
    const wm_kernel_result *kernels;
    size_t count;
    const char *opening;
    wm_groups lines; /* worst first */
} finding_scope;

static const char *line_noun(const wm_group *line)
{
    return line->site->line ? "line" : "site";
}

static const char *access_sentence(wm_report *report, const wm_group *access)
{
    wm_document *doc = report->doc;
    const wm_site_result *site = access->site;
    const char *copies =
        access->site_count > 1
            ? wm_doc_printf(doc, ", over %s,", wm_doc_counted(doc, access->site_count, "site"))
            : "";
    const char *unit =
        wm_term_words(report, wm_transaction_name(&report->result->gpu, site->space));
    return wm_doc_printf(doc, "Its %s%s takes %s %ss per request, where %s is ideal: %s too many.",
                         wm_access_words(report, site), copies,
                         wm_doc_decimal(doc, wm_transactions_per_request(&access->figures), 2),
                         unit, wm_doc_decimal(doc, wm_ideal_per_request(&access->figures), 2),
                         wm_doc_counted(doc, access->figures.excess, unit));
}

static void add_waste(wm_report *report, const finding_scope *scope)
{
    wm_document *doc = report->doc;
    const wm_group *worst = scope->lines.items;
    wm_groups accesses = wm_worst_groups(report, scope->kernels, scope->count, WM_BY_ACCESS);
    wm_buffer text = {0};
    size_t faulty = 0;
    for (size_t i = 0; i < accesses.count && accesses.items[i].figures.excess; i++)
        if (wm_on_same_line(&accesses.items[i], worst) && faulty++ < NAMED_ACCESSES)
            wm_buffer_printf(&text, "%s%s", text.length ? " " : "",
                             access_sentence(report, &accesses.items[i]));
    free(accesses.items);
    if (faulty > NAMED_ACCESSES)
        wm_buffer_printf(&text, " Its %zu wasteful accesses take %s too many in all.", faulty,
                         wm_doc_counted(doc, worst->figures.excess, "transaction"));

    size_t others = 0;
    while (others + 1 < scope->lines.count && scope->lines.items[others + 1].figures.excess)
        others++;
    if (others)
        wm_buffer_printf(
            &text, " %s also %s beyond the ideal.",
            wm_doc_counted(doc, others, wm_doc_printf(doc, "other %s", line_noun(worst))),
            others == 1 ? "goes" : "go");
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s", wm_doc_take(doc, &text));
}

static bool has_gaps(const finding_scope *scope)
{
    for (size_t k = 0; k < scope->count; k++)
        if (wm_kernel_note(&scope->kernels[k], WM_NOTE_NOT_ANALYZED))
            return true;
    return false;
}

/* Starts a sentence with the scope's opening, or else with a capital. */
static const char *opened(wm_document *doc, const finding_scope *scope, const char *word)
{
    if (*scope->opening)
        return wm_doc_printf(doc, "%s %s", scope->opening, word);
    return wm_doc_capitalized(doc, word);
}

static void add_worst(wm_report *report, const finding_scope *scope)
{
    wm_document *doc = report->doc;
    const wm_group *worst = scope->lines.items;
    const char *kernel = scope->count > 1 ? wm_kernel_name(report, &worst->kernel->config) : "";
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s worst %s is " WM_STRONG("%s") "%s%s%s",
               opened(doc, scope, "the"), line_noun(worst), wm_site_label(report, worst->site),
               *kernel ? ", in " : "", kernel, *worst->site->text ? ":" : ".");
    wm_add_source_line(report, worst->site);
    add_waste(report, scope);
}

/* "k.cu:9 and 2 other lines", or NULL if no line assumes zeros. */
static const char *lines_on_zeros(wm_report *report, const wm_groups *lines)
{
    wm_document *doc = report->doc;
    const wm_group *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < lines->count; i++)
        if (lines->items[i].figures.assumes_zeros && count++ == 0)
            first = &lines->items[i];
    if (!first)
        return NULL;
    const char *label = wm_doc_printf(doc, "%s%s", first->site->line ? "" : "site ",
                                      wm_site_label(report, first->site));
    if (count == 1)
        return label;
    return wm_doc_printf(
        doc, "%s and %s", label,
        wm_doc_counted(doc, count - 1, wm_doc_printf(doc, "other %s", line_noun(first))));
}

/* Zeros send every lane of a gather to one address, which looks perfect. So they earn no praise. */
static void add_verdict(wm_report *report, const finding_scope *scope)
{
    wm_document *doc = report->doc;
    const char *on_zeros = lines_on_zeros(report, &scope->lines);
    const bool wastes = scope->lines.count && scope->lines.items->figures.excess;
    const bool gaps = has_gaps(scope);
    if (wastes)
        add_worst(report, scope);
    if (on_zeros)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
                   "%s figures of %s " WM_STRONG(
                       "assume zeros") " in the data that picks "
                                       "addresses or lanes. Real data can cost far more.",
                   wastes ? "The" : opened(doc, scope, "the"), on_zeros);
    if (!scope->lines.count)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s " WM_STRONG("no memory accesses") " to report.",
                   opened(doc, scope, "there are"));
    else if (!wastes && !on_zeros)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
                   "%s access%s is " WM_STRONG("ideal") ": none takes more transactions than its "
                                                        "lanes need.",
                   opened(doc, scope, "every"), gaps ? " that was analyzed" : "");
    if (gaps)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH,
                   WM_STRONG("Some accesses were not analyzed") "; see the notes.");
}

void wm_add_worst_line(wm_report *report, const wm_kernel_result *kernels, size_t count,
                       const char *opening)
{
    const finding_scope scope = {kernels, count, opening,
                                 wm_worst_groups(report, kernels, count, WM_BY_LINE)};
    add_verdict(report, &scope);
    free(scope.lines.items);
    bool warns = false;
    for (size_t k = 0; k < count; k++)
        warns |= wm_kernel_warning(&kernels[k], false) != NULL;
    if (warns)
        wm_doc_add(report->doc, WM_BLOCK_PARAGRAPH,
                   WM_STRONG("This may not be the launch that you meant") "; see the warning in "
                                                                          "the notes.");
}
