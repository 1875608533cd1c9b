/* From places in files to locations that a report can show. */
#ifndef WM_GEN_PTX_PARSE_QUOTE_H
#define WM_GEN_PTX_PARSE_QUOTE_H

#include "gen/ptx/parse/parser.h"

typedef struct {
    uint32_t file; /* among the line information's, or WM_NONE for the PTX itself */
    uint32_t line;
} wm_ptx_place;

typedef WM_VECTOR(wm_ptx_place) wm_ptx_places;

/* Makes the module's locations, one for each place, and notes where functions' sources are. */
void wm_ptx_quote_places(wm_ptx_parser *p, const wm_ptx_places *places, wm_span ptx);

#endif
