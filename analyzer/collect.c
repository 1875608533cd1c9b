#include "analyzer/collect.h"

#include "analyzer/cost.h"
#include "analyzer/source_lines.h"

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
    *config =
        (wm_config_result){.name = copy_text(&c, name),
                           .block = block,
                           .params = wm_arena_copy(arena, params, param_count, sizeof *params),
                           .param_count = param_count,
                           .workload = ""};
    for (size_t i = 0; config->params && i < param_count; i++) {
        config->params[i].name = copy_text(&c, params[i].name);
        config->params[i].word = params[i].word ? copy_text(&c, params[i].word) : NULL;
    }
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

/* The profiler leaves these out of L1's global counters, since they do not pass L1. */
static void add_bulk(wm_totals *totals, const wm_site *site, const wm_site_counts *counts)
{
    if (site->op == WM_OP_LOAD)
        totals->bulk_load_sectors += counts->sectors_moved;
    else
        totals->bulk_store_sectors += counts->sectors_moved;
    if (site->op == WM_OP_ATOMIC)
        totals->l2_atomic_sectors += counts->sectors_moved;
}

static void add_pair(uint64_t *requests, uint64_t *sectors, const wm_site_counts *counts)
{
    *requests += counts->requests;
    *sectors += counts->sectors_moved;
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
    } else if (site->space == WM_SPACE_TEXTURE) {
        add_pair(&t->texture_requests, &t->texture_sectors, counts);
    } else if (wm_site_is_bulk(site)) {
        add_bulk(t, site, counts);
    } else if (local && site->op == WM_OP_LOAD) {
        add_pair(&t->local_load_requests, &t->local_load_sectors, counts);
    } else if (local) {
        add_pair(&t->local_store_requests, &t->local_store_sectors, counts);
    } else if (site->op == WM_OP_STORE) {
        add_pair(&t->global_store_requests, &t->global_store_sectors, counts);
    } else if (site->op == WM_OP_ATOMIC) {
        add_pair(&t->global_atomic_requests, &t->global_atomic_sectors, counts);
        t->l2_atomic_sectors += counts->sectors_moved;
    } else {
        add_pair(&t->global_load_requests, &t->global_load_sectors, counts);
        t->l1_load_hits += counts->l1_hits;
    }
}

/* `lines` are the launch's locations. */
static wm_site_result describe_site(copier *c, const wm_launch *launch, const wm_site *site,
                                    const wm_line_result *lines)
{
    const wm_line_result where = site->location == WM_NONE
                                     ? (wm_line_result){.file = "", .text = ""}
                                     : lines[site->location];
    return (wm_site_result){
        .id = copy_text(c, site->id),
        .file = where.file,
        .text = where.text,
        .line = where.line,
        .array =
            copy_text(c, site->array == WM_NONE ? NULL : launch->arrays.items[site->array].name),
        .space = site->space,
        .op = site->op,
        .width = site->width,
        .async = site->flags & WM_SITE_ASYNC,
        .bulk = site->flags & WM_SITE_BULK,
        .assumes_zeros = site->flags & WM_SITE_ASSUMES_ZEROS};
}

/* Without an L2, what the SMs send goes straight to DRAM. */
static wm_site_counts counts_on(const wm_gpu *gpu, wm_site_counts counts)
{
    if (!gpu->l2_kib)
        counts.l2_read_sectors = counts.l2_read_hits = counts.l2_write_sectors = 0;
    return counts;
}

static bool collect_sites(copier *c, const wm_gpu *gpu, const wm_launch *launch,
                          const wm_replay_launch *done, wm_kernel_result *entry)
{
    entry->sites = wm_arena_alloc(c->arena, launch->sites.count, sizeof *entry->sites);
    entry->lines = wm_source_lines_count(c->arena, launch, done->runs);
    if (!entry->sites || !entry->lines)
        return false;
    for (size_t i = 0; i < launch->sites.count; i++) {
        const wm_site *site = &launch->sites.items[i];
        const wm_site_counts counts = counts_on(gpu, done->sites[i]);
        add_to_totals(&entry->totals, site, &counts);
        /* Where zeros kept every lane away, real data would not. */
        const bool matters = done->sites[i].requests || site->flags & WM_SITE_ASSUMES_ZEROS;
        if (site->op == WM_OP_BARRIER || !matters)
            continue;
        wm_site_result *added = &entry->sites[entry->site_count++];
        *added = describe_site(c, launch, site, entry->lines);
        added->counts = counts;
        added->worst = done->worst[i];
        if (site->space != WM_SPACE_CONSTANT)
            added->transaction_bytes =
                site->space == WM_SPACE_SHARED ? wm_bank_row_bytes(gpu) : wm_transaction_bytes(gpu);
    }
    if (!gpu->l2_kib)
        entry->totals.l2_atomic_sectors = 0;
    entry->line_count = wm_source_lines_fold(entry->lines, launch->locations.count);
    return true;
}

