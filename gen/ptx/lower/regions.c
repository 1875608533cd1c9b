#include "gen/ptx/lower/lowering.h"
#include "gen/ptx/signature.h"

enum { RESERVED_BYTES = 1024 };

static const wm_contents zeros = {.read = wm_read_zeros};

wm_space wm_ptx_traced_space(wm_ptx_space space)
{
    static const wm_space traced[WM_PTX_SPACE_COUNT] = {[WM_PTX_SHARED] = WM_SPACE_SHARED,
                                                        [WM_PTX_LOCAL] = WM_SPACE_LOCAL,
                                                        [WM_PTX_CONST] = WM_SPACE_CONSTANT,
                                                        [WM_PTX_PARAM] = WM_SPACE_CONSTANT};
    return traced[space];
}

uint64_t wm_ptx_variable_address(const wm_ptx_lowering *l, uint32_t variable)
{
    const wm_ptx_placed_variable *placed = &l->body->variables.items[variable];
    if (placed->declared.space == WM_PTX_GLOBAL)
        return wm_ptx_buffer_address(WM_PTX_BUFFER_LIMIT + variable);
    return wm_ptx_is_dynamic_shared(&placed->declared) ? l->body->dynamic_shared_offset
                                                       : placed->offset;
}

static uint32_t add(wm_ptx_lowering *l, const char *kind, wm_ptx_region region)
{
    wm_ptx_regions *regions = &l->regions;
    region.name = wm_ptx_text(l, "%s", region.name);
    region.title = wm_ptx_text(l, "%s%s", kind, region.name);
    if (region.contents.missing)
        region.contents.missing = wm_ptx_text(l, "%s", region.contents.missing);
    const uint32_t number = (uint32_t)regions->list.count;
    if (!wm_ptx_kept(l, WM_PUSH(regions->list, region)))
        return 0;
    (void)wm_ptx_origins_add(&regions->in_space[region.space], wm_ptx_origin(number));
    (void)wm_ptx_origins_add(&regions->in_space[WM_PTX_GENERIC], wm_ptx_origin(number));
    return number;
}

static uint32_t add_variable(wm_ptx_lowering *l, uint32_t variable)
{
    const wm_ptx_variable *declared = &l->body->variables.items[variable].declared;
    const char *name = wm_ptx_variable_name(declared, &l->arena);
    wm_ptx_region region = {.name = wm_ptx_kept(l, name != NULL) ? name : "",
                            .space = declared->space,
                            .start = wm_ptx_variable_address(l, variable),
                            .bytes = declared->bytes,
                            .contents = zeros};
    if (declared->space != WM_PTX_SHARED)
        region.contents = wm_ptx_variable_contents(l, variable);
    if (region.bytes == 0)
        region.bytes = declared->space == WM_PTX_GLOBAL ? WM_PTX_BUFFER_LIMIT_BYTES
                                                        : l->binding->dynamic_shared;
    return add(l, "the variable ", region);
}

/* All of a thread's local variables are one region, and so are all the names for dynamic shared
 * memory. */
static void add_variables(wm_ptx_lowering *l)
{
    wm_ptx_regions *regions = &l->regions;
    uint32_t local = WM_NONE;
    uint32_t dynamic = WM_NONE;
    for (uint32_t i = 0; i < l->body->variables.count; i++) {
        const wm_ptx_variable *declared = &l->body->variables.items[i].declared;
        uint32_t *region = &regions->of_variable[i];
        if (declared->space == WM_PTX_PARAM) {
            *region = regions->parameters;
        } else if (declared->space == WM_PTX_LOCAL) {
            if (local == WM_NONE)
                local = add(l, "the thread's ",
                            (wm_ptx_region){.name = "stack",
                                            .space = WM_PTX_LOCAL,
                                            .bytes = regions->space_bytes[WM_PTX_LOCAL],
                                            .contents = zeros});
            *region = local;
        } else if (wm_ptx_is_dynamic_shared(declared)) {
            *region = dynamic = dynamic == WM_NONE ? add_variable(l, i) : dynamic;
        } else {
            *region = add_variable(l, i);
        }
    }
}

