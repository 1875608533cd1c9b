/* Neighbouring accesses that become one. ptxas looks at aligned windows of two or four units. A
 * merged load is made where the first of its loads was, and a merged store where the last was. */
#include <stdlib.h>

#include "gen/ptx/assembler/passes.h"

enum { WIDEST = 16, MOST_UNITS = 4, MOST_PARTS = 8, WORD = 4 };

typedef struct {
    uint32_t term;
    uint64_t start;
    uint32_t bytes, unit; /* `bytes` is 0 for an access that never merges */
} window;

typedef struct {
    window window;
    uint32_t first, last; /* accesses */
    uint32_t units;       /* a bit for each that is used */
} group;

typedef struct {
    wm_ptx_editor *editor;
    const wm_ptx_accesses *accesses;
    uint32_t *next; /* for each access, the next in its group, or WM_NONE */
    group *groups;
    uint32_t group_count;
    wm_ptx_memo load_groups;                   /* by window, from 1 */
    uint32_t store_groups[WM_PTX_SPACE_COUNT]; /* the latest, from 1 */
} merger;

/* Bytes never merge, nor do 16-bit loads that also widen their values. */
static bool has_mergeable_parts(const wm_ptx_body *body, const wm_ptx_instr *instr)
{
    const uint32_t bytes = wm_ptx_element_bytes(instr);
    WM_PTX_FOR_EACH_WRITE (reg, instr)
        if (bytes < WORD && wm_ptx_register_bits(body, reg) != 8 * bytes)
            return false;
    return bytes > 1 && instr->spaces[0] <= WM_PTX_SHARED;
}

static window window_of(const merger *m, const wm_ptx_access *access)
{
    const uint32_t element = wm_ptx_element_bytes(access->instr);
    const uint32_t width = element * access->instr->vector;
    const uint32_t unit = WM_MAX(element, WM_MIN(width, WORD));
    const uint32_t bytes = WM_MIN(WM_MIN(MOST_UNITS * unit, WIDEST), access->alignment);
    if (width > bytes || unit == bytes || access->address.offset % width != 0 ||
        !has_mergeable_parts(m->editor->body, access->instr))
        return (window){0};
    return (window){access->address.term, access->address.offset / bytes * bytes, bytes, unit};
}

/* Where one of its parts lies in the window, in bytes. */
static uint32_t place_of(const window *w, const wm_ptx_access *access, uint32_t part)
{
    return (uint32_t)(access->address.offset - w->start) +
           part * wm_ptx_element_bytes(access->instr);
}

static uint32_t units_of(const window *w, const wm_ptx_access *access)
{
    uint32_t units = 0;
    for (uint32_t i = 0; i < access->instr->vector; i++)
        if (wm_ptx_part(wm_ptx_access_data(access->instr), i)->kind != WM_PTX_NOTHING)
            units |= 1U << place_of(w, access, i) / w->unit;
    return units;
}

static bool store_can_join(const group *g, const wm_ptx_access *first, const wm_ptx_access *store,
                           const window *w)
{
    return first->run == store->run && first->manner == store->manner &&
           first->instr->vector == store->instr->vector &&
           wm_ptx_element_bytes(first->instr) == wm_ptx_element_bytes(store->instr) &&
           g->window.term == w->term && g->window.start == w->start &&
           g->window.bytes == w->bytes && !(g->units & units_of(w, store));
}

static bool can_join(const merger *m, const group *g, const wm_ptx_access *access, const window *w)
{
    const wm_ptx_access *first = &m->accesses->list.items[g->first];
    if (access->instr->has_result)
        return wm_ptx_dominates(m->accesses->tree, first->block, access->block);
    return !wm_ptx_is_guarded(access->instr) && store_can_join(g, first, access, w);
}

static uint32_t *open_group(merger *m, const wm_ptx_access *access, const window *w)
{
    if (!access->instr->has_result)
        return &m->store_groups[access->instr->spaces[0]];
    const wm_ptx_memo_key key = {{w->term, w->start, w->bytes, w->unit, access->manner,
                                  access->contents, wm_ptx_element_bytes(access->instr)}};
    return wm_ptx_memo_at(&m->load_groups, key);
}

static void add_to_group(merger *m, uint32_t index)
{
    const wm_ptx_access *access = &m->accesses->list.items[index];
    const window w = window_of(m, access);
    uint32_t *open = open_group(m, access, &w);
    m->next[index] = WM_NONE;
    if (w.bytes && *open) {
        group *g = &m->groups[*open - 1];
        if (can_join(m, g, access, &w)) {
            m->next[g->last] = index;
            g->last = index;
            g->units |= units_of(&w, access);
            return;
        }
    }
    *open = 0;
    if (!w.bytes || wm_ptx_is_guarded(access->instr))
        return;
    m->groups[m->group_count++] = (group){w, index, index, units_of(&w, access)};
    *open = m->group_count;
}

/* The accesses of a group that lie in its window, or in one half of it. */
typedef struct {
    merger *m;
    window window;
    uint32_t first, last;
    wm_ptx_operand parts[MOST_PARTS];
} merged;

