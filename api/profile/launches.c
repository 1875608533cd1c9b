/* The tables that have a launch's metrics: the details page, and the raw page either way up. */

#include "api/profile/reader.h"

enum { MOST_LAUNCHES = 1000000 };

const char *wm_profile_text(wm_profile_reader *reader, size_t column)
{
    wm_buffer text = {0};
    if (column < reader->row.cells.count)
        wm_csv_cell_read_text(reader->row.cells.items[column], &text);
    return wm_buffer_finish(&text, &reader->profile->launches->arena);
}

wm_status wm_profile_add_launch(wm_profile_reader *reader, const char *kernel)
{
    wm_profile *profile = reader->profile;
    if (profile->readings.count == MOST_LAUNCHES)
        return wm_fail(reader->err, WM_ERR_LIMIT,
                       "there are more than %d launches; export fewer with --launch-count",
                       MOST_LAUNCHES);
    const wm_kernel_result launch = {.config = {.name = kernel, .workload = ""},
                                     .launches = 1,
                                     .compiler = "",
                                     .occupancy.limit = "",
                                     .bottleneck = ""};
    return kernel && WM_PUSH(profile->launches->kernels, launch) &&
                   WM_PUSH(profile->readings, (wm_readings){0})
               ? WM_OK
               : wm_fail_memory(reader->err);
}

wm_status wm_profile_check_row(const wm_profile_reader *reader, size_t needed)
{
    const wm_profile_row *row = &reader->row;
    if (row->cells.count < needed)
        return wm_fail(reader->err, WM_ERR_INPUT,
                       "the row ends after %zu of %zu cells; the file is cut short or damaged",
                       row->cells.count, needed);
    for (size_t i = reader->header.width; i < row->cells.count; i++)
        if (row->cells.items[i].text.length)
            return wm_fail(reader->err, WM_ERR_INPUT,
                           "the row has more cells than the header's %zu; a cell that holds '%c' "
                           "needs quotes",
                           reader->header.width, reader->header.separator);
    return WM_OK;
}

/* Takes the cell at `at` as what `column` says of the launch. A size that is one number counts
 * threads or blocks, and says nothing of their shape. */
static wm_status describe(wm_profile_reader *reader, size_t launch, wm_profile_column column,
                          size_t at)
{
    wm_result *launches = reader->profile->launches;
    wm_kernel_result *entry = &launches->kernels.items[launch];
    const wm_span text = wm_profile_cell(&reader->row, at);
    if (column == WM_COLUMN_DEVICE && text.length && !*launches->gpu.name) {
        const char *device = wm_profile_text(reader, at);
        launches->gpu.name = device ? device : "";
        return device ? WM_OK : wm_fail_memory(reader->err);
    }
    if (column != WM_COLUMN_BLOCK && column != WM_COLUMN_GRID)
        return WM_OK;
    const bool is_block = column == WM_COLUMN_BLOCK;
    wm_dim3 shape;
    if (!wm_span_contains(text, ", ") && !wm_span_contains(text, "("))
        return wm_profile_take_value(reader->profile, launch,
                                     is_block ? WM_METRIC_BLOCK_THREADS : WM_METRIC_BLOCKS, text,
                                     wm_span_of(""), &reader->numbers, reader->err);
    if (!wm_dim3_parse(text, &shape))
        return wm_fail(reader->err, WM_ERR_INPUT, "'%.*s' is not a size such as (32, 8, 1)",
                       WM_SPAN_ARGS(text));
    *(is_block ? &entry->config.block : &entry->grid) = shape;
    return WM_OK;
}

/* A summary has no IDs, and a row for each kernel, block and grid. */
static wm_status find_launch(wm_profile_reader *reader, size_t *launch)
{
    const size_t *columns = reader->header.column;
    for (wm_profile_column column = 0; column <= WM_COLUMN_GRID; column++) {
        const wm_span text = wm_profile_cell(&reader->row, columns[column]);
        wm_index_key_number(&reader->launches, text.length);
        wm_buffer_add(&reader->launches.key, text.start, text.length);
    }
    const bool is_long = reader->header.layout == WM_LONG_LAYOUT;
    const size_t known = reader->launches.count;
    wm_index_key_number(&reader->launches, is_long ? 0 : known + 1);
    size_t number = 0;
    if (!wm_index_find(&reader->launches, &number) ||
        (number == known && !WM_PUSH(reader->places, reader->profile->readings.count)))
        return wm_fail_memory(reader->err);
    *launch = reader->places.items[number];
    if (number < known)
        return WM_OK;
    WM_TRY(wm_profile_add_launch(reader, wm_profile_text(reader, columns[WM_COLUMN_KERNEL])));
    for (wm_profile_column column = WM_COLUMN_BLOCK; column <= WM_COLUMN_DEVICE; column++)
        WM_TRY(describe(reader, *launch, column, columns[column]));
    return WM_OK;
}

