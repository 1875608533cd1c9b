/* Which handler each instruction goes to, and the ones that are only counted, noted or refused. */
#include "gen/ptx/lower/lowering.h"

static void count_as_control(wm_ptx_step *step)
{
    step->pipe = WM_CLASS_CONTROL;
}

static void only_count(wm_ptx_step *step)
{
    step->takes_either_pipe = true;
}

/* The assembler has replaced every wmma.load and wmma.store that it knows. */
static void warp_matrices(wm_ptx_step *step)
{
    if (wm_ptx_has(step->instr, "mma"))
        wm_ptx_multiply_matrices(step);
    else
        wm_ptx_refuse(step);
}

static void warpgroup_matrices(wm_ptx_step *step)
{
    step->pipe = WM_CLASS_CONTROL;
    if (!wm_ptx_has(step->instr, "mma_async"))
        return;
    wm_ptx_multiply_matrices(step);
    wm_ptx_note(step, WM_NOTE_NOT_ANALYZED, "the operands that wgmma reads from shared memory");
}

static void tensor_memory(wm_ptx_step *step)
{
    const wm_ptx_instr *instr = step->instr;
    step->pipe = WM_CLASS_TENSOR;
    wm_ptx_note(step, WM_NOTE_NOT_ANALYZED,
                "the traffic of tcgen05, to tensor memory and from shared memory");
    if (wm_ptx_has(instr, "commit") && wm_ptx_expect_operands(step, 1, 2))
        (void)wm_ptx_arrive(step, &instr->operands[0], wm_build_constant(step->b, 1), WM_REG_ZERO);
}

static void edit_tensor_map(wm_ptx_step *step)
{
    wm_ptx_note(step, WM_NOTE_NOT_ANALYZED, "changes to tensor maps");
}

static void prefetch(wm_ptx_step *step)
{
    if (!wm_ptx_has(step->instr, "tensormap"))
        wm_ptx_note(step, WM_NOTE_NOT_ANALYZED, "prefetches");
}

/* st.async and red.async go to another block of the cluster. */
static void store_or_reduce(wm_ptx_step *step)
{
    if (wm_ptx_has(step->instr, "async"))
        wm_ptx_note(step, WM_NOTE_NOT_ANALYZED, "asynchronous stores to other blocks of a cluster");
    else if (wm_ptx_has(step->instr, "bulk"))
        wm_ptx_refuse(step);
    else
        (wm_ptx_is(step->instr, "st") ? wm_ptx_store : wm_ptx_atomic)(step);
}

static void trap(wm_ptx_step *step)
{
    wm_ptx_stop(step, "the kernel traps", "Check the launch's size and the arguments.");
}

static void call_without_code(wm_ptx_step *step)
{
    wm_ptx_lowering *l = step->lowering;
    const char *name = step->instr->operands[1].name;
    step->pipe = WM_CLASS_CONTROL;
    if (wm_ptx_has(step->instr, "recursive"))
        wm_ptx_stop(step,
                    wm_ptx_text(l, "the recursion of %.200s goes deeper than is supported", name),
                    "The limit is 64 levels, or fewer for long functions; see docs/limits.md.");
    else if (wm_ptx_has(step->instr, "indirect"))
        wm_ptx_stop(step, "a call goes through a pointer that is to no function of this file",
                    "Check where the pointer comes from.");
    else if (strcmp(name, "__assertfail") == 0)
        wm_ptx_stop(step, "an assertion fails", "Check the launch's size and the arguments.");
    else if (strcmp(name, "vprintf") == 0 || strcmp(name, "malloc") == 0 ||
             strcmp(name, "free") == 0)
        wm_ptx_note(step, WM_NOTE_NOT_ANALYZED, "what printf, malloc and free do inside");
    else if (strncmp(name, "__nv_", strlen("__nv_")) != 0) /* libdevice only calculates */
        wm_ptx_stop(
            step,
            wm_ptx_text(l,
                        "%.200s is called (line %u of the PTX), but its code is not in this file",
                        name, step->instr->line),
            "Compile it together with the kernel.");
}

