#include "api/explain_sites.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/unicode.h"
#include "result/figures.h"
#include "result/source_code.h"

enum { MOST_LISTED = 12, LISTED_WIDTH = 48 };

/* What a site has to pass, in this order. */
typedef enum { HAS_REQUESTS, BY_ARRAY, BY_LINE, BY_ID, HAS_ONE_KEPT, TEST_COUNT } site_test;

typedef struct {
    const wm_result *result;
    const bool *entries;
    const wm_explain_options *options;
} search;

static bool is_same_file(const char *a, const char *b)
{
    return wm_path_ends_in(a, b) || wm_path_ends_in(b, a);
}

/* The first test that the site fails, or TEST_COUNT. */
static site_test first_failure(const wm_explain_options *options, const wm_site_result *site)
{
    if (!site->counts.requests)
        return HAS_REQUESTS;
    if (options->array && strcmp(options->array, site->array) != 0)
        return BY_ARRAY;
    if (options->line && (options->line != site->line ||
                          (options->file && !is_same_file(options->file, site->file))))
        return BY_LINE;
    if (options->site && strcmp(options->site, site->id) != 0)
        return BY_ID;
    return site->worst ? TEST_COUNT : HAS_ONE_KEPT;
}

/* ---- When nothing fits ---- */

static void add_choice(wm_buffer *choice, site_test test, const wm_site_result *site)
{
    wm_buffer_clear(choice);
    if (test != BY_LINE)
        wm_add_shortened(choice, test == BY_ARRAY ? site->array : site->id, LISTED_WIDTH,
                         WM_CUT_MIDDLE);
    else if (site->line) {
        wm_add_shortened(choice, site->file, LISTED_WIDTH, WM_CUT_MIDDLE);
        wm_buffer_printf(choice, "%s%u", *site->file ? ":" : "", site->line);
    }
}

/* What the sites that came as far as `test` would have passed it with, each after a comma. */
static void list_choices(const search *s, site_test test, wm_buffer *list)
{
    wm_buffer choice = {0};
    wm_buffer seen = {0};
    wm_buffer key = {0};
    size_t count = 0;
    for (size_t k = 0; k < s->result->kernels.count; k++) {
        const wm_kernel_result *kernel = &s->result->kernels.items[k];
        for (size_t i = 0; i < kernel->site_count && count <= MOST_LISTED; i++) {
            if ((s->entries && !s->entries[k]) ||
                first_failure(s->options, &kernel->sites[i]) < test)
                continue;
            add_choice(&choice, test, &kernel->sites[i]);
            wm_buffer_clear(&key);
            wm_buffer_printf(&key, "\n%s\n", wm_buffer_view(&choice));
            if (!choice.length || strstr(wm_buffer_view(&seen), wm_buffer_view(&key)))
                continue;
            wm_buffer_text(&seen, wm_buffer_view(&key));
            wm_buffer_text(list, count ? ", " : "");
            wm_add_printable(list, count++ < MOST_LISTED ? wm_buffer_view(&choice) : "...");
        }
    }
    wm_buffer_free(&choice);
    wm_buffer_free(&seen);
    wm_buffer_free(&key);
}

static wm_status refuse_name(const search *s, site_test test, wm_error *err)
{
    const wm_explain_options *o = s->options;
    const char *noun = test == BY_ARRAY ? "arrays" : test == BY_LINE ? "lines" : "sites";
    const bool is_narrowed = (test > BY_ARRAY && o->array) || (test > BY_LINE && o->line);
    wm_buffer list = {0};
    list_choices(s, test, &list);
    if (list.length)
        wm_error_set(err, WM_ERR_USAGE, "the %s that %s are %s", noun,
                     is_narrowed ? "fit the other options" : "have some", wm_buffer_view(&list));
    else
        wm_error_set(err, WM_ERR_USAGE, "the accesses name no %s, so pick one with --site", noun);
    wm_buffer_free(&list);
    if (test == BY_LINE)
        return wm_error_prefix(err, "--line: no request comes from %.100s%s%u; ",
                               o->file ? o->file : "line", o->file ? ":" : " ", o->line);
    return test == BY_ARRAY
               ? wm_error_prefix(err, "--array: no request goes to '%.100s'; ", o->array)
               : wm_error_prefix(err, "--site: no request comes from site '%.100s'; ", o->site);
}

