/* Instructions, and parts of vector loads, whose results nothing needs. */
#include <stdlib.h>

#include "gen/ptx/assembler/passes.h"

enum { MOST_PARTS = 8, WORD = 4 };

typedef struct {
    const wm_ptx_instr *instr;
    uint32_t earlier; /* the same register's definition before this one, from 1; or 0 */
} definition;

typedef struct {
    bool *needed;
    uint32_t *latest; /* for each register, among the definitions, from 1; or 0 */
    uint32_t *pending;
    size_t pending_count;
    WM_VECTOR(definition) definitions;
} search;

static void need(search *s, const wm_ptx_operand *reg)
{
    if (reg->kind == WM_PTX_REGISTER && !s->needed[reg->index]) {
        s->needed[reg->index] = true;
        s->pending[s->pending_count++] = reg->index;
    }
}

static void need_operand(search *s, const wm_ptx_operand *operand)
{
    need(s, operand);
    for (uint32_t i = 0; i < operand->count; i++)
        need_operand(s, &operand->items[i]);
}

/* That a guarded instruction may keep its results' old values does not make them needed. */
static void need_sources(search *s, const wm_ptx_instr *instr)
{
    need(s, &instr->guard);
    const bool skips_results = instr->has_result && !wm_ptx_is(instr, "wgmma");
    for (uint32_t i = skips_results; i < instr->operand_count; i++)
        need_operand(s, &instr->operands[i]);
}

static bool add_instr(search *s, const wm_ptx_instr *instr)
{
    if (!wm_ptx_is_removable(instr)) {
        need_sources(s, instr);
        return true;
    }
    WM_PTX_FOR_EACH_WRITE (reg, instr) {
        if (!WM_PUSH(s->definitions, (definition){instr, s->latest[reg->index]}))
            return false;
        s->latest[reg->index] = (uint32_t)s->definitions.count;
    }
    return true;
}

static bool run_search(search *s, const wm_ptx_body *body)
{
    WM_PTX_FOR_EACH_INSTR (instr, body)
        if (!add_instr(s, instr))
            return false;
    for (size_t i = 0; i < body->blocks.count; i++)
        need(s, &body->blocks.items[i].condition);
    while (s->pending_count > 0 && s->definitions.items) {
        const uint32_t reg = s->pending[--s->pending_count];
        for (uint32_t at = s->latest[reg]; at; at = s->definitions.items[at - 1].earlier)
            need_sources(s, s->definitions.items[at - 1].instr);
    }
    return true;
}

bool *wm_ptx_find_needed(const wm_ptx_body *body)
{
    const size_t count = body->registers.count + 1;
    search s = {.needed = calloc(count, sizeof *s.needed),
                .latest = calloc(count, sizeof *s.latest),
                .pending = calloc(count, sizeof *s.pending)};
    const bool ok = s.needed && s.latest && s.pending && run_search(&s, body);
    free(s.latest);
    free(s.pending);
    free(s.definitions.items);
    if (ok)
        return s.needed;
    free(s.needed);
    return NULL;
}

bool wm_ptx_has_needed_result(const wm_ptx_instr *instr, const bool *needed)
{
    WM_PTX_FOR_EACH_WRITE (reg, instr)
        if (needed[reg->index])
            return true;
    return false;
}

bool wm_ptx_is_dead(const wm_ptx_instr *instr, const bool *needed)
{
    return !wm_ptx_has_needed_result(instr, needed) && wm_ptx_is_removable(instr);
}

void wm_ptx_mark_dead(wm_ptx_editor *editor, const bool *needed)
{
    WM_PTX_FOR_EACH_INSTR (instr, editor->body)
        if (wm_ptx_is_dead(instr, needed) && !(instr->flags & WM_PTX_FREE))
            instr->flags |= WM_PTX_FREE | WM_PTX_UNUSED;
}

/* A vector load, some of whose parts are sinks. */
typedef struct {
    wm_ptx_editor *editor;
    const wm_ptx_instr *load;
    wm_ptx_operand parts[MOST_PARTS];
    uint32_t used; /* a bit for each part */
} narrowing;

static uint32_t used_of(const narrowing *n, uint32_t first, uint32_t count)
{
    return n->used >> first & (uint32_t)wm_low_bits(count);
}

/* It stays whole if more than half of its words are used. Only a lone 16-bit part is loaded with
 * less than a word. */
static bool stays_whole(const narrowing *n, uint32_t first, uint32_t count)
{
    const uint32_t bytes = wm_ptx_element_bytes(n->load);
    const uint32_t parts_a_word = WM_MAX(WORD / bytes, 1);
    if (count <= parts_a_word)
        return bytes != 2 || wm_count_bits(n->used) > 1 || count == 1;
    uint32_t used = 0;
    for (uint32_t part = first; part < first + count; part += parts_a_word)
        used += used_of(n, part, parts_a_word) ? parts_a_word : 0;
    return 2 * used > count;
}

static void load_parts(const narrowing *n, uint32_t first, uint32_t count)
{
    if (!used_of(n, first, count))
        return;
    if (stays_whole(n, first, count)) {
        wm_ptx_edit_put(n->editor, n->load,
                        wm_ptx_edit_resized(n->editor, n->load,
                                            (uint64_t)first * wm_ptx_element_bytes(n->load),
                                            n->parts + first, count, n->load->types[0]));
        return;
    }
    load_parts(n, first, count / 2);
    load_parts(n, first + count / 2, count / 2);
}

/* The second of two loads would find its address overwritten by the first. */
static bool overwrites_address(const wm_ptx_instr *load)
{
    const wm_ptx_operand *base = wm_ptx_access_address(load)->items;
    WM_PTX_FOR_EACH_WRITE (reg, load)
        if (base->kind == WM_PTX_REGISTER && base->index == reg->index)
            return true;
    return false;
}

static void narrow(wm_ptx_editor *editor, const wm_ptx_instr *load, const bool *needed)
{
    narrowing n = {.editor = editor, .load = load};
    wm_ptx_operand spare[MOST_PARTS] = {0};
    bool feeds_dead_code = false;
    for (uint32_t i = 0; i < load->vector; i++) {
        const wm_ptx_operand *part = wm_ptx_part(&load->operands[0], i);
        if (part->kind == WM_PTX_REGISTER && needed[part->index]) {
            n.parts[i] = *part;
            n.used |= 1U << i;
        } else if (part->kind == WM_PTX_REGISTER) {
            spare[i] = *part;
            feeds_dead_code |= editor->body->registers.items[part->index].use_count > 0;
        }
    }
    if (wm_count_bits(n.used) == load->vector)
        return;
    load_parts(&n, 0, load->vector);
    if (feeds_dead_code) { /* whose addresses are still checked */
        wm_ptx_instr rest =
            wm_ptx_edit_resized(editor, load, 0, spare, load->vector, load->types[0]);
        rest.flags |= WM_PTX_FREE;
        wm_ptx_edit_put(editor, load, rest);
    }
}

void wm_ptx_narrow_loads(wm_ptx_editor *editor, const bool *needed)
{
    WM_PTX_FOR_EACH_INSTR (instr, editor->body)
        if (instr->vector > 1 && instr->has_result && wm_ptx_is_plain_access(instr) &&
            instr->spaces[0] != WM_PTX_PARAM && !overwrites_address(instr))
            narrow(editor, instr, needed);
}
