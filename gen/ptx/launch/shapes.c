/* The block and the grid of a PTX launch. */
#include <inttypes.h>

#include "gen/ptx/launch/binder.h"

wm_dim3 wm_ptx_along_thread_axes(const wm_ptx_kernel *kernel, wm_dim3 shape)
{
    return (wm_dim3){shape.x, kernel->reads_thread_index[1] ? shape.y : 1,
                     kernel->reads_thread_index[2] ? shape.z : 1};
}

wm_dim3 wm_ptx_usual_block(const wm_ptx_kernel *kernel, wm_dim3 domain)
{
    wm_dim3 block =
        wm_ptx_along_thread_axes(kernel, wm_usual_block(wm_ptx_along_thread_axes(kernel, domain)));
    while (wm_dim3_volume(block) > kernel->most_threads) {
        uint32_t *outermost = block.z > 1 ? &block.z : block.y > 1 ? &block.y : &block.x;
        *outermost /= 2;
    }
    return block;
}

bool wm_binder_chooses_block(const wm_binder *b)
{
    return !wm_scope_is_given(&b->scope, WM_EXTENT_BLOCK) && !wm_dim3_given(b->kernel->fixed_block);
}

wm_status wm_binder_choose_shape(wm_scope *scope, wm_extent which, wm_dim3 *shape, wm_error *err)
{
    const wm_ptx_kernel *kernel = ((wm_binder *)scope)->kernel;
    *shape = kernel->fixed_block;
    if (which == WM_EXTENT_BLOCK && wm_dim3_given(*shape))
        return WM_OK;
    wm_dim3 domain;
    WM_TRY(wm_scope_given(scope, WM_EXTENT_DOMAIN, &domain, err));
    if (which == WM_EXTENT_BLOCK) {
        *shape = wm_ptx_usual_block(kernel, domain);
        return WM_OK;
    }
    wm_dim3 block;
    WM_TRY(wm_scope_shape(scope, WM_EXTENT_BLOCK, &block, err));
    *shape = wm_dim3_cover(domain, block);
    return WM_OK;
}

wm_status wm_ptx_check_shapes(const wm_ptx_kernel *kernel, wm_dim3 grid, wm_dim3 block,
                              wm_error *err)
{
    WM_TRY(wm_launch_check_size(grid, block, err));
    if (wm_dim3_given(kernel->fixed_block) && !wm_dim3_equal(block, kernel->fixed_block))
        return wm_fail(err, WM_ERR_LAUNCH, "%.200s is compiled for block %s, not %s", kernel->name,
                       wm_dim3_format(kernel->fixed_block).text, wm_dim3_format(block).text);
    if (wm_dim3_volume(block) > kernel->most_threads)
        return wm_fail(err, WM_ERR_LAUNCH,
                       "block %s has %" PRIu64 " threads; the launch bounds of %.200s allow %u",
                       wm_dim3_format(block).text, wm_dim3_volume(block), kernel->name,
                       kernel->most_threads);
    const wm_dim3 cluster = kernel->body->entry->cluster;
    if (wm_dim3_volume(cluster) && (grid.x % cluster.x || grid.y % cluster.y || grid.z % cluster.z))
        return wm_fail(err, WM_ERR_LAUNCH, "grid %s is not made of whole clusters of %s blocks",
                       wm_dim3_format(grid).text, wm_dim3_format(cluster).text);
    return WM_OK;
}

wm_status wm_ptx_given_shape(const wm_ptx_kernel *kernel, const wm_ptx_request *request,
                             const wm_config *config, wm_extent which, wm_dim3 *shape,
                             wm_error *err)
{
    wm_binder b;
    wm_status status = wm_binder_open(&b, kernel, request, config, err);
    if (status == WM_OK)
        status = wm_scope_given(&b.scope, which, shape, err);
    wm_binder_close(&b);
    return status;
}
