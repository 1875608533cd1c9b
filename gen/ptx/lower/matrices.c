/* ldmatrix and stmatrix. Lanes 8m to 8m + 7 give the addresses of the rows of matrix m, and every
 * lane holds two of each matrix's 64 halves. */
#include "gen/ptx/lower/targets.h"

enum { ROWS = 8, HALF_BYTES = 2, HALF_BITS = 16 };

/* Returns the request's token. */
static wm_reg request_rows(wm_ptx_step *step, const wm_ptx_target *target, wm_op op, uint32_t rows,
                           wm_reg data)
{
    wm_builder *b = step->b;
    const wm_reg token = wm_build_variable(b);
    const wm_label idle = wm_build_label(b);
    if (rows < WM_WARP_LANES)
        wm_build_branch(b, wm_ptx_narrow(b, WM_IR_LT, wm_ptx_lane(step), rows), false, idle);
    wm_ptx_check_bounds(step, target, WM_MATRIX_ROW_BYTES);
    wm_build_assign(b, token,
                    wm_ptx_request(step, target, 0,
                                   (wm_site){.op = (uint8_t)op, .width = WM_MATRIX_ROW_BYTES},
                                   data));
    if (rows < WM_WARP_LANES)
        wm_build_place_label(b, idle);
    return token;
}

/* Where this lane's first or second half of a matrix is. */
static wm_ptx_target place_of_half(wm_ptx_step *step, const wm_ptx_target *rows, uint32_t matrix,
                                   uint32_t half)
{
    wm_builder *b = step->b;
    const wm_reg lane = wm_ptx_lane(step);
    const wm_reg across = wm_ptx_narrow(b, WM_IR_SHR, lane, 2);
    const wm_reg along = wm_ptx_narrow(
        b, WM_IR_ADD, wm_ptx_narrow(b, WM_IR_MUL, wm_ptx_narrow(b, WM_IR_AND, lane, 3), 2), half);
    const bool transposes = wm_ptx_has(step->instr, "trans");
    const wm_reg column = wm_ptx_narrow(b, WM_IR_MUL, transposes ? across : along, HALF_BYTES);
    wm_ptx_target row = *rows;
    row.address = wm_build_shuffle(
        b, rows->address, wm_ptx_narrow(b, WM_IR_ADD, transposes ? along : across, ROWS * matrix),
        WM_REG_ZERO);
    return wm_ptx_target_plus(step, &row, wm_build_convert(b, WM_U64, WM_U32, column));
}

/* Each register stands for eight rows, in every shape. */
static uint32_t count_matrices(wm_ptx_step *step, uint32_t values)
{
    if (!wm_ptx_expect_operands(step, 2, 2))
        return 0;
    const uint32_t count = wm_ptx_part_count(&step->instr->operands[values]);
    if (count == 1 || count == 2 || count == 4)
        return count;
    wm_ptx_malformed(step, "one, two or four registers");
    return 0;
}

void wm_ptx_load_matrix(wm_ptx_step *step)
{
    wm_builder *b = step->b;
    const wm_ptx_instr *instr = step->instr;
    const uint32_t count = count_matrices(step, 0);
    if (!count)
        return;
    const wm_ptx_target rows = wm_ptx_target_in(step, &instr->operands[1], WM_PTX_SHARED);
    const wm_reg token = request_rows(step, &rows, WM_OP_LDMATRIX, ROWS * count, WM_REG_ZERO);
    for (uint32_t matrix = 0; matrix < count; matrix++) {
        wm_reg value =
            wm_ptx_has(instr, "m8n8") ? WM_REG_ZERO : wm_ptx_unknown(step, instr->mnemonic, token);
        for (uint32_t half = 0; half < 2; half++) {
            const wm_ptx_target place = place_of_half(step, &rows, matrix, half);
            const wm_reg bits = wm_ptx_read(step, &place, 0, HALF_BYTES, token);
            value = wm_build_binary(b, WM_IR_OR, WM_U32, value,
                                    wm_ptx_narrow(b, WM_IR_SHL, bits, HALF_BITS * half));
        }
        wm_ptx_result(step, wm_ptx_part(&instr->operands[0], matrix), value);
    }
}

void wm_ptx_store_matrix(wm_ptx_step *step)
{
    const wm_ptx_instr *instr = step->instr;
    const uint32_t count = count_matrices(step, 1);
    if (!count)
        return;
    const wm_ptx_target rows = wm_ptx_target_in(step, &instr->operands[0], WM_PTX_SHARED);
    (void)request_rows(step, &rows, WM_OP_STMATRIX, ROWS * count,
                       wm_ptx_await(step, &instr->operands[1], WM_REG_ZERO));
    for (uint32_t matrix = 0; matrix < count; matrix++) {
        const wm_reg value = wm_ptx_has(instr, "m8n8")
                                 ? wm_ptx_integer(step, wm_ptx_part(&instr->operands[1], matrix))
                                 : wm_ptx_unknown(step, instr->mnemonic, WM_REG_ZERO);
        for (uint32_t half = 0; half < 2; half++) {
            const wm_ptx_target place = place_of_half(step, &rows, matrix, half);
            wm_ptx_write(step, &place, 0, HALF_BYTES,
                         wm_ptx_narrow(step->b, WM_IR_SHR, value, HALF_BITS * half));
        }
    }
}
