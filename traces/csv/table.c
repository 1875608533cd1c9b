#include "traces/csv/table.h"

#include <inttypes.h>

enum { MAX_ROW_LINES = 64 };
/* Enough rows, and a long enough address, for a shorter one to be no chance. */
enum { TELLING_ROWS = 8, TELLING_LENGTH = 10 };

typedef struct {
    wm_span text;
    wm_csv_cell_outcome outcome; /* of the first cell that could not be taken */
    size_t cells;
    size_t filled; /* up to the last cell that is not empty */
} row_extent;

static wm_status use_header(wm_csv_table *table, wm_span line, char separator, wm_error *err)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(table->cells); i++)
        table->cells[i] = (wm_csv_cell){wm_span_of(""), false};
    table->first_row_cells = 0;
    return wm_csv_read_header(line, separator, &table->layout, err);
}

wm_status wm_csv_table_start(wm_csv_table *table, wm_error *err)
{
    wm_span line;
    size_t above = 0;
    char separator = ',';
    WM_TRY(wm_input_peek(table->holder->lines.input, &line, err));
    wm_csv_find_header(line, &above, &separator);
    do
        WM_TRY(wm_lines_next(&table->holder->lines, &line, err));
    while (line.start && (!line.length || above-- > 0));
    return use_header(table, line, separator, err) == WM_OK
               ? WM_OK
               : wm_lines_blame(&table->holder->lines, err);
}

static row_extent sort_cells(wm_csv_table *table, wm_span text)
{
    const wm_csv_layout *layout = &table->layout;
    row_extent row = {.text = text};
    uint32_t next = 0;
    for (wm_csv_cell cell;
         (row.outcome = wm_csv_cell_take(&text, layout->separator, &cell)) == WM_CSV_CELL_TAKEN;) {
        if (next < layout->count && layout->known[next].position == row.cells)
            table->cells[layout->known[next++].column] = cell;
        row.cells++;
        if (cell.text.length)
            row.filled = row.cells;
    }
    return row;
}

/* Adds lines to a row that ends inside quotes, until they close. */
static wm_status join_lines(wm_csv_table *table, row_extent *row, wm_error *err)
{
    const uint64_t first = table->holder->lines.number;
    wm_buffer *joined = &table->joined;
    wm_buffer_clear(joined);
    wm_buffer_add(joined, row->text.start, row->text.length);
    for (uint32_t count = 1; row->outcome == WM_CSV_CELL_OPEN; count++) {
        wm_span line;
        WM_TRY(wm_holder_next_line(table->holder, &line, err));
        if (!line.start || count == MAX_ROW_LINES || joined->length > WM_LINE_LIMIT)
            return wm_fail(err, WM_ERR_INPUT,
                           "%s:%" PRIu64 ": column %zu: its quote is not closed within %d lines; "
                           "close it, and double the quotes inside",
                           wm_input_name(table->holder->lines.input), first, row->cells + 1,
                           MAX_ROW_LINES);
        wm_buffer_text(joined, "\n");
        wm_buffer_add(joined, line.start, line.length);
        if (joined->failed)
            return wm_fail_memory(err);
        *row = sort_cells(table, wm_buffer_span(joined));
    }
    return WM_OK;
}

/* As a spreadsheet saves a formula that failed. */
static bool starts_with_error(const wm_csv_layout *layout, wm_span text)
{
    static const char *const errors[] = {"#N/A",   "#REF!", "#VALUE!", "#DIV/0!",
                                         "#NAME?", "#NUM!", "#NULL!",  "#SPILL!"};
    wm_csv_cell first;
    wm_csv_cell_take(&text, layout->separator, &first);
    return text.start &&
           wm_term_find(errors, WM_ARRAY_LEN(errors), first.text) < WM_ARRAY_LEN(errors);
}

/* A name may start with '#', so a whole row that starts with a column of names is no comment. */
static bool is_comment(const wm_csv_layout *layout, const row_extent *row)
{
    /* The fence that comes along when a table is copied out of Markdown. */
    if (wm_span_is(wm_span_trim(row->text), "```"))
        return true;
    if (!row->text.length || row->text.start[0] != '#' || starts_with_error(layout, row->text))
        return false;
    const wm_csv_column first = layout->known[0].column;
    const bool starts_with_name = layout->known[0].position > 0 || first == WM_CSV_KERNEL ||
                                  first == WM_CSV_LAUNCH || first == WM_CSV_SITE ||
                                  first == WM_CSV_ARRAY || first == WM_CSV_SOURCE;
    return !starts_with_name || row->cells < layout->needed;
}

