/* The operands of instructions. */
#include "gen/ptx/parse/scope.h"

static void push(wm_ptx_parser *p, wm_ptx_operand operand)
{
    wm_ptx_allocated(p, WM_PUSH(p->operands, operand));
}

/* Moves the operands from `first` on off the stack and into the module. */
static wm_ptx_operand gather(wm_ptx_parser *p, wm_ptx_operand_kind kind, size_t first)
{
    const size_t count = p->operands.count - first;
    p->operands.count = first;
    if (p->failed)
        return (wm_ptx_operand){.kind = kind};
    wm_ptx_operand *items =
        wm_arena_copy(&p->module->arena, p->operands.items + first, count, sizeof *items);
    if (!wm_ptx_allocated(p, items))
        return (wm_ptx_operand){.kind = kind};
    for (size_t i = 0; i < count; i++)
        wm_ptx_settle_later(p, &items[i], kind == WM_PTX_NOTHING);
    return (wm_ptx_operand){.kind = kind, .count = (uint32_t)count, .items = items};
}

wm_ptx_operand wm_ptx_read_list(wm_ptx_parser *p, wm_ptx_operand_kind kind,
                                wm_ptx_operand (*read_item)(wm_ptx_parser *))
{
    const size_t first = p->operands.count;
    do
        push(p, read_item(p));
    while (wm_ptx_accept(p, ","));
    return gather(p, kind, first);
}

/* After an array's name and "[": constant "]" */
static uint64_t read_element_offset(wm_ptx_parser *p, const wm_ptx_variable *array)
{
    const uint64_t offset = wm_ptx_read_integer(p) * (wm_ptx_type_bytes(array->type));
    wm_ptx_expect(p, "]");
    return offset;
}

/* scalar: "_" | ("!" | "-")? NAME | NAME offset | NAME "[" constant "]" | constant */
static wm_ptx_operand read_scalar(wm_ptx_parser *p)
{
    if (wm_ptx_accept(p, "_"))
        return (wm_ptx_operand){0};
    bool negated = false;
    if (wm_ptx_at(p, "!") || wm_ptx_at(p, "-")) {
        wm_ptx_lexer ahead = p->lexer;
        const wm_ptx_token next = wm_ptx_lexer_next(&ahead);
        negated = next.kind == WM_PTX_TOKEN_WORD && !wm_ptx_spells(next.text, "WARP_SZ");
    }
    if (negated)
        wm_ptx_advance(p);
    if (!wm_ptx_at_name(p)) {
        if (p->token.kind != WM_PTX_TOKEN_NUMBER && p->token.kind != WM_PTX_TOKEN_WORD &&
            (p->token.text.length != 1 || !strchr("+-!~(", *p->token.text.start)))
            wm_ptx_expected(p, "an operand");
        return wm_ptx_read_constant(p);
    }
    wm_ptx_operand operand = wm_ptx_look_up(p, wm_ptx_advance(p));
    operand.negated = negated;
    if (operand.kind == WM_PTX_VARIABLE && wm_ptx_accept(p, "["))
        operand.bits = read_element_offset(p, &p->module->variables.items[operand.index]);
    else if (operand.kind == WM_PTX_VARIABLE || operand.kind == WM_PTX_LABEL)
        operand.bits = wm_ptx_read_offset(p);
    return operand;
}

static wm_ptx_operand read_vector_item(wm_ptx_parser *p)
{
    const wm_ptx_operand item = read_scalar(p);
    if (item.kind == WM_PTX_VECTOR)
        wm_ptx_reject(p, p->last_line, "expected a scalar inside { }, found a vector register");
    return item;
}

/* value: "{" scalar ("," scalar)* "}" | scalar */
static wm_ptx_operand read_value(wm_ptx_parser *p)
{
    if (!wm_ptx_accept(p, "{"))
        return read_scalar(p);
    const wm_ptx_operand vector = wm_ptx_read_list(p, WM_PTX_VECTOR, read_vector_item);
    wm_ptx_expect(p, "}");
    return vector;
}

/* After "[": (NAME offset | constant) ("," value)* "]" ".unified"? */
static wm_ptx_operand read_address(wm_ptx_parser *p)
{
    const size_t first = p->operands.count;
    wm_ptx_operand base = {.kind = WM_PTX_INTEGER};
    if (wm_ptx_at_name(p))
        base = wm_ptx_look_up(p, wm_ptx_advance(p));
    else
        base.bits = wm_ptx_read_integer(p);
    if (base.kind == WM_PTX_VECTOR)
        wm_ptx_reject(p, p->last_line, "expected an address, found a vector register");
    push(p, base);
    const uint64_t offset = wm_ptx_read_offset(p);
    while (wm_ptx_accept(p, ","))
        push(p, read_value(p));
    wm_ptx_expect(p, "]");
    wm_ptx_accept(p, ".unified");
    wm_ptx_operand address = gather(p, WM_PTX_ADDRESS, first);
    address.bits = offset;
    return address;
}

/* operand: "[" address | value ("|" scalar)? */
wm_ptx_operand wm_ptx_read_operand(wm_ptx_parser *p)
{
    if (wm_ptx_accept(p, "["))
        return read_address(p);
    const wm_ptx_operand value = read_value(p);
    if (!wm_ptx_accept(p, "|"))
        return value;
    const size_t first = p->operands.count;
    push(p, value);
    push(p, read_scalar(p));
    return gather(p, WM_PTX_PAIR, first);
}

/* call_operand: "(" (value ("," value)*)? ")" | scalar */
wm_ptx_operand wm_ptx_read_call_operand(wm_ptx_parser *p)
{
    if (!wm_ptx_accept(p, "("))
        return read_scalar(p);
    wm_ptx_operand list = {.kind = WM_PTX_LIST};
    if (!wm_ptx_at(p, ")"))
        list = wm_ptx_read_list(p, WM_PTX_LIST, read_value);
    wm_ptx_expect(p, ")");
    return list;
}
