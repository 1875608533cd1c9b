/* Pairs the sites of two entries. Line numbers only put lines in order. */
#include <stdlib.h>
#include <string.h>

#include "result/match.h"
#include "result/source_code.h"

typedef struct {
    wm_access_line *items;
    size_t count;
} line_list;

typedef struct {
    line_list lines[WM_SIDE_COUNT];
    wm_side lacks_text; /* in a pass by id, the side whose lines must have none */
} site_matcher;

const char *wm_lasting_array_name(const wm_site_result *site)
{
    return site->array[0] == '0' && site->array[1] == 'x' ? "" : site->array;
}

static void add_access_to_key(wm_index *key, const wm_site_result *site)
{
    wm_index_key_text(key, wm_lasting_array_name(site));
    wm_index_key_number(key, site->space);
    wm_index_key_number(key, site->op);
}

static int compare_places(const void *left, const void *right)
{
    const wm_site_result *a = ((const wm_access_line *)left)->sites[0];
    const wm_site_result *b = ((const wm_access_line *)right)->sites[0];
    const int files = strcmp(wm_file_name(a->file), wm_file_name(b->file));
    if (files)
        return files;
    return a->line != b->line ? WM_COMPARE(a->line, b->line) : WM_COMPARE(a, b);
}

/* Gives each site the number of its line, and counts each line's sites. */
static bool number_lines(const wm_kernel_result *entry, size_t *line_of, line_list *lines)
{
    wm_index index = {0};
    bool fits = true;
    for (size_t i = 0; i < entry->site_count && fits; i++) {
        const wm_site_result *site = &entry->sites[i];
        add_access_to_key(&index, site);
        wm_index_key_text(&index, site->array);
        wm_index_key_text(&index, site->file);
        wm_index_key_number(&index, site->line);
        wm_index_key_number(&index, site->line ? 0 : i);
        fits = wm_index_find(&index, &line_of[i]);
        if (fits)
            lines->items[line_of[i]].site_count++;
    }
    lines->count = index.count;
    wm_index_free(&index);
    return fits;
}

static bool start_line(wm_access_line *line, const wm_site_result *site, wm_arena *arena)
{
    wm_buffer code = {0};
    wm_add_bare_code(&code, site->file, site->text);
    line->code = wm_buffer_finish(&code, arena);
    line->sites = wm_arena_alloc(arena, line->site_count, sizeof *line->sites);
    line->site_count = 0;
    return line->code && line->sites;
}

static bool gather_lines(const wm_gpu_result *gpu, const wm_kernel_result *entry, wm_arena *arena,
                         line_list *lines)
{
    if (!entry || !entry->site_count)
        return true;
    size_t *line_of = wm_arena_alloc(arena, entry->site_count, sizeof *line_of);
    lines->items = wm_arena_alloc(arena, entry->site_count, sizeof *lines->items);
    if (!line_of || !lines->items || !number_lines(entry, line_of, lines))
        return false;
    for (size_t i = 0; i < entry->site_count; i++) {
        const wm_site_result *site = &entry->sites[i];
        wm_access_line *line = &lines->items[line_of[i]];
        if (!line->sites && !start_line(line, site, arena))
            return false;
        line->sites[line->site_count++] = site;
        const wm_figures figures = wm_site_figures(gpu, site);
        wm_figures_add(&line->figures, &figures);
    }
    qsort(lines->items, lines->count, sizeof *lines->items, compare_places);
    return true;
}

static const wm_access_line *line_at(const void *matcher, wm_side side, size_t item)
{
    return &((const site_matcher *)matcher)->lines[side].items[item];
}

static bool by_access(const void *matcher, wm_side side, size_t item, wm_index *key)
{
    add_access_to_key(key, line_at(matcher, side, item)->sites[0]);
    return true;
}

static bool by_text(const void *matcher, wm_side side, size_t item, wm_index *key)
{
    const char *code = line_at(matcher, side, item)->code;
    if (!*code)
        return false;
    wm_index_key_text(key, code);
    return by_access(matcher, side, item, key);
}

static bool by_id(const void *matcher, wm_side side, size_t item, wm_index *key)
{
    const wm_access_line *line = line_at(matcher, side, item);
    if (side == ((const site_matcher *)matcher)->lacks_text && *line->code)
        return false;
    wm_index_key_text(key, line->sites[0]->id);
    return by_access(matcher, side, item, key);
}

/* Starts a pair for each line after, and marks those that have a partner by now as the same. */
static bool pair_unedited(site_matcher *matcher, wm_pairing *pairing, wm_line_pairs *pairs)
{
    bool fits = wm_pairing_pass(pairing, by_text, matcher, WM_PAIR_IN_ORDER);
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++) {
        matcher->lacks_text = side;
        fits = fits && wm_pairing_pass(pairing, by_id, matcher, WM_PAIR_IN_ORDER);
    }
    for (size_t i = 0; i < pairing->count[WM_AFTER]; i++)
        pairs->items[pairs->count++] = (wm_line_pair){
            .kind = pairing->partner[WM_AFTER][i] == WM_UNPAIRED ? WM_MATCH_ADDED : WM_MATCH_SAME,
            .line[WM_AFTER] = line_at(matcher, WM_AFTER, i)};
    return fits;
}

bool wm_match_sites(const wm_result *before, const wm_result *after, const wm_entry_pair *entries,
                    wm_arena *arena, wm_line_pairs *pairs)
{
    site_matcher matcher = {0};
    wm_pairing pairing;
    line_list *lines = matcher.lines;
    if (!gather_lines(&before->gpu, entries->entry[WM_BEFORE], arena, &lines[WM_BEFORE]) ||
        !gather_lines(&after->gpu, entries->entry[WM_AFTER], arena, &lines[WM_AFTER]) ||
        !wm_pairing_start(&pairing, lines[WM_BEFORE].count, lines[WM_AFTER].count, arena))
        return false;
    const size_t most = lines[WM_BEFORE].count + lines[WM_AFTER].count;
    *pairs = (wm_line_pairs){.items = wm_arena_alloc(arena, most + 1, sizeof *pairs->items)};
    if (!pairs->items || !pair_unedited(&matcher, &pairing, pairs) ||
        !wm_pairing_pass(&pairing, by_access, &matcher, WM_PAIR_IN_ORDER))
        return false;
    for (size_t i = 0; i < lines[WM_BEFORE].count; i++) {
        const size_t partner = pairing.partner[WM_BEFORE][i];
        wm_line_pair *pair = &pairs->items[partner == WM_UNPAIRED ? pairs->count++ : partner];
        pair->line[WM_BEFORE] = line_at(&matcher, WM_BEFORE, i);
        if (partner == WM_UNPAIRED)
            pair->kind = WM_MATCH_REMOVED;
        else if (pair->kind == WM_MATCH_ADDED)
            pair->kind = WM_MATCH_EDITED;
    }
    return true;
}
