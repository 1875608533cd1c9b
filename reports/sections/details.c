/* One launch: its resources, its lines, its buffers and its traffic. */
#include <stdlib.h>
#include <string.h>

#include "base/mangled.h"
#include "reports/advice/advice.h"
#include "reports/explanation/explanation.h"
#include "reports/svg/pictures.h"
#include "reports/traffic.h"

enum { MOST_BUFFERS = 20, FULL_NAME_WIDTH = 86 };

static void add_resources(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    const char *params = wm_params_label(report, &kernel->config, WM_ALL_PARAMS);
    const char *name = kernel->config.name;
    if (report->workloads_vary && !report->names_vary)
        wm_doc_add(doc, WM_BLOCK_ITEM, "Kernel %s.", wm_kernel_name(report, &kernel->config));
    const wm_named_kernel *named = wm_summary_kernel(&report->summary, &kernel->config);
    if (named && strcmp(named->name.brief.text, named->short_name) != 0)
        wm_doc_add(doc, WM_BLOCK_ITEM, "In C++, %s",
                   wm_doc_code(doc, wm_doc_words(doc, named->name.brief.text, FULL_NAME_WIDTH,
                                                 WM_CUT_END)));
    if (wm_plain_name(name).start != name)
        wm_doc_add(doc, WM_BLOCK_ITEM, "Mangled as %s",
                   wm_doc_code(doc, wm_doc_words(doc, name, FULL_NAME_WIDTH, WM_CUT_MIDDLE)));
    if (kernel->launches > 1)
        wm_doc_add(doc, WM_BLOCK_ITEM,
                   "%s together. The grid, block and occupancy are those of the tuned kernel, or "
                   "else of the first.",
                   wm_doc_counted(doc, kernel->launches, "launch"));
    wm_doc_add(doc, WM_BLOCK_ITEM, "Grid %s, block %s: %s of %s%s%s.",
               wm_dim3_format(kernel->grid).text, wm_dim3_format(kernel->config.block).text,
               wm_doc_counted(doc, wm_dim3_volume(kernel->grid), "block"),
               wm_doc_counted(doc, wm_dim3_volume(kernel->config.block), "thread"),
               *params ? ", with " : "", params);
}

static void add_buffer_row(wm_report *report, const wm_group *buffer)
{
    wm_document *doc = report->doc;
    const wm_site_result *site = buffer->site;
    const wm_figures *figures = &buffer->figures;
    const char *space =
        wm_doc_printf(doc, "%s%s", wm_space_names[site->space], site->bulk ? ", bulk" : "");
    wm_doc_row(doc);
    wm_doc_cell(doc, "Buffer", WM_CELL_NAME,
                *site->array ? wm_doc_name(doc, site->array) : "(unnamed)");
    wm_doc_cell(doc, "Space", WM_CELL_LABEL, wm_marked(report, space, figures));
    wm_add_count_cell(doc, "Loads", figures->loads);
    wm_add_count_cell(doc, "Stores", figures->stores);
    wm_add_count_cell(doc, "Atomics", figures->atomics);
    wm_doc_cell(doc, "Bytes\nrequested", WM_CELL_NUMBER,
                wm_doc_bytes(doc, (double)figures->bytes_requested));
    wm_doc_cell(doc, "Bytes\nmoved", WM_CELL_NUMBER,
                wm_doc_bytes(doc, (double)figures->bytes_moved));
    wm_add_hit_cells(doc, figures);
}

static void add_buffers(wm_report *report, const wm_kernel_result *kernel)
{
    bool any_name = false;
    for (size_t i = 0; i < kernel->site_count; i++)
        any_name |= *kernel->sites[i].array != '\0';
    if (!any_name)
        return;
    wm_groups buffers = wm_worst_groups(report, kernel, 1, WM_BY_ARRAY);
    const size_t shown = WM_MIN(buffers.count, (size_t)MOST_BUFFERS);
    wm_doc_add(report->doc, WM_BLOCK_PARAGRAPH, "Requests and bytes by buffer, worst first:");
    for (size_t i = 0; i < shown; i++)
        add_buffer_row(report, &buffers.items[i]);
    wm_add_cut_notice(report, shown, buffers.count, "worst", "buffer");
    free(buffers.items);
}

static void add_traffic(wm_report *report, const wm_kernel_result *kernel)
{
    wm_document *doc = report->doc;
    const wm_traffic traffic = wm_traffic_of(&report->result->gpu, kernel);
    if (traffic.count)
        wm_doc_add(doc, WM_BLOCK_PARAGRAPH, "Traffic that reaches each level:");
    for (size_t i = 0; i < traffic.count; i++) {
        const wm_traffic_level *level = &traffic.levels[i];
        const double atomic = level->bytes[WM_FLOW_ATOMIC];
        wm_doc_row(doc);
        wm_doc_cell(doc, "Level", WM_CELL_LABEL, level->name);
        wm_doc_cell(doc, "Read", WM_CELL_NUMBER, wm_doc_bytes(doc, level->bytes[WM_FLOW_READ]));
        wm_add_rate_cell(doc, "Read hits", level->hit_rate);
        wm_doc_cell(doc, "Written", WM_CELL_NUMBER,
                    wm_doc_bytes(doc, level->bytes[WM_FLOW_WRITTEN]));
        wm_doc_cell(doc, "Atomic", WM_CELL_NUMBER, atomic > 0 ? wm_doc_bytes(doc, atomic) : "");
    }
    wm_add_traffic_plot(report, kernel);
}

void wm_add_details(wm_report *report, const wm_kernel_result *kernel)
{
    if (report->result->is_sweep || report->result->kernels.count > 1)
        wm_doc_add(report->doc, WM_BLOCK_HEADING, "Details of %s", wm_kernel_label(report, kernel));
    else
        wm_doc_add(report->doc, WM_BLOCK_HEADING, "Details");
    add_resources(report, kernel);
    wm_add_residency(report, kernel);
    wm_add_occupancy_plot(report, kernel);
    wm_add_time_details(report, kernel);
    wm_add_source_plot(report, kernel);
    wm_add_lines(report, kernel);
    add_buffers(report, kernel);
    wm_add_footnotes(report);
    add_traffic(report, kernel);
    wm_add_hit_curves(report, kernel);
    if (report->doc->medium != WM_FOR_TERMINAL)
        wm_add_worst_requests(report, kernel);
    wm_add_advice(report, kernel);
    wm_add_timeline(report, kernel);
}
