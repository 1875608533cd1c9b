/* The first contents of variables and of parameter space. */
#include "gen/ptx/lower/lowering.h"

typedef struct {
    wm_span span; /* of the bytes that follow */
    uint8_t bytes[];
} stored_bytes;

/* `given` of the `count` bytes are copied, and zeros follow. */
static stored_bytes *store(wm_ptx_lowering *l, const uint8_t *bytes, uint64_t given, uint64_t count)
{
    stored_bytes *stored = wm_arena_alloc(&l->launch->arena, 1, sizeof *stored + count);
    if (!wm_ptx_kept(l, stored != NULL) || !stored)
        return NULL;
    stored->span = (wm_span){(const char *)stored->bytes, count};
    if (bytes)
        memcpy(stored->bytes, bytes, given);
    return stored;
}

static wm_contents contents_of(const stored_bytes *stored)
{
    return stored ? (wm_contents){.read = wm_read_span, .context = &stored->span}
                  : (wm_contents){.read = wm_read_zeros};
}

wm_contents wm_ptx_bytes_contents(wm_ptx_lowering *l, const uint8_t *bytes, uint64_t count)
{
    return contents_of(store(l, bytes, count, count));
}

static uint64_t relocated(const wm_ptx_lowering *l, const wm_ptx_relocation *relocation)
{
    const wm_ptx_operand *target = &relocation->target;
    if (target->kind != WM_PTX_VARIABLE)
        return target->bits;
    const wm_ptx_space space = l->body->variables.items[target->index].declared.space;
    return wm_ptx_variable_address(l, target->index) + target->bits +
           (relocation->is_generic ? wm_ptx_window(space) : 0);
}

wm_contents wm_ptx_variable_contents(wm_ptx_lowering *l, uint32_t variable)
{
    const wm_ptx_variable *declared = &l->body->variables.items[variable].declared;
    wm_contents given = l->binding->variables ? l->binding->variables[variable] : (wm_contents){0};
    if (!given.missing)
        given.missing = wm_ptx_text(
            l, "an address or a branch depends on the variable %s, whose contents were not given",
            declared->name);
    if (given.read || (!declared->initial && !declared->relocation_count))
        return given;
    uint64_t count = declared->initial_bytes;
    for (uint32_t i = 0; i < declared->relocation_count; i++)
        count = WM_MAX(count, declared->relocations[i].offset + sizeof(uint64_t));
    stored_bytes *stored = store(l, declared->initial, declared->initial_bytes, count);
    for (uint32_t i = 0; stored && i < declared->relocation_count; i++) {
        const uint64_t address = relocated(l, &declared->relocations[i]);
        for (uint32_t byte = 0; byte < sizeof address; byte++)
            stored->bytes[declared->relocations[i].offset + byte] = (uint8_t)(address >> 8 * byte);
    }
    return contents_of(stored);
}
