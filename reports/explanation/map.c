#include "reports/explanation/map.h"

#include <inttypes.h>

#include "reports/document/numbers.h"

static void join(wm_map_row *row, const wm_transaction *more)
{
    row->all.lanes |= more->lanes;
    row->all.sectors |= more->sectors;
    for (uint32_t cell = 0; cell < WM_CELLS; cell++)
        row->all.cells[cell] |= more->cells[cell];
}

static void add_transaction(void *context, const wm_transaction *next)
{
    wm_request_map *map = context;
    if (!WM_RESERVE(map->rows, map->rows.count + 1) || !map->rows.items) {
        map->failed = true;
        return;
    }
    wm_map_row *last = map->rows.count ? &map->rows.items[map->rows.count - 1] : NULL;
    const bool goes_on = last && last->all.group == next->group && last->all.turn == next->turn;
    const uint32_t start = next->sectors & (0 - next->sectors);
    map->has_groups |= last && last->all.group != next->group;
    map->has_turns |= next->turn != 0;
    map->bytes_moved += wm_count_bits(next->sectors) * WM_SECTOR_BYTES;
    if (map->kind == WM_MAP_LINES && goes_on && last->all.address == next->address &&
        last->all.sectors < start) {
        join(last, next);
        last->starts |= start;
        return;
    }
    wm_map_row row = {*next, start, !goes_on, goes_on && map->kind != WM_MAP_LINES};
    for (uint32_t lane = 0; map->kind == WM_MAP_ADDRESSES && lane < WM_WARP_LANES; lane++)
        row.all.cells[lane] = next->lanes & 1U << lane;
    map->rows.items[map->rows.count++] = row;
}

wm_request_map wm_map_request(const wm_request *request)
{
    const bool shared = request->space == WM_SPACE_SHARED;
    wm_request_map map = {.request = request,
                          .kind = shared                                ? WM_MAP_BANKS
                                  : request->space == WM_SPACE_CONSTANT ? WM_MAP_ADDRESSES
                                                                        : WM_MAP_LINES,
                          .columns = shared ? wm_bank_count(request) : WM_CELLS};
    map.transactions = wm_list_transactions(request, add_transaction, &map);
    const bool all_count = request->space == WM_SPACE_LOCAL || request->in_turns;
    WM_FOR_EACH_BIT (lane, request->mask)
        if (all_count || wm_lowest_bit(wm_lanes_alike(request, lane)) == lane)
            map.bytes_used += request->width;
    return map;
}

uint32_t wm_lanes_starting(const wm_map_row *row, uint32_t cell)
{
    return row->all.cells[cell] & ~(cell ? row->all.cells[cell - 1] : 0);
}

/* Takes the longest progression off the start of `lanes`. */
static uint32_t add_progression(wm_buffer *out, uint32_t lanes)
{
    const uint32_t first = wm_lowest_bit(lanes);
    uint32_t rest = lanes & (lanes - 1);
    const uint32_t step = rest ? wm_lowest_bit(rest) - first : 0;
    uint32_t last = first;
    for (; rest && wm_lowest_bit(rest) == last + step; rest &= rest - 1)
        last += step;
    if (step == 1)
        wm_buffer_printf(out, "%u-%u", first, last);
    else if (step && last >= first + 3 * step)
        wm_buffer_printf(out, "%u,%u..%u", first, first + step, last);
    else {
        wm_buffer_printf(out, "%u", first);
        return lanes & (lanes - 1);
    }
    return rest;
}

const char *wm_lanes_text(wm_document *doc, uint32_t lanes, size_t width)
{
    wm_buffer text = {0};
    for (uint32_t left = lanes; left; left = add_progression(&text, left))
        wm_buffer_text(&text, text.length ? "," : "");
    if (text.length <= width)
        return wm_doc_take(doc, &text);
    wm_buffer_free(&text);
    return wm_doc_counted(doc, wm_count_bits(lanes), "lane");
}

const char *wm_place_text(wm_document *doc, const wm_request *request, uint64_t address)
{
    const uint64_t offset = address - request->origin;
    if (!request->in_array && offset > UINT16_MAX)
        return wm_doc_printf(doc, "0x%" PRIx64, offset);
    return wm_doc_printf(doc, "%" PRId64, (int64_t)offset);
}

uint64_t wm_row_address(const wm_request *request, const wm_transaction *transaction)
{
    return transaction->address / (request->space == WM_SPACE_LOCAL ? WM_WARP_LANES : 1);
}

const char *wm_map_label_title(const wm_request_map *map)
{
    if (map->kind == WM_MAP_BANKS)
        return "Wavefront";
    if (map->request->space == WM_SPACE_LOCAL)
        return "Word at";
    return map->kind == WM_MAP_LINES ? "Line at" : map->request->in_array ? "Offset" : "Address";
}

const char *wm_map_row_label(wm_document *doc, const wm_request_map *map, size_t row)
{
    if (map->kind == WM_MAP_BANKS)
        return wm_doc_printf(doc, "%zu", row + 1);
    return wm_place_text(doc, map->request,
                         wm_row_address(map->request, &map->rows.items[row].all));
}

const char *wm_map_group_label(wm_document *doc, const wm_request_map *map, const wm_map_row *row)
{
    const uint32_t size = map->request->group_lanes;
    const uint32_t first = wm_lowest_bit(row->all.group) / size * size;
    const char *noun = map->kind != WM_MAP_BANKS ? "round"
                       : map->request->compares  ? "operand"
                                                 : "word";
    const char *lanes =
        map->has_groups ? wm_doc_printf(doc, "lanes %u-%u", first, first + size - 1) : "";
    if (!map->has_turns)
        return lanes;
    return wm_doc_printf(doc, "%s%s%s %u", lanes, *lanes ? ", " : "", noun, row->all.turn + 1);
}
