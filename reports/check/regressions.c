#include "reports/check/regressions.h"

#include <math.h>

typedef struct {
    wm_judge *judge;
    const wm_kernel_result *launch;
    uint32_t differences;
    bool is_sampled;                 /* the launch or its partner */
    bool space_grew[WM_SPACE_COUNT]; /* the launch has more transactions there than it had */
    wm_baseline_counts *counts;
} comparison;

static const wm_budget_key *key_named(const char *name)
{
    return wm_budget_key_named(wm_span_of(name));
}

static const wm_budget_key *waste_key(wm_space space)
{
    return key_named(wm_space_is_cached(space)  ? "sectors_over_ideal"
                     : space == WM_SPACE_SHARED ? "wavefronts_over_ideal"
                                                : "transactions_over_ideal");
}

static const wm_budget_key *traffic_key(wm_space space)
{
    return key_named(wm_space_is_cached(space)  ? "sectors"
                     : space == WM_SPACE_SHARED ? "wavefronts"
                                                : "transactions");
}

static bool is_comparable(const comparison *c, const wm_budget_key *key)
{
    if (key->sense == WM_SENSE_WASTE)
        return true;
    const bool is_occupancy =
        wm_key_is_of_launch(key) && key->grade == WM_EXACT && wm_key_wants_more(key);
    return !(c->differences & (WM_OTHER_PRESET | (is_occupancy ? WM_OTHER_BLOCK : WM_OTHER_SIZE)));
}

/* The copy whose cause is worth naming. */
static const wm_site_result *worst_copy(const comparison *c, const wm_access_line *line)
{
    const wm_site_result *worst = line->sites[0];
    const wm_gpu_result *gpu = &c->judge->result->gpu;
    for (size_t i = 1; i < line->site_count; i++)
        if (wm_site_figures(gpu, line->sites[i]).excess > wm_site_figures(gpu, worst).excess)
            worst = line->sites[i];
    return worst;
}

static void record(comparison *c, const wm_budget_key *key, const wm_site_result *site,
                   double value, double before)
{
    const bool other_compiler = c->differences & WM_OTHER_COMPILER;
    const wm_breach breach = {.fault = WM_FAULT_REGRESSION,
                              .key = key,
                              .launch = c->launch,
                              .config = &c->launch->config,
                              .site = site,
                              .value = value,
                              .limit = before,
                              .is_sampled = c->is_sampled,
                              .note = c->differences & WM_OTHER_PRESET ? "another preset"
                                      : other_compiler                 ? "another compiler"
                                                                       : NULL};
    ++*(wm_record_breach(c->judge, breach) ? &c->counts->broken : &c->counts->waived);
}

/* Returns whether the line got worse. */
static bool compare_line(comparison *c, const wm_budget_key *key, const wm_line_pair *pair)
{
    const double before = wm_key_of_sites(key, &pair->line[WM_BEFORE]->figures);
    const double after = wm_key_of_sites(key, &pair->line[WM_AFTER]->figures);
    if (!is_comparable(c, key) ||
        !wm_misses_limit(c->judge, key, wm_key_wants_more(key), after, before, c->is_sampled))
        return false;
    record(c, key, worst_copy(c, pair->line[WM_AFTER]), after, before);
    return true;
}

static void compare_known_line(comparison *c, const wm_line_pair *pair)
{
    const wm_site_result *site = pair->line[WM_AFTER]->sites[0];
    const wm_budget_key *waste = waste_key(site->space), *traffic = traffic_key(site->space);
    c->counts->compared++;
    c->counts->improved += wm_key_of_sites(waste, &pair->line[WM_AFTER]->figures) <
                           wm_key_of_sites(waste, &pair->line[WM_BEFORE]->figures);
    /* Work that only moves from one line to another is no regression. */
    const bool does_more =
        c->space_grew[site->space] && pair->line[WM_AFTER]->figures.counts.ideal_transactions >
                                          pair->line[WM_BEFORE]->figures.counts.ideal_transactions;
    if (!compare_line(c, waste, pair) && does_more)
        compare_line(c, traffic, pair);
    const wm_clauses *tolerances = &c->judge->policy->tolerances;
    for (size_t i = 0; i < tolerances->count; i++) {
        const wm_budget_key *key = tolerances->items[i].key;
        if (key && key != waste && key != traffic && wm_key_covers(key, site))
            compare_line(c, key, pair);
    }
}

/* Local memory is what did not fit in registers, so more of it is waste however it is laid out. */
static void judge_new_line(comparison *c, const wm_access_line *line)
{
    const wm_site_result *site = worst_copy(c, line);
    const wm_budget_key *waste = waste_key(site->space);
    const double value = wm_key_of_sites(waste, &line->figures);
    c->counts->added++;
    if (wm_misses_limit(c->judge, waste, false, value, 1, c->is_sampled))
        record(c, waste, site, value, NAN);
    else if (site->space == WM_SPACE_LOCAL && c->space_grew[WM_SPACE_LOCAL])
        record(c, key_named("local_requests"), site, (double)line->figures.counts.requests, NAN);
}

/* Returns whether the figure could be compared. */
static bool compare_launch(comparison *c, const wm_budget_key *key, const wm_result *baseline,
                           const wm_kernel_result *partner)
{
    if (!is_comparable(c, key) || isnan(wm_policy_tolerance(c->judge->policy, key, c->is_sampled)))
        return false;
    const double before = wm_key_of_launch(key, &baseline->gpu, partner);
    const double after = wm_key_of_launch(key, &c->judge->result->gpu, c->launch);
    if (wm_misses_limit(c->judge, key, wm_key_wants_more(key), after, before, c->is_sampled))
        record(c, key, NULL, after, before);
    return true;
}

static void compare_launches(comparison *c, const wm_result *baseline,
                             const wm_kernel_result *partner)
{
    const wm_budget_key *occupancy = key_named("occupancy_rate"), *time = key_named("time_ns");
    compare_launch(c, occupancy, baseline, partner);
    c->counts->timed += compare_launch(c, time, baseline, partner);
    const wm_clauses *tolerances = &c->judge->policy->tolerances;
    for (size_t i = 0; i < tolerances->count; i++) {
        const wm_budget_key *key = tolerances->items[i].key;
        if (key && key != occupancy && key != time && wm_key_is_of_launch(key))
            compare_launch(c, key, baseline, partner);
    }
}

void wm_find_regressions(wm_judge *judge, const wm_result *baseline, const wm_entry_pair *entries,
                         const wm_line_pairs *lines, uint32_t differences,
                         wm_baseline_counts *counts)
{
    const wm_kernel_result *partner = entries->entry[WM_BEFORE];
    const bool is_sampled = wm_kernel_is_sampled(entries->entry[WM_AFTER]) ||
                            (partner && wm_kernel_is_sampled(partner));
    comparison c = {judge, entries->entry[WM_AFTER], differences, is_sampled, {0}, counts};
    for (wm_space space = 0; space < WM_SPACE_COUNT; space++)
        c.space_grew[space] =
            wm_kernel_figures(&judge->result->gpu, c.launch, space).counts.transactions >
            (partner ? wm_kernel_figures(&baseline->gpu, partner, space).counts.transactions : 0);
    for (const wm_line_pair *pair = lines->items; pair < lines->items + lines->count; pair++) {
        const wm_access_line *before = pair->line[WM_BEFORE], *after = pair->line[WM_AFTER];
        if (!after || !after->figures.counts.requests)
            continue;
        if (before && before->figures.counts.requests)
            compare_known_line(&c, pair);
        else
            judge_new_line(&c, after);
    }
    if (partner)
        compare_launches(&c, baseline, partner);
}
