/* Lines, cells and headers. An export has the profiled program's output around its tables. */
#include <stdlib.h>
#include <string.h>

#include "api/profile/reader.h"
#include "base/names/name.h"

static const struct {
    const char *title;
    wm_profile_column column;
} titles[] = {
    {"ID", WM_COLUMN_ID},
    {"Process ID", WM_COLUMN_PROCESS},
    {"Mangled Name", WM_COLUMN_KERNEL},
    {"Demangled Name", WM_COLUMN_KERNEL},
    {"Kernel Name", WM_COLUMN_KERNEL},
    {"Function Name", WM_COLUMN_KERNEL},
    {"Block Size", WM_COLUMN_BLOCK},
    {"Grid Size", WM_COLUMN_GRID},
    {"Device Name", WM_COLUMN_DEVICE},
    {"device__attribute_display_name", WM_COLUMN_DEVICE},
    {"Metric Name", WM_COLUMN_METRIC},
    {"Metric Unit", WM_COLUMN_UNIT},
    {"Metric Value", WM_COLUMN_VALUE},
    {"Average", WM_COLUMN_VALUE},
    {"File Path", WM_COLUMN_FILE},
    {"File Name", WM_COLUMN_FILE},
    {"Line No", WM_COLUMN_LINE},
    {"#", WM_COLUMN_LINE},
    {"Source", WM_COLUMN_SOURCE},
    {"Address", WM_COLUMN_ADDRESS},
};

enum { LONGEST_TITLE = 200 };

bool wm_profile_next_line(wm_span *text, wm_span *line)
{
    if (!text->length)
        return false;
    size_t length = 0;
    while (length < text->length && text->start[length] != '\n' && text->start[length] != '\r')
        length++;
    *line = (wm_span){text->start, length};
    *text = (wm_span){text->start + length, text->length - length};
    wm_span_skip(text, "\r");
    wm_span_skip(text, "\n");
    return true;
}

void wm_profile_split(wm_span line, char separator, wm_profile_row *row)
{
    row->cells.count = 0;
    row->is_stray = false;
    wm_csv_cell cell;
    wm_csv_cell_outcome outcome = WM_CSV_CELL_NONE_LEFT;
    while (row->cells.count <= WM_PROFILE_COLUMNS && !row->failed &&
           (outcome = wm_csv_cell_take(&line, separator, &cell)) != WM_CSV_CELL_NONE_LEFT &&
           outcome != WM_CSV_CELL_OPEN) {
        row->failed = !WM_PUSH(row->cells, cell);
        row->is_stray |= outcome == WM_CSV_CELL_STRAY_TEXT;
    }
    row->is_open = outcome == WM_CSV_CELL_OPEN;
}

wm_span wm_profile_cell(const wm_profile_row *row, size_t column)
{
    return column < row->cells.count ? wm_csv_cell_value(row->cells.items[column]) : wm_span_of("");
}

wm_span wm_profile_title(wm_span title, wm_span *unit)
{
    const bool closes = title.length && title.start[title.length - 1] == ']';
    const char *opening = closes ? memrchr(title.start, '[', title.length) : NULL;
    const size_t length = opening ? (size_t)(opening - title.start) : title.length;
    *unit = opening ? (wm_span){opening + 1, title.length - length - 2} : wm_span_of("");
    return wm_span_trim((wm_span){title.start, length});
}

wm_profile_column wm_profile_column_named(wm_span title, size_t *rank)
{
    for (*rank = 0; *rank < WM_ARRAY_LEN(titles); ++*rank)
        if (wm_span_is(title, titles[*rank].title))
            return titles[*rank].column;
    return WM_COLUMN_COUNT;
}

/* An empty one too: pandas puts a column with no title first. */
static bool may_be_title(wm_span text)
{
    for (size_t i = 0; i < text.length; i++)
        if (!wm_is_word_byte(text.start[i]) && !strchr(" .#[%/]", text.start[i]))
            return false;
    return !text.length || !wm_is_digit(*text.start);
}

char wm_profile_separator(wm_span line)
{
    for (const char *separator = ",;\t"; *separator; separator++) {
        wm_span start = {line.start, WM_MIN(line.length, LONGEST_TITLE)};
        wm_csv_cell cell = {0};
        if (wm_csv_cell_take(&start, *separator, &cell) == WM_CSV_CELL_TAKEN && start.start &&
            may_be_title(wm_csv_cell_value(cell)))
            return *separator;
    }
    return '\0';
}

