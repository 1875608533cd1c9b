#include "traces/accelsim/code.h"

#include <stdlib.h>

enum { LONGEST_INSTRUCTION = 256 };

/* R0 to R255, or a uniform register, which no load fills and so counts as the zero register. */
static bool parse_register(wm_span word, uint8_t *number)
{
    const bool uniform = wm_span_skip(&word, "UR");
    uint64_t value = 0;
    const bool valid = (uniform || wm_span_skip(&word, "R")) && wm_parse_unsigned(word, &value) &&
                       value <= WM_ZERO_REGISTER;
    *number = uniform ? WM_ZERO_REGISTER : (uint8_t)value;
    return valid;
}

static bool starts_with_letter(wm_span word)
{
    return wm_identifier_length(word) && word.start[0] != '_';
}

/* R2P and RED are no registers. */
static bool is_opcode(wm_span word)
{
    uint8_t unused = 0;
    return starts_with_letter(word) && !parse_register(word, &unused);
}

bool wm_code_is_replay_mark(wm_span text)
{
    while (text.length && (text.start[0] | ' ') != 'r')
        text = wm_span_after(text, 1);
    return wm_span_skip(&text, "REPLAY_START") || wm_span_skip(&text, "REPLAY_END");
}

/* registers: COUNT REGISTER...   The zero register is left out. */
static wm_status scan_registers(const char **at, uint64_t most, uint8_t *registers, uint8_t *kept,
                                wm_error *err)
{
    const char *token = *at;
    uint64_t count = 0;
    if (!wm_scan_decimal(at, &count) || count > most)
        return wm_scan_fail(token, "a count of registers", err);
    for (*kept = 0; count > 0; count--) {
        token = *at;
        if (!parse_register(wm_scan_word(at), &registers[*kept]))
            return wm_scan_fail(token, "a register", err);
        if (registers[*kept] != WM_ZERO_REGISTER)
            ++*kept;
    }
    return WM_OK;
}

/* instruction: registers OPCODE registers WIDTH */
static wm_status scan_instruction(const char *at, wm_instruction *instruction, wm_span *name,
                                  wm_error *err)
{
    const char *const start = at;
    uint8_t destinations = 0;
    WM_TRY(scan_registers(&at, 1, &instruction->destination, &destinations, err));
    *name = wm_scan_word(&at);
    if (!is_opcode(*name) || wm_code_is_replay_mark(*name))
        return wm_scan_fail(name->start, "an opcode", err);
    WM_TRY(
        scan_registers(&at, WM_MAX_SOURCES, instruction->sources, &instruction->source_count, err));
    const wm_span last = wm_scan_word(&at);
    uint64_t width = 0;
    if (!wm_parse_unsigned(last, &width))
        return wm_scan_fail(last.start, "a width", err);
    /* A warpgroup's matrix instructions have no addresses, and since release 2.0 a flag here. */
    instruction->width =
        wm_span_contains(*name, "GMMA") || wm_span_contains(*name, "gmma") ? 0 : width;
    instruction->text = (wm_span){start, (size_t)(last.start - start) + last.length};
    if (instruction->text.length > LONGEST_INSTRUCTION)
        return wm_fail(err, WM_ERR_LIMIT, "the instruction is longer than the limit of %d bytes",
                       LONGEST_INSTRUCTION);
    return WM_OK;
}

static wm_status add_instruction(wm_code *code, wm_instruction *scanned, wm_span name,
                                 wm_error *err)
{
    WM_TRY(wm_keys_number(&code->opcodes, name, "opcodes", &scanned->opcode_number, err));
    if (scanned->opcode_number == code->decoded.count &&
        !WM_PUSH(code->decoded, wm_sass_decode(name)))
        return wm_fail_memory(err);
    scanned->opcode = code->decoded.items[scanned->opcode_number];
    if (scanned->opcode.site.op == WM_OP_ATOMIC && scanned->destination == WM_ZERO_REGISTER)
        scanned->opcode.site.flags |= WM_SITE_NO_RESULT;
    wm_span suffixes = name;
    scanned->exits = wm_span_skip(&suffixes, "EXIT");
    scanned->has_effect = scanned->opcode.role != WM_SASS_PLAIN || scanned->width || scanned->exits;
    scanned->text.start = wm_arena_text(&code->arena, scanned->text.start, scanned->text.length);
    scanned->name = wm_arena_text(&code->arena, name.start, name.length);
    wm_instruction *kept = wm_arena_copy(&code->arena, scanned, 1, sizeof *scanned);
    return kept && kept->text.start && kept->name && WM_PUSH(code->instructions, kept)
               ? WM_OK
               : wm_fail_memory(err);
}

wm_status wm_code_decode(wm_code *code, uint64_t pc, uint64_t line, const char *text,
                         wm_instruction **found, wm_error *err)
{
    wm_instruction scanned = {.pc = pc, .line = line, .destination = WM_ZERO_REGISTER};
    wm_span name;
    WM_TRY(scan_instruction(text, &scanned, &name, err));
    const uint64_t place[] = {pc, line};
    char key[sizeof place + LONGEST_INSTRUCTION];
    memcpy(key, place, sizeof place);
    memcpy(key + sizeof place, text, scanned.text.length);
    WM_TRY(wm_keys_number(&code->keys, (wm_span){key, sizeof place + scanned.text.length},
                          "instructions", &scanned.number, err));
    if (scanned.number == code->instructions.count)
        WM_TRY(add_instruction(code, &scanned, name, err));
    *found = *wm_code_slot(code, pc) = code->instructions.items[scanned.number];
    return WM_OK;
}

wm_status wm_code_count_columns(const char *line, uint32_t *count, wm_error *err)
{
    enum { PC_MASK_AND_COUNT = 3 };
    uint32_t numbers = 0;
    const char *at = line;
    /* The first word that is no number is the destination, or the opcode of an instruction without
     * one. FADD could be hex, but has a destination. */
    while (wm_scan_hex(&at, at, &(uint64_t){0}))
        numbers++;
    if (!starts_with_letter(wm_scan_word(&at)) || numbers < PC_MASK_AND_COUNT)
        return wm_scan_fail(line, "an instruction", err);
    *count = numbers - PC_MASK_AND_COUNT;
    return WM_OK;
}

void wm_code_free(wm_code *code)
{
    free(code->instructions.items);
    free(code->decoded.items);
    wm_index_free(&code->keys);
    wm_index_free(&code->opcodes);
    wm_arena_free(&code->arena);
}
