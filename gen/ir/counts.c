/* Counts a schedule's instructions in their runs, and finds how long they hold up a lone warp. */
#include "gen/ir/timeline.h"

/* The unit of a chain is the latency of plain arithmetic. */
enum { UNIT_CYCLES = 4, RECENT_LINES = 8 };
/* A kernel begins by reading its indices and parameters, with S2R and LDC. */
enum { FIRST_READ_CYCLES = 56 };
/* A predicate takes 13 cycles to reach a branch or a guard, as the assembler's stall counts show.
 */
enum { PREDICATE_CYCLES = 13 - UNIT_CYCLES };
/* The assembler fills delays with other arithmetic: that of later runs, from this far ahead, and
 * that of earlier ones which no request has needed yet. */
enum { AHEAD_CYCLES = 48, SPREAD_CYCLES = 32 };

typedef struct {
    const wm_timeline *t;
    uint32_t *done;    /* by task: the cycle when its result is there */
    uint32_t clock;    /* when the run at hand starts */
    uint32_t earliest; /* when its arithmetic may */
    uint32_t arrival;  /* when the latest wait ended */
    uint32_t last_done;
} counter;

/* Round figures for Hopper, by wm_class. A load's is the replay's business. */
static uint32_t latency_of(const wm_instr *instr)
{
    static const uint32_t units[WM_CLASS_COUNT] = {1, 1, 2, 5, 7, 6, 2, 0, 1, 1};
    return UNIT_CYCLES * (instr->chain ? instr->chain : units[instr->pipe] * instr->cost);
}

static bool count_line(wm_launch *launch, wm_run *run, const wm_instr *instr)
{
    if (instr->location == WM_NONE)
        return true;
    for (uint32_t back = 1; back <= WM_MIN(run->share_count, RECENT_LINES); back++) {
        wm_line_share *share = &launch->line_shares.items[launch->line_shares.count - back];
        if (share->location == instr->location) {
            share->instructions += instr->cost;
            return true;
        }
    }
    if (!WM_PUSH(launch->line_shares, (wm_line_share){instr->location, instr->cost}))
        return false;
    if (run->share_count++ == 0)
        run->first_share = (uint32_t)launch->line_shares.count - 1;
    return true;
}

static uint32_t start_of(const counter *c, uint32_t number)
{
    const wm_scheduled *task = &c->t->schedule.tasks[number];
    const uint32_t delay =
        wm_opcode_jumps(wm_timeline_instr(c->t, number)->op) ? PREDICATE_CYCLES : 0;
    const uint32_t *needs = c->t->needs[number];
    uint32_t start =
        WM_MAX(needs[WM_LOAD_LONG] || needs[WM_LOAD_SHORT] ? c->arrival : 0, c->earliest);
    for (uint32_t i = 0; i < WM_SCHEDULED_INPUTS; i++)
        if (task->inputs[i] != WM_NONE)
            start = WM_MAX(start, c->done[task->inputs[i]] + delay);
    return start;
}

/* A result's latency counts where it is needed, or at the stretch's end. */
static bool count_run(counter *c, wm_run *run, const uint32_t *tasks, uint32_t count, bool is_last)
{
    uint32_t instructions = 0;
    uint32_t end = c->clock + UNIT_CYCLES;
    bool kept = true;
    if (run->wait_loads || run->wait_shared)
        c->arrival = c->clock;
    for (const uint32_t *task = tasks; task < tasks + count; task++) {
        const wm_instr *instr = wm_timeline_instr(c->t, *task);
        const uint32_t start = start_of(c, *task);
        c->done[*task] = start;
        if (!c->t->schedule.tasks[*task].cost)
            continue;
        c->done[*task] += latency_of(instr);
        c->last_done = WM_MAX(c->last_done, c->done[*task]);
        if (wm_instr_is_fence(instr))
            c->earliest = c->last_done;
        const uint32_t spread = wm_opcode_requests(instr->op) ? 0 : WM_MIN(start, SPREAD_CYCLES);
        end = WM_MAX(end, start - spread + UNIT_CYCLES);
        instructions += instr->cost;
        run->counts[instr->pipe] += instr->cost;
        kept &= count_line(&c->t->program->launch, run, instr);
    }
    if (!instructions)
        return true;
    const uint32_t chain = (WM_MAX(end, is_last ? c->last_done : 0) - c->clock) / UNIT_CYCLES;
    run->chain = (uint16_t)WM_MIN(run->chain + chain, UINT16_MAX);
    c->clock += WM_MAX(instructions, chain * UNIT_CYCLES);
    c->earliest = WM_MAX(c->earliest + AHEAD_CYCLES, c->clock) - AHEAD_CYCLES;
    return kept;
}

/* A loop may end after any lap, and a branch that remains may skip any block, so those keep their
 * own instructions. Returns the number of the task's part. */
static uint32_t part_of(const wm_timeline *t, uint32_t number)
{
    const wm_scheduled *task = &t->schedule.tasks[number];
    const uint32_t blocks = t->stretch.end - t->stretch.first;
    return t->program->is_as_written
               ? task->lap * blocks + t->flow->block_of[task->at] - t->stretch.first
               : task->lap;
}

/* Sorts by part. Parts follow each other in the program's order too, so each keeps its range. */
static void sort_tasks(const wm_timeline *t, uint32_t *next_place, uint32_t *tasks)
{
    for (uint32_t number = t->schedule.count; number-- > 0;)
        next_place[part_of(t, number)] = number;
    for (uint32_t i = 0; i < t->schedule.count; i++)
        tasks[next_place[part_of(t, t->schedule.order[i])]++] = t->schedule.order[i];
}

bool wm_timeline_count(const wm_timeline *t, uint32_t *scratch)
{
    const uint32_t count = t->schedule.count;
    uint32_t *tasks = scratch + count;
    sort_tasks(t, scratch, tasks);
    counter c = {.t = t, .done = scratch};
    if (t->stretch.first == 0)
        c.earliest = FIRST_READ_CYCLES;
    bool kept = true;
    for (uint32_t first = 0, end = 0, made = 0; first < count; first = end) {
        const uint32_t part = part_of(t, tasks[first]);
        const wm_scheduled *task = &t->schedule.tasks[tasks[first]];
        if (first && part != part_of(t, tasks[first - 1]))
            made = 0;
        const uint32_t run =
            t->program->is_as_written
                ? t->blocks[t->flow->block_of[task->at]].first_run + made * t->stretch.laps
                : t->gaps[made].common_run;
        for (const uint32_t before = made;
             made == before && end < count && part_of(t, tasks[end]) == part; end++)
            made += wm_opcode_requests(wm_timeline_instr(t, tasks[end])->op);
        kept &= count_run(&c, &t->program->launch.runs.items[run + task->lap], tasks + first,
                          end - first, end == count);
    }
    return kept;
}
