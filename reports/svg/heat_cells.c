#include "reports/svg/heat_cells.h"

#include <stdlib.h>
#include <string.h>

#include "base/index.h"

/* Where the scale ends, as a multiple of the best time. */
enum { DARKEST_RATIO = 2 };

typedef struct {
    wm_report *report;
    wm_heat_map map;
    wm_index jobs, places;
    wm_kernel_list bests; /* by job */
} builder;

size_t wm_heat_place(const wm_heat_axis *axis, uint64_t value)
{
    size_t place = 0;
    while (place < axis->count && axis->values[place] < value)
        place++;
    return place;
}

static bool holds(const wm_heat_axis *axis, uint64_t value)
{
    const size_t place = wm_heat_place(axis, value);
    return place < axis->count && axis->values[place] == value;
}

static bool has_room(const wm_heat_axis *axis, uint64_t value, size_t limit)
{
    return axis->count < limit || holds(axis, value);
}

static void insert(wm_heat_axis *axis, uint64_t value)
{
    if (holds(axis, value))
        return;
    const size_t place = wm_heat_place(axis, value);
    memmove(&axis->values[place + 1], &axis->values[place],
            (axis->count++ - place) * sizeof *axis->values);
    axis->values[place] = value;
}

static size_t job_of(builder *b, const wm_config_result *config)
{
    const wm_param_list *params = &b->report->params;
    size_t job = 0;
    wm_index_key_text(&b->jobs, config->workload);
    wm_index_key_text(&b->jobs, b->report->names_vary ? config->name : "");
    for (size_t i = 0; i < params->count; i++) {
        const wm_param *param =
            params->items[i].varies ? wm_config_param(config, params->items[i].first.name) : NULL;
        wm_index_key_text(&b->jobs, param ? wm_param_format(param).text : "");
    }
    b->report->doc->failed |= !wm_index_find(&b->jobs, &job);
    return job;
}

/* Merged results can have two entries for one place. */
static bool take_place(builder *b, size_t job, wm_dim3 block)
{
    wm_index_key_number(&b->places, job);
    wm_index_key_text(&b->places, wm_dim3_format(block).text);
    return wm_doc_is_new(b->report->doc, &b->places);
}

static void add_cell(builder *b, const wm_config_result *config, const wm_kernel_result *kernel)
{
    wm_heat_map *map = &b->map;
    const wm_dim3 block = config->block;
    if (!wm_dim3_given(block))
        return;
    const size_t job = job_of(b, config);
    wm_heat_cell cell = {config, kernel, .job = job, .row = map->is_flat ? job : block.y,
                         .panel = map->is_flat ? 0 : (uint64_t)job << 32 | block.z};
    if (!has_room(&map->columns, block.x, map->is_flat ? WM_HEAT_FLAT_COLUMNS : WM_HEAT_COLUMNS) ||
        !has_room(&map->rows, cell.row, WM_HEAT_ROWS) ||
        !has_room(&map->panels, cell.panel, WM_HEAT_PANELS) || !take_place(b, job, block)) {
        map->left_out++;
        return;
    }
    if (kernel && !wm_kernel_incomplete(kernel) && job < b->bests.count)
        cell.best = b->bests.items[job];
    insert(&map->columns, block.x);
    insert(&map->rows, cell.row);
    insert(&map->panels, cell.panel);
    b->report->doc->failed |= !WM_PUSH(map->cells, cell);
}

static bool is_flat(const wm_result *result)
{
    uint32_t most = 0;
    for (size_t i = 0; i < result->kernels.count + result->skipped.count; i++) {
        const wm_dim3 block = wm_config_at(result, i)->block;
        most = WM_MAX(most, WM_MAX(block.y, block.z));
    }
    return most <= 1;
}

/* This numbers the jobs, fastest first. */
static void find_bests(builder *b)
{
    const wm_kernel_list *ranked = &b->report->ranked;
    for (size_t i = 0; i < ranked->count; i++) {
        const wm_kernel_result *kernel = ranked->items[i];
        if (job_of(b, &kernel->config) < b->bests.count)
            continue;
        b->report->doc->failed |= !WM_PUSH(b->bests, kernel);
        b->map.by_job |= kernel->totals.time_ns / DARKEST_RATIO > ranked->items[0]->totals.time_ns;
    }
    for (size_t job = 0; job < b->bests.count && !b->map.by_job; job++)
        b->bests.items[job] = ranked->items[0];
}

wm_heat_map wm_heat_map_of(wm_report *report)
{
    const wm_result *result = report->result;
    const wm_kernel_result *best = report->ranked.items[0];
    const wm_kernel_result *own = wm_users_shape(report);
    builder b = {.report = report, .map.is_flat = is_flat(result)};
    find_bests(&b);
    add_cell(&b, &best->config, best);
    if (own && own != best)
        add_cell(&b, &own->config, own);
    const wm_kernel_list *const lists[] = {&report->ranked, &report->incomplete};
    for (size_t list = 0; list < WM_ARRAY_LEN(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++) {
            const wm_kernel_result *kernel = lists[list]->items[i];
            if (kernel != best && kernel != own)
                add_cell(&b, &kernel->config, kernel);
        }
    for (size_t i = 0; i < result->skipped.count; i++)
        add_cell(&b, &result->skipped.items[i].config, NULL);
    wm_index_free(&b.jobs);
    wm_index_free(&b.places);
    free(b.bests.items);
    return b.map;
}
