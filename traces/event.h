/* What a warp does, as the analyzer sees it. The enums are stored in .wmt files: only append. */
#ifndef WM_TRACES_EVENT_H
#define WM_TRACES_EVENT_H

#include "traces/shape.h"

/* Stands for "no site", "no array" and "no location". */
#define WM_NONE UINT32_MAX
enum { WM_NO_RUN = 0xffffff, WM_MAX_WIDTH = 32, WM_MAX_WAIT = 15 };
enum { WM_BARRIER_IDS = 256, WM_MATRIX_ROW_BYTES = 16 };
enum { WM_NAMED_BARRIERS = 16 }; /* as many as a GPU gives a block; higher numbers wrap around */

typedef enum {
    WM_HINT_NONE,
    WM_HINT_READ_ONLY,
    WM_HINT_BYPASS_L1, /* served by L2 alone: .cg, volatile, STRONG.GPU */
    WM_HINT_EVICT_FIRST,
    WM_HINT_EVICT_LAST,
    WM_HINT_NO_ALLOCATE,
    WM_HINT_COUNT
} wm_hint;

enum {
    WM_SITE_ASYNC = 1,         /* one half of an asynchronous copy */
    WM_SITE_NO_RESULT = 2,     /* an atomic whose old value is not fetched */
    WM_SITE_MERGES_LANES = 4,  /* an atomic that serves lanes on one word together */
    WM_SITE_ASSUMES_ZEROS = 8, /* its addresses or lanes follow data that was taken to be zero */
    WM_SITE_ARRIVE_ONLY = 16,  /* a barrier that does not wait */
    WM_SITE_BULK = 32,         /* a piece of a bulk copy, which goes past L1 and its counters */
    WM_SITE_COMPARES = 64,     /* a compare-and-swap */
    WM_SITE_ON_FLOATS = 128,   /* an atomic that does floating-point arithmetic */
    WM_SITE_ALL_FLAGS = 255
};

/* A line of the user's source. */
typedef struct {
    const char *file; /* "" when only the line is known */
    const char *text; /* the line or its statement, without indentation; or "" */
    uint32_t line;
} wm_location;

/* One memory instruction or barrier in the program. */
typedef struct {
    const char *id;    /* the CSV's site, a PC or a number */
    uint32_t array;    /* among the launch's arrays, or WM_NONE */
    uint32_t location; /* among the launch's locations, or WM_NONE */
    uint8_t space;     /* wm_space */
    uint8_t op;        /* wm_op */
    uint8_t width;     /* bytes per lane: a power of two up to WM_MAX_WIDTH; 0 for a barrier */
    uint8_t hint;      /* wm_hint */
    uint8_t flags;     /* WM_SITE_* */
} wm_site;

static inline bool wm_site_moves_matrices(const wm_site *site)
{
    return site->op == WM_OP_LDMATRIX || site->op == WM_OP_STMATRIX;
}

/* Whether a warp can later wait for this site's request, and so whether wait_loads counts it. */
static inline bool wm_site_is_long_load(const wm_site *site)
{
    return site->space != WM_SPACE_SHARED && site->space != WM_SPACE_CONSTANT &&
           (site->op == WM_OP_LOAD ||
            (site->op == WM_OP_ATOMIC && !(site->flags & WM_SITE_NO_RESULT)));
}

/* Instructions, by the pipe that runs them. */
typedef enum {
    WM_CLASS_INTEGER, /* moves, logic and comparisons too */
    WM_CLASS_FLOAT,   /* single and half precision */
    WM_CLASS_DOUBLE,
    WM_CLASS_SPECIAL, /* transcendentals and conversions */
    WM_CLASS_TENSOR,
    WM_CLASS_SHUFFLE, /* and reads of the thread's indices, which take the same pipe */
    WM_CLASS_CONTROL, /* branches and barriers */
    WM_CLASS_MEMORY,
    WM_CLASS_MULTIPLY, /* products of integers */
    WM_CLASS_WIDE,     /* those with 64-bit results, as in most addresses */
    WM_CLASS_COUNT
} wm_class;

/* How many of a run's instructions come from one line. */
typedef struct {
    uint32_t location;
    uint32_t instructions;
} wm_line_share;

/* A straight stretch of instructions with one set of active lanes. It includes the instruction of
 * the request or barrier that ends it, if any. */
typedef struct {
    uint16_t counts[WM_CLASS_COUNT];
    uint16_t chain; /* the most instructions in it that each need the one before */
    /* Before it starts, the warp needs its n-th latest long load (1 is the latest, at most
     * WM_MAX_WAIT) and all earlier ones. 0: none. */
    uint8_t wait_loads;
    bool wait_shared;                  /* likewise, its shared and constant loads so far */
    uint32_t first_share, share_count; /* among the launch's line_shares */
} wm_run;

/* A run, then a request or a barrier. Either part may be absent. */
typedef struct {
    /* A request's base. Local addresses are offsets into each thread's own memory. For a barrier:
     * its number, plus WM_BARRIER_IDS times the threads that it waits for (0 for the whole block).
     */
    uint64_t address;
    const wm_shape *shape; /* NULL unless there is a request */
    uint32_t site;         /* or WM_NONE */
    uint32_t run : 24;     /* or WM_NO_RUN */
    uint32_t lanes : 8;    /* active in the run; 0 without one */
} wm_event;

#endif