enum { MOST_SAMPLING_NOTES = 3 };

static void add_sampling_notes(wm_sampling sampling, wm_kernel_result *entry)
{
    const char *const texts[MOST_SAMPLING_NOTES] = {
        sampling.is_sampled ? "the figures are scaled up from a few waves of blocks" : NULL,
        sampling.doubts & WM_DOUBT_UNEVEN ? WM_SAMPLE_DOUBT
            ", since the blocks differ much in their work"
                                          : NULL,
        sampling.doubts & WM_DOUBT_COLD_L1 ? WM_SAMPLE_DOUBT
            ", since L1 was still warming up; it probably hits more often, and L2 is read less"
                                           : NULL};
    for (size_t i = 0; i < MOST_SAMPLING_NOTES; i++)
        if (texts[i])
            entry->notes[entry->note_count++] = (wm_note){WM_NOTE_SAMPLED, texts[i]};
}

static bool collect_notes(copier *c, const wm_replay_launch *done, wm_kernel_result *entry)
{
    const wm_launch *launch = &done->kernel->launch;
    entry->notes = wm_arena_alloc(c->arena, launch->notes.count + MOST_SAMPLING_NOTES + 1,
                                  sizeof *entry->notes);
    if (!entry->notes)
        return false;
    for (size_t i = 0; i < launch->notes.count; i++)
        entry->notes[entry->note_count++] =
            (wm_note){launch->notes.items[i].kind, copy_text(c, launch->notes.items[i].text)};
    add_sampling_notes(done->sampling, entry);
    if (launch->registers)
        return true;
    const char *text =
        wm_arena_printf(c->arena, "%u registers a thread, since none were given; --regs sets them",
                        entry->registers);
    entry->notes[entry->note_count++] = (wm_note){WM_NOTE_ASSUMED, text};
    return text != NULL;
}

static uint64_t count_thread_instructions(const wm_launch *launch, const wm_run_counts *runs)
{
    uint64_t count = 0;
    for (size_t i = 0; i < launch->runs.count; i++)
        for (size_t pipe = 0; pipe < WM_CLASS_COUNT; pipe++)
            count += runs[i].lanes * launch->runs.items[i].counts[pipe];
    return count;
}

static wm_status collect_launch(const wm_gpu *gpu, const wm_replay_launch *done, bool with_previous,
                                wm_result *result, wm_error *err)
{
    const wm_launch *launch = &done->kernel->launch;
    copier c = {.arena = &result->arena};
    wm_kernel_result entry = {
        .number = launch->number,
        .grid = launch->grid,
        .domain = launch->domain,
        .compiler = copy_text(&c, launch->compiler),
        .registers = done->needs.registers,
        .shared_bytes = (uint32_t)done->needs.shared_bytes,
        .occupancy = done->occupancy,
        .bottleneck = done->bottleneck,
        .schedule = {gpu->sms, gpu->launch_ns, launch->stream, with_previous, done->timing}};
    entry.totals.time_ns = done->time_ns;
    entry.totals.instructions = done->instructions;
    entry.totals.thread_instructions = count_thread_instructions(launch, done->runs);
    entry.totals.dram_read_sectors = done->dram_read_sectors;
    entry.totals.dram_write_sectors = done->dram_write_sectors;
    const bool whole =
        wm_config_result_copy(c.arena, launch->name, launch->block, launch->params.items,
                              launch->params.count, &entry.config) &&
        collect_sites(&c, gpu, launch, done, &entry) && collect_notes(&c, done, &entry);
    return whole && !c.failed && WM_PUSH(result->kernels, entry) ? WM_OK : wm_fail_memory(err);
}

wm_status wm_collect(const wm_gpu *gpu, const wm_replay_launch *done, size_t count, wm_watch *watch,
                     wm_result *result, wm_error *err)
{
    const size_t first = result->kernels.count;
    for (size_t i = 0; i < count; i++)
        WM_TRY(collect_launch(gpu, &done[i], i > 0, result, err));
    return watch && count
               ? wm_watch_collect(watch, &result->arena, &result->kernels.items[first], count, err)
               : WM_OK;
}
