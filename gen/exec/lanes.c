/* Each loop is written once, plainly, and compiled once for each instruction set. */
#include "gen/exec/lanes.h"

#include "base/terms.h"
#include "gen/ir/arithmetic.h"

/* Sets each lane of `out` to an expression of that lane's a, b and c. */
#define EACH_LANE(expression)                                    \
    WM_FOR_EACH_BIT (warp, warps) {                              \
        const size_t first = (size_t)warp * WM_WARP_LANES;       \
        for (size_t t = first; t < first + WM_WARP_LANES; t++) { \
            const uint64_t a = in[0].base + in[0].lanes[t];      \
            const uint64_t b = in[1].base + in[1].lanes[t];      \
            const uint64_t c = in[2].base + in[2].lanes[t];      \
            (void)b, (void)c;                                    \
            out[t] = (expression);                               \
        }                                                        \
    }

static WM_ALWAYS_INLINE void apply_op(wm_opcode op, const wm_lane_job *job, uint32_t warps,
                                      uint64_t *restrict out)
{
    const wm_lane_input in[] = {job->in[0], job->in[1], job->in[2]};
    const wm_type type = job->type;
    const wm_type from = job->from;
    const wm_integer_form form = wm_integer_form_of(op == WM_IR_CONVERT ? from : type);
    if (op == WM_IR_SELECT)
        EACH_LANE((uint32_t)c ? a : b)
    else if (op == WM_IR_CONVERT)
        EACH_LANE(wm_integer_extend(form, a))
    else if (op != WM_IR_MOV && type == WM_F32)
        EACH_LANE(wm_real_op(op, WM_F32, a, b))
    else if (op != WM_IR_MOV && type == WM_F64)
        EACH_LANE(wm_real_op(op, WM_F64, a, b))
    else
        EACH_LANE(wm_integer_op(op, form, a, b))
}

/* The operations without a loop of their own. The first few of them are common in real kernels. */
static void apply_other(const wm_lane_job *job, uint32_t warps, uint64_t *restrict out)
{
    const wm_lane_input in[] = {job->in[0], job->in[1], job->in[2]};
    const wm_type type = job->type;
    const wm_type from = job->from;
    const bool fuses = job->op == WM_IR_FMA && (uint32_t)from == WM_ROUND_TO_EVEN;
    const bool converts = job->op == WM_IR_CONVERT;
    if (fuses && type == WM_F32)
        EACH_LANE(wm_real_fma(WM_F32, a, b, c))
    else if (fuses && type == WM_F64)
        EACH_LANE(wm_real_fma(WM_F64, a, b, c))
    else if (converts && type == WM_F32 && from == WM_S32)
        EACH_LANE(wm_real_to_bits(WM_F32, (int32_t)a))
    else if (converts && type == WM_F32 && from == WM_U32)
        EACH_LANE(wm_real_to_bits(WM_F32, (uint32_t)a))
    else if (converts && type == WM_S32 && from == WM_F32)
        EACH_LANE(
            wm_real_to_integer(wm_integer_form_of(WM_S32), WM_F32, wm_real_from_bits(WM_F32, a)))
    else
        EACH_LANE(wm_evaluate(job->op, type, from, a, b, c))
}

static bool has_own_loop(const wm_lane_job *job)
{
    if (job->op == WM_IR_CONVERT)
        return !wm_type_is_float(job->type) && !wm_type_is_float(job->from);
    return job->op <= WM_IR_SELECT && !wm_type_is_short_float(job->type);
}

static WM_ALWAYS_INLINE void apply(const wm_lane_job *job, uint32_t warps, uint64_t *restrict out)
{
#define AS_CASE(name, operands)                  \
    case WM_IR_##name:                           \
        apply_op(WM_IR_##name, job, warps, out); \
        break;
    switch (has_own_loop(job) ? job->op : WM_IR_OP_COUNT) {
        WM_COMMON_OPS(AS_CASE)
    default:
        apply_other(job, warps, out);
        break;
    }
}

static WM_ALWAYS_INLINE void test(wm_lane_input condition, uint32_t warps, uint32_t *masks)
{
    WM_FOR_EACH_BIT (warp, warps) {
        const uint64_t *lanes = condition.lanes + (size_t)warp * WM_WARP_LANES;
        uint32_t mask = 0;
        for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
            mask |= (uint32_t)((uint32_t)(condition.base + lanes[lane]) != 0) << lane;
        masks[warp] = mask;
    }
}

static WM_ALWAYS_INLINE void blend(wm_lane_input value, uint32_t warps, const uint32_t *masks,
                                   uint64_t *restrict out)
{
    WM_FOR_EACH_BIT (warp, warps) {
        const size_t first = (size_t)warp * WM_WARP_LANES;
        const uint64_t mask = masks[warp];
        for (uint64_t lane = 0; lane < WM_WARP_LANES; lane++) {
            const uint64_t take = 0 - (mask >> lane & 1);
            const uint64_t fresh = value.base + value.lanes[first + lane];
            out[first + lane] = (fresh & take) | (out[first + lane] & ~take);
        }
    }
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `target` is an attribute */
#define DEFINE_LANE_OPS(isa, target)                                                           \
    target static void apply_##isa(const wm_lane_job *job, uint32_t warps, uint64_t *out)      \
    {                                                                                          \
        apply(job, warps, out);                                                                \
    }                                                                                          \
    target static void test_##isa(wm_lane_input condition, uint32_t warps, uint32_t *masks)    \
    {                                                                                          \
        test(condition, warps, masks);                                                         \
    }                                                                                          \
    target static void blend_##isa(wm_lane_input value, uint32_t warps, const uint32_t *masks, \
                                   uint64_t *out)                                              \
    {                                                                                          \
        blend(value, warps, masks, out);                                                       \
    }                                                                                          \
    static const wm_lane_ops isa##_ops = {apply_##isa, test_##isa, blend_##isa};
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_LANE_OPS(portable, )
#if WM_HAVE_AVX2
DEFINE_LANE_OPS(avx2, WM_TARGET_AVX2)
#endif

const wm_lane_ops *wm_lane_ops_for(wm_isa isa)
{
#if WM_HAVE_AVX2
    if (isa == WM_ISA_AVX2)
        return &avx2_ops;
#endif
    (void)isa;
    return &portable_ops;
}
