/* One warp's request, with all that it takes to draw it and to say why it costs what it does. */
#ifndef WM_RESULT_REQUEST_H
#define WM_RESULT_REQUEST_H

#include "base/arena.h"
#include "base/terms.h"

/* No rule looks at an address's alignment beyond this. */
enum { WM_REQUEST_ALIGNMENT = 256 };

/* How the GPU serves a group of lanes: X(id, name). */
#define WM_RULES(X)                                                                         \
    X(SECTORS, "sectors")               /* each sector that they touch */                   \
    X(LINES, "lines")                   /* each line, whole */                              \
    X(SECTORED_LINES, "sectored_lines") /* the same, counted as four sectors */             \
    X(PART_LINES, "part_lines")         /* each line, moving only the sectors touched */    \
    X(SEGMENTS, "segments")             /* each segment, shrunk to the half that is used */ \
    X(SEQUENCE, "sequence")             /* together only if lane k takes word k */          \
    X(ADDRESSES, "addresses")           /* constant memory: one address at a time */        \
    X(BANKS, "banks")                   /* 32 banks of 4 bytes */                           \
    X(HALF_BANKS, "half_banks")         /* 16 of them, and one broadcast at a time */       \
    X(NARROW_BANKS, "narrow_banks")     /* Fermi's */                                       \
    X(WIDE_BANKS, "wide_banks")         /* Kepler's, two words deep */                      \
    X(DOUBLE_BANKS, "double_banks")     /* Kepler's in their 8-byte mode */

#define WM_AS_RULE(id, name) WM_RULE_##id,
typedef enum { WM_RULES(WM_AS_RULE) WM_RULE_COUNT } wm_rule;
extern const char *const wm_rule_names[WM_RULE_COUNT];

/* Lanes in rows: lane l is at place first_column + l, counted row by row. */
typedef struct {
    int64_t base;   /* of column 0 in row 0 */
    int64_t stride; /* from one column to the next */
    int64_t row_stride;
    uint32_t row_lanes; /* 0 if all lanes are in one row */
    uint32_t first_column;
} wm_lane_pattern;

typedef struct {
    uint64_t block;          /* counted x first */
    wm_lane_pattern pattern; /* the lanes' offsets, unless they follow none */
    const int64_t *offsets;  /* or else these, by lane */
    uint32_t mask;           /* bit n is lane n; never zero */
    uint16_t transactions, ideal;
    uint16_t block_x; /* threads in a row of the block; 0 when unknown */
    uint8_t warp;     /* in its block */
    bool in_array;    /* offsets count from the start of the site's array, not from address 0 */
    uint8_t origin;   /* the address that they count from, modulo WM_REQUEST_ALIGNMENT */
    uint8_t space, op, width; /* its site's */
    uint8_t rule;             /* wm_rule */
    uint8_t group_lanes;      /* consecutive lanes that are served together */
    bool in_turns;            /* an atomic whose lanes take turns at an address */
    bool compares;            /* a shared compare-and-swap, whose wavefronts come twice */
} wm_request;

/* The byte at which an active lane starts. */
int64_t wm_request_offset(const wm_request *request, uint32_t lane);
/* The same, moved so that it has the alignment of the real address. */
uint64_t wm_request_address(const wm_request *request, uint32_t lane);
int64_t wm_pattern_offset(const wm_lane_pattern *pattern, uint32_t lane);

/* Sets `pattern` if the offsets follow one, and otherwise points to them. It needs the mask, the
 * width, the warp and block_x. */
void wm_request_set_offsets(wm_request *request, const int64_t offsets[WM_WARP_LANES]);
/* NULL if memory runs out. */
const wm_request *wm_request_copy(wm_arena *arena, const wm_request *request);

static inline uint32_t wm_request_excess(const wm_request *request)
{
    return (uint32_t)request->transactions - request->ideal;
}

static inline uint64_t wm_stride_bytes(int64_t stride)
{
    return stride < 0 ? 0 - (uint64_t)stride : (uint64_t)stride;
}

/* ---- Causes ---- */

/* X(id, name) */
#define WM_CAUSES(X)                                                                          \
    X(IDEAL, "ideal")                                                                         \
    X(STRIDE, "stride")               /* as in an array of structures */                      \
    X(COLUMN, "column_walk")          /* a stride of a whole row */                           \
    X(MISALIGNED, "misaligned")       /* the base is off a transaction's boundary */          \
    X(NARROW_BLOCK, "narrow_block")   /* the warp spans rows of the block */                  \
    X(ROWS, "rows")                   /* it spans rows of the data, whatever the block */     \
    X(DIVERGENCE, "divergence")       /* inactive lanes leave holes */                        \
    X(SCATTER, "scatter")             /* the addresses follow no pattern */                   \
    X(ORDER, "lane_order")            /* the right addresses, in the wrong lanes */           \
    X(COLLISION, "collision")         /* atomics on one address take turns */                 \
    X(VARYING_INDEX, "varying_index") /* local or constant memory, indexed lane by lane */    \
    X(COPY, "copy")                   /* the halves of an asynchronous copy do not line up */ \
    X(WIDTH, "width")                 /* this GPU has no ideal way to serve such an element */

#define WM_AS_CAUSE(id, name) WM_CAUSE_##id,
typedef enum { WM_CAUSES(WM_AS_CAUSE) WM_CAUSE_COUNT } wm_cause_kind;
extern const char *const wm_cause_names[WM_CAUSE_COUNT];

typedef struct {
    wm_cause_kind kind;              /* the one that costs most */
    uint16_t excess[WM_CAUSE_COUNT]; /* each one's share of the transactions beyond the ideal */
    bool is_regular;                 /* `pattern` holds, if need be after sorting the lanes */
    wm_lane_pattern pattern;
    uint64_t stride;                 /* in bytes, between the addresses of a row */
    bool has_odd_pitch;              /* it is the distance between rows that misaligns them */
    uint32_t misalignment, boundary; /* the base is so many bytes past a multiple of the second */
    uint32_t addresses;              /* distinct ones */
    uint32_t most_alike;             /* the most lanes on one of them */
    uint32_t runs;                   /* stretches of lanes with consecutive elements */
    uint64_t span;                   /* from the lowest address to the highest */
} wm_cause;

wm_cause wm_request_cause(const wm_request *request);

/* What a result's explanation is about. */
typedef struct wm_explanation {
    size_t kernel; /* among the result's */
    size_t *sites; /* among that kernel's: the one to draw, then the others that fit, worst first */
    size_t site_count;
    bool site_is_named;    /* the user narrowed the sites down */
    bool request_is_named; /* and the requests, so that the sites' `worst` may not be their worst */
} wm_explanation;

#endif
