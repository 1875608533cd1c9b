/* Loads and stores, and the instructions on addresses. */
#include "gen/ptx/lower/targets.h"

enum { WORD_BYTES = 8, LOCAL_WIDTH = 4 };

wm_hint wm_ptx_hint(const wm_ptx_instr *instr)
{
    static const struct {
        const char *modifier;
        wm_hint hint;
    } hints[] = {{"cg", WM_HINT_BYPASS_L1},
                 {"cv", WM_HINT_BYPASS_L1},
                 {"volatile", WM_HINT_BYPASS_L1},
                 {"wt", WM_HINT_BYPASS_L1},
                 {"gpu", WM_HINT_BYPASS_L1},
                 {"sys", WM_HINT_BYPASS_L1},
                 {"cluster", WM_HINT_BYPASS_L1},
                 {"L1::no_allocate", WM_HINT_NO_ALLOCATE},
                 {"L1::evict_last", WM_HINT_EVICT_LAST},
                 {"L1::evict_first", WM_HINT_EVICT_FIRST},
                 {"cs", WM_HINT_EVICT_FIRST},
                 {"lu", WM_HINT_EVICT_FIRST},
                 {"nc", WM_HINT_READ_ONLY}};
    for (size_t i = 0; i < WM_ARRAY_LEN(hints); i++)
        if (wm_ptx_has(instr, hints[i].modifier))
            return hints[i].hint;
    return WM_HINT_NONE;
}

uint32_t wm_ptx_expect_elements(wm_ptx_step *step, const wm_ptx_operand *values)
{
    const wm_ptx_instr *instr = step->instr;
    const uint32_t bytes = wm_ptx_element_bytes(instr);
    if (bytes == 0 || bytes * instr->vector > WM_MAX_WIDTH)
        wm_ptx_malformed(step, "a type, of 32 bytes at most with its vector");
    else if (wm_ptx_part_count(values) != instr->vector)
        wm_ptx_malformed(step, "one value for each element");
    else
        return bytes;
    return 0;
}

void wm_ptx_write_unknown(wm_ptx_step *step, const wm_ptx_target *target, uint32_t bytes)
{
    const wm_reg unknown = wm_ptx_unknown(step, step->instr->mnemonic, WM_REG_ZERO);
    for (uint32_t done = 0; done < bytes; done += WORD_BYTES)
        wm_ptx_write(step, target, done, WM_MIN(bytes, WORD_BYTES), unknown);
}

/* Local memory interleaves the lanes word by word, so a wide access is a request for each word. A
 * parameter or a constant at a fixed place goes to a uniform register, two words at a time, and
 * nothing waits for it; for a parameter there is not even a request. */
static wm_reg request_all(wm_ptx_step *step, const wm_ptx_target *target, wm_op op, uint32_t width,
                          wm_reg data)
{
    wm_ptx_check_bounds(step, target, width);
    uint64_t address = 0;
    const bool is_fixed =
        target->space >= WM_PTX_CONST && wm_build_is_constant(step->b, target->address, &address);
    step->takes_either_pipe = true;
    if (target->space == WM_PTX_PARAM && is_fixed)
        return WM_REG_ZERO;
    const wm_site site = {
        .op = (uint8_t)op,
        .width = (uint8_t)(target->space == WM_PTX_LOCAL ? WM_MIN(width, LOCAL_WIDTH) : width),
        .hint =
            (uint8_t)(target->space == WM_PTX_GLOBAL ? wm_ptx_hint(step->instr) : WM_HINT_NONE)};
    wm_reg token = WM_REG_ZERO;
    for (uint32_t done = 0; done < width; done += site.width) {
        const uint32_t position = wm_build_position(step->b);
        token = wm_ptx_request(step, target, done, site, data);
        if (done + site.width < width)
            wm_build_recharge(step->b, position, (wm_charge){WM_CLASS_MEMORY, 0, 0, 0}, 0);
        else if (is_fixed)
            wm_build_recharge(step->b, position,
                              (wm_charge){WM_CLASS_INTEGER, address % WORD_BYTES == 0, 0, 0}, 0);
    }
    return is_fixed ? WM_REG_ZERO : token;
}

static wm_reg widened(wm_ptx_step *step, const wm_ptx_operand *result, wm_reg value, uint32_t bytes)
{
    if (result->kind != WM_PTX_REGISTER || !wm_ptx_type_is_signed(step->instr->types[0]) ||
        wm_ptx_register_bits(step->lowering->body, result) <= 8 * bytes)
        return value;
    return wm_build_convert(step->b, WM_S64, (wm_type)(wm_word_type(bytes) - 1), value);
}

