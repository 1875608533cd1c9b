#include "api/sweep_configs.h"

#include <stdlib.h>

#include "api/names.h"

/* The values that one launchable heeds, with those that are only set first. */
typedef struct {
    wm_param_use *params;
    size_t count;
    size_t combinations;
} choices;

static wm_status fail_too_many(wm_error *err)
{
    return wm_fail(err, WM_ERR_LIMIT,
                   "the sweep has more than %d configurations; give fewer shapes or values",
                   WM_SWEEP_LIMIT);
}

static wm_status list_choices(const wm_lineup *lineup, const wm_launchable *member, wm_arena *arena,
                              choices *all, wm_error *err)
{
    const wm_options *options = lineup->context.options;
    const size_t most = wm_options_param_count(options);
    *all = (choices){wm_arena_alloc(arena, most + 1, sizeof *all->params), 0, 1};
    if (!all->params)
        return wm_fail_memory(err);
    for (size_t i = 0; i < most; i++) {
        wm_param_use use;
        if (!wm_param_use_of(lineup, member, i, &use))
            continue;
        all->params[all->count++] = use;
        all->combinations *= use.param.count;
        if (all->combinations > WM_SWEEP_LIMIT)
            return fail_too_many(err);
    }
    return WM_OK;
}

/* Combination number `index`. */
static bool choose_params(const choices *all, size_t index, wm_arena *arena, wm_sweep_entry *entry)
{
    wm_param *params = wm_arena_alloc(arena, all->count + 1, sizeof *params);
    wm_param *changes = wm_arena_alloc(arena, all->count + 1, sizeof *changes);
    if (!params || !changes)
        return false;
    size_t param_count = 0, change_count = 0, step = all->combinations;
    for (const wm_param_use *use = all->params; use < all->params + all->count; use++) {
        step /= use->param.count;
        wm_param value = use->param.values[index / step % use->param.count];
        value.name = use->key ? use->key->name : use->param.name;
        value.of_gpu = use->key != NULL;
        if (use->for_launch)
            params[param_count++] = value;
        if (use->key)
            changes[change_count++] = value;
    }
    entry->config.params = params;
    entry->config.param_count = param_count;
    entry->analysis.changes = (wm_gpu_changes){changes, change_count};
    return true;
}

static wm_sweep_entry entry_for(const wm_lineup *lineup, const wm_launchable *member)
{
    const wm_options *options = lineup->context.options;
    return (wm_sweep_entry){
        .open = member->open,
        .subject = member,
        .kernel_name = member->name,
        .workload = "",
        .config = options->config,
        .analysis = {.preset = lineup->preset,
                     .order = wm_options_order(options, member->workload->kind->order),
                     .warms_up = options->warm_l2,
                     .samples = options->sample,
                     .pace = options->pace,
                     .watch = options->watch,
                     .jobs = wm_options_jobs(options)}};
}

static wm_status add_shapes(wm_sweep_configs *configs, size_t first, wm_sweep_entry entry,
                            const wm_dim3 *shapes, size_t count, wm_error *err)
{
    for (size_t i = 0; i < count; i++) {
        bool repeated = false;
        for (size_t earlier = first; earlier < configs->list.count && !repeated; earlier++)
            repeated = wm_dim3_equal(configs->list.items[earlier].config.block, shapes[i]);
        if (repeated)
            continue;
        entry.config.block = shapes[i];
        if (configs->list.count == WM_SWEEP_LIMIT)
            return fail_too_many(err);
        if (!WM_PUSH(configs->list, entry))
            return wm_fail_memory(err);
    }
    return WM_OK;
}

/* Where there are no shapes to list, the launch has no block: it then chooses its own, or says why
 * these parameters cannot run. */
static wm_status add_combination(const wm_launchable *member, const wm_options *options,
                                 wm_sweep_entry entry, wm_sweep_configs *configs, wm_error *err)
{
    const size_t first = configs->list.count;
    const bool has_block = wm_formulas_give(&options->formulas, WM_EXTENT_BLOCK);
    wm_shape_list shapes = {.wants_sensible =
                                options->all_blocks || (!options->blocks.count && !has_block)};
    const wm_status status = member->list_shapes(member, &entry.config, &shapes, err);
    if (status != WM_OK && status != WM_ERR_LAUNCH)
        return status;
    WM_TRY(add_shapes(configs, first, entry, options->blocks.items, options->blocks.count, err));
    WM_TRY(add_shapes(configs, first, entry, shapes.items, shapes.count, err));
    if (has_block || (shapes.wants_sensible && (shapes.own_is_stated || !shapes.count)))
        WM_TRY(add_shapes(configs, first, entry, &shapes.own, 1, err));
    for (size_t i = first; i < configs->list.count && wm_dim3_given(shapes.own); i++)
        configs->list.items[i].is_baseline =
            wm_dim3_equal(configs->list.items[i].config.block, shapes.own);
    return WM_OK;
}

static wm_status add_member(const wm_lineup *lineup, const wm_launchable *member, bool is_labelled,
                            wm_sweep_configs *configs, wm_error *err)
{
    const wm_options *options = lineup->context.options;
    choices all;
    WM_TRY(list_choices(lineup, member, &configs->arena, &all, err));
    wm_sweep_entry entry = entry_for(lineup, member);
    entry.workload = is_labelled ? member->workload->name : "";
    for (size_t index = 0; index < all.combinations; index++) {
        if (!choose_params(&all, index, &configs->arena, &entry))
            return wm_fail_memory(err);
        WM_TRY(add_combination(member, options, entry, configs, err));
    }
    return WM_OK;
}

wm_status wm_sweep_configs_make(const wm_lineup *lineup, wm_sweep_configs *configs, wm_error *err)
{
    *configs = (wm_sweep_configs){0};
    bool has_several = false;
    for (size_t i = 0; i < lineup->members.count; i++)
        has_several |= lineup->members.items[i]->workload != lineup->members.items[0]->workload;
    for (size_t i = 0; i < lineup->members.count; i++)
        WM_TRY(add_member(lineup, lineup->members.items[i], has_several, configs, err));
    return WM_OK;
}

wm_status wm_only_entry(wm_lineup *lineup, wm_sweep_entry *entry, wm_error *err)
{
    choices all;
    *entry = entry_for(lineup, lineup->members.items[0]);
    WM_TRY(list_choices(lineup, lineup->members.items[0], &lineup->arena, &all, err));
    return choose_params(&all, 0, &lineup->arena, entry) ? WM_OK : wm_fail_memory(err);
}

void wm_sweep_configs_free(wm_sweep_configs *configs)
{
    free(configs->list.items);
    wm_arena_free(&configs->arena);
}
