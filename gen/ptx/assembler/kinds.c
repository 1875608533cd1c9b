#include "gen/ptx/assembler/kinds.h"

enum { WIDEST_ACCESS = 32 };

bool wm_ptx_only_computes(const wm_ptx_instr *instr)
{
    static const char names[] =
        "add mov fma mul mad shl shr and or xor not sub setp selp cvt cvta min max neg abs div rem "
        "mul24 mad24 sad popc clz bfind fns brev bfe bfi szext bmsk dp4a dp2a lop3 shf prmt cnot "
        "set slct testp copysign rcp sqrt rsqrt sin cos lg2 ex2 tanh isspacep";
    return instr->has_result && wm_ptx_is_any(instr, names) && !wm_ptx_has(instr, "cc");
}

static bool is_ordered(const wm_ptx_instr *instr)
{
    for (uint32_t i = 0; i < instr->modifier_count; i++)
        if (wm_ptx_among(instr->modifiers[i], "volatile relaxed acquire release mmio async bulk"))
            return true;
    return false;
}

static bool is_load(const wm_ptx_instr *instr)
{
    return wm_ptx_is_any(instr, "ld ldu ldmatrix");
}

static bool multiplies_matrices(const wm_ptx_instr *instr)
{
    return wm_ptx_is_any(instr, "mma movmatrix") ||
           (wm_ptx_is(instr, "wmma") && wm_ptx_has(instr, "mma"));
}

bool wm_ptx_is_removable(const wm_ptx_instr *instr)
{
    return wm_ptx_only_computes(instr) ||
           (instr->has_result &&
            (multiplies_matrices(instr) || (is_load(instr) && !is_ordered(instr))));
}

bool wm_ptx_is_atomic(const wm_ptx_instr *instr)
{
    return wm_ptx_is_any(instr, "atom red");
}

static bool has_plain_data(const wm_ptx_instr *instr)
{
    const wm_ptx_operand *data = wm_ptx_access_data(instr);
    for (uint32_t i = 0; i < wm_ptx_part_count(data); i++) {
        const wm_ptx_operand_kind kind = wm_ptx_part(data, i)->kind;
        const bool is_sink = kind == WM_PTX_NOTHING;
        if (kind != WM_PTX_REGISTER && is_sink != instr->has_result)
            return false;
    }
    return wm_ptx_part_count(data) == instr->vector;
}

bool wm_ptx_is_plain_access(const wm_ptx_instr *instr)
{
    if (!wm_ptx_is_any(instr, "ld st") || instr->has_result != wm_ptx_is(instr, "ld") ||
        instr->operand_count < 2 || instr->flags & WM_PTX_FREE)
        return false;
    const wm_ptx_operand *address = wm_ptx_access_address(instr);
    const uint32_t bytes = wm_ptx_element_bytes(instr) * instr->vector;
    return address->kind == WM_PTX_ADDRESS && address->count == 1 && bytes > 0 &&
           bytes <= WIDEST_ACCESS && has_plain_data(instr) && !is_ordered(instr);
}

bool wm_ptx_reads_parameter(const wm_ptx_instr *instr)
{
    return instr->spaces[0] == WM_PTX_PARAM && wm_ptx_is_plain_access(instr);
}

static uint32_t spaces_met(const wm_ptx_instr *instr)
{
    const uint32_t writable = 1 << WM_PTX_GLOBAL | 1 << WM_PTX_SHARED | 1 << WM_PTX_LOCAL;
    const wm_ptx_space space = instr->spaces[0];
    if (space == WM_PTX_CONST || space == WM_PTX_PARAM)
        return 1U << space;
    return 1U << WM_PTX_GENERIC | (space == WM_PTX_GENERIC ? writable : 1U << space);
}

uint32_t wm_ptx_spaces_read(const wm_ptx_instr *instr)
{
    return is_load(instr) ? spaces_met(instr) : 0;
}

bool wm_ptx_hides_a_call(const wm_ptx_instr *instr)
{
    if (!wm_ptx_is_any(instr, "div rem rcp sqrt rsqrt"))
        return false;
    const bool is_rough = wm_ptx_has(instr, "approx") || wm_ptx_has(instr, "full");
    if (instr->types[0] == WM_PTX_F32)
        return !is_rough;
    return wm_ptx_type_bits(instr->types[0]) == 64 && !(is_rough && wm_ptx_has(instr, "ftz"));
}

uint32_t wm_ptx_spaces_written(const wm_ptx_instr *instr)
{
    static const char harmless[] = "shfl vote match redux activemask add sub mad addc subc madc "
                                   "prefetch prefetchu createpolicy tex tld4 elect";
    if (wm_ptx_only_computes(instr))
        return wm_ptx_hides_a_call(instr) ? WM_PTX_ALL_SPACES : 0;
    if (wm_ptx_has(instr, "acquire") || wm_ptx_has(instr, "release") ||
        wm_ptx_has(instr, "acq_rel"))
        return WM_PTX_ALL_SPACES;
    if (wm_ptx_is_any(instr, "st stmatrix") || wm_ptx_is_atomic(instr))
        return spaces_met(instr);
    const bool is_harmless = is_load(instr) || multiplies_matrices(instr) ||
                             wm_ptx_is_any(instr, harmless) || wm_ptx_has(instr, "commit_group");
    return is_harmless ? 0 : WM_PTX_ALL_SPACES;
}

bool wm_ptx_is_literal(const wm_ptx_body *body, const wm_ptx_operand *operand, uint64_t *value)
{
    if (wm_ptx_is_settled(body, operand)) {
        const wm_ptx_instr *definition = body->registers.items[operand->index].definition;
        if (wm_ptx_is(definition, "mov") && definition->operand_count == 2 &&
            definition->operands[0].kind == WM_PTX_REGISTER)
            operand = &definition->operands[1];
    }
    *value = operand->bits;
    return operand->kind == WM_PTX_INTEGER;
}

bool wm_ptx_tells_size(const wm_ptx_instr *instr, const char *modifier)
{
    return wm_ptx_among(modifier, "v2 v4 v8") ||
           strcmp(modifier, wm_ptx_type_suffix(instr->types[0])) == 0;
}
