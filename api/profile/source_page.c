/* The source page: tables of lines, of instructions, or of lines with their instructions below.
 * A launch has a table for each file. */
#include <inttypes.h>
#include <string.h>

#include "api/profile/reader.h"

static const struct {
    wm_space space;
    wm_metric transactions, ideal;
} spaces[] = {
    {WM_SPACE_GLOBAL, WM_METRIC_SECTORS, WM_METRIC_IDEAL_SECTORS},
    {WM_SPACE_SHARED, WM_METRIC_WAVEFRONTS, WM_METRIC_IDEAL_WAVEFRONTS},
};

wm_status wm_profile_source_caption(wm_profile_reader *reader, wm_span line, bool *taken)
{
    const char separator = wm_profile_separator(line);
    if (!separator)
        return WM_OK;
    size_t rank = 0;
    wm_profile_split(line, separator, &reader->row);
    const wm_profile_column column =
        wm_profile_column_named(wm_profile_cell(&reader->row, 0), &rank);
    *taken = column == WM_COLUMN_KERNEL || column == WM_COLUMN_FILE;
    const char *text = *taken ? wm_profile_text(reader, 1) : "";
    if (*taken && text)
        *(column == WM_COLUMN_FILE ? &reader->source.file : &reader->source.kernel) = text;
    return text ? WM_OK : wm_fail_memory(reader->err);
}

/* Lines say more than instructions, where the export has both. */
static void keep_lines_if_any(wm_source_page *page)
{
    size_t kept = 0;
    for (size_t i = 0; i < page->sites.count; i++)
        if (page->sites.items[i].line)
            page->sites.items[kept++] = page->sites.items[i];
    page->sites.count = kept ? kept : page->sites.count;
}

/* An inlined instruction can be under several lines, so instructions give the better totals. */
wm_status wm_profile_end_source(wm_profile_reader *reader)
{
    wm_source_page *page = &reader->source;
    if (!page->files.count)
        return WM_OK;
    wm_result *launches = reader->profile->launches;
    wm_kernel_result *entry = &launches->kernels.items[page->launch];
    keep_lines_if_any(page);
    entry->sites = page->sites.count ? wm_arena_copy(&launches->arena, page->sites.items,
                                                     page->sites.count, sizeof *entry->sites)
                                     : NULL;
    entry->site_count = entry->sites ? page->sites.count : 0;
    const bool kept = entry->site_count == page->sites.count;
    reader->profile->readings.items[page->launch] =
        page->addresses.count ? page->of_instructions : page->of_lines;
    page->sites.count = 0;
    page->of_lines = page->of_instructions = (wm_readings){0};
    wm_index_free(&page->files);
    wm_index_free(&page->addresses);
    return kept ? WM_OK : wm_fail_memory(reader->err);
}

/* Sets *is_new unless the launch has had a table of this file. */
static bool note_file(wm_source_page *page, bool *is_new)
{
    const size_t known = page->files.count;
    size_t number = 0;
    wm_index_key_text(&page->files, page->file);
    const bool fits = wm_index_find(&page->files, &number);
    *is_new = number == known;
    return fits;
}

wm_status wm_profile_source_header(wm_profile_reader *reader, wm_span rest)
{
    wm_source_page *page = &reader->source;
    const wm_kernel_result *entries = reader->profile->launches->kernels.items;
    const bool same_kernel =
        page->files.count && strcmp(entries[page->launch].config.name, page->kernel) == 0;
    /* The page of instructions alone comes twice for each launch. */
    page->repeats = same_kernel && !page->repeats &&
                    reader->header.column[WM_COLUMN_LINE] == WM_NO_COLUMN &&
                    page->rows.length <= rest.length &&
                    wm_span_equal(page->rows, (wm_span){rest.start, page->rows.length});
    page->rows = (wm_span){rest.start, 0};
    bool is_new_file = false;
    if (same_kernel && !page->repeats && !note_file(page, &is_new_file))
        return wm_fail_memory(reader->err);
    if (page->repeats || is_new_file)
        return WM_OK;
    WM_TRY(wm_profile_end_source(reader));
    page->launch = reader->profile->readings.count;
    WM_TRY(wm_profile_add_launch(reader, page->kernel));
    return note_file(page, &is_new_file) ? WM_OK : wm_fail_memory(reader->err);
}

