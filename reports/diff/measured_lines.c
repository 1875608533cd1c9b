/* Pairs our sites with the source page's rows. Those know neither arrays nor operations, and go by
 * line or by instruction, so our sites are first told in the same terms. */
#include "reports/diff/diff.h"
#include "result/source_code.h"

static bool is_on_source_page(const wm_site_result *site)
{
    return (site->space == WM_SPACE_GLOBAL || site->space == WM_SPACE_SHARED) && !site->bulk &&
           site->counts.transactions;
}

static wm_site_result as_on_source_page(const wm_gpu_result *gpu, const wm_site_result *site,
                                        bool by_line)
{
    const wm_figures figures = wm_site_figures(gpu, site);
    const bool is_global = site->space == WM_SPACE_GLOBAL;
    wm_site_result row = {.id = site->id,
                          .file = by_line ? site->file : "",
                          .text = by_line ? site->text : "",
                          .line = by_line ? site->line : 0,
                          .array = "",
                          .space = site->space,
                          .assumes_zeros = site->assumes_zeros};
    row.counts.transactions = is_global ? site->counts.sectors_moved : site->counts.transactions;
    row.counts.ideal_transactions =
        is_global ? figures.ideal_sectors : site->counts.ideal_transactions;
    return row;
}

/* Where a side has no text, a line is known by its file's name and its number. */
static bool name_by_place(wm_kernel_result *entry, wm_arena *arena)
{
    for (wm_site_result *site = entry->sites; site < entry->sites + entry->site_count; site++) {
        if (site->line)
            site->id = wm_arena_printf(arena, "%s:%u", wm_file_name(site->file), site->line);
        if (!site->id)
            return false;
    }
    return true;
}

/* Two rows that have only their space in common are not the same line. If no two have more, the
 * export is of other source, or by instruction where we have none, and no line is kept. */
static bool keep_sure_pairs(wm_line_pairs *lines, wm_arena *arena)
{
    wm_line_pairs kept = {.items = wm_arena_alloc(arena, 2 * lines->count, sizeof *kept.items)};
    bool some_same = false;
    for (size_t i = 0; kept.items && i < lines->count; i++) {
        wm_line_pair pair = lines->items[i];
        some_same |= pair.kind == WM_MATCH_SAME;
        if (pair.kind == WM_MATCH_EDITED) {
            kept.items[kept.count++] = (wm_line_pair){WM_MATCH_REMOVED, {pair.line[WM_BEFORE]}};
            pair = (wm_line_pair){WM_MATCH_ADDED, {NULL, pair.line[WM_AFTER]}};
        }
        kept.items[kept.count++] = pair;
    }
    *lines = some_same ? kept : (wm_line_pairs){0};
    return kept.items != NULL;
}

bool wm_match_measured_lines(wm_diff *diff, wm_diff_entry *entry)
{
    const wm_kernel_result *ours = entry->pair.entry[WM_BEFORE];
    const wm_kernel_result *theirs = entry->pair.entry[WM_AFTER];
    if (!ours || !theirs || !ours->site_count || !theirs->site_count)
        return true;
    wm_arena *arena = &diff->arena;
    wm_kernel_result rows[WM_SIDE_COUNT] = {
        {.sites = wm_arena_alloc(arena, ours->site_count, sizeof *ours->sites)},
        {.sites = wm_arena_copy(arena, theirs->sites, theirs->site_count, sizeof *theirs->sites),
         .site_count = theirs->site_count}};
    if (!rows[WM_BEFORE].sites || !rows[WM_AFTER].sites)
        return false;
    for (size_t i = 0; i < ours->site_count; i++)
        if (is_on_source_page(&ours->sites[i]))
            rows[WM_BEFORE].sites[rows[WM_BEFORE].site_count++] = as_on_source_page(
                &diff->result[WM_BEFORE]->gpu, &ours->sites[i], theirs->sites[0].line != 0);
    const wm_entry_pair pair = {{&rows[WM_BEFORE], &rows[WM_AFTER]}};
    return name_by_place(&rows[WM_BEFORE], arena) && name_by_place(&rows[WM_AFTER], arena) &&
           wm_match_sites(diff->result[WM_BEFORE], diff->result[WM_AFTER], &pair, arena,
                          &entry->lines) &&
           keep_sure_pairs(&entry->lines, arena);
}
