/* The warp's lanes along the top, a thread from each to its column, and the map's rows below. What
 * colour says is also said by a number, a hatching or a word. */
#include <math.h>
#include <string.h>

#include "reports/document/numbers.h"
#include "reports/explanation/drawing.h"

enum { LEFT = 112, CELL = 22, SECTOR_GAP = 6 };
enum { TALL_ROW = 22, LOW_ROW = 15, MOST_TALL_ROWS = 12, ROW_GAP = 3, GROUP_GAP = 7 };
enum { THREAD_HEIGHT = 52, THREAD_POINTS = 11, HEADER_HEIGHT = 18, HATCH_STEP = 7 };

typedef struct {
    wm_document *doc;
    const wm_request_map *map;
    wm_svg *svg;
    double row_height;
    bool has_waste, has_sharers;
} canvas;

static double left_of(uint32_t cell)
{
    const uint32_t sector = cell / WM_SECTOR_CELLS;
    return LEFT + cell * CELL + sector * SECTOR_GAP;
}

/* The cells from `first` up to `end`, in a row at the bottom of the picture. */
static wm_box cells_box(const canvas *c, uint32_t first, uint32_t end)
{
    return (wm_box){left_of(first), c->svg->height, left_of(end - 1) + CELL - 1 - left_of(first),
                    c->row_height};
}

static void write_in(const canvas *c, wm_ink ink, wm_face face, wm_box box, const char *text)
{
    wm_svg_label(c->svg, (wm_lettering){ink, face, WM_ALIGN_MIDDLE, box.width + CELL},
                 (wm_point){box.x + box.width / 2, box.y + box.height / 2 + 3.6}, text);
}

static void write_left(const canvas *c, wm_ink ink, const char *text)
{
    const double room = LEFT - 10;
    const wm_face face = wm_drawn_width(WM_FACE_PLAIN, text) < room ? WM_FACE_PLAIN : WM_FACE_SMALL;
    wm_svg_label(c->svg, (wm_lettering){ink, face, WM_ALIGN_END, room},
                 (wm_point){LEFT - 8, c->svg->height + c->row_height / 2 + 4}, text);
}

static void hatch(wm_svg *svg, wm_box box)
{
    const uint32_t count = (uint32_t)((box.width + box.height) / HATCH_STEP);
    wm_point stroke[2];
    for (uint32_t i = 1; i <= count; i++) {
        const double along = i * HATCH_STEP;
        stroke[0] =
            (wm_point){box.x + fmax(along - box.height, 0), box.y + fmin(along, box.height)};
        stroke[1] = (wm_point){box.x + fmin(along, box.width), box.y + fmax(along - box.width, 0)};
        wm_svg_line(svg, WM_INK_ORANGE, 1.5, stroke, 2);
    }
}

/* ---- Above the rows ---- */

/* Brackets over the lanes that are in one row of the block. */
static void draw_block_rows(const canvas *c)
{
    const wm_request *request = c->map->request;
    const uint32_t width = request->block_x;
    if (width < 4 || width % WM_WARP_LANES == 0)
        return;
    write_left(c, WM_INK_FAINT, "Row of block");
    const uint32_t last_lane = wm_highest_bit(request->mask);
    for (uint32_t lane = 0, end = 0; lane <= last_lane; lane = end) {
        const uint32_t row = (request->warp * WM_WARP_LANES + lane) / width;
        end = WM_MIN((row + 1) * width - request->warp * WM_WARP_LANES, WM_WARP_LANES);
        const wm_box box = cells_box(c, lane, end);
        const double y = box.y + box.height - 6;
        const double right = box.x + box.width - 2;
        wm_svg_line(c->svg, WM_INK_FAINT, 1,
                    (wm_point[]){{box.x + 2, y + 4}, {box.x + 2, y}, {right, y}, {right, y + 4}},
                    4);
        write_in(c, WM_INK_FAINT, WM_FACE_SMALL, (wm_box){box.x, box.y, box.width, y - box.y},
                 wm_doc_count(c->doc, row));
    }
    c->svg->height += c->row_height;
}

static void draw_lanes(const canvas *c)
{
    write_left(c, WM_INK_TEXT, "Lane");
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++) {
        const wm_box box = cells_box(c, lane, lane + 1);
        const bool is_active = c->map->request->mask >> lane & 1;
        if (is_active)
            wm_svg_box(c->svg, WM_INK_BLUE, box);
        else
            wm_svg_frame(c->svg, WM_INK_GRID, box, 1, true);
        write_in(c, is_active ? WM_INK_TEXT : WM_INK_FAINT, WM_FACE_SMALL, box,
                 is_active ? wm_doc_count(c->doc, lane) : "off");
    }
    c->svg->height += c->row_height;
}

