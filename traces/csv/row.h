/* What the words and numbers of one row mean. */
#ifndef WM_TRACES_CSV_ROW_H
#define WM_TRACES_CSV_ROW_H

#include "base/dim3.h"
#include "traces/csv/columns.h"

/* What rows say of their launch. Zero stands for an empty cell. */
typedef struct {
    wm_dim3 grid, block;
    uint64_t shared, registers, stream;
} wm_csv_sizes;

typedef struct {
    uint64_t block;
    uint32_t warp;
    wm_site site;     /* with no id, array or location */
    uint64_t barrier; /* as in an event's address */
    uint32_t mask;
    uint64_t addresses[WM_WARP_LANES];
    bool misaligned;
} wm_csv_row;

/* Adds to *sizes, which holds what earlier rows of the launch said. A message names the column. */
wm_status wm_csv_read_row(const wm_csv_cell cells[WM_CSV_COLUMN_COUNT], wm_csv_row *row,
                          wm_csv_sizes *sizes, wm_error *err);

#endif
