#include "traces/csv/row.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Other people's words for ours. */
static const char *const synonyms[][2] = {
    {"read", "load"},   {"r", "load"},      {"ld", "load"},     {"write", "store"},
    {"w", "store"},     {"st", "store"},    {"atom", "atomic"}, {"sync", "barrier"},
    {"bar", "barrier"}, {"gmem", "global"}, {"smem", "shared"}, {"const", "constant"},
};

void wm_csv_blame(wm_csv_column column, wm_error *err)
{
    wm_error_prefix(err, "column %s: ", wm_csv_column_name(column).text);
}

wm_status wm_csv_read_number(const wm_csv_cell *cells, wm_csv_column column, uint64_t most,
                             uint64_t *number, wm_error *err)
{
    if (!cells[column].text.length)
        return WM_OK;
    const wm_span value = wm_csv_cell_value(cells[column]);
    if (value.length && wm_csv_cell_number(value, number, err) != WM_OK)
        return wm_csv_fail_in(column, err, "%s", err->message);
    if (*number > most)
        return wm_csv_fail_in(column, err, "'%.*s' is too large; the most is %" PRIu64,
                              WM_SPAN_ARGS(value), most);
    return WM_OK;
}

static wm_status find_word(wm_span word, wm_csv_column column, const char *const *names,
                           uint32_t count, uint8_t *found, wm_error *err)
{
    *found = (uint8_t)wm_term_find(names, count, word);
    for (size_t i = 0; *found == count && i < WM_ARRAY_LEN(synonyms); i++)
        if (wm_span_is(word, synonyms[i][0]))
            *found = (uint8_t)wm_term_find(names, count, wm_span_of(synonyms[i][1]));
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
        return wm_csv_fail_in(column, err, "it is empty; write %s", choices);
    return wm_csv_fail_in(column, err, "'%.*s' is not known; write %s", WM_SPAN_ARGS(word),
                          choices);
}

static wm_status read_flags(const wm_csv_cell *cells, wm_site *site, wm_error *err)
{
    static const char *const answers[] = {"0", "1", "false", "true", "no", "yes", "0.0", "1.0"};
    const wm_span async = wm_csv_cell_value(cells[WM_CSV_ASYNC]);
    const uint32_t answer = async.length ? wm_term_find(answers, WM_ARRAY_LEN(answers), async) : 0;
    if (answer == WM_ARRAY_LEN(answers))
        return wm_csv_fail_in(WM_CSV_ASYNC, err, "'%.*s' is not known; write 0 or 1",
                              WM_SPAN_ARGS(async));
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

static wm_status read_kind(const wm_csv_table *table, wm_site *site, wm_error *err)
{
    const wm_csv_cell *cells = table->cells;
    const bool is_matrix = wm_site_moves_matrices(site);
    site->space = is_matrix ? WM_SPACE_SHARED : WM_SPACE_GLOBAL;
    if (table->layout.has[WM_CSV_SPACE])
        WM_TRY(find_word(wm_csv_cell_value(cells[WM_CSV_SPACE]), WM_CSV_SPACE, wm_space_names,
                         WM_SPACE_COUNT, &site->space, err));
    const uint64_t usual_width = table->layout.has[WM_CSV_WIDTH] ? 0 : sizeof(float);
    uint64_t width = is_matrix ? WM_MATRIX_ROW_BYTES : usual_width;
    WM_TRY(wm_csv_read_number(cells, WM_CSV_WIDTH, UINT64_MAX, &width, err));
    if (width > WM_MAX_WIDTH || wm_count_bits((uint32_t)width) != 1)
        return wm_csv_fail_in(WM_CSV_WIDTH, err,
                              "'%.*s' is no width; write the bytes per lane: 1, 2, 4, 8, 16 or 32",
                              WM_SPAN_ARGS(cells[WM_CSV_WIDTH].text));
    site->width = (uint8_t)width;
    if (is_matrix && (site->space != WM_SPACE_SHARED || width != WM_MATRIX_ROW_BYTES))
        return wm_csv_fail_in(WM_CSV_OP, err,
                              "%s moves rows of shared memory; write shared and width 16",
                              wm_op_names[site->op]);
    if ((site->space == WM_SPACE_CONSTANT || site->space == WM_SPACE_TEXTURE) &&
        site->op != WM_OP_LOAD)
        return wm_csv_fail_in(WM_CSV_OP, err,
                              "%s memory is read-only; write load, or another space",
                              wm_space_names[site->space]);
    return WM_OK;
}

static wm_status read_barrier(const wm_csv_cell *cells, wm_csv_row *row, wm_error *err)
{
    uint64_t threads = 0;
    row->site.space = WM_SPACE_SHARED;
    WM_TRY(wm_csv_read_number(cells, WM_CSV_BARRIER, WM_BARRIER_IDS - 1, &row->row.operand, err));
    WM_TRY(wm_csv_read_number(cells, WM_CSV_BARRIER_THREADS, WM_BLOCK_THREADS, &threads, err));
    row->row.operand += threads * WM_BARRIER_IDS;
    return WM_OK;
}

/* Sets *is_given if the cell has an address. */
static wm_status read_address(const wm_csv_cell *cells, wm_csv_column column, wm_csv_row *row,
                              uint64_t *address, bool *is_given, wm_error *err)
{
    *is_given = wm_csv_cell_value(cells[column]).length != 0;
    if (!*is_given)
        return WM_OK;
    if (row->site.op == WM_OP_BARRIER)
        return wm_csv_fail_in(column, err, "a barrier has no addresses; leave the cell empty");
    WM_TRY(wm_csv_read_number(cells, column, UINT64_MAX - row->site.width + 1, address, err));
    row->misaligned |= (*address & (row->site.width - 1U)) != 0;
    row->is_idle = false;
    return WM_OK;
}

static wm_status read_addresses(const wm_csv_table *table, wm_csv_row *row, wm_error *err)
{
    bool is_given = false;
    if (table->layout.by_thread) /* a script may well write a 0 for a barrier */
        return row->site.op == WM_OP_BARRIER ? WM_OK
                                             : read_address(table->cells, WM_CSV_ADDRESS, row,
                                                            &row->row.operand, &is_given, err);
    for (uint32_t lane = 0; lane < WM_WARP_LANES; lane++) {
        WM_TRY(read_address(table->cells, (wm_csv_column)(WM_CSV_LANE0 + lane), row,
                            &row->row.addresses[lane], &is_given, err));
        row->row.mask |= (uint32_t)is_given << lane;
    }
    return WM_OK;
}

wm_status wm_csv_read_access(const wm_csv_table *table, wm_csv_row *row, wm_error *err)
{
    const wm_csv_cell *cells = table->cells;
    *row = (wm_csv_row){.site = {.array = WM_NONE, .location = WM_NONE, .op = WM_OP_LOAD}};
    if (table->layout.has[WM_CSV_OP])
        WM_TRY(find_word(wm_csv_cell_value(cells[WM_CSV_OP]), WM_CSV_OP, wm_op_names, WM_OP_COUNT,
                         &row->site.op, err));
    row->is_idle = row->site.op != WM_OP_BARRIER;
    WM_TRY(row->site.op == WM_OP_BARRIER ? read_barrier(cells, row, err)
                                         : read_kind(table, &row->site, err));
    WM_TRY(read_flags(cells, &row->site, err));
    return read_addresses(table, row, err);
}
