/* Pairs the entries of two results. */
#include "result/match.h"

#include <string.h>

#include "base/names/names.h"

typedef enum { BY_SYMBOL, BY_INSTANCE, BY_FUNCTION, BY_NO_NAME } name_level;

enum { WORKLOAD = 1, BLOCK = 2, GRID = 4, PARAMS = 8, VARIED_PARAMS = 16 };

typedef struct {
    const wm_result *results[WM_SIDE_COUNT];
    wm_names names[WM_SIDE_COUNT];
    size_t *name_of[WM_SIDE_COUNT]; /* each entry's place in `names` */
    bool *fixed[WM_SIDE_COUNT];     /* see find_fixed_params */
    bool has_several_shapes;
    name_level level;
    uint32_t parts; /* of the configuration, which have to agree in this pass */
} entry_matcher;

static bool list_names(entry_matcher *matcher, wm_side side, wm_arena *arena)
{
    const wm_result *result = matcher->results[side];
    wm_names *names = &matcher->names[side];
    matcher->name_of[side] = wm_arena_alloc(arena, result->kernels.count + 1, sizeof(size_t));
    if (!matcher->name_of[side])
        return false;
    for (size_t i = 0; i < result->kernels.count; i++) {
        const wm_named_kernel *named = wm_names_find(names, result->kernels.items[i].config.name);
        if (!named)
            return false;
        matcher->name_of[side][i] = (size_t)(named - names->kernels.items);
    }
    return true;
}

static void add_name_to_key(wm_index *key, const wm_name *name, name_level level)
{
    const wm_spelling *brief = &name->brief;
    if (level == BY_SYMBOL) {
        wm_index_key_text(key, name->symbol);
    } else if (level != BY_NO_NAME) {
        const size_t end = level == BY_INSTANCE ? brief->parameters : brief->arguments;
        wm_index_key_number(key, end - brief->plain);
        for (size_t i = brief->plain; i < end; i++)
            wm_index_key_number(key, (uint8_t)brief->text[i]);
    }
}

static void add_dim3_to_key(wm_index *key, wm_dim3 dim)
{
    wm_index_key_text(key, wm_dim3_format(dim).text);
}

/* Whether all entries have this value at this place, so that it tells none from another. */
static bool *find_fixed_params(const wm_result *result, wm_arena *arena)
{
    const wm_config_result *first = result->kernels.count ? &result->kernels.items[0].config : NULL;
    const size_t count = first ? first->param_count : 0;
    bool *fixed = wm_arena_alloc(arena, count + 1, sizeof *fixed);
    for (size_t p = 0; fixed && p < count; p++) {
        fixed[p] = true;
        for (size_t i = 1; i < result->kernels.count && fixed[p]; i++) {
            const wm_config_result *other = &result->kernels.items[i].config;
            fixed[p] = p < other->param_count &&
                       strcmp(other->params[p].name, first->params[p].name) == 0 &&
                       wm_param_compare(&other->params[p], &first->params[p]) == 0;
        }
    }
    return fixed;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    do
        hash = wm_hash_add(hash, (uint8_t)*text);
    while (*text++);
    return wm_hash_add(hash, 0);
}

/* A sum, so that the order in which they were set does not count. */
static uint64_t hash_params(const wm_config_result *config, const bool *fixed, size_t fixed_count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < config->param_count; i++) {
        const wm_param *param = &config->params[i];
        if (i >= fixed_count || !fixed[i])
            sum += hash_text(hash_text(0, param->name), wm_param_format(param).text);
    }
    return sum;
}

