/* What was set up differently on the two sides. Each kind is named once. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/names/names.h"
#include "reports/diff/diff.h"
#include "reports/params.h"

enum { MOST_DIFFERENCES = 64 };

typedef struct {
    wm_diff *diff;
    wm_names names;
    bool failed;
} finder;

static const char *kept(finder *find, const char *text)
{
    const char *copy = text ? wm_arena_string(&find->diff->arena, text) : NULL;
    find->failed |= !copy;
    return copy ? copy : "";
}

static void note(finder *find, wm_difference found)
{
    wm_diff *diff = find->diff;
    if (strcmp(found.value[WM_BEFORE], found.value[WM_AFTER]) == 0 ||
        diff->differences.count == MOST_DIFFERENCES)
        return;
    for (size_t i = 0; i < diff->differences.count; i++)
        if (strcmp(diff->differences.items[i].key, found.key) == 0)
            return;
    found.key = kept(find, found.key);
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        found.value[side] = kept(find, found.value[side]);
    find->failed |= !WM_PUSH(diff->differences, found);
}

static void note_shape(finder *find, const char *key, const char *label, wm_dim3 before,
                       wm_dim3 after, bool warns)
{
    if (wm_dim3_given(before) && wm_dim3_given(after))
        note(find,
             (wm_difference){
                 key, label, {wm_dim3_format(before).text, wm_dim3_format(after).text}, warns});
}

static void note_counts(finder *find, const char *key, const char *label, const double *counts)
{
    char text[WM_SIDE_COUNT][32];
    if (isnan(counts[WM_BEFORE]) || isnan(counts[WM_AFTER]))
        return;
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        snprintf(text[side], sizeof text[side], "%.0f", counts[side]);
    note(find, (wm_difference){key, label, {text[WM_BEFORE], text[WM_AFTER]}, true});
}

/* As far as its plain name, since a profile spells the rest its own way. */
static const char *kernel_name(finder *find, const char *symbol)
{
    const wm_named_kernel *named = wm_names_find(&find->names, symbol);
    find->failed |= !named;
    if (!named)
        return "";
    const wm_spelling *brief = &named->name.brief;
    const size_t end = wm_diff_has_profile(find->diff) ? brief->arguments : brief->parameters;
    const char *name =
        wm_arena_text(&find->names.arena, brief->text + brief->plain, end - brief->plain);
    find->failed |= !name;
    return name ? name : "";
}

/* A parameter that one side lacks matters only if it changed the GPU. */
static void note_params(finder *find, const wm_entry_pair *pair, wm_side side)
{
    const wm_config_result *config = &pair->entry[side]->config;
    const wm_side other_side = side == WM_BEFORE ? WM_AFTER : WM_BEFORE;
    for (const wm_param *param = config->params; param < config->params + config->param_count;
         param++) {
        const wm_param *other = wm_config_param(&pair->entry[other_side]->config, param->name);
        if (!other && !param->of_gpu)
            continue;
        char key[128];
        snprintf(key, sizeof key, "params.%s", param->name);
        const wm_param_text mine = wm_param_format(param);
        const wm_param_text its = other ? wm_param_format(other) : (wm_param_text){""};
        wm_difference found = {.key = key, .label = param->name, .warns = param->of_gpu};
        found.value[side] = mine.text;
        found.value[other_side] = its.text;
        note(find, found);
    }
}

static double threads_of(const wm_kernel_result *entry)
{
    return (double)wm_dim3_volume(entry->grid) * (double)wm_dim3_volume(entry->config.block);
}

static void note_launch(finder *find, const wm_entry_pair *pair)
{
    const wm_kernel_result *before = pair->entry[WM_BEFORE], *after = pair->entry[WM_AFTER];
    if (*before->compiler && *after->compiler)
        note(find,
             (wm_difference){"compiler", "Compiler", {before->compiler, after->compiler}, true});
    if (wm_dim3_given(before->domain) && wm_dim3_given(after->domain))
        note_shape(find, "size", "Size", before->domain, after->domain, true);
    else
        note_counts(find, "size", "Threads", (double[]){threads_of(before), threads_of(after)});
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        note_params(find, pair, side);
}

/* An older export has only the number of blocks and of their threads. */
static void note_measured_launch(finder *find, const wm_diff_entry *entry)
{
    const wm_comparison all = wm_compare_entry(find->diff, entry);
    note_counts(find, "block", "Threads per block", all.at[WM_FIGURE_block_threads].value);
    note_counts(find, "grid", "Blocks", all.at[WM_FIGURE_blocks].value);
    note_counts(find, "sm_count", "SMs", all.at[WM_FIGURE_sm_count].value);
}

static void note_entry(finder *find, const wm_diff_entry *entry)
{
    const wm_kernel_result *before = entry->pair.entry[WM_BEFORE];
    const wm_kernel_result *after = entry->pair.entry[WM_AFTER];
    const bool has_profile = wm_diff_has_profile(find->diff);
    if (*after->config.name && strcmp(before->config.name, after->config.name) != 0)
        note(find, (wm_difference){"kernel",
                                   "Kernel",
                                   {kernel_name(find, before->config.name),
                                    kernel_name(find, after->config.name)},
                                   false});
    note_shape(find, "block", "Block", before->config.block, after->config.block, has_profile);
    note_shape(find, "grid", "Grid", before->grid, after->grid, has_profile);
    if (has_profile)
        note_measured_launch(find, entry);
    else
        note_launch(find, &entry->pair);
}

bool wm_find_differences(wm_diff *diff)
{
    finder find = {.diff = diff};
    const wm_result *before = diff->result[WM_BEFORE], *after = diff->result[WM_AFTER];
    if (!wm_diff_has_profile(diff)) {
        note(&find, (wm_difference){"gpu", "Preset", {before->gpu.name, after->gpu.name}, true});
        note(&find, (wm_difference){
                        "gpu", "Preset", {before->gpu.description, after->gpu.description}, true});
        note(&find,
             (wm_difference){
                 "warpmem_version", "Version of warpmem", {before->version, after->version}, true});
    }
    for (size_t i = 0; i < diff->entry_count; i++)
        if (wm_diff_is_paired(&diff->entries[i]))
            note_entry(&find, &diff->entries[i]);
    wm_names_free(&find.names);
    return !find.failed;
}