/* The "024" of an unquoted 1,024. */
static bool has_digit_group(const wm_csv_table *table)
{
    for (uint32_t column = WM_CSV_LANE0; column <= WM_CSV_LANE31; column++) {
        const wm_span text = table->cells[column].text;
        if (text.length == 3 && text.start[0] == '0' && text.start[1] != 'x')
            return true;
    }
    return false;
}

/* Empty cells past the header are harmless if every row has them. In one row alone, they mean that
 * a stray separator has pushed its addresses into other lanes. */
static wm_status check_extent(wm_csv_table *table, const row_extent *row, wm_error *err)
{
    const wm_csv_layout *layout = &table->layout;
    if (row->outcome == WM_CSV_CELL_STRAY_TEXT)
        return wm_fail(
            err, WM_ERR_INPUT,
            "column %zu: text follows its closing quote; double the quotes inside a cell",
            row->cells + 1);
    if (memchr(row->text.start, '\0', row->text.length))
        return wm_fail(err, WM_ERR_INPUT, "the row holds a NUL byte; the file is damaged");
    if (row->cells < layout->needed)
        return wm_fail(err, WM_ERR_INPUT,
                       "the row ends after column %zu of %zu, so it may be cut short; give every "
                       "column a cell, even if it is empty",
                       row->cells, layout->needed);
    if (!table->first_row_cells)
        table->first_row_cells = row->cells;
    if (row->filled > layout->cells ||
        (row->cells > layout->cells &&
         (row->cells != table->first_row_cells || has_digit_group(table))))
        return wm_fail(
            err, WM_ERR_INPUT,
            "the row has %zu columns and the header %zu; write numbers with no thousands "
            "separators, and quote text that holds the separator",
            row->cells, layout->cells);
    return WM_OK;
}

/* A number that was cut still looks like a number, and a whole file may lack its last newline. */
static wm_status check_last_address(wm_csv_table *table, wm_error *err)
{
    const wm_csv_layout *layout = &table->layout;
    const wm_csv_column column = layout->known[layout->count - 1].column;
    const size_t length = table->cells[column].text.length;
    if (!length || layout->known[layout->count - 1].position + 1 < layout->cells ||
        (column != WM_CSV_ADDRESS && (column < WM_CSV_LANE0 || column > WM_CSV_LANE31)))
        return WM_OK;
    if (table->holder->lines.unterminated && table->even_rows >= TELLING_ROWS &&
        table->last_length >= TELLING_LENGTH && length < table->last_length)
        return wm_fail(
            err, WM_ERR_INPUT,
            "the file ends in an address that is shorter than all before it, so it seems "
            "cut short; if it is whole, end the line with a newline");
    if (!table->last_length)
        table->last_length = length;
    table->even_rows = length == table->last_length ? table->even_rows + 1 : 0;
    if (!table->even_rows)
        table->last_length = SIZE_MAX;
    return WM_OK;
}

/* Files that were joined end to end repeat their header. */
static bool is_header(const wm_csv_table *table)
{
    if (!table->layout.by_thread)
        return wm_span_is(wm_csv_cell_value(table->cells[WM_CSV_OP]), "op");
    const wm_csv_cell address = table->cells[WM_CSV_ADDRESS];
    return address.text.length && !wm_is_digit(address.text.start[0]) &&
           wm_csv_column_named(address).column != WM_CSV_UNKNOWN;
}

static wm_status take_row(wm_csv_table *table, wm_span line, bool *found, wm_error *err)
{
    wm_holder *holder = table->holder;
    row_extent row = sort_cells(table, line);
    if (is_comment(&table->layout, &row))
        return WM_OK;
    if (row.outcome == WM_CSV_CELL_OPEN && join_lines(table, &row, err) != WM_OK)
        return wm_holder_damage(holder, err);
    if (!row.filled && row.outcome == WM_CSV_CELL_NONE_LEFT)
        return WM_OK;
    if (check_extent(table, &row, err) != WM_OK)
        return wm_holder_bad_line(holder, err);
    if (is_header(table))
        return use_header(table, row.text, table->layout.separator, err) == WM_OK
                   ? WM_OK
                   : wm_lines_blame(&holder->lines, err);
    *found = check_last_address(table, err) == WM_OK;
    holder->lines.met_record = true;
    return *found ? WM_OK : wm_holder_bad_line(holder, err);
}

wm_status wm_csv_table_next(wm_csv_table *table, bool *found, wm_error *err)
{
    for (*found = false; !*found;) {
        wm_span line;
        WM_TRY(wm_holder_next_line(table->holder, &line, err));
        if (!line.start)
            break;
        WM_TRY(take_row(table, line, found, err));
    }
    return WM_OK;
}

void wm_csv_table_free(wm_csv_table *table)
{
    wm_buffer_free(&table->joined);
}
