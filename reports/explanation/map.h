/* A request laid out in rows of cells, as both the text and the picture show it. A row is a line of
 * global memory, a wavefront, or an address of constant memory. */
#ifndef WM_REPORTS_EXPLANATION_MAP_H
#define WM_REPORTS_EXPLANATION_MAP_H

#include "reports/document/document.h"
#include "result/transactions.h"

/* The cells are a line's words, the banks, or the lanes themselves. */
typedef enum { WM_MAP_LINES, WM_MAP_BANKS, WM_MAP_ADDRESSES } wm_map_kind;

typedef struct {
    wm_transaction all; /* its transactions, put together */
    uint32_t starts;    /* the sector at which each of them starts */
    bool opens_group;   /* the row before serves other lanes, or is in another turn */
    bool is_conflict;   /* it is there only because its group's first row was not enough */
} wm_map_row;

typedef struct {
    const wm_request *request;
    wm_map_kind kind;
    uint32_t columns;
    WM_VECTOR(wm_map_row) rows;
    uint32_t transactions;
    uint32_t bytes_used, bytes_moved; /* the second only for lines */
    bool has_groups, has_turns;
    bool failed; /* for want of memory */
} wm_request_map;

/* The caller frees rows.items. */
wm_request_map wm_map_request(const wm_request *request);

/* The lanes that start in a cell, rather than go on from the one before. */
uint32_t wm_lanes_starting(const wm_map_row *row, uint32_t cell);
/* "0-7", "0,2..30" or "1,4-6", unless that is longer than `width`: then "5 lanes". */
const char *wm_lanes_text(wm_document *doc, uint32_t lanes, size_t width);
/* A place in memory, from an address as wm_request_address counts them. */
const char *wm_place_text(wm_document *doc, const wm_request *request, uint64_t address);
/* A line's address as wm_request_address counts; in local memory, that of the threads' word. */
uint64_t wm_row_address(const wm_request *request, const wm_transaction *transaction);
/* What heads the rows' labels, and each row's own. */
const char *wm_map_label_title(const wm_request_map *map);
const char *wm_map_row_label(wm_document *doc, const wm_request_map *map, size_t row);
/* "lanes 8-15, round 2"; "" if the whole request is one group. */
const char *wm_map_group_label(wm_document *doc, const wm_request_map *map, const wm_map_row *row);

#endif
