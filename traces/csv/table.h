/* The rows under a CSV trace's header, with their cells sorted into our columns. */
#ifndef WM_TRACES_CSV_TABLE_H
#define WM_TRACES_CSV_TABLE_H

#include "traces/csv/columns.h"
#include "traces/lines.h"

/* Start it as {.lines = {.input = input}}. */
typedef struct {
    wm_lines lines;
    wm_csv_layout layout;
    wm_csv_cell
        cells[WM_CSV_COLUMN_COUNT]; /* of the latest row; empty where the file has no column */
    size_t first_row_cells;
    wm_buffer joined; /* a row that has line breaks in quotes */
} wm_csv_table;

/* Reads up to and including the header. */
wm_status wm_csv_table_start(wm_csv_table *table, wm_error *err);
/* Goes to the next row that is not empty or a comment. *found is false after the last. */
wm_status wm_csv_table_next(wm_csv_table *table, bool *found, wm_error *err);
void wm_csv_table_free(wm_csv_table *table);

#endif
