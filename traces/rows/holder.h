/* For traces that are rows of accesses and nothing else: CSV, and the logs of NVBit tools.
 *
 * Rows of any number of launches may be interleaved, a launch's sizes may come late or never, and a
 * pipe can be read only once. So all rows first go to one spool, the holder, in which block n has
 * the rows of launch n. Each launch is made from its block when it is asked for. */
#ifndef WM_TRACES_ROWS_HOLDER_H
#define WM_TRACES_ROWS_HOLDER_H

#include "traces/import.h"
#include "traces/lines.h"

/* A block in its grid, or a thread in its block. Each part is at most INT64_MAX or INT32_MAX. */
typedef struct {
    uint64_t x;
    uint32_t y, z; /* y is WM_NONE if x is a number that counts through all three dimensions */
} wm_place;

static inline wm_place wm_place_numbered(uint64_t number)
{
    return (wm_place){number, WM_NONE, 0};
}

/* Counting x first. False for a place outside `size`. */
bool wm_place_number(wm_place place, wm_dim3 size, uint64_t *number);

/* What a launch's rows give as their member. */
typedef enum {
    WM_BY_WARP,       /* the warp's number in its block */
    WM_BY_LABEL,      /* any number that tells the warps of a block apart */
    WM_BY_THREAD,     /* a thread of the block, whose accesses are to be grouped into requests */
    WM_BY_GRID_THREAD /* likewise, counted through the whole grid */
} wm_numbering;

typedef struct {
    wm_place block, member;
    uint32_t site; /* of the holder's import; WM_NONE if the row only shows that its owner exists */
    uint32_t mask; /* 0 in a barrier's row and in a thread's */
    uint64_t operand;                  /* a thread's address, or a barrier's as in an event */
    uint64_t addresses[WM_WARP_LANES]; /* of the lanes in the mask */
} wm_row;

/* Zero stands for unknown. */
typedef struct {
    wm_dim3 grid, block;
    uint64_t shared, registers, stream;
    uint32_t architecture;
} wm_row_sizes;

/* How far rows go in x, y, z and by number, and in which lines. */
typedef struct {
    uint64_t count[4], line[4];
} wm_reach;

/* The reader fills in the first group. */
typedef struct {
    const char *name; /* in the arena of the holder's import */
    wm_row_sizes sizes;
    wm_numbering numbering;
    uint32_t least_warps; /* that a block of unknown size must have */
    uint64_t first_line;  /* launches come out in the order of these */
    bool dropped;
    void *details; /* the reader's own, zeroed */

    uint32_t number;
    bool assumes_grid, assumes_block;
    wm_place block, member; /* of the latest row */
    wm_reach blocks, threads;
} wm_held_launch;

/* What differs between formats. */
typedef struct {
    const char *grid_name, *block_name; /* its words for the two sizes */
    const char *misfit_advice;          /* for a row outside them */
    size_t details_size;
    size_t longest_line; /* as in wm_lines */
    /* Has the last word on a launch that was made, and adds the format's notes. */
    wm_status (*annotate)(const wm_held_launch *held, wm_launch *launch, wm_error *err);
} wm_row_dialect;

typedef struct {
    const wm_row_dialect *dialect;
    wm_lines lines;
    wm_import *import; /* for sites, with their arrays and locations */
    WM_VECTOR(wm_held_launch) launches;
    wm_index keys;
    wm_error first_damage;
    uint64_t damage_count;
} wm_holder;

/* Reads the holder's lines, and adds their launches and rows. */
typedef wm_status wm_fill_fn(wm_holder *holder, wm_error *err);

/* Takes the input over, also on failure. */
wm_status wm_holder_read(wm_input *input, const wm_row_dialect *dialect, wm_fill_fn *fill,
                         wm_source **source, wm_error *err);

/* Finds or adds the launch that goes by `key`. The pointer lasts until the next call. */
wm_status wm_holder_launch(wm_holder *holder, wm_span key, wm_held_launch **launch, wm_error *err);
wm_status wm_holder_add(wm_holder *holder, wm_held_launch *launch, const wm_row *row,
                        wm_error *err);

/* Takes an error that names its file and line. Returns WM_OK if the reader is to go on without that
 * line, as --salvage asks. All launches of the file are then partial. */
wm_status wm_holder_damage(wm_holder *holder, wm_error *err);
/* Likewise, for an error that the latest line caused and that does not name it yet. */
wm_status wm_holder_bad_line(wm_holder *holder, wm_error *err);
/* As wm_lines_next, but a salvaged input ends where it cannot be unpacked. */
wm_status wm_holder_next_line(wm_holder *holder, wm_span *line, wm_error *err);
typedef wm_status wm_take_line_fn(void *context, wm_span line, wm_error *err);
/* Hands each of those lines to `take`, until it fails. */
wm_status wm_holder_each_line(wm_holder *holder, wm_take_line_fn *take, void *context,
                              wm_error *err);
/* Fails for a file that has nothing to analyze: by its damage if it had any, else by `reason`. */
wm_status wm_holder_fail_empty(const wm_holder *holder, const char *reason, wm_error *err);

#endif
