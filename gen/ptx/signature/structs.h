/* The members of a struct, from its definition. */
#ifndef WM_GEN_PTX_SIGNATURE_STRUCTS_H
#define WM_GEN_PTX_SIGNATURE_STRUCTS_H

#include "gen/ptx/signature/declarator.h"

typedef WM_VECTOR(wm_ptx_field) wm_ptx_fields;

/* The field that a scalar or a pointer makes, at offset 0; of no bytes for any other type. */
wm_ptx_field wm_ptx_field_of(const wm_declarator *declared);

/* Lays out the struct `name`, which is one of CUDA's vectors or defined in `source`. False unless
 * it is plain data of types that we know, and comes to `bytes`. Free *fields in any case. */
bool wm_ptx_struct_fields(wm_span source, wm_span name, uint32_t bytes, wm_ptx_fields *fields);

#endif
