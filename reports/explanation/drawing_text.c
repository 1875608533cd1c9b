#include <string.h>

#include "reports/explanation/drawing.h"

enum { LINE_SECTORS = WM_CELLS / WM_SECTOR_CELLS, LEAST_LANES_WIDTH = 8, MOST_LANES_WIDTH = 11 };
/* A sector's box has its words, a space, its lanes and two brackets. */
enum { BOX_FRAME = WM_SECTOR_CELLS + 3, ROUND_WIDTH = 6 };

typedef struct {
    wm_document *doc;
    const wm_request_map *map;
    size_t rows;
    int32_t label_width, lanes_width;
    bool has_rounds; /* as a column, where a heading for each would double the height */
    bool has_idle, has_sharers, has_long, has_joined;
    wm_buffer out;
} sketch;

static void measure(sketch *s)
{
    size_t width = strlen(wm_map_label_title(s->map));
    for (size_t row = 0; row < s->rows; row++) {
        const size_t length = strlen(wm_map_row_label(s->doc, s->map, row));
        width = WM_MAX(width, length);
    }
    const int32_t room = WM_PAGE_WIDTH - 1 - (int32_t)width;
    s->has_rounds = s->map->kind == WM_MAP_LINES && s->map->has_turns && !s->map->has_groups &&
                    (room - ROUND_WIDTH) / LINE_SECTORS >= BOX_FRAME + LEAST_LANES_WIDTH;
    s->label_width = (int32_t)width;
    s->lanes_width =
        WM_MIN((room - ROUND_WIDTH * s->has_rounds) / LINE_SECTORS - BOX_FRAME, MOST_LANES_WIDTH);
}

/* ---- Lines ---- */

static void head_lines(sketch *s)
{
    const bool local = s->map->request->space == WM_SPACE_LOCAL;
    wm_buffer_printf(&s->out, "%s%*s ", s->has_rounds ? "Round " : "", s->label_width,
                     wm_map_label_title(s->map));
    for (uint32_t sector = 0; sector < LINE_SECTORS; sector++)
        wm_buffer_printf(&s->out, " %-*s", BOX_FRAME + s->lanes_width - 1,
                         local ? wm_doc_printf(s->doc, "Sector %u", sector)
                               : wm_doc_printf(s->doc, "+%u", sector * WM_SECTOR_BYTES));
}

static void add_sector(sketch *s, const wm_map_row *row, uint32_t sector)
{
    if (!(row->all.sectors >> sector & 1)) {
        wm_buffer_repeat(&s->out, ' ', (size_t)BOX_FRAME + (size_t)s->lanes_width);
        return;
    }
    const uint32_t joined = row->all.sectors & ~row->starts;
    const uint32_t onward = (row->all.sectors >> sector >> 1) << sector << 1;
    uint32_t lanes = 0;
    s->has_joined |= joined != 0;
    wm_buffer_text(&s->out, joined >> sector & 1 ? " " : "[");
    for (uint32_t cell = sector * WM_SECTOR_CELLS; cell < (sector + 1) * WM_SECTOR_CELLS; cell++) {
        wm_buffer_text(&s->out, row->all.cells[cell] ? "#" : ".");
        s->has_idle |= !row->all.cells[cell];
        lanes |= row->all.cells[cell];
    }
    wm_buffer_printf(&s->out, " %-*s%s", s->lanes_width,
                     wm_lanes_text(s->doc, lanes, (size_t)s->lanes_width),
                     joined & onward & (0 - onward) ? " " : "]");
}

static void add_line(sketch *s, size_t at)
{
    const wm_map_row *row = &s->map->rows.items[at];
    if (s->has_rounds)
        wm_buffer_printf(&s->out, "%*s ", ROUND_WIDTH - 1,
                         row->opens_group ? wm_doc_printf(s->doc, "%u", row->all.turn + 1) : "");
    wm_buffer_printf(&s->out, "%*s ", s->label_width, wm_map_row_label(s->doc, s->map, at));
    for (uint32_t sector = 0; sector < LINE_SECTORS; sector++)
        add_sector(s, row, sector);
}

