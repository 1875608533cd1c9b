#include "gen/pattern/types.h"

#define AS_TYPE(id, its_kind, its_name, ir, size) \
    {.kind = WM_TYPE_##its_kind, .name = (its_name), .held_as = WM_##ir, .bytes = (size)},
static const wm_ctype basic_types[WM_C_COUNT] = {WM_BASIC_TYPES(AS_TYPE)};

const wm_ctype *wm_basic_type(wm_basic basic)
{
    return &basic_types[basic];
}

const wm_ctype *wm_type_held_as(wm_type type)
{
    _Static_assert(WM_C_DOUBLE - WM_C_CHAR == WM_F64 - WM_S8, "both lists have one order");
    return &basic_types[WM_C_CHAR + type];
}

const wm_ctype *wm_innermost_type(const wm_ctype *type)
{
    while (type->kind == WM_TYPE_ARRAY || type->kind == WM_TYPE_VECTOR)
        type = type->element;
    return type;
}

const wm_ctype *wm_promoted_type(const wm_ctype *type, const wm_ctype *least)
{
    return wm_is_integer(type) && type->bytes < least->bytes ? least : type;
}

const wm_ctype *wm_common_type(const wm_ctype *a, const wm_ctype *b)
{
    if (a->kind != b->kind)
        return a->kind > b->kind ? a : b;
    /* wm_type lists narrow before wide and signed before unsigned, which is C's order too. */
    return a->held_as >= b->held_as ? a : b;
}
