/* Reads a whole CSV trace into a holder. */
#include "traces/csv/csv.h"
#include "traces/csv/lookalike.h"
#include "traces/csv/notes.h"

typedef struct {
    wm_csv_table table;
    wm_holder *holder;
    wm_buffer text;
    wm_lookalikes kernels;
    bool has_rows;
} csv_reader;

/* The text lasts until the next call. */
static wm_span text_of(csv_reader *reader, wm_csv_column column)
{
    wm_buffer_clear(&reader->text);
    wm_csv_cell_read_text(reader->table.cells[column], &reader->text);
    return wm_buffer_span(&reader->text);
}

/* A launch goes by its number and its kernel's name together. */
static wm_status find_launch(csv_reader *reader, wm_held_launch **launch, wm_error *err)
{
    wm_holder *holder = reader->holder;
    const wm_span label = wm_csv_cell_value(reader->table.cells[WM_CSV_LAUNCH]);
    const size_t name_length = text_of(reader, WM_CSV_KERNEL).length;
    const size_t known = holder->launches.count;
    wm_buffer *key = &reader->text;
    wm_buffer_repeat(key, '\0', 1);
    wm_buffer_add(key, label.start, label.length);
    if (key->failed)
        return wm_fail_memory(err);
    WM_TRY(wm_holder_launch(holder, wm_buffer_span(key), launch, err));
    if ((*launch)->number < known)
        return WM_OK;
    (*launch)->dropped = true; /* until one of its rows proves sound */
    (*launch)->numbering = wm_csv_numbering(&reader->table.layout);
    if (name_length)
        (*launch)->name = wm_arena_text(&holder->import->launch.arena, key->bytes, name_length);
    if (!(*launch)->name)
        return wm_fail_memory(err);
    wm_csv_findings *findings = (*launch)->details;
    return wm_lookalikes_add(&reader->kernels, (*launch)->name, &findings->lookalike, err);
}

/* source: [FILE ":"] LINE   Other text is someone's own column of that name, and is ignored. */
static wm_status find_location(csv_reader *reader, uint32_t *location, wm_error *err)
{
    const wm_span source = text_of(reader, WM_CSV_SOURCE);
    const char *colon = memrchr(source.start, ':', source.length);
    const wm_span file = {source.start, colon ? (size_t)(colon - source.start) : 0};
    const size_t skipped = colon ? file.length + 1 : 0;
    uint64_t line = 0;
    if (!wm_parse_unsigned(wm_span_after(source, skipped), &line) || line > UINT32_MAX)
        return WM_OK;
    return wm_import_location(reader->holder->import, file, (uint32_t)line, location, err);
}

static wm_status find_site(csv_reader *reader, wm_site site, uint32_t *number, wm_error *err)
{
    const wm_span array = text_of(reader, WM_CSV_ARRAY);
    if (array.length && site.op != WM_OP_BARRIER)
        WM_TRY(wm_import_array(reader->holder->import, array, &(wm_array){.space = site.space},
                               &site.array, err));
    WM_TRY(find_location(reader, &site.location, err));
    wm_span id = text_of(reader, WM_CSV_SITE);
    if (reader->text.failed)
        return wm_fail_memory(err);
    /* Sites with no name get numbers later, but beside named ones a number could be taken. */
    if (!id.length && reader->table.layout.has[WM_CSV_SITE])
        id = wm_span_of(site.op == WM_OP_BARRIER ? "(barrier)" : "(no site)");
    return wm_import_site(reader->holder->import, id, (uint64_t)site.array << 32 | site.location,
                          &site, number, err);
}

static wm_status read_row(csv_reader *reader, wm_error *err)
{
    const wm_csv_table *table = &reader->table;
    wm_held_launch *launch = NULL;
    wm_csv_row row;
    WM_TRY(wm_csv_read_access(table, &row, err));
    WM_TRY(wm_csv_read_owner(table, &row.row, err));
    WM_TRY(find_launch(reader, &launch, err));
    if (launch->numbering != wm_csv_numbering(&table->layout))
        return wm_fail(
            err, WM_ERR_INPUT,
            "this launch began under a header of another kind; give it its own number in "
            "a column 'launch'");
    wm_row_sizes sizes = launch->sizes;
    WM_TRY(wm_csv_read_sizes(table, &sizes, err));
    row.row.site = WM_NONE;
    if (!row.is_idle)
        WM_TRY(find_site(reader, row.site, &row.row.site, err));
    launch->sizes = sizes;
    launch->dropped = false;
    reader->has_rows = true;
    wm_csv_findings_add(launch->details, table, &row);
    return wm_holder_add(reader->holder, launch, &row.row, err);
}

static wm_status read_rows(csv_reader *reader, wm_error *err)
{
    WM_TRY(wm_csv_table_start(&reader->table, err));
    for (bool found = true; found;) {
        WM_TRY(wm_csv_table_next(&reader->table, &found, err));
        if (found && read_row(reader, err) != WM_OK)
            WM_TRY(wm_holder_bad_line(reader->holder, err));
    }
    if (reader->has_rows)
        return WM_OK;
    return wm_holder_fail_empty(reader->holder, "no row follows the header; write one per access",
                                err);
}

static wm_status fill(wm_holder *holder, wm_error *err)
{
    csv_reader reader = {.table.holder = holder, .holder = holder};
    const wm_status status = read_rows(&reader, err);
    wm_csv_table_free(&reader.table);
    wm_buffer_free(&reader.text);
    wm_lookalikes_free(&reader.kernels);
    return status;
}

static wm_status open_csv(wm_input *input, wm_source **source, wm_error *err)
{
    static const wm_row_dialect dialect = {
        .grid_name = "grid_dim",
        .block_name = "block_dim",
        .misfit_advice = "count blocks from 0, and warps and threads from 0 in each block, or give "
                         "a larger grid_dim or block_dim",
        .details_size = sizeof(wm_csv_findings),
        .annotate = wm_csv_annotate};
    return wm_holder_read(input, &dialect, fill, source, err);
}

static bool sniff_csv(wm_span head)
{
    return wm_csv_find_header(head, &(size_t){0}, &(char){0});
}

const wm_trace_format wm_csv_format = {.name = "CSV", .sniff = sniff_csv, .open = open_csv};