/* An instruction that we have never heard of is harmless unless it names an address. */
static bool names_address(const wm_ptx_instr *instr)
{
    for (uint32_t i = 0; i < instr->operand_count; i++)
        if (instr->operands[i].kind == WM_PTX_ADDRESS)
            return true;
    return false;
}

typedef struct {
    const char *name;
    wm_ptx_handler *handle;
    bool is_pure; /* it only makes values, so it can run for all threads whatever its guard */
} handling;

static handling handling_of(const wm_ptx_instr *instr)
{
    static const handling table[] = {
        {"ld", wm_ptx_load, false},
        {"ldu", wm_ptx_load, false},
        {"st", store_or_reduce, false},
        {"red", store_or_reduce, false},
        {"atom", wm_ptx_atomic, false},
        {"cvta", wm_ptx_convert_address, true},
        {"isspacep", wm_ptx_test_space, true},
        {"mapa", wm_ptx_map_address, true},
        {"ldmatrix", wm_ptx_load_matrix, false},
        {"stmatrix", wm_ptx_store_matrix, false},
        {"cp", wm_ptx_copy, false},
        {"tex", wm_ptx_fetch_texture, false},
        {"tld4", wm_ptx_fetch_texture, false},
        {"bar", wm_ptx_barrier, false},
        {"barrier", wm_ptx_barrier, false},
        {"mbarrier", wm_ptx_mbarrier, false},
        {"shfl", wm_ptx_shuffle, false},
        {"vote", wm_ptx_vote, false},
        {"match", wm_ptx_match, false},
        {"redux", wm_ptx_reduce, false},
        {"activemask", wm_ptx_active_mask, false},
        {"elect", wm_ptx_elect, false},
        {"mma", wm_ptx_multiply_matrices, true},
        {"wmma", warp_matrices, false},
        {"wgmma", warpgroup_matrices, true},
        {"tcgen05", tensor_memory, false},
        {"tensormap", edit_tensor_map, true},
        {"prefetch", prefetch, true},
        {"prefetchu", prefetch, true},
        {"call", call_without_code, false},
        {"trap", trap, false},
        {"membar", count_as_control, true},
        /* These name an address, but move nothing. */
        {"fence", count_as_control, true},
        {"createpolicy", only_count, true},
        {"applypriority", count_as_control, true},
        {"discard", count_as_control, true},
        {"txq", only_count, true},
        {"suq", only_count, true},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(table); i++)
        if (wm_ptx_is(instr, table[i].name))
            return table[i];
    return names_address(instr) ? (handling){NULL, wm_ptx_refuse, false}
                                : (handling){NULL, wm_ptx_lower_arithmetic, true};
}

static void run_handler(wm_ptx_step *step, wm_ptx_handler *handle, wm_reg guard)
{
    const uint32_t position = wm_build_position(step->b);
    handle(step);
    if (!step->is_committed)
        wm_ptx_commit(step, guard, false);
    wm_ptx_charge(step, position);
}

void wm_ptx_lower_instr(wm_ptx_lowering *l, const wm_ptx_instr *instr)
{
    wm_ptx_step step = {.lowering = l,
                        .b = l->b,
                        .instr = instr,
                        .carry = l->carry,
                        .pipe = WM_CLASS_INTEGER,
                        .cost = 1};
    const handling how = handling_of(instr);
    wm_ptx_move_to(l, instr->location);
    uint64_t holds = 1;
    const wm_reg guard = instr->guard.kind == WM_PTX_NOTHING
                             ? WM_NONE
                             : wm_ptx_source(&step, &instr->guard, WM_PTX_PRED);
    if (guard == WM_NONE || wm_build_is_constant(l->b, guard, &holds)) {
        if ((uint32_t)holds)
            run_handler(&step, how.handle, WM_NONE);
    } else if (how.is_pure) {
        run_handler(&step, how.handle, wm_build_snapshot(l->b, guard));
    } else {
        const wm_label skip = wm_build_label(l->b);
        wm_build_branch(l->b, guard, false, skip);
        run_handler(&step, how.handle, WM_NONE);
        wm_build_place_label(l->b, skip);
    }
}
