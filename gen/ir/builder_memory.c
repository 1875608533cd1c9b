/* The builder's requests, and its reads and writes of contents. */
#include "gen/ir/builder_state.h"

static wm_reg append_request(wm_builder *b, wm_opcode op, wm_site site, wm_place place,
                             wm_reg second)
{
    return wm_builder_append_with_result(b, (wm_instr){.op = (uint8_t)op,
                                                       .pipe = WM_CLASS_MEMORY,
                                                       .cost = 1,
                                                       .in = {place.address, second},
                                                       .detail = wm_builder_site(b, site),
                                                       .offset = place.offset});
}

wm_reg wm_build_access(wm_builder *b, wm_site site, wm_place place, wm_reg data)
{
    return append_request(b, WM_IR_ACCESS, site, place, data);
}

void wm_build_bulk(wm_builder *b, wm_site site, wm_place place, wm_reg bytes)
{
    (void)append_request(b, WM_IR_BULK, site, place, bytes);
}

static wm_instr contents_instr(wm_opcode op, uint32_t array, wm_type type, wm_place place,
                               wm_reg second)
{
    return (wm_instr){.op = (uint8_t)op,
                      .type = (uint8_t)type,
                      .in = {place.address, second},
                      .detail = array,
                      .offset = place.offset};
}

wm_reg wm_build_read(wm_builder *b, uint32_t array, wm_type type, wm_place place, wm_reg token)
{
    return wm_builder_append_with_result(b, contents_instr(WM_IR_READ, array, type, place, token));
}

void wm_build_write(wm_builder *b, uint32_t array, wm_type type, wm_place place, wm_reg value)
{
    wm_builder_append(b, contents_instr(WM_IR_WRITE, array, type, place, value));
}

wm_reg wm_build_update(wm_builder *b, uint32_t array, wm_atomic kind, wm_type type, wm_place place,
                       wm_reg value, wm_reg expected)
{
    wm_instr update = contents_instr(WM_IR_UPDATE, array, type, place, value);
    update.from = (uint8_t)kind;
    update.in[2] = expected;
    return wm_builder_append_with_result(b, update);
}

wm_reg wm_build_after(wm_builder *b, wm_reg value, wm_reg token)
{
    return wm_builder_append_with_result(
        b, (wm_instr){.op = WM_IR_MOV, .type = WM_U64, .in = {value, token}});
}

wm_reg wm_build_atomic(wm_builder *b, wm_site site, wm_atomic kind, wm_type type, wm_place place,
                       wm_reg value, wm_reg expected)
{
    const wm_reg token = wm_build_access(b, site, place, value);
    return wm_build_after(b, wm_build_update(b, site.array, kind, type, place, value, expected),
                          token);
}
