#include "reports/explanation/request_words.h"

#include <inttypes.h>

const char *wm_site_subject(wm_report *report, const wm_site_result *site)
{
    return wm_doc_printf(report->doc, "%s at %s%s", wm_access_words(report, site),
                         site->line ? "" : "site ", wm_site_label(report, site));
}

const char *wm_request_cost_words(wm_report *report, const wm_request *request)
{
    const char *unit =
        wm_term_words(report, wm_transaction_name(&report->result->gpu, request->space));
    const char *cost = wm_doc_counted(report->doc, request->transactions, unit);
    return wm_request_excess(request)
               ? wm_doc_printf(report->doc, "%s, where %u is ideal", cost, request->ideal)
               : wm_doc_printf(report->doc, "%s, which is ideal", cost);
}

const char *wm_request_maker(wm_document *doc, const wm_kernel_result *kernel,
                             const wm_request *request)
{
    const wm_dim3 grid = kernel->grid;
    const bool is_flat = grid.y <= 1 && grid.z <= 1;
    if (is_flat || kernel->launches > 1 || request->block >= wm_dim3_volume(grid))
        return wm_doc_printf(doc, "warp %u of block %" PRIu64, request->warp, request->block);
    const wm_dim3 at = wm_dim3_position(grid, request->block);
    return wm_doc_printf(doc, "warp %u of block (%u, %u%s)", request->warp, at.x, at.y,
                         grid.z > 1 ? wm_doc_printf(doc, ", %u", at.z) : "");
}

static void add_term(wm_buffer *out, int64_t factor, const char *term)
{
    if (!factor)
        return;
    const char *sign = factor < 0 ? (out->length ? " - " : "-") : out->length ? " + " : "";
    wm_buffer_printf(out, "%s%" PRIu64 "*%s", sign, wm_stride_bytes(factor), term);
}

/* In C, with the lane as l. */
static const char *formula(wm_document *doc, const wm_request *request)
{
    const wm_lane_pattern *pattern = &request->pattern;
    const char *place =
        pattern->first_column ? wm_doc_printf(doc, "(l + %u)", pattern->first_column) : "l";
    wm_buffer out = {0};
    if (pattern->base || (!pattern->stride && !pattern->row_stride))
        wm_buffer_text(&out,
                       wm_place_text(doc, request, (uint64_t)pattern->base + request->origin));
    if (pattern->row_lanes) {
        add_term(&out, pattern->stride,
                 wm_doc_printf(doc, "(%s %% %u)", place, pattern->row_lanes));
        add_term(&out, pattern->row_stride,
                 wm_doc_printf(doc, "(%s / %u)", place, pattern->row_lanes));
    } else {
        add_term(&out, pattern->stride, place);
    }
    return wm_doc_take(doc, &out);
}

static const char *places(wm_document *doc, const wm_site_result *site)
{
    const wm_request *request = site->worst;
    const char *bytes = wm_doc_counted(doc, request->width, "byte");
    const char *noun = request->in_array ? "offset" : "address";
    const char *array = request->in_array && *site->array
                            ? wm_doc_printf(doc, " of %s", wm_doc_name(doc, site->array))
                            : "";
    if (!request->offsets)
        return wm_doc_printf(doc, "Lane %s takes %s at %s %s%s.", wm_doc_code(doc, "l"), bytes,
                             noun, wm_doc_code(doc, formula(doc, request)), array);
    wm_series first = {.limit = 4};
    WM_FOR_EACH_BIT (lane, request->mask)
        wm_series_add_text(doc, &first,
                           wm_place_text(doc, request, wm_request_address(request, lane)));
    return wm_doc_printf(doc, "The lanes take %s%s each, at %s %s.", bytes, array,
                         request->in_array ? "offsets" : "addresses", wm_series_text(doc, &first));
}

static const char *activity(wm_document *doc, uint32_t mask)
{
    if (mask == UINT32_MAX)
        return "";
    if (wm_count_bits(mask) == 1)
        return wm_doc_printf(doc, " Only lane %u is active.", wm_lowest_bit(mask));
    return wm_doc_printf(doc, " Only lanes %s are active.", wm_lanes_text(doc, mask, SIZE_MAX));
}

static const char *traffic(wm_document *doc, const wm_request_map *map)
{
    if (map->transactions != map->request->transactions)
        return wm_doc_printf(doc,
                             " The map shows this half of the copy alone, which would take %u; "
                             "the other half's addresses make it %u.",
                             map->transactions, map->request->transactions);
    if (map->bytes_moved <= map->bytes_used)
        return "";
    return wm_doc_printf(doc, " Of the %s bytes that move, %s %s used.",
                         wm_doc_count(doc, map->bytes_moved), wm_doc_count(doc, map->bytes_used),
                         map->bytes_used == 1 ? "is" : "are");
}

const char *wm_request_facts(wm_document *doc, const wm_site_result *site,
                             const wm_request_map *map)
{
    return wm_doc_printf(
        doc, "%s%s%s%s", places(doc, site), activity(doc, site->worst->mask), traffic(doc, map),
        site->assumes_zeros ? " The addresses or lanes follow data that was taken to be zero, and "
                              "real data can cost far more."
                            : "");
}
