/* What the parts of the builder share. */
#ifndef WM_GEN_IR_BUILDER_STATE_H
#define WM_GEN_IR_BUILDER_STATE_H

#include "gen/ir/builder.h"

enum { WM_REMEMBERED_VALUES = 512 };

typedef struct {
    bool is_variable;
    uint32_t assigned_at; /* the position after its latest assignment */
} wm_register_facts;

struct wm_builder {
    wm_program program;
    WM_VECTOR(wm_register_facts) facts; /* by register */
    WM_VECTOR(uint32_t) labels;         /* positions; WM_NONE until placed */
    uint32_t location;
    bool for_free;
    uint32_t joined_at; /* the latest label: what was computed before it may have been skipped */
    wm_status status;
    /* Small hash tables that forget on a collision: positions plus one, and registers. */
    uint32_t computed[WM_REMEMBERED_VALUES];
    wm_reg constants[WM_REMEMBERED_VALUES];
};

/* Notes whether memory was found. Returns whether all is still well. */
bool wm_builder_kept(wm_builder *b, bool allocated);

/* Appends to one of the program's tables and yields the new entry's number. */
#define WM_ADD_ROW(b, table, row)                                                                  \
    (wm_builder_kept(b, (b)->status == WM_OK && WM_PUSH(table, row)) ? (uint32_t)(table).count - 1 \
                                                                     : 0)

/* After a failure these return WM_REG_ZERO and do nothing. */
wm_reg wm_builder_register(wm_builder *b, wm_register initial);
void wm_builder_append(wm_builder *b, wm_instr instr);
wm_reg wm_builder_append_with_result(wm_builder *b, wm_instr instr);
uint32_t wm_builder_site(wm_builder *b, wm_site site);

#endif
