#include "analyzer/sample/counts.h"

static void add_site(wm_load *load, const wm_site *site, const wm_site_tally *counts)
{
    const double sectors = counts->at[WM_SITE_COUNTER_sectors_moved];
    load->requests += counts->at[WM_SITE_COUNTER_requests];
    load->transactions += counts->at[WM_SITE_COUNTER_transactions];
    load->loaded += site->op == WM_OP_STORE ? 0 : sectors;
    load->stored += site->op == WM_OP_LOAD ? 0 : sectors;
}

static wm_site_tally as_tally(const wm_site_counts *counts, double times)
{
    wm_site_tally tally;
    for (uint32_t i = 0; i < WM_SITE_COUNTER_COUNT; i++)
        tally.at[i] = (double)counts->at[i] * times;
    return tally;
}

wm_load wm_load_of_tally(const wm_launch *tables, const wm_stretch_tally *tally)
{
    wm_load load = {.blocks = tally->blocks,
                    .instructions = wm_stretch_instructions(tables, tally)};
    for (size_t i = 0; i < tables->sites.count; i++)
        add_site(&load, &tables->sites.items[i], &tally->sites[i]);
    return load;
}

wm_load wm_load_of_replay(const wm_replay_launch *replayed, double blocks)
{
    const wm_launch *tables = &replayed->kernel->launch;
    wm_load load = {.blocks = blocks, .instructions = (double)replayed->instructions};
    for (size_t i = 0; i < tables->sites.count; i++) {
        const wm_site_tally counts = as_tally(&replayed->sites[i], 1);
        add_site(&load, &tables->sites.items[i], &counts);
    }
    return load;
}

/* A site that no replayed block reached, such as one for a border, is taken to miss. */
static wm_site_tally as_misses(const wm_site *site, wm_site_tally counts)
{
    const double sectors = counts.at[WM_SITE_COUNTER_sectors_moved];
    if (site->op == WM_OP_STORE)
        counts.at[WM_SITE_COUNTER_l2_write_sectors] = sectors;
    if (site->op == WM_OP_LOAD)
        counts.at[WM_SITE_COUNTER_l1_lookups] = counts.at[WM_SITE_COUNTER_l2_read_sectors] =
            sectors;
    return counts;
}

/* The survey has the requests and their costs, and the replay what became of each sector. The cost
 * of an asynchronous copy depends on both halves, which only the replay puts together. */
static wm_site_tally scale_site(const wm_site *site, const wm_site_tally *surveyed,
                                const wm_site_counts *seen, double by_blocks)
{
    const double requests = surveyed->at[WM_SITE_COUNTER_requests];
    if (!seen->requests)
        return as_misses(site, *surveyed);
    if (requests <= 0)
        return as_tally(seen, by_blocks);
    if (site->flags & WM_SITE_ASYNC)
        return as_tally(seen, requests / (double)seen->requests);
    wm_site_tally counts = as_tally(seen, wm_quotient(surveyed->at[WM_SITE_COUNTER_sectors_moved],
                                                      (double)seen->sectors_moved));
    for (uint32_t i = 0; i < WM_SITE_COUNTER_COUNT; i++)
        if (wm_site_counter_info[i].grade == WM_EXACT && i != WM_SITE_COUNTER_l1_lookups)
            counts.at[i] = surveyed->at[i];
    return counts;
}

void wm_counts_scale_up(const wm_stretch_tally *stretch, const wm_measurement *steady,
                        wm_replay_launch *launch)
{
    const wm_launch *tables = &launch->kernel->launch;
    for (size_t i = 0; i < tables->sites.count; i++) {
        const bool is_inner = steady->inner.sites[i].requests != 0;
        const wm_site_tally counts = scale_site(
            &tables->sites.items[i], &stretch->sites[i],
            is_inner ? &steady->inner.sites[i] : &steady->whole.sites[i],
            wm_quotient(stretch->blocks, is_inner ? steady->inner_blocks : steady->blocks));
        for (uint32_t k = 0; k < WM_SITE_COUNTER_COUNT; k++)
            launch->sites[i].at[k] += wm_nearest_count(counts.at[k]);
    }
    for (size_t i = 0; i < tables->runs.count; i++) {
        launch->runs[i].count += wm_nearest_count(stretch->runs[i].count);
        launch->runs[i].lanes += wm_nearest_count(stretch->runs[i].lanes);
    }
    launch->instructions += wm_nearest_count(wm_stretch_instructions(tables, stretch));
}

void wm_counts_add_misses(wm_replay_launch *launch, double misses)
{
    wm_site_counts *end = launch->sites + launch->kernel->launch.sites.count;
    double hits = 0;
    for (const wm_site_counts *site = launch->sites; site < end; site++)
        hits += (double)site->l2_read_hits;
    for (wm_site_counts *site = launch->sites; site < end; site++) {
        const uint64_t kept =
            wm_nearest_count((double)site->l2_read_hits * wm_quotient(hits - misses, hits));
        site->l2_read_hits = WM_MIN(kept, site->l2_read_sectors);
    }
}
