/* What the parts of the profile's reader share. Their errors name no file or line: read.c adds
 * those. */
#ifndef WM_API_PROFILE_READER_H
#define WM_API_PROFILE_READER_H

#include "api/profile/profile.h"
#include "base/index.h"
#include "traces/csv/cell.h"

/* ---- rows.c ---- */

/* A raw page of every metric has a few thousand columns. */
enum { WM_PROFILE_COLUMNS = 100000 };

typedef struct {
    WM_VECTOR(wm_csv_cell) cells;
    bool is_open;  /* the line ends inside the quotes of one more cell */
    bool is_stray; /* some cell has text after its closing quote */
    bool failed;   /* memory ran out */
} wm_profile_row;

/* The columns that are no metrics. */
typedef enum {
    WM_COLUMN_ID,
    WM_COLUMN_PROCESS,
    WM_COLUMN_KERNEL,
    WM_COLUMN_BLOCK,
    WM_COLUMN_GRID,
    WM_COLUMN_DEVICE,
    WM_COLUMN_METRIC,
    WM_COLUMN_UNIT,
    WM_COLUMN_VALUE,
    WM_COLUMN_FILE,
    WM_COLUMN_LINE,
    WM_COLUMN_SOURCE,
    WM_COLUMN_ADDRESS,
    WM_COLUMN_COUNT
} wm_profile_column;

typedef enum {
    WM_NO_LAYOUT,
    WM_LONG_LAYOUT,    /* the details page: a row for each metric of each launch */
    WM_WIDE_LAYOUT,    /* the raw page: a row for each launch */
    WM_UPRIGHT_LAYOUT, /* the raw page as the window saves it: a column for each launch */
    WM_SOURCE_LAYOUT   /* the source page: a row for each line or instruction */
} wm_profile_layout;

#define WM_NO_COLUMN SIZE_MAX

typedef struct {
    wm_profile_layout layout;
    char separator;
    size_t width;
    size_t column[WM_COLUMN_COUNT], metric_column[WM_METRIC_COUNT]; /* or WM_NO_COLUMN */
    wm_span unit[WM_METRIC_COUNT];
} wm_profile_header;

/* Whether it is a binary .ncu-rep file. */
bool wm_profile_is_report(wm_span text);
/* Moves the next line, without its ending, from *text to *line. */
bool wm_profile_next_line(wm_span *text, wm_span *line);
void wm_profile_split(wm_span line, char separator, wm_profile_row *row);
/* Trimmed, and empty if there is no such cell or it says n/a. */
wm_span wm_profile_cell(const wm_profile_row *row, size_t column);
/* Splits "name [unit]". */
wm_span wm_profile_title(wm_span title, wm_span *unit);
/* WM_COLUMN_COUNT if it is none. Of several titles for one column, a lower *rank is better. */
wm_profile_column wm_profile_column_named(wm_span title, size_t *rank);
/* The separator that follows what may be a title at the start of the line, or 0. */
char wm_profile_separator(wm_span line);
/* Fills *header if the line is one. It uses `row` as scratch. */
bool wm_profile_read_header(wm_span line, wm_profile_row *row, wm_profile_header *header);

/* ---- values.c ---- */

/* "1,024" and "1.024" each have two readings, and only the file's other numbers can tell. */
typedef struct {
    size_t launch;
    wm_metric metric;
    char mark;
    bool is_count;
} wm_doubtful_reading;

typedef struct {
    int64_t for_point; /* numbers with a decimal point, less those with a decimal comma */
    WM_VECTOR(wm_doubtful_reading) doubts;
} wm_number_style;

/* Notes what the text, if it is a number, says of the decimal mark. */
void wm_number_style_see(wm_number_style *style, wm_span text);
/* Reads a metric of the launch, unless it already has that one or the text is empty. */
wm_status wm_profile_take_value(wm_profile *profile, size_t launch, wm_metric metric, wm_span text,
                                wm_span unit, wm_number_style *style, wm_error *err);
void wm_number_style_settle(const wm_number_style *style, char separator, wm_profile *profile);
/* A count of the source page; 0 if the text is empty. */
wm_status wm_profile_count(wm_span text, uint64_t *count, wm_error *err);

/* ---- launches.c ---- */

typedef struct {
    const char *kernel, *file; /* of the table that is being read */
    wm_span rows;              /* those that it has had so far */
    bool repeats;              /* it is the one before over again */
    size_t launch;
    wm_index files;     /* of this launch's tables */
    wm_index addresses; /* of its instructions */
    uint64_t first_address;
    WM_VECTOR(wm_site_result) sites;
    wm_readings of_lines, of_instructions; /* added up */
} wm_source_page;

typedef struct {
    wm_profile *profile;
    wm_profile_header header;
    wm_profile_row row;
    bool at_last_line;
    wm_number_style numbers;
    wm_index launches;        /* by what a row says of them */
    WM_VECTOR(size_t) places; /* of those in the profile */
    size_t first_launch;      /* of an upright table */
    size_t kernel_rank;       /* of the row that named its kernels */
    wm_source_page source;
    wm_error *err;
} wm_profile_reader;

/* The text that a cell stands for, or NULL without memory. */
const char *wm_profile_text(wm_profile_reader *reader, size_t column);
wm_status wm_profile_add_launch(wm_profile_reader *reader, const char *kernel);
wm_status wm_profile_check_row(const wm_profile_reader *reader, size_t needed);

wm_status wm_profile_launch_row(wm_profile_reader *reader); /* long or wide */
wm_status wm_profile_upright_header(wm_profile_reader *reader);
wm_status wm_profile_upright_row(wm_profile_reader *reader);

/* ---- source_page.c ---- */

/* A row of two cells that names the next table's file or kernel. *taken says if it was one. */
wm_status wm_profile_source_caption(wm_profile_reader *reader, wm_span line, bool *taken);
/* `rest` is all that follows the header. */
wm_status wm_profile_source_header(wm_profile_reader *reader, wm_span rest);
wm_status wm_profile_source_row(wm_profile_reader *reader, wm_span line);
wm_status wm_profile_end_source(wm_profile_reader *reader);

#endif
