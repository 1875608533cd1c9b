/* The functions that a pattern can call. */
#ifndef WM_GEN_PATTERN_PARSE_FUNCTIONS_H
#define WM_GEN_PATTERN_PARSE_FUNCTIONS_H

#include "gen/pattern/parse/parser.h"

typedef enum {
    WM_CALL_OPERATION, /* `detail` is the opcode */
    WM_CALL_CONVERSION,
    WM_CALL_FIRST_BIT,
    WM_CALL_HIGH_PRODUCT,
    WM_CALL_OPAQUE,  /* `detail` is the pipe */
    WM_CALL_SHUFFLE, /* opaque, with the type of its second argument */
    WM_CALL_LOAD,    /* `detail` is the hint */
    WM_CALL_STORE,   /* likewise */
    WM_CALL_ATOMIC,  /* `detail` is the wm_atomic */
    WM_CALL_BARRIER,
    WM_CALL_NOTHING,
    WM_CALL_RANDOM
} wm_call_form;

/* In place of a wm_basic: the type follows from the arguments. */
#define WM_C_ANY WM_C_COUNT
#define WM_C_ANY_REAL (WM_C_COUNT + 1) /* integers become double */

typedef struct {
    const char *name;
    wm_call_form form;
    uint8_t fewest, most; /* arguments */
    uint8_t takes, gives; /* wm_basic */
    uint8_t detail;
    uint8_t cost; /* instructions, of an opaque one */
} wm_function;

const wm_function *wm_find_function(const wm_token *name);
void wm_suggest_functions(wm_suggestion *suggestion);

#endif
