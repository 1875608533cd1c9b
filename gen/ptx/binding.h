/* One launch of a PTX kernel with every choice made, and its translation into a program. */
#ifndef WM_GEN_PTX_BINDING_H
#define WM_GEN_PTX_BINDING_H

#include "gen/ir/program.h"
#include "gen/ptx/body.h"

/* Each buffer has a stretch of addresses to itself, larger than any GPU's memory, so that it needs
 * no size and any address tells whose it is. */
#define WM_PTX_BUFFER_LIMIT_BYTES (UINT64_C(1) << 38)
enum { WM_PTX_BUFFER_LIMIT = 4096 };

static inline uint64_t wm_ptx_buffer_address(uint32_t buffer)
{
    return (UINT64_C(1) << 46) + buffer * (2 * WM_PTX_BUFFER_LIMIT_BYTES);
}

typedef struct {
    const char *name; /* its argument's */
    uint64_t bytes;   /* WM_PTX_BUFFER_LIMIT_BYTES if it has no size */
    wm_contents contents;
    /* For a texture, whose handle is its buffer's address; zero where not given. */
    wm_dim3 texels;
    uint32_t texel_bytes;
    bool is_normalized; /* float coordinates run from 0 to 1 */
} wm_ptx_buffer;

/* Eight bytes of parameter space that hold a pointer or a texture's handle. */
typedef struct {
    const char *name; /* its argument's */
    uint32_t offset;
    uint32_t buffer; /* or WM_NONE for a null pointer */
} wm_ptx_pointer;

/* Text is copied. What the contents point to has to outlive the kernel made from the program. */
typedef struct {
    const char *name;
    wm_dim3 grid, block;
    uint32_t dynamic_shared;
    const uint8_t *parameters; /* all of parameter space, with the pointers' values in it */
    const wm_ptx_buffer *buffers;
    uint32_t buffer_count;
    const wm_ptx_pointer *pointers;
    uint32_t pointer_count;
    /* By variable of the body, for those in global and constant space. Without `read`, it keeps its
     * initializer; if it has none, `missing` says how to give its contents. */
    const wm_contents *variables;
} wm_ptx_binding;

/* For an assembled body. Of the program's launch, it leaves the domain, the registers, the compiler
 * and the parameters to the caller. */
wm_status wm_ptx_lower(const wm_ptx_body *body, const wm_ptx_binding *binding, wm_program *program,
                       wm_error *err);

#endif
