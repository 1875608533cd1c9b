/* Kernels and their parameters, by the names that their authors know them by. */
#ifndef WM_GEN_PTX_SIGNATURE_H
#define WM_GEN_PTX_SIGNATURE_H

#include "gen/ptx/body.h"

/* Finds the kernel that `wanted`, which may be NULL, names in mangled or plain form. Unless that is
 * exactly one, fails with WM_ERR_USAGE and lists the choices. */
wm_status wm_ptx_choose_kernel(const wm_ptx_module *module, const char *wanted,
                               const wm_ptx_function **entry, wm_error *err);

/* The shortest name that chooses the kernel, such as "matmul_tiled<16>"; NULL without memory. */
const char *wm_ptx_kernel_name(const wm_ptx_module *module, const wm_ptx_function *entry,
                               wm_arena *arena);
/* "tile" for _ZZ9transposeE4tile; NULL without memory. */
const char *wm_ptx_variable_name(const wm_ptx_variable *variable, wm_arena *arena);

typedef enum {
    WM_PTX_ROLE_INTEGER,
    WM_PTX_ROLE_REAL,
    WM_PTX_ROLE_POINTER,
    WM_PTX_ROLE_TEXTURE,
    WM_PTX_ROLE_STRUCT
} wm_ptx_role;

/* A scalar parameter, or a part of a struct that the kernel reads. */
typedef struct {
    uint32_t offset, bytes; /* within its parameter */
    wm_ptx_role role;
    wm_ptx_type type; /* as declared in the source or used in the code, which .b32 does not say */
} wm_ptx_field;

static inline bool wm_field_is_pointer(const wm_ptx_field *field)
{
    return field->role == WM_PTX_ROLE_POINTER || field->role == WM_PTX_ROLE_TEXTURE;
}

typedef struct {
    const char *name; /* the source's, or else "arg0", "arg1", ... */
    const char *type; /* for people: "const float *", or what the PTX tells, such as "pointer" */
    wm_ptx_role role;
    uint32_t offset, bytes; /* in parameter space */
    bool is_used;
    bool is_hidden;             /* Triton adds it */
    const wm_ptx_field *fields; /* by offset; just one unless it is a struct */
    uint32_t field_count;
} wm_ptx_parameter;

typedef struct {
    const wm_ptx_parameter *parameters;
    uint32_t count;
    bool is_triton;
} wm_ptx_signature;

/* For an assembled body. Names come from the CUDA or Python source that the line information points
 * to. The result lives in `arena`. */
wm_status wm_ptx_signature_find(const wm_ptx_body *body, wm_arena *arena,
                                wm_ptx_signature *signature, wm_error *err);

#endif