static bool entry_key(const void *context, wm_side side, size_t item, wm_index *key)
{
    const entry_matcher *matcher = context;
    const wm_kernel_result *entries = matcher->results[side]->kernels.items;
    const wm_config_result *config = &entries[item].config;
    add_name_to_key(key, &matcher->names[side].kernels.items[matcher->name_of[side][item]].name,
                    matcher->level);
    if (matcher->parts & WORKLOAD)
        wm_index_key_text(key, config->workload);
    if (matcher->parts & BLOCK)
        add_dim3_to_key(key, config->block);
    if (matcher->parts & GRID)
        add_dim3_to_key(key, entries[item].grid);
    if (matcher->parts & PARAMS)
        wm_index_key_number(key, hash_params(config, NULL, 0));
    if (matcher->parts & VARIED_PARAMS)
        wm_index_key_number(
            key, hash_params(config, matcher->fixed[side], entries[0].config.param_count));
    return true;
}

static bool pair_by_configuration(entry_matcher *matcher, wm_pairing *pairing)
{
    static const uint32_t launch_passes[] = {BLOCK | GRID | PARAMS, 0};
    static const uint32_t sweep_passes[] = {
        WORKLOAD | BLOCK | PARAMS, BLOCK | PARAMS, WORKLOAD | BLOCK | VARIED_PARAMS,
        BLOCK | VARIED_PARAMS,     PARAMS,         VARIED_PARAMS};
    const bool sweeps =
        matcher->results[WM_BEFORE]->is_sweep || matcher->results[WM_AFTER]->is_sweep;
    const size_t count = sweeps ? WM_ARRAY_LEN(sweep_passes) : WM_ARRAY_LEN(launch_passes);
    for (size_t i = 0; i < count; i++) {
        matcher->parts = sweeps ? sweep_passes[i] : launch_passes[i];
        /* Sweeps of several shapes are compared shape by shape, or not at all. */
        if (sweeps && !(matcher->parts & BLOCK) && matcher->has_several_shapes)
            break;
        if (!wm_pairing_pass(pairing, entry_key, matcher,
                             sweeps && i ? WM_PAIR_IF_ALONE : WM_PAIR_IN_ORDER))
            return false;
    }
    return true;
}

static bool has_several_shapes(const wm_result *result)
{
    for (size_t i = 1; i < result->kernels.count; i++)
        if (!wm_dim3_equal(result->kernels.items[i].config.block,
                           result->kernels.items[0].config.block))
            return true;
    return false;
}

static bool pair_entries(entry_matcher *matcher, wm_pairing *pairing, wm_arena *arena)
{
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++) {
        matcher->has_several_shapes |= has_several_shapes(matcher->results[side]);
        matcher->fixed[side] = find_fixed_params(matcher->results[side], arena);
        if (!matcher->fixed[side] || !list_names(matcher, side, arena))
            return false;
    }
    const bool lone =
        matcher->names[WM_BEFORE].kernels.count == 1 && matcher->names[WM_AFTER].kernels.count == 1;
    for (name_level level = lone ? BY_NO_NAME : BY_SYMBOL; level < BY_NO_NAME + (uint32_t)lone;
         level++) {
        matcher->level = level;
        if (!pair_by_configuration(matcher, pairing))
            return false;
    }
    return true;
}

bool wm_match_entries(const wm_result *before, const wm_result *after, wm_arena *arena,
                      wm_entry_pairs *pairs)
{
    entry_matcher matcher = {.results = {before, after}};
    wm_pairing pairing;
    const size_t most = before->kernels.count + after->kernels.count;
    *pairs = (wm_entry_pairs){.items = wm_arena_alloc(arena, most + 1, sizeof *pairs->items)};
    const bool fits =
        pairs->items &&
        wm_pairing_start(&pairing, before->kernels.count, after->kernels.count, arena) &&
        pair_entries(&matcher, &pairing, arena);
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        wm_names_free(&matcher.names[side]);
    if (!fits)
        return false;
    for (size_t i = 0; i < after->kernels.count; i++)
        pairs->items[pairs->count++].entry[WM_AFTER] = &after->kernels.items[i];
    for (size_t i = 0; i < before->kernels.count; i++) {
        const size_t partner = pairing.partner[WM_BEFORE][i];
        pairs->items[partner == WM_UNPAIRED ? pairs->count++ : partner].entry[WM_BEFORE] =
            &before->kernels.items[i];
    }
    return true;
}
