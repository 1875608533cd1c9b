/* clang copies a struct with llvm.memcpy and zeroes an array with llvm.memset. Its PTX back end
 * cuts these into pieces of at most 8 bytes, and from 128 bytes on loops over single bytes, so a
 * float4 would cost two requests where nvcc makes one. We send such calls to functions of plain
 * loads and stores, which the optimiser then treats like the user's own. */
#include "gen/cuda/copies.h"

#include <stdlib.h>
#include <string.h>

#include "gen/cuda/ir_facts.h"
#include "gen/cuda/transfers.h"

enum { WORD = 4, LOOPS_FROM = 128 };

/* Finds the call's first three arguments. A constant's own commas are inside brackets. */
static bool split_arguments(wm_span call, wm_span arguments[3])
{
    uint32_t depth = 0, count = 0;
    const char *start = call.start;
    for (const char *at = start; at < call.start + call.length && count < 3; at++) {
        depth += (uint32_t)(strchr("([{<", *at) != NULL) - (uint32_t)(strchr(")]}>", *at) != NULL);
        if (depth == 1 && *at == ',') {
            arguments[count++] = (wm_span){start, (size_t)(at - start)};
            start = at + 1;
        }
    }
    return count == 3 && strncmp(start, " i1 false", 9) == 0;
}

/* Moves *call on to its arguments:
 *   call void @llvm.memcpy.p0.p0.i64(ptr align 16 %5, ptr align 16 %6, i64 32, i1 false)
 *   call void @llvm.memset.p0.i64(ptr align 4 %5, i8 0, i64 64, i1 false) */
static bool read_callee(wm_span *call, wm_transfer *found)
{
    if (!wm_span_skip(call, "  call void @llvm.mem"))
        return false;
    if (wm_span_skip(call, "set.p0"))
        found->kind = WM_TRANSFER_FILL;
    else if (wm_span_skip(call, "cpy.p0.p0") || wm_span_skip(call, "cpy.p0i8.p0"))
        found->kind = WM_TRANSFER_COPY;
    else
        return false;
    found->has_typed_pointers = wm_span_skip(call, "i8");
    return wm_span_skip(call, ".i64");
}

/* False if the call is best left as it is. */
static bool choose_transfer(const wm_clang_facts *facts, wm_span call, wm_transfer *found)
{
    /* Filling by words lets an array of accumulators fall apart into registers. Where it stays in
     * memory, the back end joins the stores. */
    const bool is_fill = found->kind == WM_TRANSFER_FILL;
    uint64_t to, from = WORD, bytes;
    wm_span arguments[3];
    if (!split_arguments(call, arguments) || !wm_clang_number_after(arguments[0], " align ", &to) ||
        (!is_fill && !wm_clang_number_after(arguments[1], " align ", &from)) ||
        !wm_clang_number_after(arguments[2], " i64 ", &bytes) || !bytes)
        return false;
    /* In *(float4 *)&tile[i], nvcc trusts the cast, and clang only the array's element. */
    const bool is_vector = !is_fill && wm_clang_copies_vector(facts, call);
    const bool reads_private = !is_fill && wm_clang_is_private(facts, arguments[1]);
    found->width = 1U << wm_lowest_bit((is_vector ? 0 : to | from) | bytes | WM_TRANSFER_WIDEST);
    found->pieces = (uint32_t)(bytes / found->width);
    if (reads_private && found->width == WM_TRANSFER_WIDEST)
        found->kind = WM_TRANSFER_GATHER;
    if (bytes / found->width > WM_TRANSFER_MOST_PIECES)
        return false;
    if (is_fill || bytes >= LOOPS_FROM)
        return true;
    return (is_vector || found->width == WM_TRANSFER_WIDEST) &&
           !(reads_private && wm_clang_is_private(facts, arguments[0]));
}

/* nvcc aligns a thread's own arrays for the widest access:  %5 = alloca [16 x i32], align 4 */
static bool align_array(wm_span line, wm_buffer *ir)
{
    static const char align[] = "], align ";
    const char *found = memmem(line.start, line.length, align, strlen(align));
    if (!found || !wm_span_contains(line, " = alloca ["))
        return false;
    char *end;
    const unsigned long long bytes = strtoull(found + strlen(align), &end, 10);
    wm_buffer_printf(ir, "%.*s%s%llu%.*s", (int)(found - line.start), line.start, align,
                     WM_MAX(bytes, WM_TRANSFER_WIDEST), (int)(line.start + line.length - end), end);
    return true;
}

void wm_clang_widen_copies(wm_span ir, wm_buffer *widened)
{
    bool is_defined[WM_TRANSFER_KINDS][WM_TRANSFER_WIDEST + 1][WM_TRANSFER_MOST_PIECES + 1] = {0};
    wm_buffer functions = {0};
    wm_clang_facts facts = {0};
    wm_clang_read_types(&facts, ir);
    for (wm_span line; wm_span_split(&ir, "\n", &line); wm_buffer_text(widened, "\n")) {
        wm_clang_read_line(&facts, line);
        wm_span call = line;
        wm_transfer shape;
        if (read_callee(&call, &shape) && choose_transfer(&facts, call, &shape)) {
            bool *defined = &is_defined[shape.kind][shape.width][shape.pieces];
            if (!*defined)
                wm_transfer_define(shape, &functions);
            *defined = true;
            wm_buffer_text(widened, "  call ");
            wm_transfer_name(shape, widened);
            wm_buffer_add(widened, call.start, call.length);
        } else if (!align_array(line, widened)) {
            wm_buffer_add(widened, line.start, line.length);
        }
    }
    wm_buffer_text(widened, wm_buffer_view(&functions));
    widened->failed |= functions.failed || facts.failed;
    wm_buffer_free(&functions);
    wm_clang_facts_free(&facts);
}
