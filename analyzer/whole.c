#include "analyzer/whole.h"

#include <stdlib.h>
#include <string.h>

#include "analyzer/collect.h"
#include "analyzer/source_lines.h"
#include "result/time_figures.h"

typedef struct {
    const wm_kernel_result *launches, *end;
    wm_kernel_result whole;
    wm_arena *arena;
    bool failed; /* for want of memory */
} adder;

static void *checked(adder *a, void *memory)
{
    a->failed |= !memory;
    return memory;
}

static const char *keep(adder *a, const char *text)
{
    return checked(a, wm_arena_string(a->arena, text));
}

static void add_counts(uint64_t *sums, const uint64_t *counts, size_t length)
{
    for (size_t i = 0; i < length; i++)
        sums[i] += counts[i];
}

static void add_totals_and_time(adder *a)
{
    wm_kernel_result *whole = &a->whole;
    wm_timing *timing = &whole->schedule.timing;
    const wm_kernel_result *longest = a->launches;
    wm_program_clock clock = {0};
    for (const wm_kernel_result *launch = a->launches; launch < a->end; launch++) {
        const wm_timing *own = &launch->schedule.timing;
        add_counts(whole->totals.at, launch->totals.at, WM_TOTAL_COUNT);
        add_counts(timing->busy_ns, own->busy_ns, WM_RESOURCE_COUNT);
        add_counts(timing->warp_cycles, own->warp_cycles, WM_WARP_STATE_COUNT);
        timing->sm_cycles += own->sm_cycles;
        timing->tail_ns = own->tail_ns;
        wm_program_clock_add(&clock, launch);
        if (launch->totals.time_ns > longest->totals.time_ns)
            longest = launch;
    }
    whole->totals.time_ns = clock.whole_ns;
    whole->bottleneck = keep(a, longest->bottleneck);
}

/* ---- Sites. A kernel that is launched again and again has each of its sites once. ---- */

typedef struct {
    const char *kernel;
    wm_site_result site;
    size_t position;
} named_site;

static int32_t compare_sites(const named_site *a, const named_site *b)
{
    int32_t order = strcmp(a->kernel, b->kernel);
    if (!order)
        order = strcmp(a->site.id, b->site.id);
    if (!order)
        order = WM_COMPARE(a->site.space, b->site.space);
    if (!order)
        order = WM_COMPARE(a->site.op, b->site.op);
    return order ? order : WM_COMPARE(a->site.width, b->site.width);
}

static int by_position(const void *a, const void *b)
{
    return WM_COMPARE(((const named_site *)a)->position, ((const named_site *)b)->position);
}

static int by_identity(const void *a, const void *b)
{
    const int32_t order = compare_sites(a, b);
    return order ? order : by_position(a, b);
}

static void add_site(wm_site_result *sum, const wm_site_result *site)
{
    add_counts(sum->counts.at, site->counts.at, WM_SITE_COUNTER_COUNT);
    if (!sum->worst ||
        (site->worst && wm_request_excess(site->worst) > wm_request_excess(sum->worst)))
        sum->worst = site->worst;
}

static size_t fold_sites(named_site *sites, size_t count)
{
    size_t kept = 0;
    qsort(sites, count, sizeof *sites, by_identity);
    for (size_t i = 0; i < count; i++)
        if (kept && compare_sites(&sites[kept - 1], &sites[i]) == 0)
            add_site(&sites[kept - 1].site, &sites[i].site);
        else
            sites[kept++] = sites[i];
    qsort(sites, kept, sizeof *sites, by_position);
    return kept;
}

static void add_sites(adder *a)
{
    size_t count = 0;
    for (const wm_kernel_result *launch = a->launches; launch < a->end; launch++)
        count += launch->site_count;
    named_site *all = checked(a, calloc(count + 1, sizeof *all));
    if (!all)
        return;
    count = 0;
    for (const wm_kernel_result *launch = a->launches; launch < a->end; launch++)
        for (size_t i = 0; i < launch->site_count; i++, count++)
            all[count] = (named_site){launch->config.name, launch->sites[i], count};
    count = fold_sites(all, count);
    a->whole.sites = checked(a, wm_arena_alloc(a->arena, count, sizeof *a->whole.sites));
    for (size_t i = 0; i < count && a->whole.sites; i++) {
        wm_site_result site = all[i].site;
        site.id = checked(a, wm_arena_printf(a->arena, "%s:%s", all[i].kernel, site.id));
        site.file = keep(a, site.file);
        site.text = keep(a, site.text);
        site.array = keep(a, site.array);
        site.worst = site.worst ? wm_request_copy(a->arena, site.worst) : NULL;
        a->failed |= all[i].site.worst && !site.worst;
        a->whole.sites[a->whole.site_count++] = site;
    }
    free(all);
}

/* ---- The rest ---- */

