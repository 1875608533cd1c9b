/* Where variables lie in their spaces. */
#include "gen/ptx/assembler/passes.h"

enum { LEAST_DYNAMIC_ALIGNMENT = 16 };

static bool is_static_shared(const wm_ptx_variable *variable)
{
    return variable->space == WM_PTX_SHARED && variable->bytes > 0;
}

static uint64_t append(wm_ptx_body *body, const wm_ptx_variable *variable)
{
    uint64_t *end = &body->space_bytes[variable->space];
    const uint64_t offset = wm_round_up(*end, WM_MAX(variable->alignment, 1));
    *end = offset + variable->bytes;
    return offset;
}

static uint32_t entry_index(const wm_ptx_body *body)
{
    return (uint32_t)(body->entry - body->module->functions.items);
}

static bool is_own_shared(const wm_ptx_body *body, const wm_ptx_variable *variable)
{
    return is_static_shared(variable) && variable->function == entry_index(body);
}

/* The kernel's own shared variables take room even if it never names them. */
static void append_unused_shared(wm_ptx_body *body)
{
    const wm_ptx_placed_variable *used = body->variables.items;
    size_t next = 0;
    for (size_t i = 0; i < body->module->variables.count; i++) {
        const wm_ptx_variable *variable = &body->module->variables.items[i];
        if (!is_own_shared(body, variable))
            continue;
        while (next < body->variables.count && !is_own_shared(body, &used[next].declared))
            next++;
        if (next < body->variables.count && strcmp(used[next].declared.name, variable->name) == 0)
            next++;
        else
            append(body, variable);
    }
}

/* Every kernel's static size is rounded up for the dynamic arrays of the whole module. */
static void place_dynamic_shared(wm_ptx_body *body)
{
    uint64_t alignment = 1;
    for (size_t i = 0; i < body->module->variables.count; i++) {
        const wm_ptx_variable *variable = &body->module->variables.items[i];
        if (wm_ptx_is_dynamic_shared(variable))
            alignment = WM_MAX(alignment, WM_MAX(variable->alignment, LEAST_DYNAMIC_ALIGNMENT));
    }
    const uint64_t end = body->space_bytes[WM_PTX_SHARED];
    body->space_bytes[WM_PTX_SHARED] = wm_round_up(end, alignment);
    body->dynamic_shared_offset = body->space_bytes[WM_PTX_SHARED];
    for (size_t i = 0; i < body->variables.count; i++) {
        wm_ptx_placed_variable *variable = &body->variables.items[i];
        if (wm_ptx_is_dynamic_shared(&variable->declared))
            variable->offset =
                wm_round_up(end, WM_MAX(variable->declared.alignment, LEAST_DYNAMIC_ALIGNMENT));
    }
}

void wm_ptx_place_variables(wm_ptx_body *body)
{
    memset(body->space_bytes, 0, sizeof body->space_bytes);
    for (size_t i = 0; i < body->variables.count; i++) {
        wm_ptx_placed_variable *variable = &body->variables.items[i];
        if (is_own_shared(body, &variable->declared))
            variable->offset = append(body, &variable->declared);
    }
    for (size_t i = 0; i < body->variables.count; i++) {
        wm_ptx_placed_variable *variable = &body->variables.items[i];
        const wm_ptx_variable *declared = &variable->declared;
        if (declared->space != WM_PTX_GLOBAL && !wm_ptx_is_dynamic_shared(declared) &&
            !is_own_shared(body, declared))
            variable->offset = append(body, declared);
    }
    append_unused_shared(body);
    place_dynamic_shared(body);
}