static void load_from(wm_ptx_step *step, const wm_ptx_target *target)
{
    const wm_ptx_instr *instr = step->instr;
    const uint32_t bytes = wm_ptx_expect_elements(step, &instr->operands[0]);
    if (!bytes)
        return;
    if (instr->flags & WM_PTX_UNUSED &&
        (target->space == WM_PTX_GLOBAL || target->space == WM_PTX_SHARED))
        wm_ptx_note(
            step, WM_NOTE_ASSUMED,
            "a load whose result is never used makes no request, since the assembler deletes it");
    const wm_reg token = request_all(step, target, WM_OP_LOAD, bytes * instr->vector, WM_REG_ZERO);
    for (uint32_t i = 0; i < instr->vector; i++) {
        const wm_ptx_operand *result = wm_ptx_part(&instr->operands[0], i);
        const wm_reg value =
            bytes > WORD_BYTES
                ? wm_ptx_unknown(step, instr->mnemonic, token)
                : widened(step, result,
                          wm_ptx_read(step, target, (uint64_t)i * bytes, bytes, token), bytes);
        wm_ptx_result(step, result, value);
    }
}

void wm_ptx_load(wm_ptx_step *step)
{
    if (wm_ptx_expect_operands(step, 2, 3))
        wm_ptx_visit_targets(step, &step->instr->operands[1], load_from);
}

static void store_to(wm_ptx_step *step, const wm_ptx_target *target)
{
    const wm_ptx_instr *instr = step->instr;
    const wm_ptx_operand *values = &instr->operands[1];
    const uint32_t bytes = wm_ptx_expect_elements(step, values);
    if (target->space >= WM_PTX_CONST)
        wm_ptx_stop(step, "a store goes to memory that can only be read", "Check the pointer.");
    if (!bytes || target->space >= WM_PTX_CONST)
        return;
    (void)request_all(step, target, WM_OP_STORE, bytes * instr->vector,
                      wm_ptx_await(step, values, WM_REG_ZERO));
    if (bytes > WORD_BYTES)
        wm_ptx_write_unknown(step, target, bytes * instr->vector);
    for (uint32_t i = 0; bytes <= WORD_BYTES && i < instr->vector; i++)
        if (wm_ptx_part(values, i)->kind != WM_PTX_NOTHING)
            wm_ptx_write(step, target, (uint64_t)i * bytes, bytes,
                         wm_ptx_source(step, wm_ptx_part(values, i), instr->types[0]));
}

void wm_ptx_store(wm_ptx_step *step)
{
    if (wm_ptx_expect_operands(step, 2, 3))
        wm_ptx_visit_targets(step, &step->instr->operands[0], store_to);
}

void wm_ptx_convert_address(wm_ptx_step *step)
{
    const wm_ptx_instr *instr = step->instr;
    if (!wm_ptx_expect_operands(step, 2, 2))
        return;
    wm_reg address = wm_ptx_source(step, &instr->operands[1], WM_PTX_U64);
    if (instr->spaces[0] > WM_PTX_GLOBAL) {
        const uint64_t window = wm_ptx_window(instr->spaces[0]);
        address =
            wm_ptx_wide(step->b, wm_ptx_has(instr, "to") ? WM_IR_SUB : WM_IR_ADD, address, window);
    }
    step->cost = 0;
    wm_ptx_result(step, &instr->operands[0], address);
}

void wm_ptx_test_space(wm_ptx_step *step)
{
    const wm_ptx_instr *instr = step->instr;
    if (wm_ptx_expect_operands(step, 2, 2))
        wm_ptx_result(step, &instr->operands[0],
                      wm_ptx_is_in_space(step->b,
                                         wm_ptx_source(step, &instr->operands[1], WM_PTX_U64),
                                         instr->spaces[0]));
}

void wm_ptx_map_address(wm_ptx_step *step)
{
    if (!wm_ptx_expect_operands(step, 3, 3))
        return;
    wm_ptx_note(step, WM_NOTE_NOT_ANALYZED,
                "traffic between the blocks of a cluster: accesses through mapa count as if to the "
                "block's own shared memory");
    wm_ptx_result(step, &step->instr->operands[0],
                  wm_ptx_source(step, &step->instr->operands[1], WM_PTX_U64));
}
