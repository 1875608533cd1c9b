/* The first sentences of a report: the best shape, the worst line and the time. */
#include <string.h>

#include "reports/sections/sections.h"
#include "result/time_figures.h"

enum { NAMED_TIES = 4 };

static const char *best_sentences(wm_report *report)
{
    wm_document *doc = report->doc;
    const wm_kernel_list *ranked = &report->ranked;
    const char *noun = wm_entry_noun(report);
    if (!ranked->count)
        return wm_doc_printf(doc, WM_STRONG("No %s can be ranked") ".", noun);

    if (report->gpus.count > 1)
        return wm_best_gpu_sentences(report);

    const wm_gpu_result *gpu = &report->result->gpu;
    const uint64_t best = ranked->items[0]->totals.time_ns;
    wm_series ties = {.limit = NAMED_TIES};
    for (size_t i = 0; i < ranked->count && wm_times_tie(gpu, ranked->items[0], ranked->items[i]);
         i++)
        wm_series_add(report, &ties, &ranked->items[i]->config);
    const char *winners = wm_series_text(doc, &ties);
    const char *time = wm_doc_time(doc, best);
    if (ranked->count == 1)
        return wm_doc_printf(
            doc, "The only %s to rank is " WM_STRONG("block %s") ", at an estimated %s.", noun,
            winners, time);
    const char *last_time =
        ties.count > 1 ? wm_doc_time(doc, ranked->items[ties.count - 1]->totals.time_ns) : time;
    if (strcmp(last_time, time) != 0)
        time = wm_doc_printf(doc, "%s to %s; the model cannot tell times within %u%% apart", time,
                             last_time, gpu->tie_percent);
    if (ties.count == ranked->count)
        return wm_doc_printf(doc,
                             "No %s is best: " WM_STRONG("blocks %s tie") ", at an estimated %s.",
                             noun, winners, time);

    const wm_kernel_result *slowest = ranked->items[ranked->count - 1];
    return wm_doc_printf(doc,
                         "The best %s is %s" WM_STRONG(
                             "%s%s") ", at an estimated %s. The slowest of %s, block %s, takes %s.",
                         noun, ties.count > 1 ? "a tie between " : "",
                         ties.count > 1 ? "blocks " : "block ", winners, time,
                         wm_doc_count(doc, ranked->count),
                         wm_config_label(report, &slowest->config, WM_VARYING_PARAMS),
                         wm_how_much_slower(doc, slowest->totals.time_ns, best));
}

/* A sweep over sizes, or merged sweeps of different kernels, still ranks by time alone. */
static bool ranks_different_jobs(const wm_kernel_list *ranked)
{
    for (size_t i = 1; i < ranked->count; i++) {
        const wm_kernel_result *first = ranked->items[0], *other = ranked->items[i];
        /* A whole program goes by the name and the domain of the kernel that was tuned. */
        if (strcmp(other->config.name, first->config.name) != 0
                ? first->launches < 2 || other->launches < 2
                : !wm_dim3_equal(other->domain, first->domain))
            return true;
    }
    return false;
}

/* Another bottleneck can hide waste, and the estimate is at best good to 1%. */
static const wm_kernel_result *cleaner_runner_up(const wm_report *report)
{
    const wm_kernel_list *ranked = &report->ranked;
    if (!ranked->count || report->gpus.count > 1)
        return NULL;
    const wm_gpu_result *gpu = &report->result->gpu;
    const wm_kernel_result *best = ranked->items[0];
    const wm_kernel_result *cleanest = NULL;
    uint64_t least = wm_divide_up(wm_kernel_figures(gpu, best, WM_SPACE_COUNT).excess, 2);
    for (size_t i = 1; i < ranked->count; i++) {
        const wm_kernel_result *kernel = ranked->items[i];
        const wm_figures all = wm_kernel_figures(gpu, kernel, WM_SPACE_COUNT);
        const bool is_close = wm_ratio(kernel->totals.time_ns, best->totals.time_ns) <= 1.01;
        const bool may_hide_waste =
            all.assumes_zeros || wm_kernel_note(kernel, WM_NOTE_NOT_ANALYZED);
        if (is_close && !may_hide_waste && all.excess < least) {
            cleanest = kernel;
            least = all.excess;
        }
    }
    return cleanest;
}

static size_t count_partly_analyzed(const wm_result *result)
{
    size_t count = 0;
    for (size_t i = 0; i < result->kernels.count; i++)
        count += wm_kernel_note(&result->kernels.items[i], WM_NOTE_NOT_ANALYZED) != NULL;
    return count;
}

static void add_best(wm_report *report)
{
    wm_document *doc = report->doc;
    const char *text = best_sentences(report);
    const char *noun = wm_entry_noun(report);
    const wm_kernel_result *cleaner = cleaner_runner_up(report);
    const size_t partial = count_partly_analyzed(report->result);
    if (report->ranked.count && report->ranked.items[0]->launches > 1)
        text = wm_doc_printf(doc, "%s Each time is that of the whole program.", text);
    if (report->workloads_vary && report->ranked.count > 1)
        text = wm_doc_printf(doc, "%s Nothing checks that the workloads do the same job.", text);
    else if (ranks_different_jobs(&report->ranked))
        text = wm_doc_printf(doc, "%s They differ in kernel or size, so not all do the same job.",
                             text);
    else if (cleaner)
        text = wm_doc_printf(
            doc, "%s Within 1%% of the best time, %s wastes less than half as many transactions.",
            text, wm_kernel_label(report, cleaner));
    if (partial)
        text = wm_doc_printf(doc, "%s The time of %s leaves out accesses that were not analyzed.",
                             text, wm_doc_counted(doc, partial, noun));
    if (report->incomplete.count)
        text = wm_doc_printf(doc, "%s %s left work undone.", text,
                             wm_doc_counted(doc, report->incomplete.count, noun));
    if (report->result->skipped.count)
        text = wm_doc_printf(doc, "%s %s could not launch.", text,
                             wm_doc_counted(doc, report->result->skipped.count, noun));
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s", text);
}