static void add_arguments(wm_ptx_lowering *l)
{
    const wm_ptx_binding *binding = l->binding;
    const uint32_t first = (uint32_t)l->regions.list.count;
    for (uint32_t i = 0; i < binding->buffer_count; i++) {
        const wm_ptx_buffer *buffer = &binding->buffers[i];
        (void)add(l, "the argument ",
                  (wm_ptx_region){.name = buffer->name,
                                  .space = WM_PTX_GLOBAL,
                                  .start = wm_ptx_buffer_address(i),
                                  .bytes = buffer->bytes,
                                  .contents = buffer->contents,
                                  .buffer = buffer});
    }
    for (uint32_t i = 0; i < binding->pointer_count; i++) {
        const wm_ptx_pointer *pointer = &binding->pointers[i];
        l->regions.of_pointer[i] =
            pointer->buffer != WM_NONE
                ? first + pointer->buffer
                : add(l, "the argument ",
                      (wm_ptx_region){
                          .name = pointer->name, .space = WM_PTX_GLOBAL, .contents = zeros});
    }
}

/* It comes first on the GPU. Here it comes last, in the same banks, so that nothing else moves. */
static void add_reserved(wm_ptx_lowering *l)
{
    uint64_t *end = &l->regions.space_bytes[WM_PTX_SHARED];
    const wm_ptx_region region = {.name = "reserved",
                                  .space = WM_PTX_SHARED,
                                  .start = wm_round_up(*end, RESERVED_BYTES),
                                  .bytes = RESERVED_BYTES,
                                  .contents = zeros};
    *end = region.start + region.bytes;
    l->regions.reserved = add(l, "the shared memory that is ", region);
}

void wm_ptx_find_regions(wm_ptx_lowering *l)
{
    wm_ptx_regions *regions = &l->regions;
    const wm_ptx_body *body = l->body;
    regions->of_variable = wm_ptx_scratch(l, body->variables.count, sizeof(uint32_t));
    regions->of_pointer = wm_ptx_scratch(l, l->binding->pointer_count, sizeof(uint32_t));
    regions->remote = regions->reserved = regions->barriers = WM_NONE;
    if (!regions->of_variable || !regions->of_pointer)
        return;
    memcpy(regions->space_bytes, body->space_bytes, sizeof regions->space_bytes);
    if (l->binding->dynamic_shared)
        regions->space_bytes[WM_PTX_SHARED] =
            WM_MAX(body->dynamic_shared_offset, body->space_bytes[WM_PTX_SHARED]) +
            l->binding->dynamic_shared;
    const uint64_t bytes = body->space_bytes[WM_PTX_PARAM];
    regions->parameters =
        add(l, "the kernel's ",
            (wm_ptx_region){.name = "parameters",
                            .space = WM_PTX_PARAM,
                            .bytes = bytes,
                            .contents = wm_ptx_bytes_contents(l, l->binding->parameters, bytes)});
    if (l->has_cluster)
        regions->remote =
            add(l, "the ",
                (wm_ptx_region){.name = "cluster",
                                .space = WM_PTX_SHARED,
                                .bytes = regions->space_bytes[WM_PTX_SHARED],
                                .contents.missing =
                                    "an address or a branch depends on the shared memory of "
                                    "another block of the cluster, which is not followed"});
    if (l->uses_reserved_shared)
        add_reserved(l);
    add_variables(l);
    add_arguments(l);
}

/* A variable without an initializer starts as zeros. If the kernel only reads it, the host has
 * surely filled it first; if the kernel also writes it, it is more likely a counter. Shared and
 * local memory that nothing writes hold anything on the GPU. */
static void assume_zeros(wm_ptx_lowering *l)
{
    wm_ptx_regions *regions = &l->regions;
    for (uint32_t i = 0; i < regions->list.count; i++) {
        wm_ptx_region *region = &regions->list.items[i];
        const bool is_written = wm_ptx_origins_have(regions->written, i);
        const bool is_counter = region->space == WM_PTX_GLOBAL && !region->buffer &&
                                !region->contents.read && is_written;
        const bool is_scratch = (region->space == WM_PTX_SHARED || region->space == WM_PTX_LOCAL) &&
                                i != regions->remote;
        if (is_counter || (is_scratch && !is_written))
            region->contents = (wm_contents){.read = wm_read_zeros, .is_assumed = true};
    }
}

void wm_ptx_build_arrays(wm_ptx_lowering *l)
{
    assume_zeros(l);
    for (size_t i = 0; i < l->regions.list.count; i++) {
        const wm_ptx_region *region = &l->regions.list.items[i];
        const wm_array array = {.name = region->name,
                                .address = region->start,
                                .bytes = region->bytes,
                                .space = (uint8_t)wm_ptx_traced_space(region->space)};
        const bool others_write = l->has_cluster && region->space == WM_PTX_SHARED;
        (void)wm_build_array(l->b, array,
                             others_write ? l->regions.list.items[l->regions.remote].contents
                                          : region->contents);
    }
}