static void add_lines(adder *a)
{
    WM_VECTOR(wm_line_result) all = {0};
    for (const wm_kernel_result *launch = a->launches; launch < a->end; launch++)
        for (size_t i = 0; i < launch->line_count; i++)
            a->failed |= !WM_PUSH(all, launch->lines[i]);
    const size_t count = all.count ? wm_source_lines_fold(all.items, all.count) : 0;
    for (size_t i = 0; i < count; i++) {
        all.items[i].file = keep(a, all.items[i].file);
        all.items[i].text = keep(a, all.items[i].text);
    }
    a->whole.lines = checked(a, wm_arena_copy(a->arena, all.items, count, sizeof *all.items));
    a->whole.line_count = count;
    free(all.items);
}

typedef struct {
    wm_note note;
    const char *kernel; /* "" for a note that is the same whichever launch has it */
} named_note;

static int by_text(const void *left, const void *right)
{
    const named_note *a = left;
    const named_note *b = right;
    int32_t order = WM_COMPARE(a->note.kind, b->note.kind);
    if (!order)
        order = strcmp(a->kernel, b->kernel);
    return order ? order : strcmp(a->note.text, b->note.text);
}

static void add_notes(adder *a)
{
    WM_VECTOR(named_note) all = {0};
    for (const wm_kernel_result *launch = a->launches; launch < a->end; launch++)
        for (size_t i = 0; i < launch->note_count; i++) {
            const wm_note note = launch->notes[i];
            const bool is_common = note.kind == WM_NOTE_ASSUMED || note.kind == WM_NOTE_LOST ||
                                   note.text == wm_kernel_warning(launch, true);
            a->failed |= !WM_PUSH(all, (named_note){note, is_common ? "" : launch->config.name});
        }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, by_text);
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++)
        if (!kept || by_text(&all.items[kept - 1], &all.items[i]) != 0)
            all.items[kept++] = all.items[i];
    a->whole.notes = checked(a, wm_arena_alloc(a->arena, kept, sizeof *a->whole.notes));
    for (size_t i = 0; i < kept && a->whole.notes; i++) {
        wm_note note = all.items[i].note;
        const char *kernel = all.items[i].kernel;
        note.text = *kernel ? checked(a, wm_arena_printf(a->arena, "in %s, %s", kernel, note.text))
                            : keep(a, note.text);
        a->whole.notes[a->whole.note_count++] = note;
    }
    free(all.items);
}

/* Launches with different carve-outs have different L1s, so only the sizes on all curves remain. */
static void add_cache_misses(wm_cache_misses *sum, const wm_cache_misses *own)
{
    sum->lookups += own->lookups;
    sum->cold += own->cold;
    sum->capacity += own->capacity;
    sum->conflict += own->conflict;
    size_t kept = 0;
    for (size_t i = 0; i < sum->point_count; i++) {
        size_t k = 0;
        while (k < own->point_count && own->curve[k].bytes != sum->curve[i].bytes)
            k++;
        if (k < own->point_count)
            sum->curve[kept++] =
                (wm_curve_point){own->curve[k].bytes, sum->curve[i].hits + own->curve[k].hits};
    }
    sum->point_count = kept;
}

static void add_misses(adder *a, const wm_kernel_result *lead)
{
    if (!lead->misses)
        return;
    wm_misses sum = *lead->misses;
    for (const wm_kernel_result *launch = a->launches; launch < a->end; launch++)
        for (size_t level = 0; launch != lead && level < WM_LEVEL_COUNT; level++)
            add_cache_misses(&sum.at[level], &launch->misses->at[level]);
    a->whole.misses = checked(a, wm_arena_copy(a->arena, &sum, 1, sizeof sum));
}

wm_status wm_add_whole(const wm_result *launches, const char *name, wm_result *result,
                       wm_error *err)
{
    const wm_kernel_result *first = launches->kernels.items;
    if (first->timeline)
        return wm_fail(err, WM_ERR_USAGE,
                       "--timeline: a sweep adds several launches up, which leaves none to draw; "
                       "use analyze, or pick one with --kernel");
    adder a = {.launches = first, .end = first + launches->kernels.count, .arena = &result->arena};
    const wm_kernel_result *lead = first;
    while (lead < a.end && strcmp(lead->config.name, name) != 0)
        lead++;
    lead = lead < a.end ? lead : first;
    a.whole = (wm_kernel_result){
        .launches = launches->kernels.count,
        .grid = lead->grid,
        .domain = lead->domain,
        .compiler = keep(&a, lead->compiler),
        .registers = lead->registers,
        .shared_bytes = lead->shared_bytes,
        .occupancy = lead->occupancy,
        .schedule = {.sms = lead->schedule.sms, .launch_ns = lead->schedule.launch_ns}};
    a.failed |= !wm_config_result_copy(a.arena, name, lead->config.block, lead->config.params,
                                       lead->config.param_count, &a.whole.config);
    add_totals_and_time(&a);
    add_sites(&a);
    add_lines(&a);
    add_notes(&a);
    add_misses(&a, lead);
    return !a.failed && WM_PUSH(result->kernels, a.whole) ? WM_OK : wm_fail_memory(err);
}
