/* The instructions of a kernel. What a line says from its destination count to its width is the
 * same whenever that instruction runs, so it is decoded once and afterwards only compared. */
#ifndef WM_TRACES_ACCELSIM_CODE_H
#define WM_TRACES_ACCELSIM_CODE_H

#include <string.h>

#include "traces/accelsim/scan.h"
#include "traces/keys.h"
#include "traces/sass.h"

enum { WM_ZERO_REGISTER = 255, WM_MAX_SOURCES = 8, WM_RECENT_INSTRUCTIONS = 8192 };

typedef struct {
    uint64_t pc, line; /* its source line, or 0 */
    wm_span text;
    uint32_t number; /* in the order of their first lines */
    bool has_effect; /* beyond being counted */
    bool exits;
    const char *name; /* its opcode */
    wm_sass_opcode opcode;
    uint32_t opcode_number; /* the same for the same name */
    uint64_t width;         /* the tracer's guess, good only for whether addresses follow */
    uint8_t destination;    /* or WM_ZERO_REGISTER */
    uint8_t source_count;
    uint8_t sources[WM_MAX_SOURCES]; /* without the zero register and uniform ones */
} wm_instruction;

/* A zeroed one is empty. Its instructions neither move nor change. */
typedef struct {
    wm_instruction *recent[WM_RECENT_INSTRUCTIONS];
    WM_VECTOR(wm_instruction *) instructions; /* by number */
    wm_index keys, opcodes;
    WM_VECTOR(wm_sass_opcode) decoded; /* by opcode number */
    wm_arena arena;
} wm_code;

/* No GPU's instructions are shorter than 8 bytes. */
static inline wm_instruction **wm_code_slot(wm_code *code, uint64_t pc)
{
    return &code->recent[pc / 8 % WM_RECENT_INSTRUCTIONS];
}

wm_status wm_code_decode(wm_code *code, uint64_t pc, uint64_t line, const char *text,
                         wm_instruction **found, wm_error *err);

/* Finds the instruction whose text starts at *at, in a line that ends at `end`, and moves past it.
 * A PC alone does not do: each function that was not inlined counts from zero again. */
static inline wm_status wm_code_find(wm_code *code, uint64_t pc, uint64_t line, const char **at,
                                     const char *end, wm_instruction **found, wm_error *err)
{
    const wm_instruction *recent = *found = *wm_code_slot(code, pc);
    const char *text = *at;
    if (WM_UNLIKELY(!recent || recent->pc != pc || recent->line != line ||
                    recent->text.length > (size_t)(end - text) ||
                    memcmp(text, recent->text.start, recent->text.length) != 0 ||
                    (text[recent->text.length] != ' ' && text[recent->text.length] != '\n')))
        WM_TRY(wm_code_decode(code, pc, line, text, found, err));
    *at = wm_scan_spaces(text + (*found)->text.length);
    return WM_OK;
}

/* Whether it is one of the lines that bracket a shortened spin loop, which are no instructions. */
bool wm_code_is_replay_mark(wm_span text);

/* Counts the columns in front of an instruction line's PC. The header does not tell them all. */
wm_status wm_code_count_columns(const char *line, uint32_t *count, wm_error *err);

void wm_code_free(wm_code *code);

#endif