static wm_status refuse_request(const wm_request_choice *choice, const wm_kernel_result *kernel,
                                wm_error *err)
{
    const wm_dim3 at = choice->block;
    wm_buffer who = {0};
    if (choice->has_warp)
        wm_buffer_printf(&who, "warp %u%s", choice->warp, choice->has_block ? " of " : "");
    if (choice->has_block && choice->is_linear)
        wm_buffer_printf(&who, "block %u", at.x);
    else if (choice->has_block)
        wm_buffer_printf(&who, "block (%u, %u, %u)", at.x, at.y, at.z);
    if (choice->nth > 1)
        wm_buffer_printf(&who, " makes fewer than %" PRIu64 " requests", choice->nth);
    else
        wm_buffer_text(&who, " makes no request");
    wm_error_set(err, WM_ERR_USAGE,
                 "%s at any site that fits; the grid is %s, and a block has warps 0 to %" PRIu64,
                 wm_buffer_view(&who), wm_dim3_format(kernel->grid).text,
                 wm_divide_up(wm_dim3_volume(kernel->config.block), WM_WARP_LANES) - 1);
    wm_buffer_free(&who);
    return WM_ERR_USAGE;
}

/* `kernel` has a site that came as far as `test`, and no site came further. */
static wm_status refuse(const search *s, site_test test, const wm_kernel_result *kernel,
                        wm_error *err)
{
    if (test == HAS_REQUESTS)
        return wm_fail(err, WM_ERR_INPUT,
                       "%.300s makes no memory request, so there is none to explain",
                       *s->result->workload ? s->result->workload : "the workload");
    if (test != HAS_ONE_KEPT)
        return refuse_name(s, test, err);
    if (wm_names_a_request(s->options))
        return refuse_request(&s->options->request, kernel, err);
    return wm_fail(err, WM_ERR_INPUT,
                   "the result was saved without its requests; explain the workload itself, or "
                   "save its result again");
}

/* ---- Picking ---- */

static int worst_first(const void *left, const void *right, void *sites)
{
    const size_t a = *(const size_t *)left;
    const size_t b = *(const size_t *)right;
    const wm_site_result *all = sites;
    const int32_t order = wm_compare_waste(&all[b], &all[a]);
    return order ? order : WM_COMPARE(a, b);
}

static wm_status turn_to(wm_result *result, size_t entry, const wm_explain_options *options,
                         wm_error *err)
{
    const wm_kernel_result *kernel = &result->kernels.items[entry];
    wm_explanation *about = wm_arena_alloc(&result->arena, 1, sizeof *about);
    size_t *sites = wm_arena_alloc(&result->arena, kernel->site_count, sizeof *sites);
    if (!about || !sites)
        return wm_fail_memory(err);
    *about = (wm_explanation){.kernel = entry,
                              .sites = sites,
                              .site_is_named = options->array || options->line || options->site,
                              .request_is_named = wm_names_a_request(options)};
    for (size_t i = 0; i < kernel->site_count; i++)
        if (first_failure(options, &kernel->sites[i]) == TEST_COUNT)
            sites[about->site_count++] = i;
    qsort_r(sites, about->site_count, sizeof *sites, worst_first, kernel->sites);
    result->view = WM_VIEW_EXPLANATION;
    result->explanation = about;
    return WM_OK;
}

wm_status wm_pick_site(wm_result *result, const bool *entries, const wm_explain_options *options,
                       wm_error *err)
{
    const wm_site_result *worst = NULL;
    site_test furthest = HAS_REQUESTS;
    size_t entry = 0;
    /* A sweep's entries are alternatives, and the fastest comes first. */
    for (size_t k = 0; k < result->kernels.count && !(worst && result->is_sweep); k++) {
        const wm_kernel_result *kernel = &result->kernels.items[k];
        for (size_t i = 0; (!entries || entries[k]) && i < kernel->site_count; i++) {
            const wm_site_result *site = &kernel->sites[i];
            const site_test failed = first_failure(options, site);
            const bool is_worse =
                failed == TEST_COUNT && (!worst || wm_compare_waste(site, worst) > 0);
            entry = is_worse || failed > furthest ? k : entry;
            worst = is_worse ? site : worst;
            furthest = WM_MAX(furthest, failed);
        }
    }
    if (worst)
        return turn_to(result, entry, options, err);
    return refuse(&(search){result, entries, options}, furthest,
                  result->kernels.count ? &result->kernels.items[entry] : NULL, err);
}