static void draw_thread(const canvas *c, uint32_t lane, uint32_t column, wm_ink ink)
{
    wm_point points[THREAD_POINTS];
    for (uint32_t i = 0; i < THREAD_POINTS; i++) {
        const double along = (double)i / (THREAD_POINTS - 1);
        const double eased = along * along * (3 - 2 * along);
        points[i] =
            (wm_point){left_of(lane) + (left_of(column) - left_of(lane)) * eased + (CELL - 1) / 2.0,
                       c->svg->height + along * THREAD_HEIGHT};
    }
    wm_svg_line(c->svg, ink, 1, points, THREAD_POINTS);
}

static void draw_threads(const canvas *c)
{
    uint32_t waiting = c->map->request->mask;
    for (size_t at = 0; at < c->map->rows.count; at++) {
        const wm_map_row *row = &c->map->rows.items[at];
        for (uint32_t cell = 0; cell < c->map->columns; cell++) {
            WM_FOR_EACH_BIT (lane, row->all.cells[cell] & waiting)
                draw_thread(c, lane, cell, row->is_conflict ? WM_INK_ORANGE : WM_INK_GREEN);
            waiting &= ~row->all.cells[cell];
        }
    }
    c->svg->height += THREAD_HEIGHT;
}

static void draw_header(canvas *c)
{
    const bool banks = c->map->kind == WM_MAP_BANKS;
    c->row_height = HEADER_HEIGHT;
    write_left(c, WM_INK_TEXT, banks ? "Bank" : "Byte in line");
    for (uint32_t cell = 0; cell < c->map->columns; cell += banks ? 1 : 2)
        write_in(c, WM_INK_FAINT, WM_FACE_SMALL, cells_box(c, cell, cell + 1),
                 wm_doc_count(c->doc, banks ? cell : cell * WM_CELL_BYTES));
    c->svg->height += HEADER_HEIGHT;
}

/* ---- The rows ---- */

static void draw_element(canvas *c, const wm_map_row *row, uint32_t lanes, wm_box box)
{
    const char *text = wm_lanes_text(c->doc, lanes, WM_PAGE_WIDTH);
    if (wm_count_bits(lanes) > 1 && wm_drawn_width(WM_FACE_SMALL, text) > box.width) {
        text = wm_doc_printf(c->doc, "%u+", wm_lowest_bit(lanes));
        c->has_sharers = true;
    }
    wm_svg_box(c->svg, row->is_conflict ? WM_INK_ORANGE : WM_INK_GREEN, box);
    write_in(c, row->is_conflict ? WM_INK_BLACK : WM_INK_PAPER, WM_FACE_SMALL, box, text);
}

/* Neighbouring cells with the same lanes are one box, unless they are in different sectors. */
static void draw_cells(canvas *c, const wm_map_row *row)
{
    const uint32_t *cells = row->all.cells;
    for (uint32_t cell = 0, end = 0; cell < c->map->columns; cell = end) {
        const bool is_moved = row->all.sectors >> (cell / WM_SECTOR_CELLS) & 1;
        const bool joins = cells[cell] || c->map->kind == WM_MAP_LINES;
        for (end = cell + 1; joins && end % WM_SECTOR_CELLS && cells[end] == cells[cell];)
            end++;
        const wm_box box = cells_box(c, cell, end);
        if (cells[cell])
            draw_element(c, row, cells[cell], box);
        else if (is_moved)
            hatch(c->svg, box);
        else
            wm_svg_box(c->svg, WM_INK_SHADE, box);
        c->has_waste |= row->is_conflict || (is_moved && !cells[cell]);
    }
}

static void frame_transactions(const canvas *c, const wm_map_row *row)
{
    WM_FOR_EACH_BIT (first, row->starts) {
        uint32_t last = first;
        WM_FOR_EACH_BIT (sector, row->all.sectors >> first << first) {
            if (sector > first && row->starts >> sector & 1)
                break;
            last = sector;
        }
        const wm_box box = cells_box(c, first * WM_SECTOR_CELLS, (last + 1) * WM_SECTOR_CELLS);
        wm_svg_frame(c->svg, WM_INK_FAINT,
                     (wm_box){box.x - 1, box.y - 1, box.width + 2, box.height + 2}, 1, false);
    }
}

