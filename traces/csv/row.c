#include "traces/csv/row.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static wm_status blame(wm_csv_column column, wm_error *err)
{
    wm_error_prefix(err, "column %s: ", wm_csv_column_name(column).text);
    return WM_ERR_INPUT;
}

#define fail_in(column, err, ...) (wm_error_set(err, WM_ERR_INPUT, __VA_ARGS__), blame(column, err))

/* An empty cell leaves *number as it is. */
static wm_status read_number(const wm_csv_cell *cells, wm_csv_column column, uint64_t most,
                             uint64_t *number, wm_error *err)
{
    const wm_span value = wm_csv_cell_value(cells[column]);
    if (value.length && wm_csv_cell_number(value, number, err) != WM_OK)
        return blame(column, err);
    if (*number > most)
        return fail_in(column, err, "'%.*s' is too large; the most is %" PRIu64,
                       WM_SPAN_ARGS(value), most);
    return WM_OK;
}

static wm_status find_word(wm_span word, wm_csv_column column, const char *const *names,
                           uint32_t count, uint8_t *found, wm_error *err)
{
    *found = (uint8_t)wm_term_find(names, count, word);
    if (*found < count)
        return WM_OK;
    char choices[128] = "";
    for (uint32_t i = 0; i < count; i++) {
        const size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s%s",
                 i == 0          ? ""
                 : i + 1 < count ? ", "
                                 : " or ",
                 names[i]);
    }
    if (!word.length)
        return fail_in(column, err, "it is empty; write %s", choices);
    return fail_in(column, err, "'%.*s' is not known; write %s", WM_SPAN_ARGS(word), choices);
}

static wm_status read_flags(const wm_csv_cell *cells, wm_site *site, wm_error *err)
{
    static const char *const answers[] = {"0", "1", "false", "true", "no", "yes", "0.0", "1.0"};
    const wm_span async = wm_csv_cell_value(cells[WM_CSV_ASYNC]);
    const uint32_t answer = async.length ? wm_term_find(answers, WM_ARRAY_LEN(answers), async) : 0;
    if (answer == WM_ARRAY_LEN(answers))
        return fail_in(WM_CSV_ASYNC, err, "'%.*s' is not known; write 0 or 1", WM_SPAN_ARGS(async));
    site->flags = answer % 2 ? WM_SITE_ASYNC : 0;

    wm_span words = wm_csv_cell_value(cells[WM_CSV_FLAGS]);
    for (wm_span word; wm_span_split(&words, " +,|", &word);) {
        uint8_t bit = 0;
        if (!word.length)
            continue;
        WM_TRY(find_word(word, WM_CSV_FLAGS, wm_csv_flag_names, WM_CSV_FLAG_COUNT, &bit, err));
        site->flags |= (uint8_t)(1U << bit);
    }
    const wm_span hint = wm_csv_cell_value(cells[WM_CSV_HINT]);
    return hint.length
               ? find_word(hint, WM_CSV_HINT, wm_csv_hint_names, WM_HINT_COUNT, &site->hint, err)
               : WM_OK;
}

static wm_status read_access(const wm_csv_cell *cells, wm_site *site, wm_error *err)
{
    WM_TRY(find_word(wm_csv_cell_value(cells[WM_CSV_SPACE]), WM_CSV_SPACE, wm_space_names,
                     WM_SPACE_COUNT, &site->space, err));
    const bool is_matrix = site->op == WM_OP_LDMATRIX || site->op == WM_OP_STMATRIX;
    uint64_t width = is_matrix ? WM_MATRIX_ROW_BYTES : 0;
    WM_TRY(read_number(cells, WM_CSV_WIDTH, UINT64_MAX, &width, err));
    if (width > WM_MAX_WIDTH || wm_count_bits((uint32_t)width) != 1)
        return fail_in(WM_CSV_WIDTH, err,
                       "'%.*s' is no width; write the bytes per lane: 1, 2, 4, 8, 16 or 32",
                       WM_SPAN_ARGS(cells[WM_CSV_WIDTH].text));
    site->width = (uint8_t)width;
    if (is_matrix && (site->space != WM_SPACE_SHARED || width != WM_MATRIX_ROW_BYTES))
        return fail_in(WM_CSV_OP, err, "%s moves rows of shared memory; write shared and width 16",
                       wm_op_names[site->op]);
    if ((site->space == WM_SPACE_CONSTANT || site->space == WM_SPACE_TEXTURE) &&
        site->op != WM_OP_LOAD)
        return fail_in(WM_CSV_OP, err, "%s memory is read-only; write load, or another space",
                       wm_space_names[site->space]);
    return WM_OK;
}

