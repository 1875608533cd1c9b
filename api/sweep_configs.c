#include "api/sweep_configs.h"

#include <stdlib.h>

#include "analyzer/sweep.h"

static wm_status fail_too_many(wm_error *err)
{
    return wm_fail(err, WM_ERR_LIMIT,
                   "the sweep has more than %d configurations; give fewer shapes or values",
                   WM_SWEEP_LIMIT);
}

/* Combination number `index`, after the parameters that are set. */
static bool choose_params(const wm_options *options, size_t index, wm_arena *arena,
                          wm_config *config)
{
    const size_t fixed = options->set.count;
    wm_param *params = wm_arena_alloc(arena, fixed + options->varied.count, sizeof *params);
    if (!params)
        return false;
    for (size_t i = 0; i < fixed; i++)
        params[i] = options->set.items[i];
    for (size_t i = options->varied.count; i-- > 0;) {
        const wm_varied_param *varied = &options->varied.items[i];
        params[fixed + i] = (wm_param){varied->name, varied->values[index % varied->count]};
        index /= varied->count;
    }
    config->params = params;
    config->param_count = fixed + options->varied.count;
    return true;
}

static wm_status add_shapes(wm_sweep_configs *configs, size_t first, wm_config config,
                            const wm_dim3 *shapes, size_t count, wm_error *err)
{
    for (size_t i = 0; i < count; i++) {
        bool repeated = false;
        for (size_t earlier = first; earlier < configs->list.count && !repeated; earlier++)
            repeated = wm_dim3_equal(configs->list.items[earlier].block, shapes[i]);
        if (repeated)
            continue;
        config.block = shapes[i];
        if (configs->list.count == WM_SWEEP_LIMIT)
            return fail_too_many(err);
        if (!WM_PUSH(configs->list, config))
            return wm_fail_memory(err);
    }
    return WM_OK;
}

/* Without a domain there is nothing to choose shapes by, and the pattern's own block is used. The
 * same goes where these parameters give no domain, so that the launch itself says why. */
static wm_status add_combination(const wm_pattern *pattern, const wm_options *options,
                                 wm_config config, wm_sweep_configs *configs, wm_error *err)
{
    const size_t first = configs->list.count;
    WM_TRY(add_shapes(configs, first, config, options->blocks.items, options->blocks.count, err));
    if (wm_dim3_given(config.block))
        return add_shapes(configs, first, config, &config.block, 1, err);
    if (options->blocks.count)
        return WM_OK;
    wm_dim3 domain = {0};
    const wm_status status = wm_pattern_domain(pattern, &config, &domain, err);
    if (status != WM_OK && status != WM_ERR_LAUNCH)
        return status;
    wm_dim3 shapes[WM_MOST_SENSIBLE_SHAPES] = {{0}};
    const size_t count =
        status == WM_OK && wm_dim3_given(domain) ? wm_sensible_shapes(domain, shapes) : 1;
    return add_shapes(configs, first, config, shapes, count, err);
}

wm_status wm_sweep_configs_make(const wm_pattern *pattern, const wm_options *options,
                                wm_sweep_configs *configs, wm_error *err)
{
    *configs = (wm_sweep_configs){0};
    size_t combinations = 1;
    for (size_t i = 0; i < options->varied.count; i++) {
        combinations *= options->varied.items[i].count;
        if (combinations > WM_SWEEP_LIMIT)
            return fail_too_many(err);
    }
    for (size_t index = 0; index < combinations; index++) {
        wm_config config = options->config;
        if (!choose_params(options, index, &configs->arena, &config))
            return wm_fail_memory(err);
        WM_TRY(add_combination(pattern, options, config, configs, err));
    }
    return WM_OK;
}

void wm_sweep_configs_free(wm_sweep_configs *configs)
{
    free(configs->list.items);
    wm_arena_free(&configs->arena);
}
