#include "reports/check/twins.h"

#include <stdlib.h>

typedef struct {
    const wm_access_line *line;
    wm_line_pair *pair;
    wm_side side;
    size_t family; /* lines that cannot be told apart share one */
} twin;

typedef struct {
    twin *items;
    size_t count;
} twin_list;

static bool find_family(wm_index *families, twin *member, const char *code)
{
    const wm_site_result *site = member->line->sites[0];
    wm_index_key_text(families, wm_lasting_array_name(site));
    wm_index_key_number(families, site->space);
    wm_index_key_number(families, site->op);
    wm_index_key_text(families, code);
    return wm_index_find(families, &member->family);
}

/* A line whose text the other side lacks joins the edited ones. */
static bool sort_into_families(twin_list twins, wm_arena *arena)
{
    wm_index families = {0};
    uint8_t *sides = wm_arena_alloc(arena, twins.count + 1, sizeof *sides);
    bool fits = sides != NULL;
    for (twin *member = twins.items; member < twins.items + twins.count && fits; member++) {
        fits = find_family(&families, member, member->line->code);
        if (fits)
            sides[member->family] |= (uint8_t)(1U << member->side);
    }
    for (twin *member = twins.items; member < twins.items + twins.count && fits; member++)
        if (sides[member->family] != wm_low_bits(WM_SIDE_COUNT))
            fits = find_family(&families, member, "");
    wm_index_free(&families);
    return fits;
}

static double waste_of(const wm_access_line *line)
{
    const wm_site_counts *counts = &line->figures.counts;
    return wm_ratio(counts->transactions, WM_MAX(counts->ideal_transactions, 1));
}

static int by_family_then_worst(const void *left, const void *right)
{
    const twin *a = left, *b = right;
    const uint64_t a_moves = a->line->figures.counts.transactions;
    const uint64_t b_moves = b->line->figures.counts.transactions;
    if (a->family != b->family)
        return WM_COMPARE(a->family, b->family);
    if (a->side != b->side)
        return WM_COMPARE(a->side, b->side);
    if (waste_of(a->line) != waste_of(b->line))
        return WM_COMPARE(waste_of(b->line), waste_of(a->line));
    return a_moves != b_moves ? WM_COMPARE(b_moves, a_moves) : WM_COMPARE(a->pair, b->pair);
}

/* Sites with no text were paired by their ids, which do tell them apart. */
static bool is_paired_by_id(const wm_line_pair *pair)
{
    const wm_access_line *before = pair->line[WM_BEFORE], *after = pair->line[WM_AFTER];
    return pair->kind == WM_MATCH_SAME && before && after && (!*before->code || !*after->code);
}

bool wm_pair_twins_by_waste(wm_line_pairs *pairs, wm_arena *arena)
{
    twin_list twins = {wm_arena_alloc(arena, WM_SIDE_COUNT * pairs->count + 1, sizeof(twin)), 0};
    if (!twins.items)
        return false;
    for (wm_line_pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++)
        for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
            if (pair->line[side] && !is_paired_by_id(pair))
                twins.items[twins.count++] = (twin){pair->line[side], pair, side, 0};
    if (!sort_into_families(twins, arena))
        return false;
    qsort(twins.items, twins.count, sizeof *twins.items, by_family_then_worst);
    const twin *next = twins.items; /* the family's worst line before that has no partner yet */
    for (const twin *member = twins.items; member < twins.items + twins.count; member++) {
        if (next->family != member->family)
            next = member;
        if (member->side == WM_AFTER)
            member->pair->line[WM_BEFORE] = next->side == WM_BEFORE ? next++->line : NULL;
    }
    return true;
}
