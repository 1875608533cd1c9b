/* Names, and what they stand for in nested scopes. */
#ifndef WM_GEN_PTX_PARSE_SCOPE_H
#define WM_GEN_PTX_PARSE_SCOPE_H

#include "gen/ptx/parse/parser.h"

/* A register or a variable is numbered when it is first used, unless `operand` says what it is. */
typedef struct {
    wm_ptx_operand operand;
    wm_ptx_variable variable; /* for a register, only its type counts */
    bool is_register, is_extern;
    uint32_t lanes; /* of a register: 1, or 2 for .v2 */
    uint64_t range; /* N of name<N>, or 0 */
} wm_ptx_meaning;

/* The module's scope is open from start to end. */
wm_ptx_names *wm_ptx_names_make(void);
void wm_ptx_names_free(wm_ptx_names *names);

void wm_ptx_scope_open(wm_ptx_parser *p);
/* Settles the references to the scope's labels; for the module's scope, all that are left. */
void wm_ptx_scope_close(wm_ptx_parser *p);

/* The text of `name` has to stay until parsing ends. */
void wm_ptx_declare(wm_ptx_parser *p, wm_ptx_token name, const wm_ptx_meaning *meaning);
/* What `name` was declared as in the innermost scope, or NULL. */
wm_ptx_meaning *wm_ptx_declared_here(wm_ptx_parser *p, wm_span name);
/* Adds a variable to the module. */
wm_ptx_operand wm_ptx_add_variable(wm_ptx_parser *p, const wm_ptx_variable *variable);

/* The register or variable of that name. Any other name may be declared further on, and gives a
 * placeholder, which has to be passed to wm_ptx_settle_later once it lies where it will stay. */
wm_ptx_operand wm_ptx_look_up(wm_ptx_parser *p, wm_ptx_token name);
/* Only an instruction's whole operand may name a list of targets, so that lists cannot nest. */
void wm_ptx_settle_later(wm_ptx_parser *p, wm_ptx_operand *operand, bool may_be_list);

#endif
