#include "traces/retile/survey.h"

#include <stdlib.h>

#include "traces/keys.h"

/* Lanes whose last request was at one site. */
typedef struct {
    uint32_t site, lanes;
} lane_group;

typedef struct {
    uint64_t laps;      /* in the warp at hand */
    uint32_t last_edge; /* one more than that of the latest edge from it; 0 for none */
} site_state;

typedef struct {
    const wm_launch *launch;
    wm_survey *survey;
    wm_reader *reader;
    wm_index edge_numbers;
    site_state *sites; /* and one more, for the start */
    uint32_t *visited; /* the sites that the warp at hand has run */
    uint32_t visited_count;
    lane_group groups[WM_WARP_LANES + 1]; /* the last is that of the warp's latest request */
    uint32_t group_count;
    uint32_t reached[WM_BLOCK_WARPS]; /* lanes with requests, in the block at hand */
} surveyor;

static wm_status add_edge(surveyor *s, wm_site_edge edge, wm_error *err)
{
    wm_site_flow *flow = &s->survey->flow;
    site_state *from = &s->sites[WM_MIN(edge.from, s->launch->sites.count)];
    if (!from->last_edge || flow->edges.items[from->last_edge - 1].to != edge.to) {
        const uint32_t key[] = {edge.from, edge.to};
        uint32_t number = 0;
        WM_TRY(wm_keys_number(&s->edge_numbers, (wm_span){(const char *)key, sizeof key},
                              "pairs of sites that follow each other", &number, err));
        if (number == flow->edges.count && !WM_PUSH(flow->edges, edge))
            return wm_fail_memory(err);
        from->last_edge = number + 1;
    }
    flow->edges.items[from->last_edge - 1].by_warp |= edge.by_warp;
    return WM_OK;
}

static wm_status move_lanes(surveyor *s, lane_group moved, wm_error *err)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->group_count; i++) {
        lane_group group = s->groups[i];
        const bool by_warp = i + 1 == s->group_count;
        if (by_warp || group.lanes & moved.lanes)
            WM_TRY(add_edge(s, (wm_site_edge){group.site, moved.site, by_warp}, err));
        group.lanes &= ~moved.lanes;
        if (group.lanes)
            s->groups[kept++] = group;
    }
    s->groups[kept] = moved;
    s->group_count = kept + 1;
    return WM_OK;
}

static void tally_laps(surveyor *s)
{
    for (; s->visited_count; s->visited_count--) {
        const uint32_t site = s->visited[s->visited_count - 1];
        const uint64_t count = s->sites[site].laps;
        wm_site_laps *laps = &s->survey->flow.laps[site];
        *laps = (wm_site_laps){laps->most ? WM_MIN(laps->fewest, count) : count,
                               WM_MAX(laps->most, count)};
        s->sites[site].laps = 0;
    }
}

static void see_first_run(wm_survey *survey, uint32_t run)
{
    const uint32_t size = wm_survey_run_size(survey, run);
    if (size && (survey->first_run == WM_NO_RUN || size < survey->run_sizes[survey->first_run]))
        survey->first_run = run;
}

static wm_status see_batch(surveyor *s, uint32_t warp, wm_batch batch, wm_error *err)
{
    for (const wm_event *event = batch.events; event < batch.events + batch.count; event++) {
        if (!event->shape)
            continue;
        if (s->sites[event->site].laps++ == 0)
            s->visited[s->visited_count++] = event->site;
        s->reached[warp] |= event->shape->mask;
        WM_TRY(move_lanes(s, (lane_group){event->site, event->shape->mask}, err));
    }
    return WM_OK;
}

static wm_status see_warp(surveyor *s, wm_block *block, uint32_t warp, wm_error *err)
{
    s->groups[0] = (lane_group){WM_NONE, UINT32_MAX};
    s->group_count = 1;
    s->reached[warp] = 0;
    wm_batch batch;
    WM_TRY(s->reader->next_batch(s->reader, block, warp, &batch, err));
    if (batch.count)
        see_first_run(s->survey, batch.events->run);
    while (batch.count) {
        WM_TRY(see_batch(s, warp, batch, err));
        WM_TRY(s->reader->next_batch(s->reader, block, warp, &batch, err));
    }
    tally_laps(s);
    return move_lanes(s, (lane_group){WM_NONE, UINT32_MAX}, err);
}