static wm_status read_barrier(const wm_csv_cell *cells, wm_csv_row *row, wm_error *err)
{
    uint64_t threads = 0;
    row->site.space = WM_SPACE_SHARED;
    WM_TRY(read_number(cells, WM_CSV_BARRIER, WM_BARRIER_IDS - 1, &row->barrier, err));
    WM_TRY(read_number(cells, WM_CSV_BARRIER_THREADS, WM_BLOCK_THREADS, &threads, err));
    row->barrier += threads * WM_BARRIER_IDS;
    return WM_OK;
}

static wm_status read_lanes(const wm_csv_cell *cells, wm_csv_row *row, wm_error *err)
{
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++) {
        const wm_csv_column column = (wm_csv_column)(WM_CSV_LANE0 + lane);
        if (!wm_csv_cell_value(cells[column]).length)
            continue;
        if (row->site.op == WM_OP_BARRIER)
            return fail_in(column, err, "a barrier has no addresses; leave its lanes empty");
        WM_TRY(read_number(cells, column, UINT64_MAX - row->site.width + 1, &row->addresses[lane],
                           err));
        row->mask |= 1U << lane;
        row->misaligned |= (row->addresses[lane] & (row->site.width - 1U)) != 0;
    }
    return WM_OK;
}

static wm_status fail_changed(const wm_csv_cell *cells, wm_csv_column column, wm_error *err)
{
    return fail_in(column, err,
                   "'%.*s' differs from an earlier row of this launch; give each launch its own "
                   "number in a column 'launch'",
                   WM_SPAN_ARGS(cells[column].text));
}

static wm_status read_size(const wm_csv_cell *cells, wm_csv_column column, uint64_t most,
                           uint64_t *size, wm_error *err)
{
    const uint64_t before = *size;
    WM_TRY(read_number(cells, column, most, size, err));
    return before && *size != before ? fail_changed(cells, column, err) : WM_OK;
}

static wm_status read_dimensions(const wm_csv_cell *cells, wm_csv_column column, wm_dim3 *dim,
                                 wm_error *err)
{
    const wm_span value = wm_csv_cell_value(cells[column]);
    if (!value.length)
        return WM_OK;
    const wm_dim3 before = *dim;
    uint64_t count = 0;
    /* "32,8" is a shape, but "1,024" is a number with a thousands separator. */
    if (memmem(value.start, value.length, ",0", 2) || !wm_dim3_parse(value, dim)) {
        if (wm_csv_cell_number(value, &count, err) != WM_OK || count == 0 || count > UINT32_MAX)
            return fail_in(column, err, "'%.*s' is no size; write one such as 256 or 32x8",
                           WM_SPAN_ARGS(value));
        *dim = (wm_dim3){(uint32_t)count, 1, 1};
    }
    return wm_dim3_given(before) && !wm_dim3_equal(before, *dim) ? fail_changed(cells, column, err)
                                                                 : WM_OK;
}

static wm_status read_sizes(const wm_csv_cell *cells, wm_csv_sizes *sizes, wm_error *err)
{
    WM_TRY(read_dimensions(cells, WM_CSV_GRID_DIM, &sizes->grid, err));
    WM_TRY(read_dimensions(cells, WM_CSV_BLOCK_DIM, &sizes->block, err));
    WM_TRY(read_size(cells, WM_CSV_SMEM, UINT32_MAX, &sizes->shared, err));
    WM_TRY(read_size(cells, WM_CSV_REGS, UINT32_MAX, &sizes->registers, err));
    return read_size(cells, WM_CSV_STREAM, UINT64_MAX, &sizes->stream, err);
}

wm_status wm_csv_read_row(const wm_csv_cell cells[WM_CSV_COLUMN_COUNT], wm_csv_row *row,
                          wm_csv_sizes *sizes, wm_error *err)
{
    *row = (wm_csv_row){.site = {.array = WM_NONE, .location = WM_NONE}};
    uint64_t warp = 0;
    WM_TRY(find_word(wm_csv_cell_value(cells[WM_CSV_OP]), WM_CSV_OP, wm_op_names, WM_OP_COUNT,
                     &row->site.op, err));
    WM_TRY(row->site.op == WM_OP_BARRIER ? read_barrier(cells, row, err)
                                         : read_access(cells, &row->site, err));
    WM_TRY(read_flags(cells, &row->site, err));
    WM_TRY(read_lanes(cells, row, err));
    WM_TRY(read_number(cells, WM_CSV_BLOCK, INT64_MAX, &row->block, err));
    WM_TRY(read_number(cells, WM_CSV_WARP, UINT64_MAX, &warp, err));
    if (warp >= WM_BLOCK_WARPS)
        return fail_in(WM_CSV_WARP, err,
                       "no block has a warp %" PRIu64
                       "; count warps from 0 to 31 within each block, "
                       "and number the blocks in a column 'block'",
                       warp);
    row->warp = (uint32_t)warp;
    return read_sizes(cells, sizes, err);
}
