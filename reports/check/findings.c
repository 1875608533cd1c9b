/* Turns each group of breaches into a finding, with its place and its fingerprint. */
#include <string.h>

#include "reports/check/judge.h"
#include "reports/check/places.h"
#include "result/match.h"

/* A note about PTX ends in "(first at FILE:LINE)". */
static const wm_line_result *line_in_note(wm_document *doc, const wm_breach *breach)
{
    static const char lead[] = "(first at ";
    const char *named = breach->key ? NULL : strstr(breach->note, lead);
    const char *colon = named ? strrchr(named, ':') : NULL;
    uint64_t number = 0;
    if (!colon || !wm_parse_unsigned((wm_span){colon + 1, strcspn(colon + 1, ")")}, &number))
        return NULL;
    named += strlen(lead);
    const char *file = wm_doc_printf(doc, "%.*s", (int)(colon - named), named);
    for (size_t i = 0; i < breach->launch->line_count; i++)
        if (breach->launch->lines[i].line == number &&
            strcmp(breach->launch->lines[i].file, file) == 0)
            return &breach->launch->lines[i];
    return NULL;
}

/* The first line that ran, in the file of the kernel's last access if it has several files. */
static const wm_line_result *line_of_kernel(const wm_kernel_result *launch)
{
    for (size_t i = 0; i < launch->line_count && launch->site_count; i++)
        if (strcmp(launch->lines[i].file, launch->sites[launch->site_count - 1].file) == 0)
            return &launch->lines[i];
    return launch->line_count ? launch->lines : NULL;
}

static wm_line_result line_of(wm_document *doc, const wm_breach *breach)
{
    const wm_site_result *site = breach->site;
    if (site)
        return (wm_line_result){.file = site->file, .text = site->text, .line = site->line};
    const wm_line_result *line = breach->launch ? line_in_note(doc, breach) : NULL;
    if (!line && breach->launch && breach->fault != WM_FAULT_PARTIAL)
        line = line_of_kernel(breach->launch);
    return line ? *line : (wm_line_result){.file = "", .text = ""};
}

/* Of what a site is matched by. It has no line number, and no figure. */
static uint64_t fingerprint_of(wm_judge *judge, const wm_breach *breach,
                               const wm_check_finding *finding)
{
    const wm_named_kernel *named = wm_summary_kernel(&judge->report.summary, breach->config);
    const wm_site_result *site = breach->site;
    wm_buffer parts = {0};
    wm_buffer_printf(&parts, "%s\n%s\n%s\n%s\n%s\n", finding->rule,
                     named ? named->name.demangled : "", site ? wm_lasting_array_name(site) : "",
                     finding->space, finding->op);
    if (site && *site->text)
        wm_add_bare_code(&parts, site->file, site->text);
    else if (site)
        wm_buffer_text(&parts, site->id);
    for (const char *at = breach->key ? "" : breach->note; *at; at++)
        wm_buffer_repeat(&parts, *at, !wm_is_digit(*at));
    uint64_t hash = 0;
    for (size_t i = 0; i < parts.length; i++)
        hash = wm_hash_add(hash, (uint8_t)parts.bytes[i]);
    judge->doc->failed |= parts.failed || !named;
    wm_buffer_free(&parts);
    return hash;
}

static const char *kept(wm_document *doc, const char *text)
{
    return text ? wm_doc_printf(doc, "%s", text) : NULL;
}

static wm_check_finding finding_of(wm_judge *judge, wm_locator *locator,
                                   const wm_breach_group *group)
{
    wm_document *doc = judge->doc;
    const wm_breach *breach = &group->worst;
    const wm_site_result *site = breach->site;
    const wm_line_result line = line_of(doc, breach);
    const char *fault = wm_fault_names[breach->fault];
    const char *workload =
        *breach->config->workload ? breach->config->workload : judge->result->workload;
    wm_check_finding finding = {
        .fault = breach->fault,
        .key = breach->key,
        .rule = !breach->key     ? fault
                : breach->budget ? breach->key->name
                                 : wm_doc_printf(doc, "%s/%s", fault, breach->key->name),
        .place = wm_locate(locator, workload, &line),
        .kernel = kept(doc, breach->config->name),
        .array = kept(doc, site ? site->array : ""),
        .site = kept(doc, site ? site->id : ""),
        .text = kept(doc, site ? site->text : ""),
        .space = site ? wm_space_names[site->space] : "",
        .op = site ? wm_op_names[site->op] : "",
        .value = breach->value,
        .limit = breach->limit,
        .launches = group->launches,
        .sites = site ? group->sites : 0,
        .words = wm_breach_words(judge, group),
        .waiver = breach->waiver ? kept(doc, breach->waiver->text) : NULL,
        .reason = breach->waiver ? kept(doc, breach->waiver->reason) : NULL};
    finding.fingerprint = fingerprint_of(judge, breach, &finding);
    return finding;
}

wm_status wm_make_findings(wm_judge *judge, const char *source_root, wm_error *err)
{
    wm_verdict *verdict = judge->verdict;
    wm_locator locator = {.doc = judge->doc,
                          .result = judge->result,
                          .named_root = wm_policy_source_root(judge->policy),
                          .root = source_root};
    for (size_t i = 0; i < judge->groups.count && !judge->doc->failed; i++) {
        const wm_check_finding finding = finding_of(judge, &locator, &judge->groups.items[i]);
        judge->doc->failed |= !WM_PUSH(verdict->findings, finding);
        ++*(finding.waiver ? &verdict->waived : &verdict->errors);
    }
    wm_locator_free(&locator);
    return locator.failure.status == WM_OK ? WM_OK : (*err = locator.failure).status;
}
