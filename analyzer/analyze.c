#include "analyzer/analyze.h"

#include <stdlib.h>

#include "analyzer/estimate.h"
#include "analyzer/occupancy.h"

/* Copies from a launch into a result, remembering whether memory ran out. */
typedef struct {
    wm_arena *arena;
    bool failed;
} copier;

static const char *copy_text(copier *c, const char *text)
{
    const char *copy = text && *text ? wm_arena_string(c->arena, text) : "";
    c->failed |= !copy;
    return copy;
}

bool wm_config_result_copy(wm_arena *arena, const char *name, wm_dim3 block, const wm_param *params,
                           size_t param_count, wm_config_result *config)
{
    copier c = {.arena = arena};
    *config = (wm_config_result){copy_text(&c, name), block,
                                 wm_arena_copy(arena, params, param_count, sizeof *params),
                                 param_count, ""};
    for (size_t i = 0; config->params && i < param_count; i++)
        config->params[i].name = copy_text(&c, params[i].name);
    return config->params && !c.failed;
}

static void add_shared(wm_totals *totals, const wm_site *site, const wm_site_counts *counts)
{
    if (site->flags & WM_SITE_ASYNC)
        totals->shared_async_requests += counts->requests;
    else if (site->op == WM_OP_ATOMIC)
        totals->shared_atomic_requests += counts->requests;
    else if (site->op == WM_OP_LOAD || site->op == WM_OP_LDMATRIX)
        totals->shared_load_requests += counts->requests;
    else
        totals->shared_store_requests += counts->requests;
    totals->shared_wavefronts += counts->transactions;
    totals->shared_bank_conflicts += counts->transactions - counts->ideal_transactions;
}

static void add_pair(uint64_t *requests, uint64_t *sectors, const wm_site_counts *counts)
{
    *requests += counts->requests;
    *sectors += counts->transactions;
}

static void add_to_totals(wm_totals *t, const wm_site *site, const wm_site_counts *counts)
{
    const bool local = site->space == WM_SPACE_LOCAL;
    t->l2_read_sectors += counts->l2_read_sectors;
    t->l2_read_hits += counts->l2_read_hits;
    t->l2_write_sectors += counts->l2_write_sectors;
    if (site->op == WM_OP_BARRIER) {
        t->barriers += counts->requests;
    } else if (site->space == WM_SPACE_SHARED) {
        add_shared(t, site, counts);
    } else if (site->space == WM_SPACE_CONSTANT) {
        t->constant_load_requests += counts->requests;
    } else if (local && site->op == WM_OP_LOAD) {
        add_pair(&t->local_load_requests, &t->local_load_sectors, counts);
    } else if (local) {
        add_pair(&t->local_store_requests, &t->local_store_sectors, counts);
    } else if (site->op == WM_OP_STORE) {
        add_pair(&t->global_store_requests, &t->global_store_sectors, counts);
    } else if (site->op == WM_OP_ATOMIC) {
        add_pair(&t->global_atomic_requests, &t->global_atomic_sectors, counts);
        t->l2_atomic_sectors += counts->transactions;
    } else if (site->space == WM_SPACE_GLOBAL) {
        add_pair(&t->global_load_requests, &t->global_load_sectors, counts);
        t->l1_load_hits += counts->l1_hits;
    }
}

static wm_site_result describe_site(copier *c, const wm_launch *launch, const wm_site *site)
{
    const wm_location where =
        site->location == WM_NONE ? (wm_location){0} : launch->locations.items[site->location];
    return (wm_site_result){
        .id = copy_text(c, site->id),
        .file = copy_text(c, where.file),
        .text = copy_text(c, where.text),
        .line = where.line,
        .array =
            copy_text(c, site->array == WM_NONE ? NULL : launch->arrays.items[site->array].name),
        .space = site->space,
        .op = site->op,
        .width = site->width,
        .async = site->flags & WM_SITE_ASYNC};
}

