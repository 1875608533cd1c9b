#include <inttypes.h>
#include <string.h>

#include "reports/sections/sections.h"

enum { TERM_WIDTH = 24, SOURCE_WIDTH = 200, SENTENCE_WIDTH = 600 };

const char *wm_entry_noun(const wm_report *report)
{
    if (!report->result->is_sweep)
        return "launch";
    bool only_blocks = !report->names_vary && !report->workloads_vary;
    for (size_t i = 0; i < report->params.count; i++)
        only_blocks &= !report->params.items[i].varies;
    return only_blocks ? "shape" : "configuration";
}

const char *wm_term_words(wm_report *report, const char *text)
{
    return wm_doc_words(report->doc, text, TERM_WIDTH, WM_CUT_END);
}

const char *wm_sentence_words(wm_report *report, const char *text)
{
    const wm_span sentence = wm_span_trim(wm_span_of(text));
    return wm_doc_words(report->doc,
                        wm_doc_printf(report->doc, "%.*s", (int)sentence.length, sentence.start),
                        SENTENCE_WIDTH, WM_CUT_END);
}

const char *wm_source_words(wm_report *report, const char *text, size_t width)
{
    static const char blanks[] = " \t\r\n";
    wm_buffer words = {0};
    for (text += strspn(text, blanks); *text; text += strspn(text, blanks)) {
        const size_t length = strcspn(text, blanks);
        wm_buffer_repeat(&words, ' ', words.length > 0);
        wm_buffer_add(&words, text, length);
        text += length;
    }
    return wm_doc_words(report->doc, wm_doc_take(report->doc, &words), width, WM_CUT_END);
}

void wm_add_source_line(wm_report *report, const wm_site_result *site)
{
    const char *source = wm_source_words(report, site->text, SOURCE_WIDTH);
    if (*source)
        wm_doc_add(report->doc, wm_is_python(site->file) ? WM_BLOCK_PYTHON : WM_BLOCK_SOURCE, "%s",
                   source);
}

const char *wm_workload_label(wm_report *report, const wm_config_result *config)
{
    return *config->workload ? wm_doc_name(report->doc, config->workload + report->folder_length)
                             : "";
}

const char *wm_transactions_title(wm_report *report)
{
    const char *unit =
        wm_term_words(report, wm_transaction_name(&report->result->gpu, WM_SPACE_GLOBAL));
    return wm_doc_printf(report->doc, "%ss", wm_doc_capitalized(report->doc, unit));
}

const char *wm_kernel_name(wm_report *report, const wm_config_result *config)
{
    wm_document *doc = report->doc;
    const wm_named_kernel *named = wm_summary_kernel(&report->summary, config);
    doc->failed |= !named;
    return wm_doc_code(
        doc, wm_doc_words(doc, named ? named->short_name : "", WM_SHORT_NAME_BYTES, WM_CUT_MIDDLE));
}

const char *wm_params_label(wm_report *report, const wm_config_result *config,
                            wm_param_choice choice)
{
    wm_buffer label = {0};
    for (size_t i = 0; i < report->params.count; i++) {
        const wm_listed_param *listed = &report->params.items[i];
        const wm_param_choice kind = !listed->varies        ? WM_FIXED_PARAMS
                                     : listed->first.of_gpu ? WM_VARYING_GPU_PARAMS
                                                            : WM_VARYING_KERNEL_PARAMS;
        const wm_param *param = choice & kind ? wm_config_param(config, listed->first.name) : NULL;
        if (param)
            wm_buffer_printf(&label, "%s%s=%s", label.length ? ", " : "",
                             wm_term_words(report, param->name),
                             wm_term_words(report, wm_param_format(param).text));
    }
    return wm_doc_take(report->doc, &label);
}

const char *wm_config_label(wm_report *report, const wm_config_result *config,
                            wm_param_choice choice)
{
    wm_document *doc = report->doc;
    /* A configuration can fail before it has a block. */
    const char *label = wm_dim3_given(config->block)
                            ? wm_doc_printf(doc, "%s", wm_dim3_format(config->block).text)
                            : "any block";
    const char *params = wm_params_label(report, config, choice);
    if (report->names_vary)
        label = wm_doc_printf(doc, "%s of %s", label, wm_kernel_name(report, config));
    if (*config->workload)
        label = wm_doc_printf(doc, "%s in %s", label, wm_workload_label(report, config));
    return *params ? wm_doc_printf(doc, "%s (%s)", label, params) : label;
}

