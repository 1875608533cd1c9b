/* Gets the two sides of a diff, and has them compared. */
#include "reports/diff/diff.h"

#include <stdlib.h>
#include <string.h>

#include "api/operand.h"
#include "api/options.h"
#include "api/profile/profile.h"
#include "api/saved.h"
#include "api/workload.h"
#include "base/utf8.h"

typedef struct {
    wm_operand *operands[WM_SIDE_COUNT];
    const wm_options *options;
    wm_options *own[WM_SIDE_COUNT];
    wm_diff *diff;
} diff_task;

static wm_diff *new_diff(wm_error *err)
{
    wm_diff *diff = calloc(1, sizeof *diff);
    if (!diff)
        (void)wm_fail_memory(err);
    return diff;
}

static wm_diff *finish(wm_diff *diff, wm_status status, wm_error *err)
{
    if (status == WM_OK && wm_diff_compare(diff, err) == WM_OK)
        return diff;
    wm_diff_free(diff);
    return NULL;
}

wm_diff *wm_diff_results(const wm_result *before, const wm_result *after, wm_error *err)
{
    wm_diff *diff = new_diff(err);
    if (!diff)
        return NULL;
    *diff = (wm_diff){.result = {before, after}, .name = {before->workload, after->workload}};
    return finish(diff, WM_OK, err);
}

static const char *name_of(const wm_operand *operand)
{
    return operand->workload ? operand->workload->name : wm_input_name(operand->input);
}

static wm_status check_sides(const diff_task *task, wm_error *err)
{
    const wm_operand *before = task->operands[WM_BEFORE], *after = task->operands[WM_AFTER];
    if (before == after && !before->workload)
        return wm_fail(err, WM_ERR_USAGE,
                       "%.300s is only one side; give another to compare it with", name_of(before));
    if (before->kind == WM_OPERAND_PROFILE && after->kind == WM_OPERAND_PROFILE)
        return wm_fail(err, WM_ERR_USAGE,
                       "%.300s and %.300s are both from Nsight Compute; one side has to be a "
                       "workload or a saved result",
                       name_of(before), name_of(after));
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        if (task->options->diff.first[side] && !task->operands[side]->workload)
            return wm_fail(err, WM_ERR_USAGE,
                           "%s cannot change %.300s, which is not replayed; leave it out, or give "
                           "the workload itself",
                           wm_diff_option_rows[side].flag, name_of(task->operands[side]));
    return WM_OK;
}

static bool add_word(wm_diff *diff, const char *word)
{
    const char *kept = wm_arena_string(&diff->arena, word);
    return kept && WM_PUSH(diff->arguments, kept);
}

static bool add_operand(wm_diff *diff, const wm_operand *operand)
{
    if (!operand->workload)
        return add_word(diff, wm_input_path(operand->input) ? name_of(operand) : "-");
    const char *text = operand->workload->inline_text;
    return text ? add_word(diff, "-e") && add_word(diff, text) : add_word(diff, name_of(operand));
}

static bool record_command(const diff_task *task)
{
    wm_diff *diff = task->diff;
    bool fits = add_word(diff, "diff") && add_operand(diff, task->operands[WM_BEFORE]) &&
                (task->operands[WM_AFTER] == task->operands[WM_BEFORE] ||
                 add_operand(diff, task->operands[WM_AFTER]));
    for (size_t i = 0; i < task->options->words.count; i++)
        fits = fits && add_word(diff, task->options->words.items[i]);
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        for (const wm_side_setting *set = task->options->diff.first[side]; set; set = set->next)
            fits =
                fits && add_word(diff, wm_diff_option_rows[side].flag) && add_word(diff, set->text);
    return fits;
}

/* So that a title reads "From transpose pad=0 to pad=1". */
static const char *side_name(const diff_task *task, wm_side side)
{
    wm_buffer name = {0};
    const wm_diff_options *sides = &task->options->diff;
    if (side == WM_BEFORE || task->operands[WM_BEFORE] != task->operands[WM_AFTER] ||
        !sides->first[WM_BEFORE] || !sides->first[WM_AFTER])
        wm_buffer_text(&name, name_of(task->operands[side]));
    for (const wm_side_setting *set = sides->first[side]; set; set = set->next)
        wm_buffer_printf(&name, "%s%s", name.length ? " " : "", set->text);
    return wm_buffer_finish(&name, &task->diff->arena);
}

static wm_status read_profile(wm_operand *operand, wm_diff *diff, wm_error *err)
{
    wm_buffer text = {0};
    wm_status status = wm_input_read_text(operand->input, WM_LARGEST_SAVED_FILE, &text, err);
    text.length = wm_utf8_plain_spaces(text.bytes, text.length);
    if (status == WM_OK)
        status = wm_profile_parse(name_of(operand), wm_buffer_span(&text), &diff->profile, err);
    wm_buffer_free(&text);
    diff->result[WM_AFTER] = diff->profile.launches;
    return status;
}

/* `place` is the side that it takes in the diff. */
static wm_status get_side(const diff_task *task, wm_side side, wm_side place, wm_error *err)
{
    wm_diff *diff = task->diff;
    wm_operand *operand = task->operands[side];
    diff->name[place] = side_name(task, side);
    if (!diff->name[place])
        return wm_fail_memory(err);
    if (operand->kind == WM_OPERAND_PROFILE)
        return read_profile(operand, diff, err);
    diff->result[place] = diff->owned[place] = wm_operand_result(operand, task->own[side], err);
    if (diff->result[place])
        return WM_OK;
    const bool is_named = strncmp(err->message, diff->name[place], strlen(diff->name[place])) == 0;
    return is_named ? err->status : wm_error_prefix(err, "%.200s: ", diff->name[place]);
}

/* Files are read before any workload is replayed, so that a fault in one wastes no run. */
static wm_status get_sides(diff_task *task, wm_error *err)
{
    WM_TRY(check_sides(task, err));
    if (!record_command(task))
        return wm_fail_memory(err);
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++) {
        task->own[side] = wm_options_for_side(task->options, side, err);
        if (!task->own[side])
            return err->status;
    }
    const bool swaps = task->operands[WM_BEFORE]->kind == WM_OPERAND_PROFILE;
    for (uint32_t replays = 0; replays <= 1; replays++)
        for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
            if ((task->operands[side]->workload != NULL) == replays)
                WM_TRY(get_side(task, side, swaps ? WM_AFTER - side : side, err));
    return WM_OK;
}

wm_diff *wm_diff_operands(wm_operand *before, wm_operand *after, const wm_options *options,
                          wm_error *err)
{
    diff_task task = {.operands = {before, after},
                      .options = wm_options_or_defaults(options),
                      .diff = new_diff(err)};
    if (!task.diff)
        return NULL;
    const wm_status status = get_sides(&task, err);
    for (wm_side side = 0; side < WM_SIDE_COUNT; side++)
        wm_options_free(task.own[side]);
    return finish(task.diff, status, err);
}
