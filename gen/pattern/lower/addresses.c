/* Finds the place that an expression names, and checks that it exists. */
#include <inttypes.h>
#include <stdio.h>

#include "gen/pattern/lower/lower.h"

static wm_lvalue locate(wm_lowering *l, const wm_node *node, bool checked);

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static wm_reg times(wm_lowering *l, wm_reg index, uint64_t factor)
{
    return wm_build_binary(l->b, WM_IR_MUL, WM_S64, index, wm_build_constant(l->b, factor));
}

static wm_reg widened(wm_lowering *l, wm_type from, wm_reg index)
{
    wm_build_for_free(l->b, true);
    const wm_reg wide = wm_build_convert(l->b, WM_S64, from, index);
    wm_build_for_free(l->b, false);
    return wide;
}

/* Moves the address on by `count` (64 bits) times `stride` bytes. */
static void advance(wm_lowering *l, wm_address *address, wm_reg count, uint64_t stride)
{
    uint64_t known = 0;
    if (wm_build_is_constant(l->b, count, &known)) {
        address->offset += known * stride;
    } else if (address->index == WM_REG_ZERO) {
        address->index = count;
        address->scale = stride;
    } else {
        const uint64_t scale = common_divisor(address->scale, stride);
        const wm_reg before = times(l, address->index, address->scale / scale);
        address->index =
            wm_build_binary(l->b, WM_IR_ADD, WM_S64, before, times(l, count, stride / scale));
        address->scale = scale;
    }
}

wm_place wm_emit_address(wm_lowering *l, wm_address address)
{
    return (wm_place){
        wm_emit_free(l, WM_IR_MUL, WM_S64, address.index, wm_build_constant(l->b, address.scale)),
        address.offset};
}

static wm_reg as_one_register(wm_lowering *l, wm_address address, uint64_t base)
{
    const wm_place place = wm_emit_address(l, address);
    return wm_emit_free(l, WM_IR_ADD, WM_S64, place.address,
                        wm_build_constant(l->b, place.offset + base));
}

static void check_index(wm_lowering *l, const wm_node *node, wm_reg index, uint64_t extent)
{
    const wm_node *base = node->in[0];
    uint32_t dimension = 1;
    for (; base->kind == WM_NODE_SUBSCRIPT; base = base->in[0])
        dimension++;
    const wm_symbol *root = node->array ? node->array : node->symbol;
    const char *name = base->kind == WM_NODE_MEMBER ? base->in[0]->type->members[base->number].name
                       : root                       ? root->name
                                                    : "array";
    char which[32] = "";
    if (dimension > 1 || node->type->kind == WM_TYPE_ARRAY)
        snprintf(which, sizeof which, "dimension %u of ", dimension);
    wm_build_check(l->b, node->in[1]->type->held_as, index, extent, WM_REG_ZERO,
                   wm_new_check(l, node->in[1]->position,
                                "index {} is outside %s'%s', which has %" PRIu64 " element%s\n"
                                "Guard the access with an if, or %s.",
                                which, name, extent, extent == 1 ? "" : "s",
                                extent > INT32_MAX
                                    ? "index it with a long, since an int cannot reach it all"
                                    : "make the array larger"));
}

/* An index as `varying + constant`, and their sum. */
typedef struct {
    wm_reg varying, whole;
    int64_t constant;
} split_index;

static split_index lower_index(wm_lowering *l, const wm_node *node)
{
    const bool adds =
        node->kind == WM_NODE_OPERATION && (node->opcode == WM_IR_ADD || node->opcode == WM_IR_SUB);
    if (!adds) {
        const wm_reg whole = wm_lower_number(l, node);
        return (split_index){whole, whole, 0};
    }
    const wm_type type = node->type->held_as;
    const wm_reg left = wm_lower_number(l, node->in[0]);
    const wm_reg right = wm_lower_number(l, node->in[1]);
    wm_emit_at(l, node->position);
    uint64_t bits = 0;
    if (!wm_build_is_constant(l->b, right, &bits)) {
        const wm_reg whole = wm_build_binary(l->b, node->opcode, type, left, right);
        return (split_index){whole, whole, 0};
    }
    bits = wm_extend(node->type->bytes == 4 ? WM_S32 : WM_S64, bits);
    return (split_index){left, wm_emit_free(l, node->opcode, type, left, right),
                         (int64_t)(node->opcode == WM_IR_SUB ? 0 - bits : bits)};
}

static void subscript_memory(wm_lowering *l, const wm_node *node, wm_address *address, bool checked)
{
    const uint64_t extent = wm_layout_of(l->setup, node->in[0]->type).extent;
    const uint64_t stride = wm_layout_of(l->setup, node->type).size.bytes;
    const wm_type type = node->in[1]->type->held_as;
    const split_index index = lower_index(l, node->in[1]);
    wm_emit_at(l, node->position);
    if (checked)
        check_index(l, node, index.whole, extent);
    /* Once the sum is known to be small, so is the varying part if it is read with a sign, even
     * where the sum wrapped round to get there. */
    enum { SMALL = 1 << 30 };
    if (checked && extent < SMALL && index.constant > -SMALL && index.constant < SMALL) {
        advance(l, address, widened(l, type == WM_U32 ? WM_S32 : type, index.varying), stride);
        address->offset += (uint64_t)index.constant * stride;
    } else {
        advance(l, address, widened(l, type, index.whole), stride);
    }
}

