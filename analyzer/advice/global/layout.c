#include "analyzer/advice/global/layout.h"

#include "analyzer/advice/rewrite.h"
#include "analyzer/cost.h"

enum { ALLOCATION_ALIGNMENT = 256, LEAST_SAVING_PERCENT = 3 };
/* Past every real and generated address, and before the replay's local memory. */
enum { FIRST_HOME_BIT = 60, HOME_BITS = 44, PAGE_BITS = 21 };

wm_global_score wm_score_global(const wm_array_search *s, const wm_layout_fix *fix)
{
    const wm_sampled_array *array = s->array;
    const wm_isa isa = wm_best_isa();
    wm_global_score score = {0};
    for (const wm_sampled_request *r = array->requests; r < array->requests + array->count; r++) {
        const wm_site *site = &s->search->kernel->launch.sites.items[r->site];
        wm_shape moved;
        const uint64_t base =
            fix ? wm_move_request(fix, r->base, &r->shape, site->width, &moved) : r->base;
        const wm_lane_request request = {fix ? &moved : &r->shape,
                                         base % WM_LINE_BYTES,
                                         site->width,
                                         isa,
                                         s->search->gpu,
                                         false};
        wm_line_use lines[WM_REQUEST_LINES];
        const wm_cost cost = wm_coalesce(site, &request, lines);
        score.transactions += r->weight * cost.transactions;
        score.ideal += r->weight * cost.ideal;
        score.lines += r->weight * cost.line_count;
        score.passes += r->weight * cost.passes;
    }
    return score;
}

double wm_layout_cost(wm_global_score score)
{
    return 4 * score.transactions + score.lines + score.passes;
}

bool wm_layout_saves(const wm_array_search *s, wm_global_score after)
{
    return after.transactions * 100 < s->before.transactions * (100 - LEAST_SAVING_PERCENT);
}

uint64_t wm_array_origin(const wm_sampled_array *array, uint64_t slack)
{
    const wm_array *declared = array->declared;
    if (declared && (declared->address || declared->bytes) && declared->address <= array->first)
        return declared->address;
    return (array->first - WM_MIN(slack, array->first)) / ALLOCATION_ALIGNMENT *
           ALLOCATION_ALIGNMENT;
}

uint64_t wm_new_home(const wm_array_search *s, uint64_t origin)
{
    const uint64_t number = s->array->requests->array & wm_low_bits(FIRST_HOME_BIT - HOME_BITS);
    return (UINT64_C(1) << FIRST_HOME_BIT) + (number << HOME_BITS) +
           (origin & wm_low_bits(PAGE_BITS));
}

wm_status wm_offer_layout(const wm_array_search *s, const wm_global_layout *layout, wm_error *err)
{
    wm_search *search = s->search;
    const wm_launch *launch = &search->kernel->launch;
    const wm_sampled_array *array = s->array;
    const wm_edit *edit = &layout->fix.edit;
    wm_global_layout *kept = wm_arena_copy(search->arena, layout, 1, sizeof *layout);
    bool *sites = wm_arena_alloc(search->arena, launch->sites.count, sizeof *sites);
    if (!kept || !sites || !edit->title || !edit->reason || !edit->expression || !edit->code)
        return wm_fail_memory(err);
    for (size_t i = 0; i < array->count; i++)
        sites[array->requests[i].site] = true;
    for (size_t i = 0; array->declared && i < launch->sites.count; i++)
        sites[i] |=
            launch->sites.items[i].array == (size_t)(array->declared - launch->arrays.items);
    kept->fix.sites = sites;
    kept->fix.edit.array = array->declared ? array->name : "";
    kept->fix.edit.cute = "";
    kept->fix.edit.element_bytes = s->element_bytes;
    return WM_PUSH(search->fixes, &kept->fix) ? WM_OK : wm_fail_memory(err);
}