static void extend_reach(const surveyor *s, uint64_t number)
{
    const wm_dim3 size = s->launch->block, at = wm_dim3_position(s->launch->grid, number);
    const wm_dim3 origin = {at.x * size.x, at.y * size.y, at.z * size.z};
    wm_dim3 *reach = &s->survey->reach;
    for (uint32_t warp = 0; warp < wm_launch_warps_per_block(s->launch); warp++)
        /* Only the last lane of each row can reach further. */
        for (uint32_t lanes = s->reached[warp]; lanes;) {
            const uint32_t lane = wm_highest_bit(lanes);
            const wm_dim3 thread = wm_dim3_position(size, warp * WM_WARP_LANES + lane);
            if (thread.z < size.z)
                *reach = (wm_dim3){WM_MAX(reach->x, origin.x + thread.x + 1),
                                   WM_MAX(reach->y, origin.y + thread.y + 1),
                                   WM_MAX(reach->z, origin.z + thread.z + 1)};
            lanes &= (uint32_t)wm_low_bits(lane - WM_MIN(lane, thread.x));
        }
}

/* There are no barriers, so the warps need not take turns. */
static wm_status see_block(surveyor *s, uint64_t number, wm_error *err)
{
    wm_block *block = NULL;
    WM_TRY(s->reader->open_block(s->reader, number, &block, err));
    wm_status status = WM_OK;
    for (uint32_t warp = 0; warp < wm_launch_warps_per_block(s->launch) && status == WM_OK; warp++)
        status = see_warp(s, block, warp, err);
    s->reader->close_block(s->reader, block);
    extend_reach(s, number);
    s->survey->blocks++;
    return status;
}

static wm_status see_kernel(surveyor *s, const wm_kernel *kernel, wm_error *err)
{
    const wm_launch *launch = &kernel->launch;
    for (size_t run = 0; run < launch->runs.count; run++)
        for (uint32_t pipe = 0; pipe < WM_CLASS_COUNT; pipe++)
            s->survey->run_sizes[run] += launch->runs.items[run].counts[pipe];
    WM_TRY(kernel->open_reader(kernel, &s->reader, err));
    wm_status status = WM_OK;
    for (uint64_t number = kernel->next_block(kernel, 0); number != WM_NO_BLOCK && status == WM_OK;
         number = kernel->next_block(kernel, number + 1))
        status = see_block(s, number, err);
    s->reader->close(s->reader);
    WM_TRY(status);
    wm_site_flow *flow = &s->survey->flow;
    return wm_site_flow_rank(flow, launch) && wm_site_flow_find_loops(flow, launch)
               ? WM_OK
               : wm_fail_memory(err);
}

wm_status wm_survey_take(const wm_kernel *kernel, wm_survey *survey, wm_error *err)
{
    const wm_launch *launch = &kernel->launch;
    const size_t sites = launch->sites.count + 1;
    *survey = (wm_survey){.first_run = WM_NO_RUN};
    wm_arena *arena = &survey->flow.arena;
    survey->flow.laps = wm_arena_alloc(arena, sites, sizeof *survey->flow.laps);
    survey->run_sizes = wm_arena_alloc(arena, launch->runs.count + 1, sizeof *survey->run_sizes);
    surveyor s = {.launch = launch,
                  .survey = survey,
                  .sites = calloc(sites, sizeof *s.sites),
                  .visited = calloc(sites, sizeof *s.visited)};
    const wm_status status = survey->flow.laps && survey->run_sizes && s.sites && s.visited
                                 ? see_kernel(&s, kernel, err)
                                 : wm_fail_memory(err);
    wm_index_free(&s.edge_numbers);
    free(s.sites);
    free(s.visited);
    return status;
}

void wm_survey_free(wm_survey *survey)
{
    free(survey->flow.edges.items);
    free(survey->flow.back_edges.items);
    wm_arena_free(&survey->flow.arena);
}
