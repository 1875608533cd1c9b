/* One instruction, known or not. */
#include "base/hash.h"
#include "gen/ptx/parse/lines.h"
#include "gen/ptx/parse/scope.h"

enum { LONGEST_MNEMONIC = 255 };

/* Instructions that are spelled alike share their names and modifiers. */
typedef struct wm_ptx_mnemonic {
    wm_ptx_instr named;
    UT_hash_handle hh;
} mnemonic;

void wm_ptx_forget_mnemonics(wm_ptx_parser *p)
{
    HASH_CLEAR(hh, p->mnemonics);
}

static const mnemonic *intern(wm_ptx_parser *p, wm_span text)
{
    mnemonic *found = NULL;
    HASH_FIND(hh, p->mnemonics, text.start, (uint32_t)text.length, found);
    if (found)
        return found;
    found = wm_arena_alloc(&p->scratch, 1, sizeof *found);
    if (!found || !wm_ptx_name_instr(&found->named, text, &p->module->arena))
        return NULL;
    HASH_ADD_KEYPTR(hh, p->mnemonics, found->named.mnemonic, (uint32_t)text.length, found);
    return WM_HASH_ADDED(found) ? found : NULL;
}

/* mnemonic: WORD DIRECTIVE*, since a space may come before a modifier. NULL on failure. */
static const mnemonic *read_mnemonic(wm_ptx_parser *p)
{
    char text[LONGEST_MNEMONIC];
    size_t length = 0;
    if (p->token.kind != WM_PTX_TOKEN_WORD || strchr("%$_", *p->token.text.start)) {
        wm_ptx_expected(p, "an instruction, a label, a declaration or '}'");
        return NULL;
    }
    do {
        const wm_ptx_token piece = wm_ptx_advance(p);
        if (piece.text.length > sizeof text - length) {
            wm_ptx_reject(p, piece.line, "an instruction's name can have at most %d characters",
                          LONGEST_MNEMONIC);
            return NULL;
        }
        memcpy(text + length, piece.text.start, piece.text.length);
        length += piece.text.length;
    } while (p->token.kind == WM_PTX_TOKEN_DIRECTIVE);
    const mnemonic *found = intern(p, (wm_span){text, length});
    wm_ptx_allocated(p, found);
    return found;
}

/* guard: ("@" "!"? NAME)? */
static wm_ptx_operand read_guard(wm_ptx_parser *p)
{
    if (!wm_ptx_accept(p, "@"))
        return (wm_ptx_operand){0};
    const bool negated = wm_ptx_accept(p, "!");
    const wm_ptx_token name = wm_ptx_expect_kind(p, WM_PTX_TOKEN_WORD, "a predicate register");
    wm_ptx_operand guard = wm_ptx_look_up(p, name);
    if (!p->failed &&
        (guard.kind != WM_PTX_REGISTER || p->registers.items[guard.index] != WM_PTX_PRED))
        wm_ptx_reject(p, name.line,
                      "expected a declared predicate register after '@', found '%.*s'",
                      WM_SPAN_ARGS(name.text));
    guard.negated = negated;
    return guard;
}

static bool reads_first_register(const wm_ptx_instr *instr)
{
    if (wm_ptx_is_any(instr, "bra brx nanosleep pmevent setmaxnreg stackrestore"))
        return true;
    if (wm_ptx_is(instr, "bar") || wm_ptx_is(instr, "barrier"))
        return !wm_ptx_has(instr, "red");
    return wm_ptx_is(instr, "tcgen05") && wm_ptx_has(instr, "dealloc");
}

/* Throughout PTX a destination comes first, and one in memory is in brackets. So an instruction
 * that we do not know is taken to write its first operand if it can, which also is the safe guess:
 * the register's value becomes unknown. */
static bool has_result(const wm_ptx_instr *instr)
{
    if (!instr->operand_count)
        return false;
    const wm_ptx_operand_kind kind = instr->operands[0].kind;
    if (wm_ptx_is(instr, "call"))
        return kind == WM_PTX_LIST;
    const bool can_be_written = kind == WM_PTX_REGISTER || kind == WM_PTX_NOTHING ||
                                kind == WM_PTX_VECTOR || kind == WM_PTX_PAIR;
    return can_be_written && !reads_first_register(instr);
}

/* A name with % that was not declared is taken for a special register, which cannot be written. */
static void check_destination(wm_ptx_parser *p, const wm_ptx_instr *instr)
{
    if (!instr->operand_count || wm_ptx_is(instr, "call") || reads_first_register(instr))
        return;
    for (uint32_t i = 0; i < wm_ptx_part_count(instr->operands); i++) {
        const wm_ptx_operand *part = wm_ptx_part(instr->operands, i);
        if (part->kind == WM_PTX_LABEL && *part->name == '%')
            wm_ptx_reject(p, instr->line, "'%.*s' is written, but no .reg declares it",
                          WM_SPAN_ARGS(((wm_span){part->name, part->count})));
    }
}

/* ld and st may name an array's element without brackets around it: a[1]. */
static void bracket_element(wm_ptx_parser *p, const wm_ptx_instr *instr)
{
    const bool is_load = wm_ptx_is(instr, "ld");
    if (instr->operand_count < 2 || !(is_load || wm_ptx_is(instr, "st")))
        return;
    wm_ptx_operand *place = &instr->operands[is_load];
    if (place->kind != WM_PTX_VARIABLE)
        return;
    wm_ptx_operand *base = wm_arena_alloc(&p->module->arena, 1, sizeof *base);
    if (!wm_ptx_allocated(p, base) || !base)
        return;
    *base = (wm_ptx_operand){.kind = WM_PTX_VARIABLE, .index = place->index};
    *place =
        (wm_ptx_operand){.kind = WM_PTX_ADDRESS, .count = 1, .bits = place->bits, .items = base};
}

/* instruction: guard mnemonic (operand ("," operand)*)? ";" */
void wm_ptx_read_instruction(wm_ptx_parser *p)
{
    const uint32_t line = p->token.line;
    const wm_ptx_operand guard = read_guard(p);
    const mnemonic *name = read_mnemonic(p);
    if (!name)
        return;
    wm_ptx_instr instr = name->named;
    instr.guard = guard;
    instr.line = line;
    instr.flags = p->next_flags;
    p->next_flags = 0;
    instr.location = p->lines->frame;
    if (!wm_ptx_at(p, ";")) {
        const wm_ptx_operand list = wm_ptx_read_list(
            p, WM_PTX_NOTHING,
            wm_ptx_is(&instr, "call") ? wm_ptx_read_call_operand : wm_ptx_read_operand);
        instr.operands = list.items;
        instr.operand_count = list.count;
    }
    if (!wm_ptx_accept(p, ";"))
        wm_ptx_expected(p, "',' or ';'");
    instr.has_result = has_result(&instr);
    check_destination(p, &instr);
    bracket_element(p, &instr);
    wm_ptx_allocated(p, WM_PUSH(p->instrs, instr));
}