static void add_time(wm_report *report)
{
    wm_document *doc = report->doc;
    const wm_kernel_result *kernels = report->result->kernels.items;
    const size_t count = report->result->kernels.count;
    const wm_kernel_result *longest = kernels;
    const uint64_t total = wm_whole_time(report->result);
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = wm_capped_sum(sum, kernels[i].totals.time_ns);
        if (kernels[i].totals.time_ns > longest->totals.time_ns)
            longest = &kernels[i];
    }
    const char *text =
        wm_doc_printf(doc, "The launch takes an estimated %s", wm_doc_time(doc, total));
    if (count > 1)
        text =
            wm_doc_printf(doc, "The %s take an estimated %s in all%s. The longest is %s, at %s",
                          wm_doc_counted(doc, count, "launch"), wm_doc_time(doc, total),
                          total < sum ? ", as some overlap" : "", wm_kernel_label(report, longest),
                          wm_doc_time(doc, longest->totals.time_ns));
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s%s%s.", text,
               *longest->bottleneck ? ", and its bottleneck is " : "",
               wm_term_words(report, longest->bottleneck));
}

static void add_incomplete_warning(wm_report *report)
{
    const wm_kernel_result *first = report->incomplete.items[0];
    const char *reason = wm_sentence_words(report, wm_kernel_incomplete(first));
    if (report->result->kernels.count == 1)
        wm_doc_add(report->doc, WM_BLOCK_PARAGRAPH,
                   WM_STRONG("The launch leaves work undone") ": %s.", reason);
    else
        wm_doc_add(report->doc, WM_BLOCK_PARAGRAPH,
                   WM_STRONG("Work is left undone") " in %s; see the notes.",
                   wm_doc_counted(report->doc, report->incomplete.count, "launch"));
}

const char *wm_partial_words(wm_report *report)
{
    const wm_result *result = report->result;
    size_t cut = 0;
    bool lost = false;
    for (size_t i = 0; i < result->kernels.count; i++) {
        cut += wm_kernel_note(&result->kernels.items[i], WM_NOTE_PARTIAL) != NULL;
        lost |= wm_kernel_note(&result->kernels.items[i], WM_NOTE_LOST) != NULL;
    }
    if (!cut && !lost)
        return NULL;
    const char *where =
        result->is_sweep || result->kernels.count == 1
            ? ""
            : wm_doc_printf(report->doc, " in %s", wm_doc_counted(report->doc, cut, "launch"));
    return wm_doc_printf(report->doc, WM_STRONG("This result is partial") ": %s%s%s%s.",
                         cut ? "the trace is damaged" : "", cut ? where : "",
                         cut && lost ? ", and " : "", lost ? "launches or files are missing" : "");
}

const char *wm_sampled_words(wm_report *report)
{
    const wm_result *result = report->result;
    size_t sampled = 0;
    bool is_doubtful = false;
    for (size_t i = 0; i < result->kernels.count; i++) {
        sampled += wm_kernel_is_sampled(&result->kernels.items[i]);
        is_doubtful |= wm_sample_is_doubtful(&result->kernels.items[i]);
    }
    if (!sampled)
        return NULL;
    wm_document *doc = report->doc;
    return wm_doc_printf(
        doc, WM_STRONG("This result is sampled") ": %s scaled up from a few waves of blocks.%s",
        sampled == result->kernels.count
            ? "its figures are"
            : wm_doc_printf(doc, "the figures of %s are",
                            wm_doc_counted(doc, sampled, wm_entry_noun(report))),
        is_doubtful ? " Some may be far off; see the notes." : "");
}

/* What holds for every figure comes before any. */
static void add_reservations(wm_report *report)
{
    const char *partial = wm_partial_words(report);
    if (partial)
        wm_doc_add(report->doc, WM_BLOCK_PARAGRAPH, "%s It covers what is whole; see the notes.",
                   partial);
    const char *sampled = wm_sampled_words(report);
    if (sampled)
        wm_doc_add(report->doc, WM_BLOCK_PARAGRAPH, "%s", sampled);
    const char *warning = NULL;
    for (size_t i = 0; i < report->result->kernels.count && !warning; i++)
        warning = wm_kernel_warning(&report->result->kernels.items[i], true);
    if (warning)
        wm_doc_add(report->doc, WM_BLOCK_PARAGRAPH, WM_STRONG("Warning") ": %s.",
                   wm_sentence_words(report, warning));
}

void wm_add_finding(wm_report *report)
{
    const wm_result *result = report->result;
    add_reservations(report);
    if (result->is_sweep) {
        add_best(report);
        if (!report->ranked.count)
            return;
        wm_add_why(report);
        const wm_kernel_result *best = report->ranked.items[0];
        const char *opening = wm_doc_printf(report->doc, "With %s,", wm_kernel_label(report, best));
        wm_add_worst_line(report, best, 1, opening);
    } else if (result->kernels.count) {
        if (report->incomplete.count)
            add_incomplete_warning(report);
        wm_add_worst_line(report, result->kernels.items, result->kernels.count, "");
        add_time(report);
        wm_add_worst_kernel(report);
    } else {
        wm_doc_add(report->doc, WM_BLOCK_PARAGRAPH,
                   "There are " WM_STRONG("no launches") " to report.");
    }
}