static void subscript_registers(wm_lowering *l, const wm_node *node, wm_lvalue *place)
{
    const uint64_t extent = wm_layout_of(l->setup, node->in[0]->type).extent;
    const uint64_t stride = wm_layout_of(l->setup, node->type).size.numbers;
    const wm_reg index = wm_lower_number(l, node->in[1]);
    check_index(l, node, index, extent);
    uint64_t known = 0;
    if (wm_build_is_constant(l->b, index, &known)) {
        known = wm_extend(node->in[1]->type->held_as, known);
        place->registers += known < extent ? known * stride : 0;
        return;
    }
    const wm_reg skipped =
        wm_emit_free(l, WM_IR_MUL, WM_U32, index, wm_build_constant(l->b, stride));
    place->pick = wm_emit_free(l, WM_IR_ADD, WM_U32, place->pick, skipped);
    place->pick_step = common_divisor(stride, place->pick_step);
    place->pick_most += (extent - 1) * stride;
}

/* `checked`: it is about to be followed, so the indices that it is made from must be in range. */
static wm_address pointer_address(wm_lowering *l, const wm_node *node, bool checked)
{
    if (node->kind == WM_NODE_ADDRESS)
        return locate(l, node->in[0], checked).address;
    if (node->kind == WM_NODE_CONVERT)
        return pointer_address(l, node->in[0], checked);
    if (node->kind != WM_NODE_POINTER_ADD)
        return (wm_address){.index = wm_lower_number(l, node), .scale = 1};
    wm_address address = pointer_address(l, node->in[0], false);
    const wm_reg given = wm_lower_number(l, node->in[1]);
    wm_emit_at(l, node->position);
    const wm_reg count = widened(l, node->in[1]->type->held_as, given);
    advance(l, &address,
            node->is_reversed ? wm_emit_free(l, WM_IR_SUB, WM_S64, WM_REG_ZERO, count) : count,
            wm_layout_of(l->setup, node->type->element).size.bytes);
    return address;
}

wm_reg wm_lower_pointer(wm_lowering *l, const wm_node *node)
{
    return as_one_register(l, pointer_address(l, node, false), 0);
}

static void check_pointer(wm_lowering *l, const wm_node *node, wm_address address)
{
    const wm_placed_array *array = &l->arrays[node->array->number];
    const wm_layout layout = wm_layout_of(l->setup, node->type);
    const uint64_t bytes = layout.size.bytes;
    wm_emit_at(l, node->position);
    if (bytes > address.safe_bytes)
        wm_build_check(l->b, WM_S64, as_one_register(l, address, 0),
                       bytes > array->bytes ? 0 : array->bytes - bytes + 1, WM_REG_ZERO,
                       wm_new_check(l, node->position,
                                    "an access of %" PRIu64 " bytes at byte {} is outside '%s', "
                                    "which has %" PRIu64 " bytes\n"
                                    "Guard the access with an if, or make the array larger.",
                                    bytes, node->array->name, array->bytes));
    const uint32_t width = wm_request_width(layout);
    if (!node->array->is_reinterpreted ||
        (address.scale | (array->address + address.offset)) % width == 0)
        return;
    const wm_reg excess =
        wm_emit_free(l, WM_IR_AND, WM_U64, as_one_register(l, address, array->address % width),
                     wm_build_constant(l->b, width - 1));
    wm_build_check(l->b, WM_U64, excess, 1, WM_REG_ZERO,
                   wm_new_check(l, node->position,
                                "a %u-byte access to '%s' is misaligned by {} bytes\n"
                                "A GPU faults on that. Keep the index, the padding and the "
                                "array's start to multiples of %u bytes.",
                                width, node->array->name, width));
}

static wm_lvalue locate(wm_lowering *l, const wm_node *node, bool checked)
{
    wm_lvalue place = {0};
    switch (node->kind) {
    case WM_NODE_ARRAY:
        break;
    case WM_NODE_VARIABLE:
        place.registers = l->variables[node->symbol->number];
        break;
    case WM_NODE_DEREFERENCE:
        place.address = pointer_address(l, node->in[0], checked);
        if (checked)
            check_pointer(l, node, place.address);
        break;
    case WM_NODE_SUBSCRIPT:
        place = locate(l, node->in[0], checked);
        if (node->array)
            subscript_memory(l, node, &place.address, checked);
        else
            subscript_registers(l, node, &place);
        break;
    case WM_NODE_MEMBER:
        place = locate(l, node->in[0], checked);
        const wm_distance member = wm_layout_of(l->setup, node->in[0]->type).members[node->number];
        if (node->array)
            place.address.offset += member.bytes;
        else
            place.registers += member.numbers;
        break;
    default:
        place.registers = wm_lower_value(l, node);
    }
    place.node = node;
    place.address.safe_bytes = checked ? wm_layout_of(l->setup, node->type).size.bytes : 0;
    return place;
}

wm_lvalue wm_lower_place(wm_lowering *l, const wm_node *node)
{
    return locate(l, node, true);
}