/* Returns whether some title is that of a metric, known to us or not. */
static bool place_columns(const wm_profile_row *row, wm_profile_header *header)
{
    size_t best[WM_COLUMN_COUNT];
    for (size_t i = 0; i < WM_COLUMN_COUNT; i++)
        header->column[i] = best[i] = WM_NO_COLUMN;
    for (size_t i = 0; i < WM_METRIC_COUNT; i++)
        header->metric_column[i] = WM_NO_COLUMN;
    bool has_metrics = false;
    for (size_t i = 0; i < row->cells.count; i++) {
        wm_span unit;
        size_t rank = 0;
        const wm_span title = wm_profile_title(wm_profile_cell(row, i), &unit);
        const wm_profile_column column = wm_profile_column_named(title, &rank);
        const wm_metric metric = column == WM_COLUMN_COUNT ? wm_metric_find(title) : WM_NO_METRIC;
        if (column != WM_COLUMN_COUNT && rank < best[column]) {
            header->column[column] = i;
            best[column] = rank;
        } else if (metric != WM_NO_METRIC) {
            header->metric_column[metric] = i;
            header->unit[metric] = unit;
        }
        has_metrics |= metric != WM_NO_METRIC || wm_span_contains(title, "__") ||
                       wm_span_is(title, "Instructions Executed");
    }
    return has_metrics;
}

static bool lists_ids(const wm_profile_row *row)
{
    uint64_t id = 0;
    for (size_t i = 1; i < row->cells.count; i++)
        if (!wm_parse_unsigned(wm_profile_cell(row, i), &id) &&
            (i == 1 || wm_profile_cell(row, i).length))
            return false;
    return row->cells.count > 1;
}

static wm_profile_layout layout_of(const wm_profile_row *row, wm_profile_header *header)
{
    const bool has_metrics = place_columns(row, header);
    const size_t *column = header->column;
    if (column[WM_COLUMN_ID] == 0 && lists_ids(row))
        return WM_UPRIGHT_LAYOUT;
    if (column[WM_COLUMN_KERNEL] != WM_NO_COLUMN && column[WM_COLUMN_METRIC] != WM_NO_COLUMN &&
        column[WM_COLUMN_VALUE] != WM_NO_COLUMN)
        return WM_LONG_LAYOUT;
    if (column[WM_COLUMN_SOURCE] != WM_NO_COLUMN &&
        (has_metrics || wm_span_is(wm_profile_cell(row, 0), "Line No")))
        return WM_SOURCE_LAYOUT;
    const bool is_caption = column[WM_COLUMN_KERNEL] == 0 && !wm_profile_cell(row, 2).length &&
                            wm_metric_find(wm_profile_cell(row, 1)) == WM_NO_METRIC;
    return column[WM_COLUMN_KERNEL] != WM_NO_COLUMN && has_metrics && !is_caption ? WM_WIDE_LAYOUT
                                                                                  : WM_NO_LAYOUT;
}

/* A quick way past most rows: each kind of header has one of these. */
static bool has_title(const wm_profile_row *row)
{
    for (size_t i = 0; i < row->cells.count; i++) {
        const wm_span cell = wm_profile_cell(row, i);
        if (wm_span_is(cell, "ID") || wm_span_is(cell, "Source") ||
            (cell.length > 4 && wm_span_is((wm_span){cell.start + cell.length - 4, 4}, "Name")))
            return true;
    }
    return false;
}

bool wm_profile_read_header(wm_span line, wm_profile_row *row, wm_profile_header *header)
{
    const char separator = wm_profile_separator(line);
    if (!separator)
        return false;
    wm_profile_split(line, separator, row);
    if (!has_title(row))
        return false;
    wm_profile_header found = {.separator = separator, .width = row->cells.count};
    found.layout = layout_of(row, &found);
    /* The rows of an upright table start with titles too. */
    if (found.layout == WM_NO_LAYOUT ||
        (header->layout == WM_UPRIGHT_LAYOUT && found.layout != WM_UPRIGHT_LAYOUT))
        return false;
    *header = found;
    return true;
}

wm_status wm_profile_find_table(wm_span text, bool *found, wm_error *err)
{
    wm_profile_row row = {0};
    wm_profile_header header = {0};
    *found = false;
    for (wm_span line; !*found && wm_profile_next_line(&text, &line);)
        *found = wm_profile_read_header(line, &row, &header);
    free(row.cells.items);
    return row.failed ? wm_fail_memory(err) : WM_OK;
}

bool wm_profile_is_report(wm_span text)
{
    static const char magic[] = "NVR";
    return text.length >= sizeof magic && memcmp(text.start, magic, sizeof magic) == 0;
}

bool wm_profile_has_signs(wm_span text)
{
    if (wm_profile_is_report(text))
        return true;
    for (wm_span line; wm_profile_next_line(&text, &line);)
        if (wm_span_skip(&line, "==PROF==") || wm_span_skip(&line, "==ERROR==") ||
            wm_span_skip(&line, "    Section: ") ||
            (wm_profile_separator(line) && wm_span_contains(line, "Process ID")))
            return true;
    return false;
}
