/* Ranking a sweep. A shape must not win by doing less, so each is first held against its peers: the
 * other shapes of the same workload and kernel, with the same parameters. */
#include <stdlib.h>
#include <string.h>

#include "result/result.h"

/* In the note that ranking adds, and in no other. */
#define AS_MANY_BYTES " as many bytes are "

typedef struct {
    wm_kernel_result kernel;
    double loaded, stored; /* bytes that lanes asked global memory for */
    double threads;
} entry;

static entry measure(const wm_kernel_result *kernel)
{
    entry e = {.kernel = *kernel,
               .threads = (double)wm_dim3_volume(kernel->grid) *
                          (double)wm_dim3_volume(kernel->config.block)};
    for (size_t i = 0; i < kernel->site_count; i++) {
        const wm_site_result *site = &kernel->sites[i];
        if (site->space == WM_SPACE_GLOBAL || site->space == WM_SPACE_TEXTURE)
            *(site->op == WM_OP_LOAD ? &e.loaded : &e.stored) +=
                (double)site->counts.active_lanes * site->width;
    }
    /* Along an axis that the domain lacks, a block only repeats itself. */
    const wm_dim3 block = kernel->config.block;
    const double repeats =
        (double)(kernel->domain.y == 1 ? block.y : 1) * (kernel->domain.z == 1 ? block.z : 1);
    e.loaded /= repeats;
    e.stored /= repeats;
    e.threads /= repeats;
    return e;
}

static int32_t compare_dims(wm_dim3 a, wm_dim3 b)
{
    return a.x != b.x   ? WM_COMPARE(a.x, b.x)
           : a.y != b.y ? WM_COMPARE(a.y, b.y)
                        : WM_COMPARE(a.z, b.z);
}

/* Zero for peers. */
static int32_t compare_jobs(const wm_kernel_result *a, const wm_kernel_result *b)
{
    int32_t order = strcmp(a->config.workload, b->config.workload);
    if (!order)
        order = strcmp(a->config.name, b->config.name);
    if (!order)
        order = WM_COMPARE(a->config.param_count, b->config.param_count);
    for (size_t i = 0; !order && i < a->config.param_count; i++)
        order = wm_param_compare(&a->config.params[i], &b->config.params[i]);
    return order ? order : compare_dims(a->domain, b->domain);
}

bool wm_same_job(const wm_kernel_result *a, const wm_kernel_result *b)
{
    return compare_jobs(a, b) == 0;
}

/* A full order, so that the ranking does not depend on the order that results were made in. Among
 * equal times, wider blocks come first. */
static int32_t compare_configs(const wm_kernel_result *a, const wm_kernel_result *b)
{
    int32_t order = compare_jobs(a, b);
    if (!order)
        order = compare_dims(b->config.block, a->config.block);
    if (!order)
        order = compare_dims(a->grid, b->grid);
    if (!order)
        order = WM_COMPARE(a->registers, b->registers);
    return order ? order : WM_COMPARE(a->shared_bytes, b->shared_bytes);
}

static int by_config(const void *left, const void *right)
{
    return compare_configs(&((const entry *)left)->kernel, &((const entry *)right)->kernel);
}

static int by_rank(const void *left, const void *right)
{
    const wm_kernel_result *a = &((const entry *)left)->kernel;
    const wm_kernel_result *b = &((const entry *)right)->kernel;
    int32_t order = WM_COMPARE(wm_kernel_incomplete(a) != NULL, wm_kernel_incomplete(b) != NULL);
    if (!order)
        order = WM_COMPARE(a->totals.time_ns, b->totals.time_ns);
    return order ? order : compare_configs(a, b);
}

static bool covers_domain(const wm_kernel_result *kernel)
{
    if (!wm_dim3_given(kernel->domain))
        return false;
    const wm_dim3 needed = wm_dim3_cover(kernel->domain, kernel->config.block);
    return kernel->grid.x >= needed.x && kernel->grid.y >= needed.y && kernel->grid.z >= needed.z;
}

static bool loads_and_stores_less(const entry *mine, const entry *full, double share)
{
    return (full->loaded == 0 || mine->loaded < share * full->loaded) &&
           (full->stored == 0 || mine->stored < share * full->stored);
}

/* Shapes that do the same job differ in traffic too: a larger tile loads less, and a reduction in
 * larger blocks stores less. So a shape with too few threads is blamed if it falls short in both,
 * or clearly so in all or in the output of its threads. One with enough has to be clearly short in
 * both. */
static bool does_less(const entry *mine, const entry *full)
{
    static const double slightly = 0.98;
    static const double clearly = 0.75;
    const bool threads_store = full->stored >= full->threads;
    if (full->loaded + full->stored == 0)
        return false;
    if (mine->threads < full->threads && !covers_domain(&mine->kernel))
        return loads_and_stores_less(mine, full, slightly) ||
               mine->loaded + mine->stored < clearly * (full->loaded + full->stored) ||
               (threads_store && mine->stored < clearly * full->stored);
    return threads_store && loads_and_stores_less(mine, full, clearly);
}

static bool add_note(wm_arena *arena, wm_kernel_result *kernel, wm_note note)
{
    wm_note *notes = wm_arena_alloc(arena, kernel->note_count + 1, sizeof *notes);
    if (!notes || !note.text)
        return false;
    for (size_t i = 0; i < kernel->note_count; i++)
        notes[i] = kernel->notes[i];
    notes[kernel->note_count++] = note;
    kernel->notes = notes;
    return true;
}

