/* What a kernel's code tells about its parameters. */
#ifndef WM_GEN_PTX_SIGNATURE_READS_H
#define WM_GEN_PTX_SIGNATURE_READS_H

#include "gen/ptx/signature.h"

/* A scalar that is loaded from a parameter. */
typedef struct {
    uint32_t parameter;
    wm_ptx_field field;
    uint32_t reg;
    bool is_indexed;  /* its offset is that of an array's first element */
    bool is_declared; /* its role is known from a type, and stays */
} wm_ptx_read;

typedef WM_VECTOR(wm_ptx_read) wm_ptx_reads;

/* reads.c. Also marks the parameters that are used. False without memory. */
bool wm_ptx_find_reads(const wm_ptx_body *body, wm_ptx_parameter *parameters, wm_ptx_reads *reads);

/* roles.c. Gives each read the role and type that follow from where its value goes. */
bool wm_ptx_find_roles(const wm_ptx_body *body, wm_ptx_reads *reads);

#endif
