/* The special registers. Those that only a real GPU knows, such as %clock and %smid, are unknown.
 */
#include "gen/ptx/lower/lowering.h"

/* x + size.x * (y + size.y * z), without the axes that are one long. */
static wm_reg linear(wm_builder *b, const wm_reg index[3], wm_dim3 size)
{
    wm_reg sum = WM_REG_ZERO;
    for (uint32_t axis = 3; axis-- > 0;)
        if (wm_dim3_along(size, axis) > 1)
            sum = wm_build_binary(b, WM_IR_ADD, WM_U32,
                                  wm_ptx_narrow(b, WM_IR_MUL, sum, wm_dim3_along(size, axis)),
                                  index[axis]);
    return sum;
}

wm_reg wm_ptx_lane(wm_ptx_step *step)
{
    static const wm_reg index[] = {WM_REG_THREAD_X, WM_REG_THREAD_Y, WM_REG_THREAD_Z};
    return wm_ptx_narrow(step->b, WM_IR_AND, linear(step->b, index, step->lowering->binding->block),
                         WM_WARP_LANES - 1);
}

static wm_reg lane_mask(wm_ptx_step *step, const char *relation)
{
    /* Each is (bit << lane) - 1, or the opposite of one. */
    static const struct {
        const char *relation;
        uint32_t bit, less, flipped;
    } masks[] = {{"eq", 1, 0, 0},
                 {"lt", 1, 1, 0},
                 {"le", 2, 1, 0},
                 {"ge", 1, 1, UINT32_MAX},
                 {"gt", 2, 1, UINT32_MAX}};
    wm_builder *b = step->b;
    for (size_t i = 0; i < WM_ARRAY_LEN(masks); i++) {
        if (strcmp(relation, masks[i].relation) != 0)
            continue;
        const wm_reg bit = wm_build_binary(b, WM_IR_SHL, WM_U32, wm_build_constant(b, masks[i].bit),
                                           wm_ptx_lane(step));
        return wm_ptx_narrow(b, WM_IR_XOR, wm_ptx_narrow(b, WM_IR_SUB, bit, masks[i].less),
                             masks[i].flipped);
    }
    return WM_NONE;
}

static wm_dim3 cluster_size(wm_ptx_step *step)
{
    const wm_dim3 declared = step->lowering->body->entry->cluster;
    if (wm_dim3_given(declared))
        return declared;
    wm_ptx_note(step, WM_NOTE_ASSUMED,
                "each cluster is one block, since the kernel declares no size for it");
    return (wm_dim3){1, 1, 1};
}

static wm_reg of_cluster(wm_ptx_step *step, wm_span name, uint32_t axis)
{
    wm_builder *b = step->b;
    const wm_dim3 size = cluster_size(step);
    wm_reg within[3];
    for (uint32_t i = 0; i < 3; i++)
        within[i] = wm_ptx_narrow(b, WM_IR_REM, WM_REG_BLOCK_X + i, wm_dim3_along(size, i));
    if (wm_span_is(name, "%cluster_ctaid"))
        return within[axis];
    if (wm_span_is(name, "%cluster_nctaid"))
        return wm_build_constant(b, wm_dim3_along(size, axis));
    if (wm_span_is(name, "%cluster_ctarank"))
        return linear(b, within, size);
    if (wm_span_is(name, "%cluster_nctarank"))
        return wm_build_constant(b, wm_dim3_volume(size));
    if (wm_span_is(name, "%clusterid"))
        return wm_ptx_narrow(b, WM_IR_DIV, WM_REG_BLOCK_X + axis, wm_dim3_along(size, axis));
    if (wm_span_is(name, "%nclusterid"))
        return wm_build_constant(b, wm_dim3_along(step->lowering->binding->grid, axis) /
                                        wm_dim3_along(size, axis));
    if (wm_span_is(name, "%is_explicit_cluster"))
        return wm_build_constant(b, wm_dim3_given(step->lowering->body->entry->cluster));
    return WM_NONE;
}

static wm_reg known_special(wm_ptx_step *step, const char *whole)
{
    const wm_ptx_binding *binding = step->lowering->binding;
    wm_span name = {whole, strcspn(whole, ".")};
    const char *part = whole + name.length;
    if (*part && (part[1] < 'x' || part[1] > 'z' || part[2]))
        return WM_NONE;
    const uint32_t axis = *part ? (uint32_t)(part[1] - 'x') : 0;
    if (wm_span_is(name, "%tid"))
        return WM_REG_THREAD_X + axis;
    if (wm_span_is(name, "%ctaid"))
        return WM_REG_BLOCK_X + axis;
    if (wm_span_is(name, "%ntid"))
        return wm_build_constant(step->b, wm_dim3_along(binding->block, axis));
    if (wm_span_is(name, "%nctaid"))
        return wm_build_constant(step->b, wm_dim3_along(binding->grid, axis));
    if (wm_span_is(name, "%laneid"))
        return wm_ptx_lane(step);
    if (wm_span_is(name, "%dynamic_smem_size"))
        return wm_build_constant(step->b, binding->dynamic_shared);
    const wm_ptx_regions *regions = &step->lowering->regions;
    if (wm_span_is(name, WM_PTX_RESERVED_SHARED) && regions->reserved != WM_NONE)
        return wm_build_constant(step->b, regions->list.items[regions->reserved].start);
    if (strstr(whole, "cluster"))
        return of_cluster(step, name, axis);
    return wm_span_skip(&name, "%lanemask_") ? lane_mask(step, name.start) : WM_NONE;
}

wm_reg wm_ptx_special(wm_ptx_step *step, const char *name)
{
    const wm_reg value = known_special(step, name);
    if (value != WM_NONE)
        return value;
    if (strncmp(name, "%envreg", strlen("%envreg")) == 0)
        name = wm_ptx_text(step->lowering,
                           "%.20s, the state of a cooperative launch for grid.sync()", name);
    return wm_ptx_unknown(step, name, WM_REG_ZERO);
}