static wm_status take_value(wm_profile_reader *reader, size_t launch, wm_metric metric, size_t at,
                            wm_span unit)
{
    const wm_span text = wm_profile_cell(&reader->row, at);
    wm_number_style_see(&reader->numbers, text);
    return metric == WM_NO_METRIC ? WM_OK
                                  : wm_profile_take_value(reader->profile, launch, metric, text,
                                                          unit, &reader->numbers, reader->err);
}

static wm_status long_row(wm_profile_reader *reader)
{
    const size_t *columns = reader->header.column;
    const wm_span name = wm_profile_cell(&reader->row, columns[WM_COLUMN_METRIC]);
    const wm_metric metric = wm_metric_find(name);
    size_t launch = 0, rank = 0;
    /* Other rows may run on over several lines. */
    if (metric != WM_NO_METRIC || reader->at_last_line)
        WM_TRY(wm_profile_check_row(reader, columns[WM_COLUMN_VALUE] + 1));
    if (reader->row.cells.count <= columns[WM_COLUMN_VALUE])
        return WM_OK;
    WM_TRY(find_launch(reader, &launch));
    if (wm_profile_column_named(name, &rank) == WM_COLUMN_DEVICE)
        return describe(reader, launch, WM_COLUMN_DEVICE, columns[WM_COLUMN_VALUE]);
    return take_value(reader, launch, metric, columns[WM_COLUMN_VALUE],
                      wm_profile_cell(&reader->row, columns[WM_COLUMN_UNIT]));
}

static wm_status wide_row(wm_profile_reader *reader)
{
    const wm_profile_header *header = &reader->header;
    size_t launch = 0;
    WM_TRY(wm_profile_check_row(reader, header->width));
    WM_TRY(find_launch(reader, &launch));
    for (wm_metric metric = WM_NO_METRIC + 1; metric < WM_METRIC_COUNT; metric++)
        WM_TRY(take_value(reader, launch, metric, header->metric_column[metric],
                          header->unit[metric]));
    return WM_OK;
}

wm_status wm_profile_launch_row(wm_profile_reader *reader)
{
    wm_profile_header *header = &reader->header;
    const wm_profile_row *row = &reader->row;
    const bool has_kernel = wm_profile_cell(row, header->column[WM_COLUMN_KERNEL]).length > 0;
    if (header->layout == WM_WIDE_LAYOUT && !has_kernel && row->cells.count >= header->width) {
        for (wm_metric metric = WM_NO_METRIC + 1; metric < WM_METRIC_COUNT; metric++)
            if (!header->unit[metric].length)
                header->unit[metric] = wm_profile_cell(row, header->metric_column[metric]);
        return WM_OK;
    }
    uint64_t id = 0;
    const bool is_launch =
        header->column[WM_COLUMN_ID] == WM_NO_COLUMN
            ? has_kernel && row->cells.count > 1
            : wm_profile_cell(row, header->column[WM_COLUMN_ID]).length &&
                  wm_profile_count(wm_profile_cell(row, header->column[WM_COLUMN_ID]), &id,
                                   &(wm_error){0}) == WM_OK &&
                  (has_kernel || (row->is_open && reader->at_last_line));
    if (!is_launch)
        return WM_OK;
    return header->layout == WM_LONG_LAYOUT ? long_row(reader) : wide_row(reader);
}

wm_status wm_profile_upright_header(wm_profile_reader *reader)
{
    reader->first_launch = reader->profile->readings.count;
    reader->kernel_rank = SIZE_MAX;
    while (!wm_profile_cell(&reader->row, reader->header.width - 1).length)
        reader->header.width--;
    for (size_t at = 1; at < reader->header.width; at++)
        WM_TRY(wm_profile_add_launch(reader, ""));
    return WM_OK;
}

wm_status wm_profile_upright_row(wm_profile_reader *reader)
{
    wm_span unit;
    size_t rank = 0;
    const wm_span title = wm_profile_title(wm_profile_cell(&reader->row, 0), &unit);
    const wm_profile_column column = wm_profile_column_named(title, &rank);
    const wm_metric metric = column == WM_COLUMN_COUNT ? wm_metric_find(title) : WM_NO_METRIC;
    if (metric == WM_NO_METRIC && column == WM_COLUMN_COUNT)
        return WM_OK;
    WM_TRY(wm_profile_check_row(reader, reader->header.width));
    const bool names_kernels = column == WM_COLUMN_KERNEL && rank < reader->kernel_rank;
    reader->kernel_rank = names_kernels ? rank : reader->kernel_rank;
    for (size_t at = 1; at < reader->header.width; at++) {
        const size_t launch = reader->first_launch + at - 1;
        const char *kernel = names_kernels ? wm_profile_text(reader, at) : "";
        if (!kernel)
            return wm_fail_memory(reader->err);
        if (*kernel)
            reader->profile->launches->kernels.items[launch].config.name = kernel;
        WM_TRY(metric == WM_NO_METRIC ? describe(reader, launch, column, at)
                                      : take_value(reader, launch, metric, at, unit));
    }
    return WM_OK;
}
