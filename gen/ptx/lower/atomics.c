/* atom and red. */
#include "gen/ptx/lower/targets.h"

static bool find_kind(const wm_ptx_instr *instr, wm_atomic *kind)
{
    static const char *const names[] = {[WM_ATOMIC_ADD] = "add",
                                        [WM_ATOMIC_SUB] = "sub",
                                        [WM_ATOMIC_MIN] = "min",
                                        [WM_ATOMIC_MAX] = "max",
                                        [WM_ATOMIC_AND] = "and",
                                        [WM_ATOMIC_OR] = "or",
                                        [WM_ATOMIC_XOR] = "xor",
                                        [WM_ATOMIC_EXCHANGE] = "exch",
                                        [WM_ATOMIC_COMPARE_EXCHANGE] = "cas",
                                        [WM_ATOMIC_INCREMENT] = "inc",
                                        [WM_ATOMIC_DECREMENT] = "dec"};
    for (uint32_t i = 0; i < WM_ARRAY_LEN(names); i++)
        if (wm_ptx_has(instr, names[i])) {
            *kind = (wm_atomic)i;
            return true;
        }
    return false;
}

/* False for halves and 128-bit words, whose results stay unknown. */
static bool find_type(wm_ptx_type declared, uint32_t bytes, wm_type *type)
{
    if (declared == WM_PTX_F32 || declared == WM_PTX_F64)
        *type = declared == WM_PTX_F32 ? WM_F32 : WM_F64;
    else if (wm_ptx_type_is_float(declared) || bytes > sizeof(uint64_t))
        return false;
    else
        *type = (wm_type)(wm_ptx_word_type(bytes) - wm_ptx_type_is_signed(declared));
    return true;
}

static wm_reg request(wm_ptx_step *step, const wm_ptx_target *target, uint32_t width, wm_reg data)
{
    wm_builder *b = step->b;
    const wm_ptx_instr *instr = step->instr;
    const bool has_result = instr->has_result && !(instr->flags & WM_PTX_NO_RESULT);
    const wm_site site = {.op = WM_OP_ATOMIC,
                          .width = (uint8_t)width,
                          .flags = (has_result ? 0 : WM_SITE_NO_RESULT) |
                                   (instr->flags & WM_PTX_MERGES_LANES ? WM_SITE_MERGES_LANES : 0)};
    wm_ptx_check_bounds(step, target, width);
    if (!(instr->flags & WM_PTX_ONE_LANE))
        return wm_ptx_request(step, target, 0, site, data);
    const wm_reg token = wm_build_variable(b);
    const wm_label others = wm_build_label(b);
    wm_build_branch(b, wm_ptx_is_leader(step, wm_build_constant(b, UINT32_MAX)), false, others);
    wm_build_assign(b, token, wm_ptx_request(step, target, 0, site, data));
    wm_build_place_label(b, others);
    return token;
}

static void update_at(wm_ptx_step *step, const wm_ptx_target *target)
{
    const wm_ptx_instr *instr = step->instr;
    const wm_ptx_operand *operands = instr->operands + instr->has_result + 1;
    wm_ptx_change change = {0};
    if (!find_kind(instr, &change.kind) || target->space >= WM_PTX_CONST) {
        wm_ptx_refuse(step);
        return;
    }
    const bool compares = change.kind == WM_ATOMIC_COMPARE_EXCHANGE;
    const uint32_t least = instr->has_result + 2U + compares;
    const uint32_t bytes = wm_ptx_expect_operands(step, least, least + 1)
                               ? wm_ptx_element_bytes(step, &operands[compares])
                               : 0;
    if (!bytes || (instr->has_result && !wm_ptx_element_bytes(step, &instr->operands[0])))
        return;
    const wm_reg token = request(step, target, bytes * instr->vector,
                                 wm_ptx_await(step, &operands[compares], WM_REG_ZERO));
    if (!find_type(instr->types[0], bytes, &change.type)) {
        wm_ptx_write_unknown(step, target, bytes * instr->vector);
        return;
    }
    change.expected = compares ? wm_ptx_source(step, &operands[0], instr->types[0]) : WM_REG_ZERO;
    for (uint32_t i = 0; i < instr->vector; i++) {
        change.value = wm_ptx_source(step, wm_ptx_part(&operands[compares], i), instr->types[0]);
        const wm_reg old = wm_ptx_update(step, target, (uint64_t)i * bytes, change);
        if (instr->has_result)
            wm_ptx_result(step, wm_ptx_part(&instr->operands[0], i),
                          wm_build_after(step->b, old, token));
    }
}

void wm_ptx_atomic(wm_ptx_step *step)
{
    if (wm_ptx_expect_operands(step, step->instr->has_result + 2U, 5))
        wm_ptx_visit_targets(step, &step->instr->operands[step->instr->has_result], update_at);
}
