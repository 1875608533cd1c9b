/* Runs the DWARF line programs of .debug_line, versions 2 and 3. The usual DWARF libraries are of
 * no use here: every function starts at address 0, and only a relocation says which one is meant.
 */
#include "traces/record/cubin.h"

#include <stdlib.h>
#include <string.h>

#include "traces/record/elf.h"

enum { EXTENDED, COPY, ADVANCE_PC, ADVANCE_LINE, SET_FILE, CONST_ADD_PC = 8, FIXED_ADVANCE_PC };
enum { END_SEQUENCE = 1, SET_ADDRESS = 2, NVIDIA_INLINED_CALL = 0x90 };

typedef struct {
    const char *path;
    bool is_library; /* a header in an include folder, as those of atomicAdd and __ldg are */
} source_file;

typedef struct {
    const char *function;
    uint64_t offset, file, line;
    uint64_t caller;  /* the row of the call that this was inlined at, from 1 in its sequence */
    size_t first_row; /* of the sequence */
} position;

typedef struct {
    wm_cubin_lines *lines;
    wm_span section;
    WM_VECTOR(wm_elf_relocation) relocations;
    WM_VECTOR(wm_span) folders;
    WM_VECTOR(source_file) files;
    uint64_t step, line_base, line_range, first_special;
    wm_span operand_counts;
    position at;
    bool out_of_memory;
} line_reader;

static wm_span take(wm_span *rest, uint64_t length)
{
    const wm_span taken = {rest->start, WM_MIN(length, rest->length)};
    *rest = wm_span_after(*rest, taken.length);
    return taken;
}

static uint64_t take_fixed(wm_span *rest, uint32_t bytes)
{
    const wm_span taken = take(rest, bytes);
    uint64_t value = 0;
    memcpy(&value, taken.start, taken.length);
    return value;
}

static uint64_t take_leb(wm_span *rest, bool is_signed)
{
    uint64_t value = 0;
    for (uint32_t shift = 0; shift < 64; shift += 7) {
        const uint64_t byte = take_fixed(rest, 1);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return is_signed && byte & 0x40 ? value | ~wm_low_bits(shift + 7) : value;
    }
    return value;
}

static wm_span take_text(wm_span *rest)
{
    const wm_span text = take(rest, strnlen(rest->start, rest->length));
    take(rest, 1);
    return text;
}

static void read_files(line_reader *r, wm_span header)
{
    r->folders.count = r->files.count = 0;
    for (wm_span folder; (folder = take_text(&header)).length;)
        r->out_of_memory |= !WM_PUSH(r->folders, folder);
    for (wm_span name; (name = take_text(&header)).length;) {
        const uint64_t index = take_leb(&header, false) - 1;
        take_leb(&header, false); /* its time */
        take_leb(&header, false); /* its size */
        const wm_span folder = index < r->folders.count && *name.start != '/'
                                   ? r->folders.items[index]
                                   : wm_span_of("");
        const char *path =
            wm_arena_printf(&r->lines->arena, "%.*s%s%.*s", (int)folder.length, folder.start,
                            folder.length ? "/" : "", (int)name.length, name.start);
        r->out_of_memory |=
            !path || !WM_PUSH(r->files, (source_file){path, strstr(path, "/include/") != NULL});
    }
}

static void add_row(line_reader *r)
{
    const position *at = &r->at;
    wm_cubin_row row = {at->function, at->offset, r->lines->rows.count, "", 0};
    if (at->file - 1 < r->files.count) {
        const source_file *file = &r->files.items[at->file - 1];
        const wm_cubin_row *caller = file->is_library && at->caller - 1 < row.order - at->first_row
                                         ? &r->lines->rows.items[at->first_row + at->caller - 1]
                                         : NULL;
        row.file = caller ? caller->file : file->path;
        row.line = caller ? caller->line : (uint32_t)at->line;
    }
    r->out_of_memory |= !WM_PUSH(r->lines->rows, row);
}

static int compare_relocations(const void *a, const void *b)
{
    return WM_COMPARE(((const wm_elf_relocation *)a)->at, ((const wm_elf_relocation *)b)->at);
}

static void set_address(line_reader *r, wm_span operand)
{
    const wm_elf_relocation wanted = {.at = (uint64_t)(operand.start - r->section.start)};
    const wm_elf_relocation *found = bsearch(&wanted, r->relocations.items, r->relocations.count,
                                             sizeof wanted, compare_relocations);
    const char *function =
        found ? wm_arena_text(&r->lines->arena, found->symbol.start, found->symbol.length) : "";
    r->out_of_memory |= !function;
    r->at.function = function ? function : "";
    r->at.offset = take_fixed(&operand, 8) + (found ? found->addend : 0);
}

static void start_sequence(line_reader *r)
{
    r->at = (position){.function = "", .file = 1, .line = 1, .first_row = r->lines->rows.count};
}

