/* A parsed PTX file, with every name resolved. It does not change, so threads may share it. */
#ifndef WM_GEN_PTX_MODULE_H
#define WM_GEN_PTX_MODULE_H

#include "base/dim3.h"
#include "base/error.h"
#include "gen/ptx/instr.h"

enum { WM_PTX_MAX_BYTES = 256 << 20 };
#define WM_PTX_TRITON "Triton"

/* An address among a variable's first contents. It takes 8 bytes. */
typedef struct {
    uint64_t offset;
    wm_ptx_operand target; /* WM_PTX_VARIABLE or WM_PTX_FUNCTION */
    bool is_generic;
} wm_ptx_relocation;

/* Anything that has an address, in any scope. A .texref, .samplerref or .surfref is a global one
 * without a type or a size. */
typedef struct {
    const char *name;
    wm_ptx_space space;
    wm_ptx_type type; /* of its elements */
    uint64_t bytes;   /* 0 for an extern array without a size */
    uint32_t alignment;
    uint32_t function; /* the one that declares it, or WM_NONE */
    bool is_array;
    bool is_pointer;        /* a parameter marked .ptr */
    const uint8_t *initial; /* or NULL if it has no initializer; zeros follow */
    uint64_t initial_bytes;
    const wm_ptx_relocation *relocations;
    uint32_t relocation_count;
} wm_ptx_variable;

static inline bool wm_ptx_is_dynamic_shared(const wm_ptx_variable *variable)
{
    return variable->space == WM_PTX_SHARED && variable->bytes == 0;
}

/* Each declaration in a nested scope is a register of its own. Only those in use are numbered.
 * A function without a `location`, such as a library's, has lines of the PTX as its instructions'
 * locations: a caller's line says more. */
typedef struct {
    const char *name;
    bool is_entry, has_body;
    const wm_ptx_operand *params, *results; /* variables, or registers for those in .reg */
    uint32_t param_count, result_count;
    const wm_ptx_type *registers;
    uint32_t register_count;
    const wm_ptx_instr *instrs;
    uint32_t instr_count;
    wm_dim3 required_block, largest_block, cluster; /* .reqntid, .maxntid, .reqnctapercluster */
    uint32_t most_registers, least_blocks;          /* .maxnreg, .minnctapersm; or 0 */
    uint32_t line;
    uint32_t location;  /* of its definition in the user's source, or WM_NONE */
    const char *source; /* the path at which that source was found, or NULL */
} wm_ptx_function;

typedef struct {
    const char *file;      /* for messages */
    const char *compiler;  /* "nvcc 13.0", "LLVM", WM_PTX_TRITON or NULL */
    const char *target;    /* "sm_90a" */
    uint32_t architecture; /* 90 */
    bool is_debug;         /* compiled with -G, so the assembler will not optimize it */
    WM_VECTOR(wm_ptx_variable) variables;
    WM_VECTOR(wm_ptx_function) functions;
    /* Lines of the user's own source, never of a compiler's headers or libraries; or, for code
     * without line information, lines of the PTX. */
    WM_VECTOR(wm_location) locations;
    /* Those sources' lines that may declare a shared array or a constant, each file's in order. */
    WM_VECTOR(wm_location) declarations;
    wm_arena arena;
} wm_ptx_module;

/* Whether the start of a file is PTX. */
bool wm_ptx_sniff(wm_span head);

/* Copies what it needs. The sources that .file names are read for the text of their lines: where it
 * says, or else beside `file`. */
wm_ptx_module *wm_ptx_parse(const char *file, wm_span text, wm_error *err);
void wm_ptx_module_free(wm_ptx_module *module);

#endif