static const wm_ptx_access *member(const merged *all, uint32_t index)
{
    const wm_ptx_access *access = &all->m->accesses->list.items[index];
    return access->address.offset - all->window.start < all->window.bytes ? access : NULL;
}

/* A register stands in the merged access itself, if moving that cannot change its value. */
static void choose_parts(merged *all, const wm_ptx_access *access)
{
    wm_ptx_editor *editor = all->m->editor;
    const uint32_t bits = wm_ptx_type_bits(access->instr->types[0]);
    for (uint32_t i = 0; i < access->instr->vector; i++) {
        const wm_ptx_operand *own = wm_ptx_part(wm_ptx_access_data(access->instr), i);
        wm_ptx_operand *part = &all->parts[place_of(&all->window, access, i) / (bits / 8)];
        if (own->kind == WM_PTX_NOTHING || part->kind != WM_PTX_NOTHING)
            continue;
        const bool is_usable =
            wm_ptx_is_settled(editor->body, own) && wm_ptx_register_bits(editor->body, own) == bits;
        *part = is_usable ? *own : wm_ptx_edit_register(editor, wm_ptx_bits_type(bits));
    }
}

static void move_parts(const merged *all, const wm_ptx_access *access)
{
    const wm_ptx_instr *instr = access->instr;
    wm_ptx_edit_drop(all->m->editor, instr);
    for (uint32_t i = 0; i < instr->vector; i++) {
        const wm_ptx_operand own = *wm_ptx_part(wm_ptx_access_data(instr), i);
        const wm_ptx_operand part =
            all->parts[place_of(&all->window, access, i) / wm_ptx_element_bytes(instr)];
        if (own.kind == WM_PTX_NOTHING || (own.kind == WM_PTX_REGISTER && own.index == part.index))
            continue;
        if (instr->has_result)
            wm_ptx_edit_move(all->m->editor, instr, own, part, instr->types[0]);
        else
            wm_ptx_edit_move(all->m->editor, instr, part, own, instr->types[0]);
    }
}

static void put_merged(const merged *all, const wm_ptx_access *at)
{
    const uint32_t bytes = wm_ptx_element_bytes(at->instr);
    wm_ptx_instr wide =
        wm_ptx_edit_resized(all->m->editor, at->instr, all->window.start - at->address.offset,
                            all->parts, all->window.bytes / bytes, wm_ptx_bits_type(8 * bytes));
    wide.flags |= wide.has_result ? WM_PTX_MERGED : 0;
    wm_ptx_edit_put(all->m->editor, at->instr, wide);
}

static void merge_window(merger *m, const group *g, window w)
{
    merged all = {.m = m, .window = w, .first = WM_NONE, .last = WM_NONE};
    for (uint32_t i = g->first; i != WM_NONE; i = m->next[i])
        if (member(&all, i)) {
            all.first = WM_MIN(all.first, i);
            all.last = i;
        }
    if (all.first == all.last)
        return;
    const wm_ptx_access *list = m->accesses->list.items;
    for (uint32_t i = all.first; i != WM_NONE; i = m->next[i])
        if (member(&all, i))
            choose_parts(&all, &list[i]);
    if (list[all.first].instr->has_result)
        put_merged(&all, &list[all.first]);
    for (uint32_t i = all.first; i != WM_NONE; i = m->next[i])
        if (member(&all, i))
            move_parts(&all, &list[i]);
    if (!list[all.first].instr->has_result)
        put_merged(&all, &list[all.last]);
}

/* Three loads of four are enough for the whole window. Otherwise full halves merge. */
static void merge_group(merger *m, const group *g)
{
    const uint32_t units = g->window.bytes / g->window.unit;
    const bool is_load = m->accesses->list.items[g->first].instr->has_result;
    if (wm_count_bits(g->units) + (is_load && units == MOST_UNITS) >= units) {
        merge_window(m, g, g->window);
        return;
    }
    window half = g->window;
    half.bytes /= 2;
    for (uint32_t pairs = g->units; units == MOST_UNITS && pairs; pairs >>= 2) {
        if ((pairs & 3) == 3)
            merge_window(m, g, half);
        half.start += half.bytes;
    }
}

void wm_ptx_merge_accesses(wm_ptx_editor *editor, const wm_ptx_accesses *accesses)
{
    merger m = {.editor = editor, .accesses = accesses};
    m.next = calloc(accesses->list.count + 1, sizeof *m.next);
    m.groups = calloc(accesses->list.count + 1, sizeof *m.groups);
    const bool ok = m.next && m.groups;
    for (uint32_t i = 0; ok && i < accesses->list.count; i++)
        if (!accesses->list.items[i].is_gone)
            add_to_group(&m, i);
    for (uint32_t i = 0; ok && i < m.group_count; i++)
        merge_group(&m, &m.groups[i]);
    editor->failed |= !wm_ptx_memo_free(&m.load_groups) || !ok;
    free(m.next);
    free(m.groups);
}
