#include "reports/sections/sections.h"
#include "reports/shell.h"

static const char *part_file(wm_document *doc, size_t at)
{
    return wm_doc_printf(doc, "part-%zu.json", at + 1);
}

/* Whoever reads a merged report may not have the files that were merged, so it makes them anew. */
static void add_merging_commands(wm_report *report, wm_buffer *out)
{
    const wm_result *result = report->result;
    for (size_t i = 0; i < result->part_count; i++) {
        wm_shell_line line =
            wm_shell_command(out, WM_PAGE_WIDTH, result->parts[i].words, result->parts[i].count);
        wm_shell_word(&line, "-o");
        wm_shell_word(&line, part_file(report->doc, i));
        wm_buffer_text(out, "\n");
    }
    wm_shell_line line = wm_shell_command(out, WM_PAGE_WIDTH, (const char *[]){"report"}, 1);
    for (size_t i = 0; i < result->part_count; i++)
        wm_shell_word(&line, part_file(report->doc, i));
}

void wm_add_reproduction(wm_document *doc, const char *const *words, size_t count)
{
    wm_buffer command = {0};
    wm_shell_command(&command, WM_PAGE_WIDTH, words, count);
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "To reproduce this:");
    wm_doc_add(doc, WM_BLOCK_COMMAND, "%s", wm_doc_take(doc, &command));
}

const char *wm_preset_trust(const wm_gpu_result *gpu)
{
    return gpu->measured           ? "was checked on hardware"
           : gpu->from_data_sheets ? "was taken from data sheets, and not checked on hardware"
                                   : "was not checked on hardware";
}

void wm_add_provenance(wm_report *report)
{
    wm_document *doc = report->doc;
    const wm_result *result = report->result;
    const wm_gpu_result *gpu = &result->gpu;
    const char *unit = wm_term_words(report, wm_transaction_name(gpu, WM_SPACE_GLOBAL));
    wm_doc_add(doc, WM_BLOCK_HEADING, "About these figures");
    wm_doc_add(
        doc, WM_BLOCK_ITEM,
        "A request is one access by one warp. A transaction is a %s in global and "
        "local memory, a wavefront (one pass through the banks) in shared memory, and a word "
        "in constant memory. Excess counts those beyond the ideal.",
        gpu->transactions_shrink
            ? wm_doc_printf(doc, "%s of up to %u bytes", unit, gpu->transaction_bytes)
            : wm_doc_printf(doc, "%u-byte %s", gpu->transaction_bytes, unit));
    wm_doc_add(doc, WM_BLOCK_ITEM,
               "Exact for the input as written: requests, %ss, wavefronts, their ideals and "
               "occupancy. Modelled: hit rates, L2 and DRAM traffic, instructions, time and where "
               "it goes.",
               unit);
    if (wm_result_is_sampled(result))
        wm_doc_add(doc, WM_BLOCK_ITEM,
                   "Sampled: all of those but occupancy, in a launch that the notes call so. They "
                   "are estimates of what a full replay would give.");
    wm_doc_add(doc, WM_BLOCK_ITEM, "The preset %s%s %s.", wm_doc_name(doc, gpu->name),
               *gpu->description
                   ? wm_doc_printf(doc, " (%s)", wm_sentence_words(report, gpu->description))
                   : "",
               wm_preset_trust(gpu));

    const char *version = wm_term_words(report, result->version);
    if (!result->arguments.count) {
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "Made by warpmem %s.", version);
        return;
    }
    wm_buffer commands = {0};
    if (result->part_count)
        add_merging_commands(report, &commands);
    else
        wm_shell_command(&commands, WM_PAGE_WIDTH, result->arguments.items,
                         result->arguments.count);
    wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "To reproduce this with warpmem %s:", version);
    wm_doc_add(doc, WM_BLOCK_COMMAND, "%s", wm_doc_take(doc, &commands));
}
