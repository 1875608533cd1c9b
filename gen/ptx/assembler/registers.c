/* Registers a thread, from the stretch of the body over which each value is alive. */
#include <stdlib.h>

#include "gen/ptx/assembler.h"

enum { OVERHEAD = 4, FEWEST = 16, MOST = 255 };

typedef struct {
    uint32_t first, last; /* positions, from 1 */
} stretch;

static void touch(stretch *stretches, const wm_ptx_operand *operand, uint32_t position)
{
    if (operand->kind == WM_PTX_REGISTER) {
        stretch *alive = &stretches[operand->index];
        alive->first = alive->first ? alive->first : position;
        alive->last = position;
    }
    for (uint32_t i = 0; i < operand->count; i++)
        touch(stretches, &operand->items[i], position);
}

wm_status wm_ptx_estimate_registers(const wm_ptx_body *body, uint32_t *registers, wm_error *err)
{
    stretch *stretches = calloc(body->registers.count + 1, sizeof *stretches);
    if (!stretches)
        return wm_fail_memory(err);
    uint32_t position = 0;
    for (size_t b = 0; b < body->blocks.count; b++)
        for (uint32_t i = 0; i < body->blocks.items[b].count; i++) {
            const wm_ptx_instr *instr = &body->blocks.items[b].instrs[i];
            position++;
            for (uint32_t k = 0; k < instr->operand_count; k++)
                touch(stretches, &instr->operands[k], position);
        }
    int32_t *changes = calloc((size_t)position + 1, sizeof *changes);
    for (size_t r = 0; changes && r < body->registers.count; r++) {
        const int32_t words = (int32_t)(wm_ptx_type_bits(body->registers.items[r].type) + 16) / 32;
        changes[stretches[r].first] += words;
        changes[stretches[r].last] -= words;
    }
    free(stretches);
    if (!changes)
        return wm_fail_memory(err);
    int32_t most = 0;
    for (int32_t at = 0, alive = 0; at <= (int32_t)position; at++) {
        alive += changes[at];
        most = WM_MAX(most, alive);
    }
    free(changes);
    *registers = (uint32_t)WM_MIN(WM_MAX(most + OVERHEAD, FEWEST), MOST);
    return WM_OK;
}
