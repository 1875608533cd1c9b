#include "reports/groups.h"

#include "reports/index.h"

static void make_key(wm_index *index, const wm_group *group, wm_grouping grouping)
{
    const wm_site_result *site = group->site;
    if (grouping != WM_BY_ARRAY) {
        /* Ids such as program counters start again in every kernel. */
        wm_index_key_text(index, group->kernel->config.name);
        wm_index_key_number(index, site->line);
        wm_index_key_text(index, site->line ? site->file : site->id);
    }
    if (grouping != WM_BY_LINE) {
        wm_index_key_number(index, site->space);
        wm_index_key_text(index, site->array);
    }
    if (grouping == WM_BY_ACCESS)
        wm_index_key_number(index, site->op);
}

static bool add_site(wm_index *index, const wm_group *alone, wm_grouping grouping,
                     wm_groups *groups)
{
    size_t number = 0;
    make_key(index, alone, grouping);
    if (!wm_index_find(index, &number))
        return false;
    if (number >= groups->count)
        return WM_PUSH(*groups, *alone);
    wm_figures_add(&groups->items[number].figures, &alone->figures);
    return true;
}

bool wm_group_sites(const wm_gpu_result *gpu, const wm_kernel_result *kernels, size_t kernel_count,
                    wm_grouping grouping, wm_groups *groups)
{
    wm_index index = {0};
    bool fits = true;
    for (size_t k = 0; k < kernel_count; k++)
        for (size_t i = 0; i < kernels[k].site_count && fits; i++) {
            const wm_site_result *site = &kernels[k].sites[i];
            const wm_group alone = {&kernels[k], site, wm_site_figures(gpu, site)};
            fits = add_site(&index, &alone, grouping, groups);
        }
    wm_index_free(&index);
    return fits;
}
