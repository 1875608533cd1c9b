/* Recording what fails: scopes, waivers, and one group for each message. */
#include <string.h>

#include "reports/check/judge.h"

/* A limit may be pasted from JSON, which has 15 digits. */
static const double ROUNDING = 1e-14;

bool wm_scope_has_kernel(wm_judge *judge, const wm_clause_scope *scope,
                         const wm_config_result *config)
{
    if (!scope->kernel || strcmp(scope->kernel, config->name) == 0)
        return true;
    const wm_named_kernel *named = wm_summary_kernel(&judge->report.summary, config);
    judge->doc->failed |= !named;
    return named && wm_name_fits(&named->name, wm_span_of(scope->kernel),
                                 wm_span_of(scope->squeezed_kernel)) != WM_FITS_NOT;
}

bool wm_scope_has_site(const wm_clause_scope *scope, const wm_site_result *site)
{
    if (!site)
        return !scope->array && !scope->site;
    return (!scope->array || strcmp(scope->array, site->array) == 0) &&
           (!scope->site || strcmp(scope->site, site->id) == 0);
}

bool wm_misses_limit(const wm_judge *judge, const wm_budget_key *key, bool is_min, double value,
                     double limit, bool is_sampled)
{
    const double slack = limit * (wm_policy_tolerance(judge->policy, key, is_sampled) + ROUNDING);
    return is_min ? value < limit - slack : value > limit + slack;
}

/* The first that fits. All that do count as used. */
static const wm_clause *find_waiver(wm_judge *judge, const wm_breach *breach)
{
    const wm_clause *found = NULL;
    for (size_t i = judge->policy->waivers.count; i--;) {
        const wm_clause *waiver = &judge->policy->waivers.items[i];
        if (waiver->faults >> breach->fault & 1 && (!waiver->key || waiver->key == breach->key) &&
            wm_scope_has_site(&waiver->scope, breach->site) &&
            wm_scope_has_kernel(judge, &waiver->scope, breach->config)) {
            found = waiver;
            judge->waiver_used[i] = true;
        }
    }
    return found;
}

static bool wants_more(const wm_breach *breach)
{
    return breach->budget ? breach->budget->is_min : breach->key && wm_key_wants_more(breach->key);
}

static void make_group_key(wm_index *key, const wm_breach *breach)
{
    const wm_site_result *site = breach->site;
    wm_index_key_number(key, breach->fault);
    wm_index_key_text(key, breach->key ? breach->key->name : "");
    wm_index_key_number(key, wants_more(breach));
    wm_index_key_number(key, breach->waiver != NULL);
    wm_index_key_text(key, breach->config->name);
    if (site) {
        wm_index_key_text(key, site->line ? site->file : site->id);
        wm_index_key_number(key, site->line);
        wm_index_key_text(key, site->array);
        wm_index_key_number(key, site->space);
        wm_index_key_number(key, site->op);
    } else if (!breach->key) {
        /* Launches repeat a note with other counts in it. */
        for (const char *at = breach->note; *at; at++)
            if (!wm_is_digit(*at))
                wm_index_key_number(key, (uint8_t)*at);
    }
}

static bool is_worse(const wm_breach *breach, const wm_breach *other)
{
    if (breach->value == other->value && breach->budget)
        return wants_more(breach) ? breach->limit > other->limit : breach->limit < other->limit;
    return wants_more(breach) ? breach->value < other->value : breach->value > other->value;
}

bool wm_record_breach(wm_judge *judge, wm_breach breach)
{
    size_t number = 0;
    breach.waiver = find_waiver(judge, &breach);
    make_group_key(&judge->group_keys, &breach);
    if (!wm_index_find(&judge->group_keys, &number)) {
        judge->doc->failed = true;
    } else if (number >= judge->groups.count) {
        judge->doc->failed |=
            !WM_PUSH(judge->groups, (wm_breach_group){breach, breach.config, 1, 1});
    } else {
        wm_breach_group *group = &judge->groups.items[number];
        /* A second budget of one key goes through the launches again. */
        const bool is_more = breach.budget == group->worst.budget;
        group->launches += is_more && group->latest != breach.config;
        group->sites += is_more && group->launches == 1;
        group->latest = breach.config;
        if (is_worse(&breach, &group->worst))
            group->worst = breach;
    }
    return !breach.waiver;
}

void wm_add_remark(wm_judge *judge, const char *kind, bool is_warning, const char *words)
{
    wm_index_key_text(&judge->remark_keys, words);
    if (wm_doc_is_new(judge->doc, &judge->remark_keys))
        judge->doc->failed |=
            !WM_PUSH(judge->verdict->remarks, (wm_remark){kind, is_warning, words});
}

void wm_add_tally(wm_judge *judge, wm_tally tally)
{
    tally.option = wm_doc_printf(judge->doc, "%s", tally.option);
    judge->doc->failed |= !WM_PUSH(judge->verdict->tallies, tally);
}
