#include "reports/advice/suggestion.h"

#include <string.h>

enum { TITLE_WIDTH = 160, TEXT_WIDTH = 1000, MOST_CODE_LINES = 200, MOST_NAMED = 4 };

/* The earlier or later suggestion that has this edit and none of another kind or tile. */
static size_t suggestion_with(const wm_advice *advice, size_t whole, const wm_edit *edit)
{
    size_t found = whole;
    for (size_t i = 0; i < advice->suggestion_count; i++) {
        const wm_suggestion_result *other = &advice->suggestions[i];
        for (size_t e = 0; e < other->edit_count; e++)
            if (other->edit_count < advice->suggestions[found].edit_count &&
                strcmp(other->edits[e].title, edit->title) == 0)
                found = i;
    }
    return found;
}

/* "2 and 3" if it only joins other suggestions, or else NULL. */
static const char *joined_numbers(wm_document *doc, const wm_advice *advice, size_t index)
{
    const wm_suggestion_result *whole = &advice->suggestions[index];
    wm_series numbers = {.limit = SIZE_MAX};
    for (size_t other = 0; other < advice->suggestion_count; other++) {
        bool is_part = false;
        for (size_t e = 0; e < whole->edit_count && other != index; e++)
            is_part |= suggestion_with(advice, index, &whole->edits[e]) == other;
        if (is_part)
            wm_series_add_text(doc, &numbers, wm_doc_count(doc, other + 1));
    }
    return numbers.count ? wm_series_text(doc, &numbers) : NULL;
}

/* Where the title has its array's name, as its last word of that spelling; or NULL. */
static const char *name_in_title(const wm_edit *edit)
{
    const size_t length = strlen(edit->array);
    const char *found = NULL;
    for (const char *at = edit->title; length && (at = strchr(at, ' ')); at++)
        if (strncmp(at + 1, edit->array, length) == 0 && (!at[1 + length] || at[1 + length] == ' '))
            found = at + 1;
    return found;
}

static bool differ_only_in_name(const wm_edit *a, const wm_edit *b)
{
    const char *in_a = name_in_title(a), *in_b = name_in_title(b);
    return in_a && in_b && in_a - a->title == in_b - b->title &&
           strncmp(a->title, b->title, (size_t)(in_a - a->title)) == 0 &&
           strcmp(in_a + strlen(a->array), in_b + strlen(b->array)) == 0;
}

/* "pad the rows of a and b from 1001 to 1024 elements" */
static const char *common_title(wm_document *doc, const wm_edit *edits, size_t count)
{
    const char *name = name_in_title(edits), *title = edits->title;
    wm_series names = {.limit = MOST_NAMED};
    for (size_t i = 0; name && i < count; i++)
        wm_series_add_text(doc, &names, edits[i].array);
    if (name)
        title = wm_doc_printf(doc, "%.*s%s%s", (int)(name - title), title,
                              wm_series_text(doc, &names), name + strlen(edits->array));
    return wm_doc_words(doc, title, TITLE_WIDTH, WM_CUT_END);
}

const char *wm_suggestion_title(wm_document *doc, const wm_advice *advice, size_t index)
{
    const wm_suggestion_result *suggestion = &advice->suggestions[index];
    const char *numbers = joined_numbers(doc, advice, index);
    if (numbers)
        return wm_doc_printf(doc, "make changes %s together", numbers);
    const wm_edit *edits = suggestion->edits;
    wm_series titles = {.limit = MOST_NAMED};
    for (size_t first = 0, end = 0; first < suggestion->edit_count; first = end) {
        do
            end++;
        while (end < suggestion->edit_count && differ_only_in_name(&edits[first], &edits[end]));
        wm_series_add_text(doc, &titles, common_title(doc, &edits[first], end - first));
    }
    return wm_series_text(doc, &titles);
}

const char *wm_speedup_words(wm_document *doc, const wm_outcome *before, const wm_outcome *after)
{
    return wm_doc_printf(doc, "%s times as fast",
                         wm_doc_decimal(doc, wm_ratio(before->time_ns, after->time_ns), 2));
}

static void add_code_lines(wm_document *doc, wm_buffer *out, const char *code)
{
    for (size_t lines = 0; *code && lines < MOST_CODE_LINES; lines++) {
        const size_t length = strcspn(code, "\n");
        const char *line = wm_doc_printf(doc, "%.*s", (int)length, code);
        wm_buffer_printf(out, "%s%s", out->length ? "\n" : "",
                         wm_doc_words(doc, line, TEXT_WIDTH, WM_CUT_END));
        code += length + (code[length] == '\n');
    }
}

