/* Choosing the line of the user's own source that each instruction is charged to. */
#include <stdlib.h>

#include "gen/ptx/parse/lines.h"
#include "gen/ptx/parse/quote.h"
#include "gen/ptx/parse/sources.h"

typedef struct {
    wm_ptx_parser *p;
    const wm_ptx_frame *frames;
    uint32_t *same_file;  /* by file: the first with its path */
    uint32_t *user_frame; /* by frame: the innermost that is the user's, or WM_NONE */
    uint32_t *outermost;  /* by frame */
    wm_ptx_places places; /* by location */
} locator;

static uint32_t *number_of_text(wm_ptx_parser *p, wm_ptx_table table, const char *text)
{
    return wm_ptx_lines_number(p, table, text, strlen(text));
}

/* Joins the files that have one path, and gives those of comments their folders. */
static void identify_files(locator *l)
{
    wm_ptx_parser *p = l->p;
    wm_ptx_file *files = p->lines->files.items;
    const uint32_t count = (uint32_t)p->lines->files.count;
    for (uint32_t i = 0; i < count && !p->failed; i++) {
        if (!files[i].path) {
            wm_ptx_reject(p, files[i].first_use,
                          "no .file directive names the file of this .loc; is the PTX cut off?");
            return;
        }
        files[i].is_library = wm_ptx_source_is_library(files[i].path);
        l->same_file[i] = i;
        uint32_t *first =
            files[i].is_name_only ? NULL : number_of_text(p, WM_PTX_FILE_BY_PATH, files[i].path);
        if (first)
            l->same_file[i] = *first = WM_MIN(*first, i);
    }
    for (uint32_t i = 0; i < count && !p->failed; i++) {
        if (files[i].is_name_only)
            continue;
        const char *const spellings[] = {files[i].path, wm_ptx_source_name(files[i].path)};
        for (size_t s = 0; s < WM_ARRAY_LEN(spellings); s++) {
            const uint32_t *named = number_of_text(p, WM_PTX_FILE_BY_NAME, spellings[s]);
            if (named && *named != WM_NONE &&
                (l->same_file[*named] == *named || files[l->same_file[*named]].is_library))
                l->same_file[*named] = l->same_file[i];
        }
    }
}

static wm_ptx_file *file_of(const locator *l, uint32_t frame)
{
    return &l->p->lines->files.items[l->same_file[l->frames[frame].file]];
}

static void find_user_frames(locator *l)
{
    const wm_ptx_lines *lines = l->p->lines;
    for (uint32_t i = 0; i < lines->frames.count; i++)
        l->outermost[i] = l->frames[i].caller == WM_NONE ? i : l->outermost[l->frames[i].caller];
    /* Whoever asks about a kernel wants its lines, wherever it is defined. */
    for (size_t i = 0; i < lines->functions.count; i++) {
        const wm_ptx_unlocated *function = &lines->functions.items[i];
        if (l->p->module->functions.items[function->function].is_entry &&
            function->first_frame != WM_NONE)
            file_of(l, l->outermost[function->first_frame])->is_library = false;
    }
    for (uint32_t i = 0; i < lines->frames.count; i++) {
        const uint32_t caller = l->frames[i].caller;
        if (l->frames[i].line && !file_of(l, i)->is_library)
            l->user_frame[i] = i;
        else
            l->user_frame[i] = caller == WM_NONE ? WM_NONE : l->user_frame[caller];
    }
}

static uint32_t intern_location(locator *l, wm_ptx_place place)
{
    uint32_t *location = wm_ptx_lines_number(l->p, WM_PTX_LOCATION_BY_PLACE, &place, sizeof place);
    if (location && *location == WM_NONE && wm_ptx_allocated(l->p, WM_PUSH(l->places, place)))
        *location = (uint32_t)l->places.count - 1;
    return location ? *location : WM_NONE;
}

static uint32_t user_location(locator *l, uint32_t frame)
{
    const uint32_t user = frame == WM_NONE ? WM_NONE : l->user_frame[frame];
    if (user == WM_NONE)
        return WM_NONE;
    return intern_location(
        l, (wm_ptx_place){l->same_file[l->frames[user].file], l->frames[user].line});
}

/* For each instruction and the end, whether a basic block starts there. NULL without memory. */
static bool *find_block_starts(const wm_ptx_instr *instrs, uint32_t count)
{
    bool *starts = calloc((size_t)count + 1, sizeof *starts);
    for (uint32_t i = 0; starts && i < count; i++) {
        const wm_ptx_instr *instr = &instrs[i];
        if (wm_ptx_is(instr, "bra") && instr->operand_count &&
            instr->operands->kind == WM_PTX_LABEL)
            starts[instr->operands->index] = true;
        starts[i + 1] |= wm_ptx_is_any(instr, "bra brx ret");
    }
    return starts;
}

/* Code without a line of the user's takes the one before it in its basic block, else the one after
 * it there, else whatever came before. */
static void fill_gaps(locator *l, wm_ptx_instr *instrs, uint32_t count, uint32_t before)
{
    bool *starts = find_block_starts(instrs, count);
    wm_ptx_allocated(l->p, starts);
    if (!starts)
        return;
    for (uint32_t i = 1; i < count; i++)
        if (instrs[i].location == WM_NONE && !starts[i])
            instrs[i].location = instrs[i - 1].location;
    for (uint32_t i = count; i > 1; i--)
        if (instrs[i - 2].location == WM_NONE && !starts[i - 1])
            instrs[i - 2].location = instrs[i - 1].location;
    free(starts);
    for (uint32_t i = 0; i < count; i++) {
        if (instrs[i].location != WM_NONE)
            before = instrs[i].location;
        else if (before != WM_NONE)
            instrs[i].location = before;
        else
            instrs[i].location = intern_location(l, (wm_ptx_place){WM_NONE, instrs[i].line});
    }
}

static void locate_function(locator *l, const wm_ptx_unlocated *unlocated)
{
    wm_ptx_function *function = &l->p->module->functions.items[unlocated->function];
    if (unlocated->first_frame != WM_NONE)
        function->location = user_location(l, l->outermost[unlocated->first_frame]);
    for (uint32_t i = 0; i < function->instr_count; i++)
        unlocated->instrs[i].location = user_location(l, unlocated->instrs[i].location);
    fill_gaps(l, unlocated->instrs, function->instr_count, function->location);
}

void wm_ptx_lines_locate(wm_ptx_parser *p, wm_span text)
{
    const wm_ptx_lines *lines = p->lines;
    locator l = {.p = p,
                 .frames = lines->frames.items,
                 .same_file = wm_arena_alloc(&p->scratch, lines->files.count, sizeof(uint32_t)),
                 .user_frame = wm_arena_alloc(&p->scratch, lines->frames.count, sizeof(uint32_t)),
                 .outermost = wm_arena_alloc(&p->scratch, lines->frames.count, sizeof(uint32_t))};
    if (!l.same_file || !l.user_frame || !l.outermost) {
        wm_ptx_allocated(p, false);
        return;
    }
    identify_files(&l);
    if (!p->failed)
        find_user_frames(&l);
    for (size_t i = 0; i < lines->functions.count && !p->failed; i++)
        locate_function(&l, &lines->functions.items[i]);
    if (!p->failed)
        wm_ptx_quote_places(p, &l.places, text);
    free(l.places.items);
}
