/* Finds each launch's partner in the baseline, and says what was compared. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/check/log_line.h"
#include "reports/check/regressions.h"
#include "reports/check/twins.h"
#include "reports/shell.h"

typedef struct {
    wm_judge *judge;
    const wm_result *baseline;
    wm_index symbols;
    WM_VECTOR(const wm_kernel_result *) latest; /* by symbol: its last partner, or NULL */
    uint32_t differences;
    uint64_t shared, removed; /* launches */
    wm_baseline_counts counts;
} baseline_test;

/* The place of its kernel's last partner. NULL without memory. */
static const wm_kernel_result **latest_of(baseline_test *test, const wm_entry_pair *pair)
{
    size_t number = 0;
    wm_index_key_text(&test->symbols, pair->entry[WM_AFTER]->config.name);
    if (!wm_index_find(&test->symbols, &number) ||
        (number == test->latest.count && !WM_PUSH(test->latest, NULL)))
        return NULL;
    return &test->latest.items[number];
}

/* A launch more than the baseline has is held to the same partner as the one before it, or else as
 * the first after it. A sweep's entries are in order of modelled time, which must decide nothing.
 */
static bool share_partners(baseline_test *test, wm_entry_pairs pairs)
{
    const size_t count = test->judge->result->is_sweep ? 0 : test->judge->result->kernels.count;
    for (size_t step = 0; step < 2 * count; step++) {
        wm_entry_pair *pair = &pairs.items[step < count ? step : 2 * count - 1 - step];
        const wm_kernel_result **latest = latest_of(test, pair);
        if (!latest)
            return false;
        if (pair->entry[WM_BEFORE])
            *latest = pair->entry[WM_BEFORE];
        pair->entry[WM_BEFORE] = *latest;
    }
    return true;
}

static bool is_one_function(const wm_entry_pair *pair, wm_arena *arena, bool *fits)
{
    const char *before = pair->entry[WM_BEFORE]->config.name;
    const char *after = pair->entry[WM_AFTER]->config.name;
    wm_name then, now;
    if (strcmp(before, after) == 0)
        return true;
    *fits = wm_name_parse(before, arena, &then) && wm_name_parse(after, arena, &now);
    return *fits && wm_span_equal(wm_name_plain(&then), wm_name_plain(&now));
}

/* A pattern's kernel has the name of its file, so another name need not be another kernel. */
static bool has_mostly_same_text(const wm_line_pairs *lines)
{
    size_t same = 0;
    for (size_t i = 0; i < lines->count; i++)
        same += lines->items[i].kind == WM_MATCH_SAME && *lines->items[i].line[WM_AFTER]->code;
    return same && 2 * same >= lines->count;
}

static bool pair_lines(baseline_test *test, wm_entry_pair *pair, wm_arena *arena,
                       wm_line_pairs *lines)
{
    wm_judge *judge = test->judge;
    wm_document *doc = judge->doc;
    bool fits = wm_match_sites(test->baseline, judge->result, pair, arena, lines);
    if (!fits || !pair->entry[WM_BEFORE] || is_one_function(pair, arena, &fits))
        return fits;
    if (!has_mostly_same_text(lines)) {
        pair->entry[WM_BEFORE] = NULL;
        return fits && wm_match_sites(test->baseline, judge->result, pair, arena, lines);
    }
    wm_add_remark(judge, "other_name", true,
                  wm_doc_printf(doc, "the baseline's kernel %s is taken for %s, whose lines it has",
                                wm_doc_name(doc, pair->entry[WM_BEFORE]->config.name),
                                wm_kernel_name(&judge->report, &pair->entry[WM_AFTER]->config)));
    return fits;
}

static bool test_launch(baseline_test *test, wm_entry_pair *pair)
{
    wm_arena arena = {0};
    wm_line_pairs lines;
    const bool fits =
        pair_lines(test, pair, &arena, &lines) && wm_pair_twins_by_waste(&lines, &arena);
    if (fits) {
        const uint32_t differences =
            pair->entry[WM_BEFORE]
                ? wm_name_differences(test->judge, test->baseline, pair, test->differences)
                : 0;
        test->differences |= differences;
        test->shared += pair->entry[WM_BEFORE] != NULL;
        wm_find_regressions(test->judge, test->baseline, pair, &lines, differences, &test->counts);
    }
    wm_arena_free(&arena);
    return fits;
}

static const char *with_count(wm_document *doc, const char *words, uint64_t count, const char *what)
{
    return count ? wm_doc_printf(doc, "%s, %s %s", words, wm_doc_count(doc, count), what) : words;
}

