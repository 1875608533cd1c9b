/* Registers a thread, from the stretch of the body over which each value is alive. */
#include <stdlib.h>

#include "base/terms.h"
#include "gen/ptx/assembler.h"
#include "gen/ptx/assembler/passes.h"

enum { FEWEST = 16, MOST = 255, REGISTER_FILE = 65536, GRANULE = 8, DEEPEST_LOOP = 16 };
/* Fitted to ptxas. It moves values that are set once nearer to their uses, starts loads early, and
 * goes to some trouble to stay within what full occupancy allows. */
enum { OVERHEAD = 12, MOVABLE_EIGHTHS = 5, EARLY_LOADS = 16 };
enum { FULL_OCCUPANCY = 32, WORTH_SQUEEZING = 36 };

typedef struct {
    uint32_t first, last; /* instructions, from 1 */
} stretch;

typedef struct {
    const wm_ptx_body *body;
    bool *needed;
    stretch *lives;              /* by register */
    uint32_t *loop_ends;         /* by a loop's first block: its last instruction */
    stretch loops[DEEPEST_LOOP]; /* around the instruction at hand, outermost first */
    uint32_t depth, position;
    uint32_t most_loaded; /* words, between two barriers of one block */
} survey;

/* A value from before a loop stays alive to the loop's end. */
static void touch(survey *s, const wm_ptx_operand *reg)
{
    stretch *life = &s->lives[reg->index];
    life->first = life->first ? life->first : s->position;
    life->last = WM_MAX(life->last, s->position);
    for (uint32_t i = 0; i < s->depth; i++)
        if (s->loops[i].first > life->first)
            life->last = WM_MAX(life->last, s->loops[i].last);
}

static uint32_t words_of(const survey *s, uint32_t reg)
{
    return (wm_ptx_type_bits(s->body->registers.items[reg].type) + 16) / 32;
}

static void visit_block(survey *s, const wm_ptx_block *block)
{
    uint32_t loaded = 0;
    for (uint32_t i = 0; i < block->count; i++) {
        const wm_ptx_instr *instr = &block->instrs[i];
        s->position++;
        if (wm_ptx_is_dead(instr, s->needed))
            continue;
        WM_PTX_FOR_EACH_READ (reg, instr)
            touch(s, reg);
        const bool is_load = wm_ptx_spaces_read(instr) & 1 << WM_PTX_GENERIC;
        WM_PTX_FOR_EACH_WRITE (reg, instr) {
            touch(s, reg);
            loaded += is_load ? words_of(s, reg->index) : 0;
        }
        s->most_loaded = WM_MAX(s->most_loaded, loaded);
        if (wm_ptx_spaces_written(instr) == WM_PTX_ALL_SPACES)
            loaded = 0;
    }
}

static void find_lives(survey *s)
{
    const wm_ptx_block *blocks = s->body->blocks.items;
    for (uint32_t b = 0, end = 0; b < s->body->blocks.count; b++) {
        end += blocks[b].count;
        if (WM_MIN(blocks[b].taken, blocks[b].next) <= b)
            s->loop_ends[WM_MIN(blocks[b].taken, blocks[b].next)] = end;
    }
    for (uint32_t b = 0; b < s->body->blocks.count; b++) {
        while (s->depth > 0 && s->loops[s->depth - 1].last <= s->position)
            s->depth--;
        if (s->loop_ends[b] && s->depth < DEEPEST_LOOP)
            s->loops[s->depth++] = (stretch){s->position + 1, s->loop_ends[b]};
        visit_block(s, &blocks[b]);
    }
}

/* Parameters and addresses are operands in constant memory, and coordinates are read again. */
static bool needs_no_register(const wm_ptx_instr *definition)
{
    if (wm_ptx_is(definition, "mov") && definition->operand_count == 2)
        return definition->operands[1].kind != WM_PTX_REGISTER && !definition->operands[1].count;
    return definition->spaces[0] == WM_PTX_PARAM || wm_ptx_is(definition, "cvta");
}

static uint32_t eighths_of(const survey *s, uint32_t reg)
{
    const wm_ptx_instr *definition = s->body->registers.items[reg].definition;
    if (!s->needed[reg] || (definition && needs_no_register(definition)))
        return 0;
    return words_of(s, reg) * (definition ? MOVABLE_EIGHTHS : 8);
}

/* `changes` has a zero for each instruction, and one more. */
static uint32_t most_alive(const survey *s, uint32_t *changes)
{
    for (uint32_t reg = 0; reg < s->body->registers.count; reg++) {
        changes[s->lives[reg].first] += eighths_of(s, reg);
        changes[s->lives[reg].last] -= eighths_of(s, reg);
    }
    uint32_t most = 0;
    for (uint32_t at = 0, alive = 0; at <= s->position; at++) {
        alive += changes[at];
        most = WM_MAX(most, alive);
    }
    return most / 8;
}

static uint32_t most_allowed(const wm_ptx_function *entry)
{
    const uint64_t threads =
        WM_MAX(wm_dim3_volume(entry->required_block), wm_dim3_volume(entry->largest_block));
    uint64_t most = entry->most_registers ? WM_MIN(entry->most_registers, MOST) : MOST;
    if (threads > 0 && threads <= WM_BLOCK_THREADS) {
        const uint64_t resident =
            wm_round_up(threads, WM_WARP_LANES) * WM_MAX(entry->least_blocks, 1);
        most = WM_MIN(most, REGISTER_FILE / resident / GRANULE * GRANULE);
    }
    return (uint32_t)WM_MAX(most, FEWEST);
}

static bool estimate(survey *s, uint32_t *registers)
{
    find_lives(s);
    uint32_t *changes = calloc((size_t)s->position + 1, sizeof *changes);
    if (!changes)
        return false;
    uint32_t wanted = OVERHEAD + most_alive(s, changes) + WM_MIN(s->most_loaded, EARLY_LOADS) / 2;
    free(changes);
    if (wanted <= WORTH_SQUEEZING)
        wanted = WM_MIN(wanted, FULL_OCCUPANCY);
    *registers = WM_MIN(WM_MAX(wanted, FEWEST), most_allowed(s->body->entry));
    return true;
}

wm_status wm_ptx_estimate_registers(const wm_ptx_body *body, uint32_t *registers, wm_error *err)
{
    survey s = {.body = body,
                .needed = wm_ptx_find_needed(body),
                .lives = calloc(body->registers.count + 1, sizeof *s.lives),
                .loop_ends = calloc(body->blocks.count + 1, sizeof *s.loop_ends)};
    const bool ok = s.needed && s.lives && s.loop_ends && estimate(&s, registers);
    free(s.needed);
    free(s.lives);
    free(s.loop_ends);
    return ok ? WM_OK : wm_fail_memory(err);
}
