/* A verdict as SARIF 2.1.0, with all that GitHub's code scanning requires. */
#include <inttypes.h>
#include <string.h>

#include "base/index.h"
#include "reports/check/writers.h"
#include "reports/json/values.h"

static const char SCHEMA[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

static const struct {
    const char *title, *description, *help;
} rule_texts[WM_FAULT_COUNT] = {
    [WM_FAULT_BUDGET] =
        {"Broken budget", "A figure is beyond the limit that --max or --min sets.",
         "'warpmem explain' draws the access, and 'warpmem advise' looks for a fix. "
         "To accept it, give its kernel or array a budget of its own, or --waive."},
    [WM_FAULT_REGRESSION] = {"Regression",
                             "A figure is worse than in the baseline, or a new access is wasteful.",
                             "'warpmem diff' sets the two side by side. If the change is meant, "
                             "save a new baseline with 'warpmem analyze ... -o BASELINE.json'."},
    [WM_FAULT_NOT_ANALYZED] = {"Traffic that was not analyzed",
                               "The kernel moves memory in a way that its figures leave out.",
                               "To check the rest, add --waive not_analyzed."},
    [WM_FAULT_ZEROS] = {"Addresses that rest on assumed zeros",
                        "An access follows data that was not given, and real data can cost more.",
                        "Give the data, as with --arg NAME=file:PATH, or --waive assumes_zeros."},
    [WM_FAULT_PARTIAL] = {"Partial result", "The figures were salvaged from a damaged trace.",
                          "Record the trace again, or add --waive partial."},
    [WM_FAULT_INCOMPLETE] = {"Work left undone",
                             "A launch covers only part of its domain, or could not run.",
                             "Correct the grid or the block, or add --waive incomplete."},
};

static json_t *object_of(const char *key, json_t *value)
{
    json_t *object = json_object();
    put(&object, key, value);
    return object;
}

static json_t *list_of(json_t *value)
{
    json_t *list = json_array();
    append(&list, value);
    return list;
}

/* In a message, "{0}" is a placeholder and "[a](b)" a link. */
static json_t *message_of(wm_document *doc, const char *words)
{
    wm_buffer sentence = {0};
    for (const char *at = wm_doc_capitalized(doc, words); *at; at++) {
        wm_buffer_repeat(&sentence, *at, strchr("{}", *at) ? 2 : 1);
        wm_buffer_repeat(&sentence, ' ', at[0] == ']' && at[1] == '(');
    }
    wm_buffer_text(&sentence, ".");
    return object_of("text", wm_json_words(wm_doc_take(doc, &sentence)));
}

static json_t *rule_of(const wm_check_finding *finding, wm_document *doc)
{
    const char *title = rule_texts[finding->fault].title;
    const bool is_exact = !finding->key || finding->key->grade == WM_EXACT;
    json_t *rule = json_object(), *properties = object_of("tags", list_of(text("performance")));
    put(&properties, "precision", text(is_exact ? "very-high" : "medium"));
    put(&properties, "problem.severity", text("error"));
    put(&rule, "id", text(finding->rule));
    put(&rule, "shortDescription",
        object_of(
            "text",
            text(finding->key ? wm_doc_printf(doc, "%s: %s", title, finding->key->name) : title)));
    put(&rule, "fullDescription", object_of("text", text(rule_texts[finding->fault].description)));
    put(&rule, "help", object_of("text", text(rule_texts[finding->fault].help)));
    put(&rule, "defaultConfiguration", object_of("level", text("error")));
    put(&rule, "properties", properties);
    return rule;
}

/* Code scanning shows no result without a line, so one in a trace gets the first. */
static json_t *location_of(const wm_check_finding *finding)
{
    const wm_finding_place *place = &finding->place;
    json_t *artifact = object_of("uri", text(place->uri));
    if (!strchr(place->uri, ':'))
        put(&artifact, "uriBaseId", text("%SRCROOT%"));
    json_t *region = object_of("startLine", count(WM_MAX(place->line, 1)));
    put(&region, "endLine", count(WM_MAX(place->line, 1)));
    if (place->first_column) {
        put(&region, "startColumn", count(place->first_column));
        put(&region, "endColumn", count(place->end_column));
    }
    json_t *physical = object_of("artifactLocation", artifact);
    put(&physical, "region", region);
    json_t *kernel = object_of("decoratedName", text(finding->kernel));
    put(&kernel, "kind", text("function"));
    json_t *location = object_of("physicalLocation", physical);
    put(&location, "logicalLocations", list_of(kernel));
    return location;
}

/* Lines that read the same share a fingerprint, so each gets the first number still free. */
typedef struct {
    wm_index fingerprints;
    uint64_t *uses;
} twin_counter;

static json_t *fingerprints_of(const wm_check_finding *finding, twin_counter *twins,
                               wm_document *doc)
{
    size_t number = 0;
    wm_index_key_number(&twins->fingerprints, finding->fingerprint);
    if (!twins->uses || !wm_index_find(&twins->fingerprints, &number))
        return NULL;
    /* The only one that GitHub reads. */
    return object_of("primaryLocationLineHash",
                     text(wm_doc_printf(doc, "%016" PRIx64 ":%" PRIu64, finding->fingerprint,
                                        ++twins->uses[number])));
}

static json_t *result_of(const wm_check_finding *finding, size_t rule, twin_counter *twins,
                         wm_document *doc)
{
    json_t *result = object_of("ruleId", text(finding->rule));
    put(&result, "ruleIndex", count(rule));
    /* GitHub does not read suppressions, and an error would fail the pull request. */
    put(&result, "level", text(finding->waiver ? "note" : "error"));
    put(&result, "message", message_of(doc, finding->words));
    put(&result, "locations", list_of(location_of(finding)));
    put(&result, "partialFingerprints", fingerprints_of(finding, twins, doc));
    json_t *suppressions = json_array();
    if (finding->waiver) {
        json_t *suppression = object_of("kind", text("external"));
        put(&suppression, "status", text("accepted"));
        put(&suppression, "justification", wm_json_words(wm_waiver_words(doc, finding)));
        append(&suppressions, suppression);
    }
    put(&result, "suppressions", suppressions);
    return result;
}

static json_t *invocation_of(const wm_verdict *verdict, wm_document *doc)
{
    json_t *notifications = json_array();
    for (size_t i = 0; i < verdict->remarks.count; i++) {
        const wm_remark *remark = &verdict->remarks.items[i];
        json_t *notification = object_of("level", text(remark->is_warning ? "warning" : "note"));
        put(&notification, "message", message_of(doc, remark->words));
        append(&notifications, notification);
    }
    json_t *invocation = object_of("executionSuccessful", json_true());
    put(&invocation, "exitCode", count(verdict->errors > 0));
    put(&invocation, "toolExecutionNotifications", notifications);
    return invocation;
}

static json_t *run_of(const wm_verdict *verdict, wm_document *doc)
{
    json_t *rules = json_array(), *results = json_array();
    wm_index rule_ids = {0};
    twin_counter twins = {
        .uses = wm_arena_alloc(&doc->arena, verdict->findings.count + 1, sizeof *twins.uses)};
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const wm_check_finding *finding = &verdict->findings.items[i];
        size_t rule = 0;
        wm_index_key_text(&rule_ids, finding->rule);
        doc->failed |= !wm_index_find(&rule_ids, &rule);
        if (rule == json_array_size(rules))
            append(&rules, rule_of(finding, doc));
        append(&results, result_of(finding, rule, &twins, doc));
    }
    wm_index_free(&rule_ids);
    wm_index_free(&twins.fingerprints);
    json_t *driver = object_of("name", text("warpmem"));
    put(&driver, "semanticVersion", text(wm_version()));
    put(&driver, "rules", rules);
    json_t *run = object_of("tool", object_of("driver", driver));
    put(&run, "invocations", list_of(invocation_of(verdict, doc)));
    /* It has no URI, so that the file is the same in any checkout. */
    put(&run, "originalUriBaseIds",
        object_of("%SRCROOT%", object_of("description", message_of(doc, "the source root"))));
    put(&run, "columnKind", text("unicodeCodePoints"));
    put(&run, "results", results);
    return run;
}

void wm_write_verdict_sarif(wm_buffer *out, const wm_verdict *verdict, wm_document *doc)
{
    json_t *log = object_of("$schema", text(SCHEMA));
    put(&log, "version", text("2.1.0"));
    put(&log, "runs", list_of(run_of(verdict, doc)));
    wm_add_json_file(out, log);
}