static bool flag(wm_arena *arena, entry *mine, const entry *full)
{
    const bool by_stores = mine->stored < full->stored;
    const double share = by_stores ? mine->stored / full->stored : mine->loaded / full->loaded;
    const char *text = wm_arena_printf(arena, "only %u%%" AS_MANY_BYTES "%s as with block %s",
                                       (uint32_t)(100 * share), by_stores ? "stored" : "loaded",
                                       wm_dim3_format(full->kernel.config.block).text);
    return add_note(arena, &mine->kernel, (wm_note){WM_NOTE_INCOMPLETE, text});
}

/* What a whole program repeats cannot be taken out of its sums, as it can of one launch's. */
static bool is_comparable(const entry *e)
{
    return e->kernel.launches < 2 || !wm_kernel_warning(&e->kernel, false);
}

static bool flag_among_peers(wm_arena *arena, entry *peers, size_t count)
{
    const entry *full = peers;
    for (const entry *e = peers; e < peers + count; e++)
        if (is_comparable(e) && (!is_comparable(full) || e->stored > full->stored ||
                                 (e->stored == full->stored && e->loaded > full->loaded)))
            full = e;
    for (entry *e = peers; e < peers + count; e++)
        if (is_comparable(e) && !wm_kernel_incomplete(&e->kernel) && does_less(e, full) &&
            !flag(arena, e, full))
            return false;
    return true;
}

bool wm_times_tie(const wm_gpu_result *gpu, const wm_kernel_result *faster,
                  const wm_kernel_result *slower)
{
    return (double)slower->totals.time_ns * 100 <=
           (double)faster->totals.time_ns * (100.0 + gpu->tie_percent);
}

void wm_result_mark_ties(wm_result *result)
{
    wm_kernel_result *kernels = result->kernels.items;
    wm_kernel_result *best = NULL;
    for (size_t i = 0; i < result->kernels.count; i++) {
        kernels[i].ties = false;
        if (result->is_sweep && !wm_kernel_incomplete(&kernels[i]) &&
            (!best || kernels[i].totals.time_ns < best->totals.time_ns))
            best = &kernels[i];
    }
    for (size_t i = 0; best && i < result->kernels.count; i++)
        if (&kernels[i] != best && !wm_kernel_incomplete(&kernels[i]) &&
            wm_times_tie(&result->gpu, best, &kernels[i]))
            best->ties = kernels[i].ties = true;
}

void wm_result_unrank(wm_result *result)
{
    for (size_t i = 0; i < result->kernels.count; i++) {
        wm_kernel_result *kernel = &result->kernels.items[i];
        const wm_note *last = kernel->note_count ? &kernel->notes[kernel->note_count - 1] : NULL;
        if (last && last->kind == WM_NOTE_INCOMPLETE && strstr(last->text, AS_MANY_BYTES))
            kernel->note_count--;
    }
}

wm_status wm_result_rank(wm_result *result, wm_error *err)
{
    const size_t count = result->kernels.count;
    entry *entries = calloc(count + 1, sizeof *entries);
    if (!entries)
        return wm_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        entries[i] = measure(&result->kernels.items[i]);
    qsort(entries, count, sizeof *entries, by_config);
    bool flagged = true;
    for (size_t first = 0, end = 0; first < count && flagged; first = end) {
        while (end < count && compare_jobs(&entries[first].kernel, &entries[end].kernel) == 0)
            end++;
        flagged = flag_among_peers(&result->arena, &entries[first], end - first);
    }
    qsort(entries, count, sizeof *entries, by_rank);
    for (size_t i = 0; i < count; i++)
        result->kernels.items[i] = entries[i].kernel;
    free(entries);
    wm_result_mark_ties(result);
    return flagged ? WM_OK : wm_fail_memory(err);
}

/* Something is stored for each point of its domain. */
static bool is_plainly_complete(const wm_kernel_result *kernel)
{
    if (!covers_domain(kernel))
        return false;
    double stores = 0;
    for (size_t i = 0; i < kernel->site_count; i++)
        if (kernel->sites[i].space == WM_SPACE_GLOBAL && kernel->sites[i].op != WM_OP_LOAD)
            stores += (double)kernel->sites[i].counts.active_lanes;
    return stores >= (double)wm_dim3_volume(kernel->domain);
}

/* Whatever shows that `faster` does less shows the same of `slower`. */
static bool falls_only_with(const wm_kernel_result *faster, const entry *slower)
{
    if (!wm_same_job(faster, &slower->kernel))
        return false;
    const entry e = measure(faster);
    return e.loaded >= slower->loaded && e.stored >= slower->stored &&
           (covers_domain(faster) ||
            (e.threads >= slower->threads && !covers_domain(&slower->kernel)));
}

bool wm_may_be_best(const wm_result *shard, size_t at)
{
    const wm_kernel_result *kernels = shard->kernels.items;
    const entry own = measure(&kernels[at]);
    for (size_t i = 0; i < at; i++)
        if (wm_kernel_incomplete(&kernels[at]) || is_plainly_complete(&kernels[i]) ||
            falls_only_with(&kernels[i], &own))
            return false;
    return true;
}

wm_status wm_result_keep_best_advice(wm_result *result, wm_error *err)
{
    wm_kernel_result *best = result->kernels.items;
    bool was_asked_for = false;
    for (size_t i = 1; i < result->kernels.count; i++) {
        was_asked_for |= best[i].advice != NULL;
        best[i].advice = NULL;
    }
    if (!was_asked_for || best->advice)
        return WM_OK;
    const wm_note note = {WM_NOTE_WARNING, "it has no advice, since its shard could not know that "
                                           "it would be the best; `warpmem advise` gives that"};
    return add_note(&result->arena, best, note) ? WM_OK : wm_fail_memory(err);
}
