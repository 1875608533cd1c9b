/* A verdict for scripts. */
#include <inttypes.h>
#include <stdlib.h>

#include "reports/check/log_line.h"
#include "reports/check/writers.h"
#include "reports/json/values.h"

enum { FORMAT_VERSION = 1 };

json_t *wm_json_words(const char *words)
{
    wm_buffer quoted = {0};
    wm_add_quoted_words(&quoted, words);
    json_t *value = quoted.failed ? NULL : text(wm_buffer_view(&quoted));
    wm_buffer_free(&quoted);
    return value;
}

/* It may be printed into a log, where "##[" starts a command. A '#' is always in a string. */
static int add_escaped(const char *bytes, size_t length, void *out)
{
    for (const char *at = bytes; at < bytes + length; at++)
        wm_buffer_text(out, *at == '#' ? "\\u0023" : (char[]){*at, '\0'});
    return 0;
}

/* Not json_dumps, which leaves out a key for which it finds no memory. */
void wm_add_json_file(wm_buffer *out, json_t *value)
{
    const size_t flags = JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15);
    out->failed |= !value || json_dump_callback(value, add_escaped, out, flags) != 0;
    wm_buffer_text(out, "\n");
    json_decref(value);
}

static json_t *finding_record(const wm_check_finding *finding, wm_document *doc)
{
    json_t *record = json_object();
    put(&record, "kind", text(wm_fault_names[finding->fault]));
    put(&record, "key", text_or_null(finding->key ? finding->key->name : NULL));
    put(&record, "file", text(finding->place.path));
    put(&record, "line", finding->place.line ? count(finding->place.line) : json_null());
    put(&record, "kernel", text(finding->kernel));
    put(&record, "array", text_or_null(finding->array));
    put(&record, "space", text_or_null(finding->space));
    put(&record, "op", text_or_null(finding->op));
    put(&record, "site", text_or_null(finding->site));
    put(&record, "text", text_or_null(finding->text));
    put(&record, "value", ratio(finding->value));
    put(&record, "limit", ratio(finding->limit));
    put(&record, "launches", count(finding->launches));
    put(&record, "sites", count(finding->sites));
    put(&record, "message", wm_json_words(finding->words));
    put(&record, "fingerprint", text(wm_doc_printf(doc, "%016" PRIx64, finding->fingerprint)));
    put(&record, "waiver", text_or_null(finding->waiver));
    put(&record, "reason", text_or_null(finding->reason));
    return record;
}

static json_t *tally_record(const wm_tally *tally)
{
    json_t *record = json_object();
    put(&record, "option", text(tally->option));
    put(&record, "tested", count(tally->tested));
    put(&record, "broken", count(tally->broken));
    put(&record, "waived", count(tally->waived));
    put(&record, "worst", ratio(tally->worst));
    put(&record, "message", wm_json_words(tally->words));
    return record;
}

static json_t *remark_record(const wm_remark *remark)
{
    json_t *record = json_object();
    put(&record, "kind", text(remark->kind));
    put(&record, "level", text(remark->is_warning ? "warning" : "note"));
    put(&record, "message", wm_json_words(remark->words));
    return record;
}

void wm_write_verdict_json(wm_buffer *out, const wm_verdict *verdict, wm_document *doc)
{
    json_t *tallies = json_array(), *findings = json_array(), *remarks = json_array();
    for (size_t i = 0; i < verdict->tallies.count; i++)
        append(&tallies, tally_record(&verdict->tallies.items[i]));
    for (size_t i = 0; i < verdict->findings.count; i++)
        append(&findings, finding_record(&verdict->findings.items[i], doc));
    for (size_t i = 0; i < verdict->remarks.count; i++)
        append(&remarks, remark_record(&verdict->remarks.items[i]));
    json_t *top = json_object();
    put(&top, "check_format_version", count(FORMAT_VERSION));
    put(&top, "warpmem_version", text(wm_version()));
    put(&top, "passed", json_boolean(!verdict->errors));
    put(&top, "workload", text(verdict->workload));
    put(&top, "gpu", text(verdict->gpu));
    put(&top, "baseline", text_or_null(verdict->baseline));
    put(&top, "errors", count(verdict->errors));
    put(&top, "waived", count(verdict->waived));
    put(&top, "launches", count(verdict->launches));
    put(&top, "sites", count(verdict->sites));
    put(&top, "requests", count(verdict->requests));
    put(&top, "checks", tallies);
    put(&top, "findings", findings);
    put(&top, "notes", remarks);
    put(&top, "update_command", text_or_null(verdict->update_command));
    wm_add_json_file(out, top);
}