static void explain_lines(sketch *s)
{
    wm_buffer_printf(&s->out, "[ ] one %s, with its lanes   # a 4-byte word in use%s",
                     s->has_joined ? "transaction" : "32-byte sector",
                     s->has_idle ? "   . moved but not used" : "");
}

/* ---- Banks ---- */

static void head_banks(sketch *s)
{
    wm_buffer_text(&s->out, "Bank");
    for (uint32_t bank = 0; bank < s->map->columns; bank++)
        wm_buffer_printf(&s->out, "%2u ", bank);
}

static void add_wavefront(sketch *s, size_t at)
{
    const wm_map_row *row = &s->map->rows.items[at];
    wm_buffer_printf(&s->out, "%2zu%s ", at + 1, row->is_conflict ? "!" : ":");
    for (uint32_t bank = 0; bank < s->map->columns; bank++) {
        const uint32_t lanes = wm_lanes_starting(row, bank);
        s->has_sharers |= wm_count_bits(lanes) > 1;
        s->has_long |= !lanes && row->all.cells[bank];
        if (lanes)
            wm_buffer_printf(&s->out, "%2u%s", wm_lowest_bit(lanes),
                             wm_count_bits(lanes) > 1 ? "+" : " ");
        else
            wm_buffer_text(&s->out, row->all.cells[bank] ? "== " : " . ");
    }
    s->has_idle |= row->is_conflict;
}

static void explain_banks(sketch *s)
{
    wm_buffer_printf(&s->out, "A row is a wavefront, and shows the lane that each bank serves.%s",
                     s->has_idle ? "   ! a conflict" : "");
    if (s->has_sharers || s->has_long)
        wm_buffer_printf(&s->out, "\n%s%s", s->has_long ? "== the rest of its element   " : "",
                         s->has_sharers ? "+ and other lanes that share the word" : "");
}

/* ---- Constant memory ---- */

static void head_addresses(sketch *s)
{
    wm_buffer_printf(&s->out, "%*s  %-16s%-15s31  Lanes", s->label_width,
                     wm_map_label_title(s->map), "0", "16");
}

static void add_address(sketch *s, size_t at)
{
    const uint32_t lanes = s->map->rows.items[at].all.lanes;
    wm_buffer_printf(&s->out, "%*s  ", s->label_width, wm_map_row_label(s->doc, s->map, at));
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++)
        wm_buffer_text(&s->out, lanes >> lane & 1 ? "#" : ".");
    wm_buffer_printf(&s->out, "   %s", wm_lanes_text(s->doc, lanes, WM_PAGE_WIDTH / 3));
}

static void explain_addresses(sketch *s)
{
    wm_buffer_text(&s->out, "A row is one read of the constant cache.   # a lane that it serves");
}

const char *wm_draw_map_as_text(wm_document *doc, const wm_request_map *map, size_t most_rows)
{
    static const struct {
        void (*head)(sketch *s);
        void (*add_row)(sketch *s, size_t at);
        void (*explain)(sketch *s);
    } kinds[] = {[WM_MAP_LINES] = {head_lines, add_line, explain_lines},
                 [WM_MAP_BANKS] = {head_banks, add_wavefront, explain_banks},
                 [WM_MAP_ADDRESSES] = {head_addresses, add_address, explain_addresses}};
    sketch s = {.doc = doc, .map = map, .rows = wm_rows_shown(map, most_rows)};
    measure(&s);
    kinds[map->kind].head(&s);
    wm_end_line(&s.out);
    for (size_t at = 0; at < s.rows; at++) {
        const char *group = wm_map_group_label(doc, map, &map->rows.items[at]);
        if (*group && map->rows.items[at].opens_group && !s.has_rounds)
            wm_buffer_printf(&s.out, "--- %s\n", group);
        kinds[map->kind].add_row(&s, at);
        wm_end_line(&s.out);
    }
    if (s.rows < map->rows.count)
        wm_buffer_printf(&s.out, "... and %zu more rows\n", map->rows.count - s.rows);
    wm_buffer_text(&s.out, "\n");
    kinds[map->kind].explain(&s);
    while (s.out.length && s.out.bytes[s.out.length - 1] == ' ')
        s.out.bytes[--s.out.length] = '\0';
    return wm_doc_take(doc, &s.out);
}
