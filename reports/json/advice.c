#include "reports/json/advice.h"

#include "reports/json/fields.h"
#include "reports/json/values.h"
#include "result/figures.h"

#define EDIT_TEXTS(X) X(array) X(reason) X(expression) X(cute) X(code)

static json_t *outcome_record(const wm_outcome *outcome)
{
    json_t *object = json_object();
#define PUT(key) put(&object, #key, count(outcome->key));
    WM_OUTCOME_COUNTS(PUT)
#undef PUT
    put(&object, "grid", dim3(outcome->grid));
    put(&object, "block", dim3(outcome->block));
    put(&object, "bottleneck", text(outcome->bottleneck));
    return object;
}

static json_t *edit_record(const wm_edit *edit)
{
    json_t *object = json_object();
    put(&object, "kind", text(wm_edit_kind_names[edit->kind]));
    put(&object, "title", text(edit->title));
#define PUT(key) put(&object, #key, text_or_null(edit->key));
    EDIT_TEXTS(PUT)
#undef PUT
#define PUT(key) put(&object, #key, count(edit->key));
    WM_EDIT_NUMBERS(PUT)
#undef PUT
    return object;
}

static json_t *suggestion_record(const wm_outcome *before, const wm_suggestion_result *suggestion)
{
    json_t *object = json_object(), *edits = json_array();
    for (size_t i = 0; i < suggestion->edit_count; i++)
        append(&edits, edit_record(&suggestion->edits[i]));
    put(&object, "gains", json_boolean(suggestion->gains));
    put(&object, "saved_ns",
        json_integer((json_int_t)before->time_ns - (json_int_t)suggestion->after.time_ns));
    put(&object, "speedup", ratio(wm_ratio(before->time_ns, suggestion->after.time_ns)));
    put(&object, "edits", edits);
    put(&object, "after", outcome_record(&suggestion->after));
    return object;
}

json_t *wm_json_advice(const wm_advice *advice)
{
    json_t *object = json_object(), *suggestions = json_array();
    for (size_t i = 0; i < advice->suggestion_count; i++)
        append(&suggestions, suggestion_record(&advice->before, &advice->suggestions[i]));
    put(&object, "launches", count(advice->launches));
    put(&object, "before", outcome_record(&advice->before));
    put(&object, "suggestions", suggestions);
    put(&object, "remarks", text_list(advice->remarks, advice->remark_count));
    return object;
}

static wm_outcome read_outcome(wm_json_cursor at)
{
    wm_outcome outcome;
#define READ(key) outcome.key = counter(&at, #key, true);
    WM_OUTCOME_COUNTS(READ)
#undef READ
    outcome.grid = wm_cursor_dim3(wm_cursor_member(&at, "grid"));
    outcome.block = wm_cursor_dim3(wm_cursor_member(&at, "block"));
    outcome.bottleneck = optional_text(&at, "bottleneck");
    return outcome;
}

static void read_edit(const wm_json_cursor *at, void *item)
{
    wm_edit *edit = item;
    const wm_span kind = wm_span_of(wm_cursor_text(wm_cursor_member(at, "kind")));
    edit->kind = (wm_edit_kind)wm_term_find(wm_edit_kind_names, WM_EDIT_OTHER, kind);
    edit->title = wm_cursor_text(wm_cursor_member(at, "title"));
#define READ(key) edit->key = optional_text(at, #key);
    EDIT_TEXTS(READ)
#undef READ
#define READ(key) edit->key = counter(at, #key, false);
    WM_EDIT_NUMBERS(READ)
#undef READ
}

static void read_suggestion(const wm_json_cursor *at, void *item)
{
    wm_suggestion_result *suggestion = item;
    const wm_json_cursor edits = wm_cursor_member(at, "edits");
    suggestion->gains = wm_cursor_flag(wm_cursor_member(at, "gains"));
    suggestion->edits = read_list(edits, read_edit, sizeof(wm_edit), &suggestion->edit_count);
    if (!suggestion->edit_count)
        wm_cursor_fail(edits, "found an empty list; a suggestion has at least one edit");
    suggestion->after = read_outcome(wm_cursor_member(at, "after"));
}

const wm_advice *wm_read_advice(wm_json_cursor at)
{
    wm_advice *advice = wm_cursor_given(at) ? wm_cursor_alloc(at, 1, sizeof *advice) : NULL;
    if (!advice)
        return NULL;
    advice->launches = counter(&at, "launches", true);
    advice->before = read_outcome(wm_cursor_member(&at, "before"));
    advice->suggestions = read_list(wm_cursor_member(&at, "suggestions"), read_suggestion,
                                    sizeof *advice->suggestions, &advice->suggestion_count);
    advice->remarks = read_list(wm_cursor_member(&at, "remarks"), read_word, sizeof(const char *),
                                &advice->remark_count);
    return advice;
}
