/* Errors, notes and refusals, each with the line that it is about. */
#include "gen/ptx/lower/lowering.h"

bool wm_ptx_kept(wm_ptx_lowering *l, bool allocated)
{
    if (!allocated && l->status == WM_OK)
        l->status = wm_fail_memory(l->err);
    return allocated;
}

void *wm_ptx_scratch(wm_ptx_lowering *l, size_t count, size_t size)
{
    void *items = wm_arena_alloc(&l->arena, count, size);
    return wm_ptx_kept(l, items != NULL) ? items : NULL;
}

const char *wm_ptx_text(wm_ptx_lowering *l, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = wm_arena_vprintf(&l->launch->arena, format, args);
    va_end(args);
    return wm_ptx_kept(l, text != NULL) ? text : "";
}

void wm_ptx_move_to(wm_ptx_lowering *l, uint32_t location)
{
    if (location != WM_NONE && l->locations[location] == WM_NONE) {
        const wm_location *where = &l->body->module->locations.items[location];
        l->locations[location] =
            wm_build_location(l->b, (wm_location){wm_ptx_text(l, "%s", where->file),
                                                  wm_ptx_text(l, "%s", where->text), where->line});
    }
    wm_build_at(l->b, location == WM_NONE ? WM_NONE : l->locations[location]);
}

static const wm_location *location_of(const wm_ptx_step *step)
{
    return &step->lowering->body->module->locations.items[step->instr->location];
}

void wm_ptx_malformed(wm_ptx_step *step, const char *expected)
{
    wm_ptx_lowering *l = step->lowering;
    if (l->status == WM_OK)
        l->status =
            wm_fail(l->err, WM_ERR_INPUT, "%s:%u: %.100s has the wrong form: expected %s",
                    l->body->module->file, step->instr->line, step->instr->mnemonic, expected);
}

wm_check wm_ptx_check_here(wm_ptx_step *step, const char *before, const char *after,
                           const char *advice)
{
    wm_ptx_lowering *l = step->lowering;
    const wm_location *where = location_of(step);
    return (wm_check){.where = wm_ptx_text(l, "%s:%u", where->file, where->line),
                      .before = before,
                      .after = after,
                      .detail = *where->text ? wm_ptx_text(l, "    %.200s\n%s", where->text, advice)
                                             : advice};
}

void wm_ptx_stop(wm_ptx_step *step, const char *what, const char *advice)
{
    wm_build_check(step->b, WM_U32, WM_REG_ZERO, 0, WM_REG_ZERO,
                   wm_ptx_check_here(step, what, NULL, advice));
}

void wm_ptx_refuse(wm_ptx_step *step)
{
    wm_ptx_lowering *l = step->lowering;
    wm_ptx_stop(
        step,
        wm_ptx_text(l, "%.100s (line %u of the PTX) moves memory in a way that is not supported",
                    step->instr->mnemonic, step->instr->line),
        "Any figure would leave its traffic out. docs/ptx.md lists what is supported.");
}

void wm_ptx_note(wm_ptx_step *step, wm_note_kind kind, const char *text)
{
    wm_ptx_lowering *l = step->lowering;
    for (size_t i = 0; i < l->noted.count; i++)
        if (strcmp(l->noted.items[i], text) == 0)
            return;
    const wm_location *where = location_of(step);
    if (wm_ptx_kept(l, WM_PUSH(l->noted, text)) && l->status == WM_OK)
        l->status = wm_launch_note(l->launch, kind, l->err, "%s (first at %s:%u)", text,
                                   where->file, where->line);
}

wm_reg wm_ptx_unknown(wm_ptx_step *step, const char *name, wm_reg waits_for)
{
    const char *refusal =
        wm_ptx_text(step->lowering,
                    "an address or a branch depends on %.100s (line %u of the PTX), whose value is "
                    "not computed\ndocs/ptx.md lists what is supported.",
                    name, step->instr->line);
    return wm_build_opaque(step->b, step->pipe, 0, (const wm_reg[]){waits_for, 0, 0}, refusal);
}
