/* The words that traces and results share. The numbers are stored in .wmt files: only append. */
#ifndef WM_BASE_TERMS_H
#define WM_BASE_TERMS_H

#include "base/text.h"

enum { WM_WARP_LANES = 32, WM_BLOCK_WARPS = 32, WM_BLOCK_THREADS = 1024 };
enum { WM_SECTOR_BYTES = 32 };

#define WM_SPACES(X)        \
    X(GLOBAL, "global")     \
    X(SHARED, "shared")     \
    X(LOCAL, "local")       \
    X(CONSTANT, "constant") \
    X(TEXTURE, "texture")

#define WM_OPS(X)           \
    X(LOAD, "load")         \
    X(STORE, "store")       \
    X(ATOMIC, "atomic")     \
    X(LDMATRIX, "ldmatrix") \
    X(STMATRIX, "stmatrix") \
    X(BARRIER, "barrier")

/* What a figure rests on that the input did not settle. */
#define WM_NOTE_KINDS(X)                                                           \
    X(ASSUMED, "assumed")                                                          \
    X(NOT_ANALYZED, "not_analyzed")                                                \
    X(INCOMPLETE, "incomplete") /* the launch leaves part of its work undone */    \
    X(WARNING, "warning")       /* the launch is probably not what was meant */    \
    X(PARTIAL, "partial")       /* it was salvaged from a damaged trace */         \
    X(LOST, "lost")             /* the trace lacks something beside this launch */ \
    X(SAMPLED, "sampled")       /* its figures were scaled up from some of its blocks */

#define WM_AS_SPACE(id, name) WM_SPACE_##id,
#define WM_AS_OP(id, name) WM_OP_##id,
#define WM_AS_NOTE_KIND(id, name) WM_NOTE_##id,
typedef enum { WM_SPACES(WM_AS_SPACE) WM_SPACE_COUNT } wm_space;
typedef enum { WM_OPS(WM_AS_OP) WM_OP_COUNT } wm_op;
typedef enum { WM_NOTE_KINDS(WM_AS_NOTE_KIND) WM_NOTE_KIND_COUNT } wm_note_kind;

extern const char *const wm_space_names[WM_SPACE_COUNT];
extern const char *const wm_op_names[WM_OP_COUNT];
extern const char *const wm_note_kind_names[WM_NOTE_KIND_COUNT];

/* The position of `word` in one of those tables, in any letter case, or `count`. */
uint32_t wm_term_find(const char *const *names, uint32_t count, wm_span word);

typedef struct {
    wm_note_kind kind;
    const char *text; /* a whole sentence without its full stop, starting in lower case */
} wm_note;

typedef struct {
    const char *name;
    int64_t value;
    const char *word; /* if set, it stands in place of the value */
    bool of_gpu;      /* a value of the preset, not of the workload */
} wm_param;

/* Orders two values of one parameter. */
int32_t wm_param_compare(const wm_param *a, const wm_param *b);

typedef struct {
    char text[48];
} wm_param_text;

/* The word or the number. */
wm_param_text wm_param_format(const wm_param *param);

#endif
