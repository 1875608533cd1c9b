/* One C++ declaration, such as a parameter; or a type alone. */
#ifndef WM_GEN_PTX_SIGNATURE_DECLARATOR_H
#define WM_GEN_PTX_SIGNATURE_DECLARATOR_H

#include "base/buffer.h"
#include "gen/ptx/signature.h"

typedef struct {
    wm_span name;       /* empty if it has none */
    wm_span base;       /* the last word of a type that is not built in, such as "Params" */
    wm_ptx_type scalar; /* of that type or the built-in one, if we know it */
    bool is_pointer;    /* or a reference */
    bool is_texture;
    wm_span extents; /* "[4][4]" after the name, or empty */
} wm_declarator;

wm_declarator wm_declarator_read(wm_span text);
/* The `*b` of `float *a, *b`. */
wm_declarator wm_declarator_read_next(const wm_declarator *first, wm_span text);
/* Adds the type as people write it: "const float *" for "float const* __restrict__ in = 0". */
void wm_declarator_spell(wm_span text, wm_buffer *type);

#endif
