/* The cells of a CSV row, as people and spreadsheets write them. */
#ifndef WM_TRACES_CSV_CELL_H
#define WM_TRACES_CSV_CELL_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"

typedef struct {
    wm_span text; /* without the spaces and quotes around it; quotes inside are still doubled */
    bool quoted;
} wm_csv_cell;

typedef enum {
    WM_CSV_CELL_TAKEN,
    WM_CSV_CELL_NONE_LEFT,
    WM_CSV_CELL_OPEN,      /* the row ends inside its quotes */
    WM_CSV_CELL_STRAY_TEXT /* follows its closing quote */
} wm_csv_cell_outcome;

/* Moves the first cell of *row to *cell. */
wm_csv_cell_outcome wm_csv_cell_take(wm_span *row, char separator, wm_csv_cell *cell);

/* The cell as a word or a number: trimmed, and empty if it says NaN, NA or the like. */
wm_span wm_csv_cell_value(wm_csv_cell cell);
/* Reads a whole number that has lost no digits. The message starts with the value. */
wm_status wm_csv_cell_number(wm_span value, uint64_t *number, wm_error *err);

/* Appends the text that the cell stands for. */
void wm_csv_cell_read_text(wm_csv_cell cell, wm_buffer *out);
/* Appends a cell that no spreadsheet runs as a formula, and that reads back as `text`. */
void wm_csv_cell_write_text(const char *text, wm_buffer *out);

#endif