static bool collect_sites(copier *c, const wm_launch *launch, const wm_site_counts *counts,
                          wm_kernel_result *entry)
{
    entry->sites = wm_arena_alloc(c->arena, launch->sites.count, sizeof *entry->sites);
    for (size_t i = 0; entry->sites && i < launch->sites.count; i++) {
        const wm_site *site = &launch->sites.items[i];
        add_to_totals(&entry->totals, site, &counts[i]);
        if (site->op == WM_OP_BARRIER || counts[i].requests == 0)
            continue;
        entry->sites[entry->site_count] = describe_site(c, launch, site);
        entry->sites[entry->site_count++].counts = counts[i];
    }
    return entry->sites != NULL;
}

static bool collect_notes(copier *c, const wm_launch *launch, wm_kernel_result *entry)
{
    entry->notes = wm_arena_alloc(c->arena, launch->notes.count + 1, sizeof *entry->notes);
    if (!entry->notes)
        return false;
    for (size_t i = 0; i < launch->notes.count; i++)
        entry->notes[entry->note_count++] =
            (wm_note){launch->notes.items[i].kind, copy_text(c, launch->notes.items[i].text)};
    if (launch->registers)
        return true;
    const char *text =
        wm_arena_printf(c->arena, "%u registers a thread, since none were given; --regs sets them",
                        entry->registers);
    entry->notes[entry->note_count++] = (wm_note){WM_NOTE_ASSUMED, text};
    return text != NULL;
}

static wm_status collect(const wm_launch *launch, const wm_site_counts *sites,
                         wm_kernel_result *entry, wm_result *result, wm_error *err)
{
    copier c = {.arena = &result->arena};
    entry->grid = launch->grid;
    entry->domain = launch->domain;
    entry->compiler = copy_text(&c, launch->compiler);
    const bool whole =
        wm_config_result_copy(c.arena, launch->name, launch->block, launch->params.items,
                              launch->params.count, &entry->config) &&
        collect_sites(&c, launch, sites, entry) && collect_notes(&c, launch, entry);
    return whole && !c.failed && WM_PUSH(result->kernels, *entry) ? WM_OK : wm_fail_memory(err);
}

static wm_status analyze_kernel(const wm_kernel *kernel, const wm_gpu *gpu, uint32_t jobs,
                                wm_result *result, wm_error *err)
{
    const wm_launch *launch = &kernel->launch;
    const wm_block_needs needs = {wm_launch_warps_per_block(launch),
                                  launch->registers ? launch->registers : WM_ASSUMED_REGISTERS,
                                  (uint64_t)launch->static_shared + launch->dynamic_shared};
    wm_kernel_result entry = {.registers = needs.registers,
                              .shared_bytes = (uint32_t)needs.shared_bytes};
    if (wm_occupancy_find(gpu, needs, &entry.occupancy, err) != WM_OK)
        return wm_error_prefix(err, "%.200s: ", launch->name);
    wm_site_counts *sites = calloc(launch->sites.count + 1, sizeof *sites);
    if (!sites)
        return wm_fail_memory(err);
    wm_replay_counts counts;
    wm_status status = wm_replay(kernel, gpu, &entry.occupancy, jobs, sites, &counts, err);
    if (status == WM_OK) {
        const wm_estimate estimate = wm_estimate_time(gpu, &counts);
        entry.bottleneck = estimate.bottleneck;
        entry.totals.time_ns = estimate.time_ns;
        entry.totals.instructions = counts.instructions;
        entry.totals.dram_read_sectors = counts.dram_read_sectors;
        entry.totals.dram_write_sectors = counts.dram_write_sectors;
        status = collect(launch, sites, &entry, result, err);
    }
    free(sites);
    return status;
}

wm_status wm_analyze_source(wm_source *source, const wm_gpu *gpu, uint32_t jobs, wm_result *result,
                            wm_error *err)
{
    for (;;) {
        wm_kernel *kernel = NULL;
        WM_TRY(source->next_kernel(source, &kernel, err));
        if (!kernel)
            return WM_OK;
        const wm_status status = analyze_kernel(kernel, gpu, jobs, result, err);
        kernel->close(kernel);
        WM_TRY(status);
    }
}
