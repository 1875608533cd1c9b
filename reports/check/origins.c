#include "reports/check/origins.h"

#include <string.h>

enum { WORDS_WIDTH = 120 };

/* Appends a description of one trait of an entry, in which equal entries agree. */
typedef void describer(wm_buffer *out, const wm_result *result, const wm_kernel_result *entry,
                       const wm_kernel_result *other);

static void add_joint(wm_buffer *out)
{
    wm_buffer_text(out, out->length ? " " : "");
}

/* A parameter that only one side has is a change of the code, but a value of the preset is not. */
static void add_other_params(wm_buffer *out, const wm_kernel_result *entry,
                             const wm_kernel_result *other, bool of_gpu)
{
    for (size_t i = 0; i < entry->config.param_count; i++) {
        const wm_param *param = &entry->config.params[i];
        const wm_param *partner = wm_config_param(&other->config, param->name);
        if (param->of_gpu == of_gpu && (partner ? wm_param_compare(param, partner) != 0 : of_gpu)) {
            add_joint(out);
            wm_buffer_printf(out, "%s=%s", param->name, wm_param_format(param).text);
        }
    }
}

static void add_compiler(wm_buffer *out, const wm_result *result, const wm_kernel_result *entry,
                         const wm_kernel_result *other)
{
    (void)result, (void)other;
    wm_buffer_text(out, entry->compiler);
}

static void add_preset(wm_buffer *out, const wm_result *result, const wm_kernel_result *entry,
                       const wm_kernel_result *other)
{
    wm_buffer_text(out, result->gpu.name);
    add_other_params(out, entry, other, true);
}

static void add_size(wm_buffer *out, const wm_result *result, const wm_kernel_result *entry,
                     const wm_kernel_result *other)
{
    add_other_params(out, entry, other, false);
    if (out->length)
        return;
    if (wm_dim3_given(entry->domain) && wm_dim3_given(other->domain))
        wm_buffer_printf(out, "domain %s", wm_dim3_format(entry->domain).text);
    else
        wm_buffer_printf(out, "%s threads",
                         wm_dim3_format(wm_dim3_threads(entry->grid, entry->config.block)).text);
    for (size_t i = 1; i < result->arguments.count; i++)
        if (strcmp(result->arguments.items[i - 1], "-D") == 0)
            wm_buffer_printf(out, " -D%s", result->arguments.items[i]);
}

static void add_block(wm_buffer *out, const wm_result *result, const wm_kernel_result *entry,
                      const wm_kernel_result *other)
{
    (void)result, (void)other;
    wm_buffer_text(out, wm_dim3_format(entry->config.block).text);
}

static const struct {
    wm_origin_difference difference;
    const char *kind, *noun, *consequence;
    describer *describe;
} traits[] = {
    {WM_OTHER_COMPILER, "other_compiler", "another compiler",
     "a difference may be the compiler's and not the code's", add_compiler},
    {WM_OTHER_PRESET, "other_preset", "another preset", "only ratios to the ideal are compared",
     add_preset},
    {WM_OTHER_SIZE, "other_size", "another size or other parameters",
     "counts and modelled figures are not compared", add_size},
    {WM_OTHER_BLOCK, "other_block", "another block", "occupancy is not compared", add_block},
};

static const char *trait_words(wm_document *doc, const wm_buffer *text)
{
    return text->length ? wm_doc_code(doc, wm_doc_words(doc, text->bytes, WORDS_WIDTH, WM_CUT_END))
                        : "none";
}

uint32_t wm_name_differences(wm_judge *judge, const wm_result *baseline, const wm_entry_pair *pair,
                             uint32_t known)
{
    wm_document *doc = judge->doc;
    const wm_kernel_result *before = pair->entry[WM_BEFORE], *after = pair->entry[WM_AFTER];
    uint32_t differences = 0;
    for (size_t i = 0; i < WM_ARRAY_LEN(traits); i++) {
        wm_buffer then = {0}, now = {0};
        traits[i].describe(&then, baseline, before, after);
        traits[i].describe(&now, judge->result, after, before);
        doc->failed |= then.failed || now.failed;
        if (!wm_span_equal(wm_buffer_span(&then), wm_buffer_span(&now)))
            differences |= traits[i].difference;
        if (differences & traits[i].difference & ~known)
            wm_add_remark(judge, traits[i].kind, true,
                          wm_doc_printf(doc, "the baseline is from %s (%s, now %s), so %s",
                                        traits[i].noun, trait_words(doc, &then),
                                        trait_words(doc, &now), traits[i].consequence));
        wm_buffer_free(&then);
        wm_buffer_free(&now);
    }
    return differences;
}
