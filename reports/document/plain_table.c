/* Fits a table on a page of plain text. In turn, until it fits: long names are shortened,
 * extra columns are left out, names are shortened further, spare columns are left out, and the
 * table is split in parts that each start with its first columns. A number is never cut. */
#include <stdlib.h>
#include <string.h>

#include "reports/document/plain.h"

enum { GAP = 2, ROOMY_WIDTH = 24, NARROW_WIDTH = 12, REPEATED_COLUMNS = 2 };

typedef struct {
    size_t number; /* in the table */
    wm_cell_kind kind;
    const char *title[2]; /* the upper line ends in a newline, or is "" */
    size_t title_width, full_width, width;
} column;

typedef struct {
    wm_buffer *out;
    const wm_block *table;
    column *columns;
    size_t count;
    size_t source; /* the table's column of source, which has no place among those; else SIZE_MAX */
    wm_buffer text, shortened;
} layout;

static const char *cell_text(layout *page, size_t row, const column *col)
{
    return wm_plain_text(&page->text, wm_table_cell(page->table, row, col->number)->text);
}

static const char *title_line(layout *page, const column *col, size_t line)
{
    wm_buffer_clear(&page->text);
    wm_buffer_add(&page->text, col->title[line], strcspn(col->title[line], "\n"));
    return wm_buffer_view(&page->text);
}

static column measure(layout *page, size_t number)
{
    const wm_cell *first = wm_table_cell(page->table, 0, number);
    const char *newline = strchr(first->title, '\n');
    column col = {.number = number,
                  .kind = first->kind,
                  .title = {newline ? first->title : "", newline ? newline + 1 : first->title}};
    for (size_t line = 0; line < WM_ARRAY_LEN(col.title); line++) {
        const size_t width = wm_text_width(title_line(page, &col, line));
        col.title_width = col.full_width = WM_MAX(col.title_width, width);
    }
    for (size_t row = 0; row < page->table->rows; row++) {
        const size_t width = wm_text_width(cell_text(page, row, &col));
        col.full_width = WM_MAX(col.full_width, width);
    }
    return col;
}

/* Returns whether the columns fit once names have at most `limit` columns each. */
static bool fits_with(layout *page, size_t limit)
{
    size_t total = 0;
    for (size_t i = 0; i < page->count; i++) {
        column *col = &page->columns[i];
        const bool cuts = col->kind == WM_CELL_NAME;
        col->width =
            cuts ? WM_MIN(col->full_width, WM_MAX(limit, col->title_width)) : col->full_width;
        total += (i ? GAP : 0) + col->width;
    }
    return total <= WM_PAGE_WIDTH;
}

static bool shorten_to_fit(layout *page, size_t least)
{
    for (size_t limit = WM_PAGE_WIDTH; limit >= least; limit--)
        if (fits_with(page, limit))
            return true;
    return false;
}

static bool drop_last(layout *page, wm_cell_kind kind)
{
    size_t after = page->count;
    while (after && page->columns[after - 1].kind != kind)
        after--;
    if (!after)
        return false;
    memmove(&page->columns[after - 1], &page->columns[after],
            (page->count-- - after) * sizeof *page->columns);
    return true;
}

static void choose_widths(layout *page)
{
    do {
        if (shorten_to_fit(page, ROOMY_WIDTH))
            return;
    } while (drop_last(page, WM_CELL_EXTRA));
    do {
        if (shorten_to_fit(page, NARROW_WIDTH))
            return;
    } while (drop_last(page, WM_CELL_SPARE));
    fits_with(page, ROOMY_WIDTH);
}

static void add_cell(layout *page, const column *col, const char *text)
{
    wm_buffer_clear(&page->shortened);
    wm_add_shortened(&page->shortened, text, col->width, WM_CUT_MIDDLE);
    const char *shown = wm_buffer_view(&page->shortened);
    const size_t padding = col->width - wm_text_width(shown);
    const size_t before = wm_cell_is_number(col->kind) ? padding : 0;
    wm_buffer_repeat(page->out, ' ', before);
    wm_buffer_text(page->out, shown);
    wm_buffer_repeat(page->out, ' ', padding - before + GAP);
}

static bool has_text_from(const layout *page, size_t row, size_t first, size_t count)
{
    for (size_t i = first; i < count; i++)
        if (*wm_table_cell(page->table, row, page->columns[i].number)->text)
            return true;
    return false;
}

static void add_row(layout *page, size_t row, size_t count)
{
    const char *source =
        page->source == SIZE_MAX ? "" : wm_table_cell(page->table, row, page->source)->text;
    size_t at = 0;
    if (*source) {
        size_t used = 0;
        for (; at < count && page->columns[at].number < page->source; at++) {
            add_cell(page, &page->columns[at], cell_text(page, row, &page->columns[at]));
            used += page->columns[at].width + GAP;
        }
        wm_plain_code(page->out, wm_plain_text(&page->text, source), used);
        if (!has_text_from(page, row, at, count))
            return;
        wm_buffer_repeat(page->out, ' ', used);
    }
    for (; at < count; at++)
        add_cell(page, &page->columns[at], cell_text(page, row, &page->columns[at]));
    wm_end_line(page->out);
}

/* Writes the first `count` columns. */
static void add_part(layout *page, size_t count)
{
    bool two_lines = false;
    for (size_t i = 0; i < count; i++)
        two_lines |= *page->columns[i].title[0] != '\0';
    for (size_t line = !two_lines; line < 2; line++) {
        for (size_t i = 0; i < count; i++)
            add_cell(page, &page->columns[i], title_line(page, &page->columns[i], line));
        wm_end_line(page->out);
    }
    for (size_t row = 0; row < page->table->rows; row++)
        add_row(page, row, count);
}

static void add_parts(layout *page)
{
    for (;;) {
        size_t count = 0;
        size_t used = 0;
        while (count < page->count &&
               (count <= REPEATED_COLUMNS || used + page->columns[count].width <= WM_PAGE_WIDTH))
            used += page->columns[count++].width + GAP;
        add_part(page, count);
        if (count == page->count)
            return;
        wm_end_line(page->out);
        page->source = SIZE_MAX;
        memmove(&page->columns[REPEATED_COLUMNS], &page->columns[count],
                (page->count - count) * sizeof *page->columns);
        page->count -= count - REPEATED_COLUMNS;
    }
}

void wm_plain_table(wm_buffer *out, const wm_block *table)
{
    layout page = {.out = out,
                   .table = table,
                   .columns = calloc(table->columns, sizeof(column)),
                   .source = SIZE_MAX};
    if (page.columns) {
        for (size_t i = 0; i < table->columns; i++)
            if (wm_table_cell(table, 0, i)->kind == WM_CELL_SOURCE)
                page.source = i;
            else if (wm_table_shows(table, i))
                page.columns[page.count++] = measure(&page, i);
        choose_widths(&page);
        add_parts(&page);
    }
    out->failed |= !page.columns || page.text.failed || page.shortened.failed;
    free(page.columns);
    wm_buffer_free(&page.text);
    wm_buffer_free(&page.shortened);
}
