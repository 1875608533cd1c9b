/* --before and --after, which give a setting to one side of a diff. */
#include <string.h>

#include "api/options.h"

/* Any other name is that of a parameter, a macro or a key of the GPU. */
static bool names_an_option(wm_span name)
{
    static const char options[] =
        "set vary block blocks grid domain kernel tune launch salvage arg smem regs D I std "
        "compiler gpu carveout scheduler warm-l2 overlap cold sample max-instructions";
    for (wm_span rest = wm_span_of(options), each; wm_span_split(&rest, " ", &each);)
        if (wm_span_equal(name, each))
            return true;
    return false;
}

static wm_status add_setting(wm_options *options, wm_side side, const char *text, wm_error *err)
{
    wm_side_setting *setting = wm_arena_alloc(&options->arena, 1, sizeof *setting);
    const char *kept = wm_arena_string(&options->arena, text);
    if (!setting || !kept)
        return wm_fail_memory(err);
    const char *start = kept + strspn(kept, " ");
    const wm_span name = {start, strcspn(start, "= ")};
    const char *rest = start + name.length;
    *setting = (wm_side_setting){.text = kept, .name = "set", .value = kept};
    if (names_an_option(name)) {
        setting->name = wm_arena_text(&options->arena, name.start, name.length);
        setting->value = rest + strspn(rest, " =");
    } else if (!strchr(rest, '=')) {
        return wm_fail(err, WM_ERR_USAGE,
                       "'%.60s' is no setting; give a parameter or an option with its value, as in "
                       "pad=1 or block=32x8",
                       text);
    }
    if (!setting->name)
        return wm_fail_memory(err);
    wm_diff_options *diff = &options->diff;
    *(diff->last[side] ? &diff->last[side]->next : &diff->first[side]) = setting;
    diff->last[side] = setting;
    return WM_OK;
}

static wm_status add_before(wm_options *options, const char *text, wm_error *err)
{
    return add_setting(options, WM_BEFORE, text, err);
}

static wm_status add_after(wm_options *options, const char *text, wm_error *err)
{
    return add_setting(options, WM_AFTER, text, err);
}

const wm_option_row wm_diff_option_rows[] = {
    {"--before", add_before, WM_NEEDS_VALUE | WM_UNRECORDED},
    {"--after", add_after, WM_NEEDS_VALUE | WM_UNRECORDED},
    {0},
};

wm_options *wm_options_for_side(const wm_options *options, wm_side side, wm_error *err)
{
    wm_options *own = wm_options_copy(options, err);
    if (own)
        wm_options_on_progress(own, options->progress, options->progress_context);
    for (const wm_side_setting *setting = options->diff.first[side]; own && setting;
         setting = setting->next)
        if (wm_options_set(own, setting->name, setting->value, err) != WM_OK) {
            wm_error_prefix(err, "%s %.100s: ", wm_diff_option_rows[side].flag, setting->text);
            wm_options_free(own);
            own = NULL;
        }
    return own;
}
