/* The launch's memory: its buffers and variables, their addresses, and which of them each register
 * may point into. A region's number is also that of its array in the launch. */
#ifndef WM_GEN_PTX_LOWER_REGIONS_H
#define WM_GEN_PTX_LOWER_REGIONS_H

#include "gen/ptx/binding.h"
#include "gen/ptx/lower/operands.h"
#include "gen/ptx/lower/origins.h"

/* A generic address has the space in the bits from here up, and the offset in its low 32. Global
 * addresses are their own, and far above. */
enum { WM_PTX_SPACE_SHIFT = 40 };

static inline uint64_t wm_ptx_window(wm_ptx_space space)
{
    return space <= WM_PTX_GLOBAL ? 0 : (uint64_t)space << WM_PTX_SPACE_SHIFT;
}

/* Where cooperative groups keep the barriers of tiles that are larger than a warp. */
#define WM_PTX_RESERVED_SHARED "%reserved_smem_offset_1"

typedef struct {
    const char *name;
    const char *title; /* for messages: "the argument in" */
    wm_ptx_space space;
    uint64_t start, bytes; /* in its space; a null pointer's starts at 0 */
    wm_contents contents;
    const wm_ptx_buffer *buffer; /* or NULL */
} wm_ptx_region;

/* An array that only gives a name to the sites that may go to several regions. */
typedef struct {
    wm_ptx_origins origins;
    uint32_t array;
} wm_ptx_alias;

typedef struct {
    WM_VECTOR(wm_ptx_region) list;
    uint32_t *of_variable; /* by variable of the body */
    uint32_t *of_pointer;  /* by pointer of the binding */
    uint32_t parameters;
    uint32_t remote;   /* other blocks' shared memory, or WM_NONE */
    uint32_t reserved; /* the shared memory that the driver keeps for libraries, or WM_NONE */
    uint32_t barriers; /* an array for the states of barriers, or WM_NONE until one is needed */
    uint64_t space_bytes[WM_PTX_SPACE_COUNT];
    wm_ptx_origins in_space[WM_PTX_SPACE_COUNT]; /* the generic space has all */
    wm_ptx_origins written;
    wm_ptx_origins *origins; /* by register of the body */
    WM_VECTOR(wm_ptx_alias) aliases;
} wm_ptx_regions;

static inline bool wm_ptx_names_reserved_shared(const wm_ptx_operand *operand)
{
    return operand->kind == WM_PTX_SPECIAL && strcmp(operand->name, WM_PTX_RESERVED_SHARED) == 0;
}

/* regions.c */
void wm_ptx_find_regions(wm_ptx_lowering *l);
void wm_ptx_build_arrays(wm_ptx_lowering *l);
uint64_t wm_ptx_variable_address(const wm_ptx_lowering *l, uint32_t variable); /* in its space */
wm_space wm_ptx_traced_space(wm_ptx_space space);

/* initializers.c: what a global or constant variable holds at the start. */
wm_contents wm_ptx_variable_contents(wm_ptx_lowering *l, uint32_t variable);
wm_contents wm_ptx_bytes_contents(wm_ptx_lowering *l, const uint8_t *bytes, uint64_t count);

/* origins.c */
void wm_ptx_find_origins(wm_ptx_lowering *l);
/* Those of the set that lie in that space. */
wm_ptx_origins wm_ptx_origins_in(const wm_ptx_regions *regions, wm_ptx_origins set,
                                 wm_ptx_space space);
/* Where an address operand in that space may point. If nothing tells, anywhere in the space. */
wm_ptx_origins wm_ptx_origins_of(const wm_ptx_regions *regions, const wm_ptx_operand *address,
                                 wm_ptx_space space);

#endif
