/* A launch in a .wmt file: tagged fields, each one column of one of the launch's tables. */
#ifndef WM_TRACES_WMT_FIELDS_H
#define WM_TRACES_WMT_FIELDS_H

#include "traces/launch.h"
#include "traces/wmt/bytes.h"

/* A field's tag is 100 times its table's number, plus its column's. */
enum { WM_FIELD_TABLES = 8, WM_TAGS_PER_TABLE = 100, WM_LINE_SHARE_LIMIT = 1 << 22 };

typedef enum {
    WM_FIELD_TEXT,
    WM_FIELD_OPTIONAL_TEXT, /* NULL when the field is absent */
    WM_FIELD_NUMBER,
    WM_FIELD_SIGNED,
    WM_FIELD_REFERENCE, /* a row of another table, stored plus one so that WM_NONE is 0 */
    WM_FIELD_RISING     /* stored as its difference from the row before */
} wm_field_type;

typedef struct {
    uint32_t tag;
    wm_field_type type;
    const char *name;
    size_t offset, size; /* in a row */
    uint64_t most;       /* 0 for all that fits */
} wm_field;

/* In order of tag. */
extern const wm_field wm_fields[];
extern const size_t wm_field_count;

/* The rows of one table. Table 0 is the launch itself. */
typedef struct {
    const char *name;
    uint8_t *first;
    size_t count, row_size, limit;
} wm_field_rows;

wm_field_rows wm_field_rows_of(const wm_launch *launch, uint32_t table);
/* Refuses a count of rows that is past the limit. */
wm_status wm_field_rows_check(const wm_field_rows *rows, size_t count, wm_error *err);
/* Gives an empty table `count` zeroed rows. */
bool wm_field_rows_make(wm_launch *launch, uint32_t table, size_t count);

static inline uint8_t *wm_field_cell(const wm_field_rows *rows, size_t row, const wm_field *field)
{
    return rows->first + row * rows->row_size + field->offset;
}

static inline bool wm_field_is_text(const wm_field *field)
{
    return field->type == WM_FIELD_TEXT || field->type == WM_FIELD_OPTIONAL_TEXT;
}

/* Whether the field is its table's first column, which says how many rows there are. */
static inline bool wm_field_counts_rows(const wm_field *field)
{
    return field->tag > 0 && field->tag % WM_TAGS_PER_TABLE == 0;
}

/* Running out of memory shows in `content`. */
void wm_launch_encode(const wm_launch *launch, wm_buffer *content);
/* Fills a zeroed launch, which the caller frees also on failure. */
wm_status wm_launch_decode(wm_cursor content, wm_launch *launch, wm_error *err);
/* The rules that hold between fields. */
wm_status wm_launch_check_tables(const wm_launch *launch, wm_error *err);

#endif
