#include "reports/check/policy.h"

#include <math.h>

#include "reports/check/fields.h"

const char *const wm_fault_names[WM_FAULT_COUNT] = {"budget",        "regression", "not_analyzed",
                                                    "assumes_zeros", "partial",    "incomplete"};

enum { OF_FIGURES = 1 << WM_FAULT_BUDGET | 1 << WM_FAULT_REGRESSION };

static wm_status add_clause(wm_clauses *clauses, wm_clause clause, wm_arena *arena, wm_error *err)
{
    if (clauses->count == WM_MOST_CLAUSES)
        return wm_fail(err, WM_ERR_USAGE, "there are more than %d of these", WM_MOST_CLAUSES);
    if (!clauses->items)
        clauses->items = wm_arena_alloc(arena, WM_MOST_CLAUSES, sizeof *clauses->items);
    if (!clauses->items || !clause.text)
        return wm_fail_memory(err);
    clauses->items[clauses->count++] = clause;
    return WM_OK;
}

static wm_status refuse_key(wm_span name, bool in_waiver, wm_error *err)
{
    static const char *const scopes[] = {"kernel", "array", "site", "reason"};
    wm_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < WM_ARRAY_LEN(scopes); i++)
        wm_suggestion_consider(&suggestion, scopes[i]);
    for (size_t i = 0; in_waiver && i < WM_FAULT_COUNT; i++)
        wm_suggestion_consider(&suggestion, wm_fault_names[i]);
    wm_budget_keys_suggest(&suggestion);
    if (suggestion.best)
        return wm_fail(err, WM_ERR_USAGE, "unknown key '%.*s'; did you mean '%s'?",
                       WM_SPAN_ARGS(name), suggestion.best);
    return wm_fail(err, WM_ERR_USAGE,
                   "unknown key '%.*s'; the usual ones are %ssectors_over_ideal and "
                   "shared_bank_conflicts, and a scope is written kernel=NAME or array=NAME",
                   WM_SPAN_ARGS(name), in_waiver ? "not_analyzed, assumes_zeros, partial, " : "");
}

/* A number from 0 up, or that many hundredths before a '%'. */
static bool read_number(wm_span text, double *value, bool *is_percent)
{
    *is_percent = text.length && text.start[text.length - 1] == '%';
    text.length -= *is_percent;
    if (!wm_parse_real(wm_span_trim(text), value) || *value < 0)
        return false;
    *value = fabs(*value) / (*is_percent ? 100 : 1);
    return true;
}

/* Why no kernel could break this budget, or none could keep it; or NULL. */
static const char *why_pointless(const wm_clause *budget)
{
    const wm_key_sense sense = budget->key->sense;
    if (!budget->is_min && wm_key_wants_more(budget->key))
        return "is better when it is higher, so its budget is a --min";
    if (budget->is_min && (sense == WM_SENSE_COST || sense == WM_SENSE_WASTE))
        return "is better when it is lower, so its budget is a --max";
    if (budget->is_min && budget->value == 0)
        return "is never below 0, so this would test nothing";
    if (sense == WM_SENSE_WASTE && budget->value < 1)
        return "is 1 at best; to allow a quarter more than the ideal, write 1.25";
    if (sense == WM_SENSE_RATE && budget->value > 1)
        return "runs from 0 to 1; write a share as 0.8 or as 80%";
    if (wm_key_is_of_launch(budget->key) && (budget->scope.array || budget->scope.site))
        return "is a figure of a whole launch, so only kernel=NAME can limit it";
    return NULL;
}

static wm_status read_budget(const wm_clause_field *field, wm_clause *budget, wm_error *err)
{
    bool is_percent = false;
    budget->key = wm_budget_key_named(field->name);
    if (!budget->key && wm_is_digit(*field->name.start))
        return wm_fail(err, WM_ERR_USAGE,
                       "'%.*s' has no key; write KEY=VALUE, and a number without commas",
                       WM_SPAN_ARGS(field->name));
    if (!budget->key)
        return refuse_key(field->name, false, err);
    const char *name = budget->key->name;
    if (!read_number(field->value, &budget->value, &is_percent))
        return wm_fail(err, WM_ERR_USAGE, "expected %s=NUMBER, from 0 up, but found '%.*s'", name,
                       WM_SPAN_ARGS(field->has_value ? field->value : field->name));
    if (is_percent && budget->key->sense != WM_SENSE_RATE && budget->key->sense != WM_SENSE_WASTE)
        return wm_fail(err, WM_ERR_USAGE, "%s is no share, so it takes no '%%'", name);
    const char *why = why_pointless(budget);
    return why ? wm_fail(err, WM_ERR_USAGE, "%s %s", name, why) : WM_OK;
}

wm_status wm_policy_add_budgets(wm_policy *policy, bool is_min, const char *text, wm_arena *arena,
                                wm_error *err)
{
    wm_clause_fields fields;
    WM_TRY(wm_read_fields(text, arena, &fields, err));
    if (!fields.count || fields.reason)
        return wm_fail(err, WM_ERR_USAGE, "expected KEY=VALUE[,kernel=NAME][,array=NAME]");
    for (const wm_clause_field *field = fields.items; field < fields.items + fields.count;
         field++) {
        wm_clause budget = {.is_min = is_min, .scope = fields.scope};
        WM_TRY(read_budget(field, &budget, err));
        budget.text =
            wm_arena_printf(arena, "--%s %s=%.*s%s", is_min ? "min" : "max", budget.key->name,
                            WM_SPAN_ARGS(field->value), fields.scope_text);
        WM_TRY(add_clause(&policy->budgets, budget, arena, err));
    }
    return WM_OK;
}