static void add_tally(const baseline_test *test)
{
    wm_judge *judge = test->judge;
    wm_document *doc = judge->doc;
    const wm_baseline_counts *counts = &test->counts;
    const char *words = wm_doc_printf(
        doc, "finds %s; %s compared",
        counts->broken ? wm_doc_counted(doc, counts->broken, "regression") : "no regression",
        wm_doc_counted(doc, counts->compared, "site"));
    words = with_count(doc, words, counts->added, "new");
    words = with_count(doc, words, counts->improved, "better");
    words = with_count(doc, words, counts->waived, "waived");
    words = wm_doc_printf(doc, "%s; time is %scompared", words, counts->timed ? "" : "not ");
    wm_add_tally(judge, (wm_tally){wm_doc_printf(doc, "--baseline %s", judge->verdict->baseline),
                                   counts->compared + counts->added, counts->broken, counts->waived,
                                   NAN, words});
}

static const char *update_command(wm_judge *judge)
{
    static const char in_general[] = "warpmem analyze WORKLOAD [OPTION...] -o BASELINE.json";
    const wm_result *result = judge->result;
    const char *path = judge->verdict->baseline;
    if (!result->arguments.count || result->part_count)
        return in_general;
    wm_buffer command = {0};
    wm_shell_line line =
        wm_shell_command(&command, INT32_MAX, result->arguments.items, result->arguments.count);
    if (strcmp(wm_format_for_path(path), "json") != 0)
        wm_shell_word(&line, "--format=json");
    wm_shell_word(&line, "-o");
    wm_shell_word(&line, path);
    const char *words = wm_doc_take(judge->doc, &command);
    /* A command that had to be changed for a log would no longer be the right one. */
    wm_buffer logged = {0};
    wm_add_log_text(&logged, words);
    return strcmp(wm_doc_take(judge->doc, &logged), words) == 0 ? words : in_general;
}

static void conclude(const baseline_test *test)
{
    wm_judge *judge = test->judge;
    wm_document *doc = judge->doc;
    if (test->removed)
        wm_add_remark(
            judge, "not_run", false,
            wm_doc_printf(doc, "the baseline has %s that this result does not",
                          wm_doc_counted(doc, test->removed,
                                         test->baseline->is_sweep ? "configuration" : "launch")));
    if (wm_result_is_partial(test->baseline))
        wm_add_remark(judge, "partial_baseline", true,
                      "the baseline is partial, so what it lacks looks like a regression");
    if (test->counts.timed && strcmp(test->baseline->version, judge->result->version) != 0)
        wm_add_remark(judge, "other_version", true,
                      wm_doc_printf(doc, "the baseline is from warpmem %s, whose model may differ",
                                    wm_term_words(&judge->report, test->baseline->version)));
    add_tally(test);
    if (test->counts.broken || test->counts.improved || test->differences)
        judge->verdict->update_command = update_command(judge);
}

static wm_status refuse_stranger(wm_judge *judge, const wm_result *baseline, wm_error *err)
{
    wm_document *doc = judge->doc;
    const char *first =
        baseline->kernels.count ? wm_doc_name(doc, baseline->kernels.items[0].config.name) : "";
    return wm_refuse_with_words(
        err, WM_ERR_INPUT,
        wm_doc_printf(doc,
                      "the baseline %s shares no kernel%s with this result, so nothing would be "
                      "compared; its first is %s, and here it is %s",
                      wm_option_words(doc, judge->verdict->baseline),
                      baseline->is_sweep || judge->result->is_sweep ? " and configuration" : "",
                      *first ? first : "missing",
                      wm_kernel_name(&judge->report, &judge->result->kernels.items[0].config)));
}

wm_status wm_judge_baseline(wm_judge *judge, const wm_result *baseline, wm_error *err)
{
    /* A sampled count that lacked a tolerance would pass whatever it is. */
    if ((wm_result_is_sampled(judge->result) || wm_result_is_sampled(baseline)) &&
        !wm_policy_has_general_tolerance(judge->policy))
        return wm_fail(err, WM_ERR_USAGE,
                       "%s is sampled, so it gates only with a tolerance for all keys; add "
                       "--tolerance 3%%, or replay in full",
                       wm_result_is_sampled(baseline) ? "the baseline" : "the result");
    baseline_test test = {.judge = judge, .baseline = baseline};
    wm_arena arena = {0};
    wm_entry_pairs pairs;
    bool fits =
        wm_match_entries(baseline, judge->result, &arena, &pairs) && share_partners(&test, pairs);
    for (size_t i = 0; fits && i < pairs.count; i++) {
        if (pairs.items[i].entry[WM_AFTER])
            fits = test_launch(&test, &pairs.items[i]);
        else
            test.removed++;
    }
    wm_arena_free(&arena);
    wm_index_free(&test.symbols);
    free(test.latest.items);
    if (!fits)
        return wm_fail_memory(err);
    if (!test.shared)
        return refuse_stranger(judge, baseline, err);
    conclude(&test);
    return WM_OK;
}