static const char *row_remark(const canvas *c, const wm_map_row *row)
{
    const char *group = row->opens_group ? wm_map_group_label(c->doc, c->map, row) : "";
    if (*group)
        return group;
    if (c->map->kind == WM_MAP_ADDRESSES)
        return row->is_conflict ? "waits" : "";
    if (c->map->kind == WM_MAP_BANKS)
        return row->is_conflict ? "conflict" : "";
    const bool whole_sectors = row->starts == row->all.sectors;
    return whole_sectors
               ? wm_doc_counted(c->doc, wm_count_bits(row->starts), "sector")
               : wm_doc_counted(c->doc, (uint64_t)wm_count_bits(row->all.sectors) * WM_SECTOR_BYTES,
                                "byte");
}

static void draw_row(canvas *c, size_t at)
{
    const wm_map_row *row = &c->map->rows.items[at];
    const char *label = wm_map_row_label(c->doc, c->map, at);
    const bool is_titled = !at && strlen(label) + strlen(wm_map_label_title(c->map)) < 15;
    const double right = left_of(c->map->columns - 1) + CELL + 7;
    c->svg->height += at && row->opens_group && c->map->has_groups ? GROUP_GAP : 0;
    write_left(c, WM_INK_TEXT,
               is_titled ? wm_doc_printf(c->doc, "%s %s", wm_map_label_title(c->map), label)
                         : label);
    draw_cells(c, row);
    frame_transactions(c, row);
    const char *remark = row_remark(c, row);
    if (*remark)
        wm_svg_label(
            c->svg,
            (wm_lettering){WM_INK_FAINT, WM_FACE_SMALL, WM_ALIGN_START, WM_SVG_WIDTH - right},
            (wm_point){right, c->svg->height + c->row_height / 2 + 3.6}, remark);
    c->svg->height += c->row_height + ROW_GAP;
}

/* ---- The key ---- */

static wm_box key_entry(const canvas *c, double *x, const char *text)
{
    const wm_box box = {*x, c->svg->height, CELL - 1, LOW_ROW};
    wm_svg_text(c->svg, WM_INK_FAINT, (wm_point){*x + CELL + 5, box.y + 12}, WM_ALIGN_START, text);
    *x += CELL + 16 + wm_drawn_width(WM_FACE_PLAIN, text);
    return box;
}

static void draw_key(canvas *c)
{
    const bool lines = c->map->kind == WM_MAP_LINES;
    const bool banks = c->map->kind == WM_MAP_BANKS;
    double x = LEFT;
    c->svg->height += 10;
    wm_box box = key_entry(c, &x, lines ? "used by lane n" : "serves lane n");
    wm_svg_box(c->svg, WM_INK_GREEN, box);
    write_in(c, WM_INK_PAPER, WM_FACE_SMALL, box, "n");
    if (c->has_waste && lines) {
        hatch(c->svg, key_entry(c, &x, "moved but not used"));
    } else if (c->has_waste) {
        box = key_entry(c, &x, banks ? "lane n had to wait for its bank" : "lane n had to wait");
        wm_svg_box(c->svg, WM_INK_ORANGE, box);
        write_in(c, WM_INK_BLACK, WM_FACE_SMALL, box, "n");
    }
    wm_svg_box(c->svg, WM_INK_SHADE, key_entry(c, &x, lines ? "not moved" : "idle"));
    if (lines)
        wm_svg_frame(c->svg, WM_INK_FAINT, key_entry(c, &x, "one transaction"), 1, false);
    if (c->has_sharers)
        write_in(c, WM_INK_TEXT, WM_FACE_SMALL, key_entry(c, &x, "and other lanes"), "n+");
    c->svg->height += LOW_ROW;
}

void wm_draw_map(wm_document *doc, const wm_request_map *map, size_t most_rows, wm_svg *svg)
{
    canvas c = {.doc = doc, .map = map, .svg = svg, .row_height = TALL_ROW};
    const size_t rows = wm_rows_shown(map, most_rows);
    svg->height += 12;
    draw_block_rows(&c);
    draw_lanes(&c);
    if (map->kind == WM_MAP_ADDRESSES) {
        svg->height += GROUP_GAP;
    } else {
        draw_threads(&c);
        draw_header(&c);
    }
    c.row_height = rows <= MOST_TALL_ROWS ? TALL_ROW : LOW_ROW;
    for (size_t at = 0; at < rows; at++)
        draw_row(&c, at);
    if (rows < map->rows.count) {
        svg->height += HEADER_HEIGHT;
        wm_svg_text(svg, WM_INK_TEXT, (wm_point){LEFT, svg->height - 5}, WM_ALIGN_START,
                    wm_doc_printf(doc, "... and %zu more rows", map->rows.count - rows));
    }
    draw_key(&c);
}