static wm_status add_count(wm_profile_reader *reader, wm_metric metric, wm_readings *sums,
                           uint64_t *count)
{
    const size_t column = reader->header.metric_column[metric];
    WM_TRY(wm_profile_count(wm_profile_cell(&reader->row, column), count, reader->err));
    sums->at[metric].given |= column != WM_NO_COLUMN;
    sums->at[metric].value += (double)*count;
    return WM_OK;
}

static wm_status add_sites(wm_profile_reader *reader, wm_site_result site, wm_readings *sums)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(spaces); i++) {
        WM_TRY(add_count(reader, spaces[i].transactions, sums, &site.counts.transactions));
        WM_TRY(add_count(reader, spaces[i].ideal, sums, &site.counts.ideal_transactions));
        if (!site.counts.transactions)
            continue;
        site.space = spaces[i].space;
        if (site.line)
            site.text = wm_profile_text(reader, reader->header.column[WM_COLUMN_SOURCE]);
        if (!site.text || !site.id || !WM_PUSH(reader->source.sites, site))
            return wm_fail_memory(reader->err);
    }
    return WM_OK;
}

/* A trace's program counters start from the kernel's first instruction. */
static wm_status add_instruction(wm_profile_reader *reader, uint64_t address, wm_site_result site)
{
    wm_source_page *page = &reader->source;
    const size_t known = page->addresses.count;
    size_t number = 0;
    page->first_address = known ? page->first_address : address;
    wm_index_key_number(&page->addresses, address);
    if (!wm_index_find(&page->addresses, &number))
        return wm_fail_memory(reader->err);
    if (number < known)
        return WM_OK;
    site.id = wm_arena_printf(&reader->profile->launches->arena, "0x%04" PRIx64,
                              address - page->first_address);
    return add_sites(reader, site, &page->of_instructions);
}

/* Quotes in a line of source are not doubled, so its cell ends where the count of the cells after
 * it says. */
static void mend_source_cell(wm_profile_reader *reader, wm_span line)
{
    wm_profile_row *row = &reader->row;
    const size_t width = reader->header.width;
    const char joint[] = {'"', reader->header.separator, '"'};
    const char *start = memmem(line.start, line.length, joint, sizeof joint);
    const char *end = line.start + line.length - 1;
    if (reader->header.column[WM_COLUMN_SOURCE] != 1 || !start || *end != '"' ||
        (row->cells.count == width && !row->is_stray && !row->is_open))
        return;
    start += sizeof joint;
    for (size_t left = width - 2; left && end >= start; left--)
        do
            end--;
        while (end >= start && (end + sizeof joint > line.start + line.length ||
                                memcmp(end, joint, sizeof joint) != 0));
    if (end < start)
        return;
    const wm_csv_cell number = row->cells.items[0];
    wm_profile_split((wm_span){end + 1, (size_t)(line.start + line.length - end) - 1},
                     reader->header.separator, row);
    row->failed |= !WM_PUSH(row->cells, number);
    if (row->failed)
        return;
    memmove(row->cells.items + 1, row->cells.items, (row->cells.count - 1) * sizeof number);
    row->cells.items[0] = number;
    row->cells.items[1] = (wm_csv_cell){.text = {start, (size_t)(end - start)}};
}

wm_status wm_profile_source_row(wm_profile_reader *reader, wm_span line)
{
    wm_source_page *page = &reader->source;
    const size_t *columns = reader->header.column;
    wm_site_result site = {.id = "", .file = "", .text = "", .array = ""};
    uint64_t address = 0, number = 0;
    const bool has_line =
        wm_parse_unsigned(wm_profile_cell(&reader->row, columns[WM_COLUMN_LINE]), &number) &&
        number && number <= UINT32_MAX;
    if (has_line)
        mend_source_cell(reader, line);
    const bool has_address =
        wm_parse_unsigned(wm_profile_cell(&reader->row, columns[WM_COLUMN_ADDRESS]), &address);
    if (page->repeats || (!has_address && !has_line) || (reader->row.cells.count < 2))
        return WM_OK;
    page->rows.length = (size_t)(line.start - page->rows.start) + line.length;
    WM_TRY(wm_profile_check_row(reader, reader->header.width));
    if (has_address)
        return add_instruction(reader, address, site);
    site.file = page->file;
    site.line = (uint32_t)number;
    return add_sites(reader, site, &page->of_lines);
}
