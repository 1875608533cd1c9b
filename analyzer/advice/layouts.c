#include "analyzer/advice/layouts.h"

#include <stdlib.h>

#include "analyzer/advice/rewrite.h"

enum { MOST_BUNDLES = 32 };

/* Edits that are replayed together. */
typedef struct {
    WM_VECTOR(const wm_layout_fix *) fixes;
    bool widens;
    wm_outcome after;
    bool helps;
} bundle;

typedef struct {
    wm_trials *trials;
    wm_search *search;
    bundle items[MOST_BUNDLES + 1];
    size_t count;
} bundles;

/* A global fix is made to all arrays that it suits, since one alone often shows no gain. Each tile
 * stands for itself, since its padding may cost occupancy. */
static bundle *bundle_for(bundles *all, const wm_layout_fix *fix)
{
    const bool is_shared = fix->edit.kind == WM_EDIT_PADDING || fix->edit.kind == WM_EDIT_SWIZZLE;
    for (bundle *b = all->items; !is_shared && b < all->items + all->count; b++)
        if (!b->widens && b->fixes.items[0]->edit.kind == fix->edit.kind)
            return b;
    return all->count < MOST_BUNDLES ? &all->items[all->count++] : NULL;
}

static wm_status make_bundles(bundles *all, wm_error *err)
{
    wm_search *search = all->search;
    size_t left_out = 0;
    if (search->widening.widths)
        all->items[all->count++].widens = true;
    for (size_t i = 0; i < search->fixes.count; i++) {
        bundle *b = bundle_for(all, search->fixes.items[i]);
        left_out += !b;
        if (b && !WM_PUSH(b->fixes, search->fixes.items[i]))
            return wm_fail_memory(err);
    }
    return left_out
               ? wm_search_remark(search, err,
                                  "%zu more layouts were not replayed; --array picks one array.",
                                  left_out)
               : WM_OK;
}

static uint64_t transactions(const wm_outcome *outcome)
{
    return outcome->global_sectors + outcome->shared_wavefronts;
}

static wm_status replay(bundles *all, bundle *b, wm_error *err)
{
    const wm_rewrite rewrite = {b->fixes.items, b->fixes.count,
                                b->widens ? all->search->widening : (wm_widening){0}};
    wm_kernel *changed = NULL;
    WM_TRY(wm_kernel_rewritten(all->search->kernel, rewrite, &changed, err));
    const wm_status status = wm_trials_replay(all->trials, changed, &b->after, err);
    changed->close(changed);
    const wm_outcome *before = &all->trials->before;
    b->helps = b->after.time_ns != UINT64_MAX &&
               (transactions(&b->after) < transactions(before) ||
                wm_outcome_gains(all->search->gpu, before, &b->after, 1));
    return status;
}

static wm_status suggest(bundles *all, const bundle *b, wm_error *err)
{
    const size_t widened = b->widens ? all->search->widened.count : 0;
    const size_t count = b->fixes.count + widened;
    wm_edit *edits = calloc(count + 1, sizeof *edits);
    if (!edits)
        return wm_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        edits[i] = i < widened ? all->search->widened.items[i] : b->fixes.items[i - widened]->edit;
    const wm_status status = wm_trials_suggest(all->trials, edits, count, b->after, err);
    free(edits);
    return status;
}

static bool touches(const wm_search *search, const bundle *b, size_t site)
{
    for (size_t i = 0; i < b->fixes.count; i++)
        if (b->fixes.items[i]->sites[site])
            return true;
    return b->widens && search->widening.widths[site];
}

static bool overlap(const wm_search *search, const bundle *a, const bundle *b)
{
    for (size_t site = 0; site < search->kernel->launch.sites.count; site++)
        if (touches(search, a, site) && touches(search, b, site))
            return true;
    return false;
}

/* The fastest that is left and can join `whole`, and of those that tie, the one that wastes least.
 */
static bundle *next_to_join(bundles *all, const bundle *whole)
{
    bundle *best = NULL;
    const wm_gpu *gpu = all->search->gpu;
    for (bundle *b = all->items; b < all->items + all->count; b++) {
        if (!b->helps || wm_outcome_gains(gpu, &b->after, &all->trials->before, 1) ||
            overlap(all->search, whole, b))
            continue;
        if (!best || wm_outcome_gains(gpu, &best->after, &b->after, 1) ||
            (!wm_outcome_gains(gpu, &b->after, &best->after, 1) &&
             transactions(&b->after) < transactions(&best->after)))
            best = b;
    }
    return best;
}

static wm_status try_together(bundles *all, bundle *whole, wm_error *err)
{
    size_t joined = 0;
    for (const bundle *b; (b = next_to_join(all, whole)); joined++) {
        whole->widens |= b->widens;
        for (size_t i = 0; i < b->fixes.count; i++)
            if (!WM_PUSH(whole->fixes, b->fixes.items[i]))
                return wm_fail_memory(err);
    }
    if (joined < 2)
        return WM_OK;
    WM_TRY(replay(all, whole, err));
    return whole->helps ? suggest(all, whole, err) : WM_OK;
}

static wm_status try_all(bundles *all, wm_error *err)
{
    WM_TRY(make_bundles(all, err));
    for (bundle *b = all->items; b < all->items + all->count; b++) {
        WM_TRY(replay(all, b, err));
        if (b->helps)
            WM_TRY(suggest(all, b, err));
    }
    return try_together(all, &all->items[MOST_BUNDLES], err);
}

wm_status wm_try_layouts(wm_trials *trials, wm_search *search, wm_error *err)
{
    bundles all = {.trials = trials, .search = search};
    const wm_status status = try_all(&all, err);
    for (size_t i = 0; i < WM_ARRAY_LEN(all.items); i++)
        free(all.items[i].fixes.items);
    return status;
}
