/* Lines, messages, and the registers of values. */
#include <inttypes.h>
#include <string.h>

#include "gen/pattern/lower/lower.h"

enum { LARGEST_VALUE = 4096, MOST_WORK = 1 << 22 };

void wm_emit_at(wm_lowering *l, wm_position position)
{
    uint32_t *known = &l->locations[position.line];
    if (!*known) {
        const wm_location location = {l->file, wm_line_text(&l->setup->reporter, l->kept, position),
                                      position.line};
        *known = wm_build_location(l->b, location) + 1;
    }
    wm_build_at(l->b, *known - 1);
}

void wm_spend(wm_lowering *l, wm_position position, uint64_t work)
{
    l->work += work;
    if (l->work > MOST_WORK)
        wm_raise(&l->setup->reporter, WM_ERR_LIMIT, position,
                 "the pattern moves too many large values\n"
                 "Use loops, and declare large arrays local.");
}

size_t wm_leaf_count(wm_lowering *l, wm_position position, const wm_ctype *type)
{
    const wm_distance size = wm_layout_of(l->setup, type).size;
    if (size.bytes > LARGEST_VALUE)
        wm_raise(&l->setup->reporter, type->traits ? WM_ERR_LAUNCH : WM_ERR_INPUT, position,
                 "this value takes %" PRIu64 " bytes of registers, and the most is %d\n"
                 "Declare it global, shared or local, and access one part at a time.",
                 size.bytes, LARGEST_VALUE);
    wm_spend(l, position, size.numbers - 1);
    return size.numbers;
}

wm_reg *wm_new_value(wm_lowering *l, const wm_node *node)
{
    return wm_scratch(l->setup, wm_leaf_count(l, node->position, node->type), sizeof(wm_reg));
}

static wm_leaf *list_leaves(wm_lowering *l, const wm_node *node, const wm_ctype *type,
                            uint64_t offset, wm_leaf *next)
{
    if (!wm_is_compound(type)) {
        *next = (wm_leaf){type, offset};
        return next + 1;
    }
    wm_spend(l, node->position, 1);
    const wm_layout layout = wm_layout_of(l->setup, type);
    for (uint32_t i = 0; i < type->member_count; i++)
        next = list_leaves(l, node, type->members[i].type, offset + layout.members[i].bytes, next);
    for (uint64_t i = 0; i < layout.extent; i++)
        next = list_leaves(l, node, type->element, offset + layout.size.bytes / layout.extent * i,
                           next);
    return next;
}

const wm_leaf *wm_leaves(wm_lowering *l, const wm_node *node)
{
    wm_leaf *leaves =
        wm_scratch(l->setup, wm_leaf_count(l, node->position, node->type), sizeof *leaves);
    list_leaves(l, node, node->type, 0, leaves);
    return leaves;
}

wm_reg wm_emit_free(wm_lowering *l, wm_opcode op, wm_type type, wm_reg left, wm_reg right)
{
    wm_build_for_free(l->b, true);
    const wm_reg result = wm_build_binary(l->b, op, type, left, right);
    wm_build_for_free(l->b, false);
    return result;
}

wm_reg wm_emit_join(wm_lowering *l, const wm_reg *registers, size_t count)
{
    wm_reg joined = count ? registers[0] : WM_REG_ZERO;
    for (size_t i = 1; i < count; i++)
        joined = wm_emit_free(l, WM_IR_OR, WM_U64, joined, registers[i]);
    return joined;
}

const char *wm_refusal(wm_lowering *l, wm_position position, const char *what)
{
    return wm_message_for_later(&l->setup->reporter, l->kept, position,
                                "an address or a branch depends on %s, which is not computed\n"
                                "Work the value out with plain arithmetic, or read it from an "
                                "array whose contents are given.",
                                what);
}

wm_reg wm_emit_unknown(wm_lowering *l, wm_position position, const char *what, wm_reg after)
{
    const wm_reg in[3] = {after};
    wm_spend(l, position, 16); /* for the message's memory */
    return wm_build_opaque(l->b, WM_CLASS_INTEGER, 0, in, wm_refusal(l, position, what));
}

static const char *keep(wm_lowering *l, const char *text, size_t length)
{
    return wm_need(&l->setup->reporter, wm_arena_text(l->kept, text, length));
}

wm_check wm_new_check(wm_lowering *l, wm_position position, const char *format, ...)
{
    wm_diagnostic parts;
    va_list args;
    va_start(args, format);
    wm_diagnose(&parts, l->file, position, format, args);
    va_end(args);
    const char *value = strstr(parts.found, "{}");
    return (wm_check){
        .where = keep(l, parts.where, strlen(parts.where)),
        .before = keep(l, parts.found, value ? (size_t)(value - parts.found) : strlen(parts.found)),
        .after = value ? keep(l, value + 2, strlen(value + 2)) : NULL,
        .detail = keep(l, parts.detail, strlen(parts.detail))};
}