const char *wm_kernel_label(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    if (report->result->is_sweep)
        return wm_doc_printf(doc, "block %s",
                             wm_config_label(report, &kernel->config, WM_VARYING_PARAMS));
    return wm_doc_printf(doc, "launch %" PRIu64 " (%s)", wm_launch_number(report->result, kernel),
                         wm_kernel_name(report, &kernel->config));
}

const char *wm_entry_phrase(wm_report *report, const wm_kernel_result *kernel)
{
    const wm_result *result = report->result;
    if (result->kernels.count == 1)
        return "";
    return wm_doc_printf(report->doc, " %s %s", result->is_sweep ? "with" : "in",
                         wm_kernel_label(report, kernel));
}

const char *wm_site_label(wm_report *report, const wm_site_result *site)
{
    wm_document *doc = report->doc;
    if (site->line && !*site->file)
        return wm_doc_printf(doc, "line %u", site->line);
    return wm_doc_name(doc,
                       site->line ? wm_doc_printf(doc, "%s:%u", site->file, site->line) : site->id);
}

const char *wm_access_label(wm_report *report, const wm_site_result *site)
{
    const bool matrix = site->op == WM_OP_LDMATRIX || site->op == WM_OP_STMATRIX;
    if (matrix && site->space == WM_SPACE_SHARED)
        return wm_op_names[site->op];
    const char *kind = site->bulk ? "bulk" : site->async ? "async" : wm_space_names[site->space];
    return wm_doc_printf(report->doc, "%s %s", kind, wm_op_names[site->op]);
}

const char *wm_access_words(wm_report *report, const wm_site_result *site)
{
    const wm_op op = wm_plain_op(site->op);
    const char *joint = op == WM_OP_STORE ? " to " : op == WM_OP_ATOMIC ? " on " : " from ";
    return wm_doc_printf(report->doc, "%s%s%s", wm_access_label(report, site),
                         *site->array ? joint : "", wm_doc_name(report->doc, site->array));
}

void wm_series_add_text(wm_document *doc, wm_series *series, const char *text)
{
    if (series->count++ >= series->limit)
        return;
    if (series->last)
        series->text =
            series->text ? wm_doc_printf(doc, "%s, %s", series->text, series->last) : series->last;
    series->last = text;
}

void wm_series_add(wm_report *report, wm_series *series, const wm_config_result *config)
{
    wm_series_add_text(
        report->doc, series,
        series->count < series->limit ? wm_config_label(report, config, WM_VARYING_PARAMS) : "");
}

const char *wm_series_text(wm_document *doc, const wm_series *series)
{
    if (!series->text)
        return series->last;
    if (series->count <= series->limit)
        return wm_doc_printf(doc, "%s and %s", series->text, series->last);
    return wm_doc_printf(doc, "%s, %s and %s more", series->text, series->last,
                         wm_doc_count(doc, series->count - series->limit));
}

const char *wm_how_much_slower(wm_document *doc, uint64_t time, uint64_t best)
{
    const double ratio = wm_ratio(time, best);
    if (!best || ratio < 1.001)
        return wm_doc_printf(doc, "%s ns longer", wm_doc_count(doc, time - best));
    if (ratio < 2)
        return wm_doc_printf(doc, "%s%% longer",
                             wm_doc_decimal(doc, 100 * (ratio - 1), ratio < 1.1 ? 1 : 0));
    return wm_doc_printf(doc, "%s times as long", wm_doc_decimal(doc, ratio, 1));
}

void wm_add_cut_notice(wm_report *report, size_t shown, size_t count, const char *which,
                       const char *noun)
{
    wm_document *doc = report->doc;
    if (shown < count)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "These are the %s %zu of %s; %s has them all.", which,
                   shown, wm_doc_counted(doc, count, noun), wm_doc_code(doc, "--format json"));
}