static void add_edits(wm_document *doc, const wm_suggestion_result *suggestion)
{
    wm_buffer code = {0};
    for (const wm_edit *edit = suggestion->edits; edit < suggestion->edits + suggestion->edit_count;
         edit++) {
        const bool repeats = edit > suggestion->edits && strcmp(edit->reason, edit[-1].reason) == 0;
        if (*edit->reason && !repeats)
            wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "%s",
                       wm_doc_words(doc, edit->reason, TEXT_WIDTH, WM_CUT_END));
        add_code_lines(doc, &code, edit->code);
        if (*edit->cute && !strstr(edit->code, edit->cute))
            add_code_lines(doc, &code, wm_doc_printf(doc, "// In CuTe: %s", edit->cute));
    }
    const char *lines = wm_doc_take(doc, &code);
    if (*lines)
        wm_doc_add(doc, WM_BLOCK_CODE, "%s", lines);
}

static void add_row(wm_document *doc, const char *name, const char *before, const char *after)
{
    wm_doc_row(doc);
    wm_doc_cell(doc, "Figure", WM_CELL_LABEL, name);
    wm_doc_cell(doc, "Before", WM_CELL_NUMBER, before);
    wm_doc_cell(doc, "After", WM_CELL_NUMBER, after);
}

/* The caches' traffic always wavers a little, so it is shown where the global requests change. */
static void add_figures(wm_report *report, const wm_outcome *before, const wm_outcome *after)
{
    wm_document *doc = report->doc;
    const bool global = before->global_sectors != after->global_sectors ||
                        !wm_dim3_equal(before->block, after->block);
    const struct {
        const char *name;
        uint64_t before, after;
        bool shown_if_same, shown;
    } rows[] = {
        {"Global requests", before->global_requests, after->global_requests, false, true},
        {"Global sectors", before->global_sectors, after->global_sectors, false, true},
        {"Sectors to and from L2", before->l2_sectors, after->l2_sectors, true, global},
        {"Sectors to and from DRAM", before->dram_sectors, after->dram_sectors, true, global},
        {"Shared wavefronts", before->shared_wavefronts, after->shared_wavefronts, false, true},
        {"Bank conflicts", before->shared_bank_conflicts, after->shared_bank_conflicts, false,
         true},
        {"Shared bytes a block", before->shared_bytes, after->shared_bytes, false, true},
        {"Warps an SM holds", before->warps_per_sm, after->warps_per_sm, false, true},
    };
    add_row(doc, "Time", wm_doc_time(doc, before->time_ns), wm_doc_time(doc, after->time_ns));
    for (size_t i = 0; i < WM_ARRAY_LEN(rows); i++)
        if (rows[i].shown && (rows[i].shown_if_same || rows[i].before != rows[i].after))
            add_row(doc, rows[i].name, wm_doc_count(doc, rows[i].before),
                    wm_doc_count(doc, rows[i].after));
    add_row(doc, "Bottleneck", wm_term_words(report, before->bottleneck),
            wm_term_words(report, after->bottleneck));
}

static const char *why_no_gain(wm_report *report, const wm_outcome *before, const wm_outcome *after)
{
    wm_document *doc = report->doc;
    const double margin = 1 + report->result->gpu.tie_percent / 100.0;
    if ((double)after->time_ns > (double)before->time_ns * margin)
        return wm_doc_printf(doc, "the launch would take %s",
                             wm_how_much_slower(doc, after->time_ns, before->time_ns));
    if (strcmp(before->bottleneck, "kernel launch") == 0)
        return "the launch is so small that starting it takes most of the time. A larger one may "
               "gain";
    const bool absorbed = after->global_sectors < before->global_sectors &&
                          (double)before->dram_sectors <= (double)after->dram_sectors * margin;
    return wm_doc_printf(doc, "%sthe launch is bound by %s",
                         absorbed ? "the caches already absorb the excess, and " : "",
                         wm_term_words(report, before->bottleneck));
}

void wm_add_suggestion(wm_report *report, const wm_advice *advice, size_t index)
{
    wm_document *doc = report->doc;
    const wm_suggestion_result *suggestion = &advice->suggestions[index];
    const wm_outcome *before = &advice->before, *after = &suggestion->after;
    const char *verdict =
        suggestion->gains
            ? wm_doc_printf(
                  doc, "That is %s, and saves %s.", wm_speedup_words(doc, before, after),
                  wm_doc_time(doc, before->time_ns - WM_MIN(after->time_ns, before->time_ns)))
            : wm_doc_printf(doc, "That removes waste, but would gain nothing: %s.",
                            why_no_gain(report, before, after));
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, WM_STRONG("Change %zu: %s.") " %s%s", index + 1,
               wm_suggestion_title(doc, advice, index), verdict,
               after->warps_per_sm < before->warps_per_sm
                   ? " It costs occupancy, which the time includes."
                   : "");
    if (!joined_numbers(doc, advice, index))
        add_edits(doc, suggestion);
    add_figures(report, before, after);
}
