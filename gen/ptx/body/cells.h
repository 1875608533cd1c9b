/* Registers in place of the variables that calls pass. A variable is cut into cells wherever a
 * store to it starts or ends, so a value that is loaded as it was stored is only ever moved. */
#ifndef WM_GEN_PTX_BODY_CELLS_H
#define WM_GEN_PTX_BODY_CELLS_H

#include "gen/ptx/body/draft.h"

/* It reaches to the start of the next. Its register may hold anything above that. */
typedef struct {
    uint32_t variable;
    uint64_t start;
    wm_ptx_operand reg; /* WM_PTX_NOTHING if no store covers it */
} wm_ptx_cell;

typedef struct {
    wm_ptx_draft *draft;
    WM_VECTOR(wm_ptx_cell) list;
} wm_ptx_cells;

/* Each takes an ld or st of up to 64 bits a part, whose address is a variable and an offset. Every
 * store is first cut, then all are sorted, then every store is covered. */
void wm_ptx_cells_cut(wm_ptx_cells *cells, const wm_ptx_instr *store);
void wm_ptx_cells_sort(wm_ptx_cells *cells);
void wm_ptx_cells_cover(wm_ptx_cells *cells, const wm_ptx_instr *store);
/* Emits the free instructions that do the same. */
void wm_ptx_cells_replace(wm_ptx_cells *cells, const wm_ptx_instr *access);

#endif