static void run_extended(line_reader *r, wm_span instruction)
{
    const uint64_t opcode = take_fixed(&instruction, 1);
    if (opcode == END_SEQUENCE)
        start_sequence(r);
    else if (opcode == SET_ADDRESS)
        set_address(r, instruction);
    else if (opcode == NVIDIA_INLINED_CALL)
        r->at.caller = take_leb(&instruction, false);
}

static void run_instruction(line_reader *r, wm_span *program)
{
    const uint64_t opcode = take_fixed(program, 1);
    if (opcode >= r->first_special) {
        r->at.offset += (opcode - r->first_special) / r->line_range * r->step;
        r->at.line += r->line_base + (opcode - r->first_special) % r->line_range;
        add_row(r);
    } else if (opcode == EXTENDED) {
        run_extended(r, take(program, take_leb(program, false)));
    } else if (opcode == COPY) {
        add_row(r);
    } else if (opcode == ADVANCE_PC) {
        r->at.offset += take_leb(program, false) * r->step;
    } else if (opcode == ADVANCE_LINE) {
        r->at.line += take_leb(program, true);
    } else if (opcode == SET_FILE) {
        r->at.file = take_leb(program, false);
    } else if (opcode == CONST_ADD_PC) {
        r->at.offset += (UINT8_MAX - r->first_special) / r->line_range * r->step;
    } else if (opcode == FIXED_ADVANCE_PC) {
        r->at.offset += take_fixed(program, 2);
    } else if (opcode <= r->operand_counts.length) {
        for (uint8_t left = (uint8_t)r->operand_counts.start[opcode - 1]; left; left--)
            take_leb(program, false);
    }
}

static void read_unit(line_reader *r, wm_span unit)
{
    const uint64_t version = take_fixed(&unit, 2);
    wm_span header = take(&unit, take_fixed(&unit, 4));
    r->step = take_fixed(&header, 1);
    take(&header, 1); /* whether rows start statements */
    r->line_base = (take_fixed(&header, 1) ^ 0x80) - 0x80;
    r->line_range = take_fixed(&header, 1);
    r->first_special = take_fixed(&header, 1);
    if (version < 2 || version > 3 || !r->line_range || !r->first_special)
        return;
    r->operand_counts = take(&header, r->first_special - 1);
    read_files(r, header);
    start_sequence(r);
    while (unit.length && !r->out_of_memory)
        run_instruction(r, &unit);
}

static int compare_rows(const void *first, const void *second)
{
    const wm_cubin_row *a = first;
    const wm_cubin_row *b = second;
    const int by_function = a->function == b->function ? 0 : strcmp(a->function, b->function);
    if (by_function)
        return by_function;
    return a->offset != b->offset ? WM_COMPARE(a->offset, b->offset)
                                  : WM_COMPARE(a->order, b->order);
}

wm_status wm_cubin_read_lines(wm_span cubin, wm_cubin_lines *lines, wm_error *err)
{
    const wm_elf_section section = wm_elf_find_section(cubin, ".debug_line");
    line_reader r = {.lines = lines, .section = section.bytes};
    wm_elf_relocation relocation;
    while (!r.out_of_memory && wm_elf_relocation_at(&section, r.relocations.count, &relocation))
        r.out_of_memory = !WM_PUSH(r.relocations, relocation);
    if (r.relocations.count) {
        qsort(r.relocations.items, r.relocations.count, sizeof relocation, compare_relocations);
        for (wm_span rest = section.bytes; rest.length && !r.out_of_memory;)
            read_unit(&r, take(&rest, take_fixed(&rest, 4)));
    }
    if (lines->rows.count)
        qsort(lines->rows.items, lines->rows.count, sizeof(wm_cubin_row), compare_rows);
    free(r.relocations.items);
    free(r.folders.items);
    free(r.files.items);
    return r.out_of_memory ? wm_fail_memory(err) : WM_OK;
}

const wm_cubin_row *wm_cubin_find_line(const wm_cubin_lines *lines, const char *function,
                                       uint64_t offset)
{
    const wm_cubin_row wanted = {.function = function, .offset = offset, .order = SIZE_MAX};
    size_t before = 0;
    for (size_t after = lines->rows.count; before < after;) {
        const size_t middle = before + (after - before) / 2;
        if (compare_rows(&lines->rows.items[middle], &wanted) < 0)
            before = middle + 1;
        else
            after = middle;
    }
    const wm_cubin_row *row = before ? &lines->rows.items[before - 1] : NULL;
    return row && row->line && strcmp(row->function, function) == 0 ? row : NULL;
}

void wm_cubin_lines_free(wm_cubin_lines *lines)
{
    free(lines->rows.items);
    wm_arena_free(&lines->arena);
}