wm_status wm_policy_add_tolerances(wm_policy *policy, const char *text, wm_arena *arena,
                                   wm_error *err)
{
    wm_clause_fields fields;
    WM_TRY(wm_read_fields(text, arena, &fields, err));
    if (*fields.scope_text || fields.reason)
        return wm_fail(err, WM_ERR_USAGE, "a tolerance has no scope; write 5%% or KEY=5%%");
    for (const wm_clause_field *field = fields.items; field < fields.items + fields.count;
         field++) {
        const wm_span share = field->has_value ? field->value : field->name;
        wm_clause tolerance = {.key = field->has_value ? wm_budget_key_named(field->name) : NULL};
        bool is_percent = false;
        if (field->has_value && !tolerance.key)
            return refuse_key(field->name, false, err);
        if (!read_number(share, &tolerance.value, &is_percent) ||
            (!is_percent && tolerance.value >= 1))
            return wm_fail(err, WM_ERR_USAGE,
                           "expected a share such as 5%% or 0.05, or KEY=5%%, but found '%.*s'",
                           WM_SPAN_ARGS(share));
        tolerance.text =
            wm_arena_printf(arena, "--tolerance %s%s%.*s", tolerance.key ? tolerance.key->name : "",
                            tolerance.key ? "=" : "", WM_SPAN_ARGS(share));
        for (size_t i = 0; i < policy->tolerances.count; i++)
            if (policy->tolerances.items[i].key == tolerance.key)
                return wm_fail(err, WM_ERR_USAGE, "there is already %s",
                               policy->tolerances.items[i].text);
        WM_TRY(add_clause(&policy->tolerances, tolerance, arena, err));
    }
    return WM_OK;
}

static wm_status read_waived(const wm_clause_field *field, wm_clause *waiver, wm_error *err)
{
    const uint32_t fault = wm_term_find(wm_fault_names, WM_FAULT_COUNT, field->name);
    waiver->key = wm_budget_key_named(field->name);
    waiver->faults = fault < WM_FAULT_COUNT ? 1U << fault : OF_FIGURES;
    if (fault == WM_FAULT_COUNT && !waiver->key)
        return refuse_key(field->name, true, err);
    if (field->has_value)
        return wm_fail(err, WM_ERR_USAGE, "%.*s takes no value here; write %.*s,array=NAME",
                       WM_SPAN_ARGS(field->name), WM_SPAN_ARGS(field->name));
    return WM_OK;
}

wm_status wm_policy_add_waivers(wm_policy *policy, const char *text, wm_arena *arena, wm_error *err)
{
    wm_clause_fields fields;
    WM_TRY(wm_read_fields(text, arena, &fields, err));
    wm_clause waiver = {.scope = fields.scope, .reason = fields.reason, .faults = OF_FIGURES};
    if (!fields.count && !*fields.scope_text)
        return wm_fail(err, WM_ERR_USAGE, "name a key, a kernel or an array to waive");
    if (!fields.count) {
        waiver.text = wm_arena_printf(arena, "--waive %s", fields.scope_text + 1);
        return add_clause(&policy->waivers, waiver, arena, err);
    }
    for (const wm_clause_field *field = fields.items; field < fields.items + fields.count;
         field++) {
        WM_TRY(read_waived(field, &waiver, err));
        waiver.text =
            wm_arena_printf(arena, "--waive %.*s%s", WM_SPAN_ARGS(field->name), fields.scope_text);
        WM_TRY(add_clause(&policy->waivers, waiver, arena, err));
    }
    return WM_OK;
}

double wm_policy_tolerance(const wm_policy *policy, const wm_budget_key *key, bool is_sampled)
{
    double own = NAN, general = NAN;
    for (size_t i = 0; i < policy->tolerances.count; i++) {
        const wm_clause *tolerance = &policy->tolerances.items[i];
        if (!tolerance->key)
            general = tolerance->value;
        else if (tolerance->key == key)
            own = tolerance->value;
    }
    return !isnan(own)                                                         ? own
           : key->grade == WM_EXACT && !(is_sampled && wm_key_is_counted(key)) ? 0
                                                                               : general;
}

bool wm_policy_has_general_tolerance(const wm_policy *policy)
{
    for (size_t i = 0; i < policy->tolerances.count; i++)
        if (!policy->tolerances.items[i].key)
            return true;
    return false;
}

wm_status wm_policy_check_room(const wm_clause *budget, double tolerance, wm_error *err)
{
    if (budget->is_min && tolerance >= 1)
        return wm_fail(err, WM_ERR_USAGE,
                       "with a tolerance of 100%% or more, --min %s would test nothing",
                       budget->key->name);
    return WM_OK;
}

static wm_status validate_budget(const wm_policy *policy, const wm_clause *budget, wm_error *err)
{
    const double tolerance = wm_policy_tolerance(policy, budget->key, false);
    if (isnan(tolerance))
        return wm_fail(err, WM_ERR_USAGE,
                       "%s is modelled, not exact, so it gates only with a tolerance; add "
                       "--tolerance 10%%, or 0 to take the model at its word",
                       budget->key->name);
    return wm_policy_check_room(budget, tolerance, err);
}

wm_status wm_policy_validate(const wm_policy *policy, bool has_baseline, wm_error *err)
{
    if (policy->baseline && !has_baseline)
        return wm_fail(err, WM_ERR_USAGE, "the options name a baseline, but none was passed");
    if (!policy->budgets.count && !has_baseline)
        return wm_fail(err, WM_ERR_USAGE,
                       "no budget, so nothing would be checked; give one such as --max "
                       "sectors_over_ideal=1.25 or --max shared_bank_conflicts=0, or --baseline "
                       "RESULT.json");
    for (size_t i = 0; i < policy->budgets.count; i++)
        WM_TRY(validate_budget(policy, &policy->budgets.items[i], err));
    return WM_OK;
}
