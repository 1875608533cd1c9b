/* clang copies a struct with llvm.memcpy, which its PTX back end cuts into pieces of at most 8
 * bytes, or from 128 bytes on turns into a loop over single bytes. So a float4 would cost two
 * requests where nvcc makes one. We send such calls to functions that load and store whole pieces.
 */
#include "gen/cuda/copies.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_PIECE = 16, LOOPS_FROM = 128, MOST_PIECES = 256 };

typedef struct {
    uint32_t width, pieces;
} copy;

/* Finds where the call's four arguments start. A constant's own commas are inside brackets. */
static bool split_arguments(wm_span call, const char *arguments[4])
{
    uint32_t depth = 0, count = 0;
    for (size_t i = 0; i < call.length && count < 4; i++) {
        const char c = call.start[i];
        depth += (uint32_t)(strchr("([{<", c) != NULL) - (uint32_t)(strchr(")]}>", c) != NULL);
        if (depth == 1 && (c == ',' || (c == '(' && count == 0)))
            arguments[count++] = call.start + i + 1;
    }
    return count == 4;
}

/* The number after `word` in the argument that ends at `end`, or 0. */
static uint64_t number_after(const char *argument, const char *end, const char *word)
{
    const char *found = memmem(argument, (size_t)(end - argument), word, strlen(word));
    return found ? strtoull(found + strlen(word), NULL, 10) : 0;
}

/* call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 32, i1 false) */
static bool read_copy(wm_span call, copy *found)
{
    const char *arguments[4];
    if (!split_arguments(call, arguments) || strncmp(arguments[3], " i1 false", 9) != 0)
        return false;
    const uint64_t to = number_after(arguments[0], arguments[1], " align ");
    const uint64_t from = number_after(arguments[1], arguments[2], " align ");
    const uint64_t bytes = number_after(arguments[2], arguments[3], " i64 ");
    if (!to || !from || !bytes)
        return false;
    const uint32_t width = 1U << wm_lowest_bit(to | from | bytes | WIDEST_PIECE);
    *found = (copy){width, (uint32_t)(bytes / width)};
    return bytes / width <= MOST_PIECES && (width == WIDEST_PIECE || bytes >= LOOPS_FROM);
}

/* Before clang 15 a pointer has the type of what it points to. */
static void define_copy(copy shape, bool has_typed_pointers, wm_buffer *ir)
{
    static const char *const types[] = {"i8", "i16", "i32", "<2 x i32>", "<4 x i32>"};
    const char *type = types[wm_lowest_bit(shape.width)];
    const char *bytes = has_typed_pointers ? "i8*" : "ptr";
    const char *pointee = has_typed_pointers ? type : "ptr", *star = has_typed_pointers ? "*" : "";
    wm_buffer_printf(ir,
                     "define internal void @warpmem.copy.%u.%u(%s %%to, %s %%from, i64 %%bytes, "
                     "i1 %%volatile) alwaysinline nounwind {\n"
                     "  %%t = bitcast %s %%to to %s%s\n  %%f = bitcast %s %%from to %s%s\n",
                     shape.width, shape.pieces, bytes, bytes, bytes, pointee, star, bytes, pointee,
                     star);
    for (uint32_t i = 0; i < shape.pieces; i++)
        wm_buffer_printf(ir,
                         "  %%f%u = getelementptr inbounds %s, %s%s %%f, i64 %u\n"
                         "  %%v%u = load %s, %s%s %%f%u, align %u\n",
                         i, type, pointee, star, i, i, type, pointee, star, i, shape.width);
    for (uint32_t i = 0; i < shape.pieces; i++)
        wm_buffer_printf(ir,
                         "  %%t%u = getelementptr inbounds %s, %s%s %%t, i64 %u\n"
                         "  store %s %%v%u, %s%s %%t%u, align %u\n",
                         i, type, pointee, star, i, type, i, pointee, star, i, shape.width);
    wm_buffer_text(ir, "  ret void\n}\n");
}

void wm_clang_widen_copies(wm_span ir, wm_buffer *widened)
{
    bool is_defined[WIDEST_PIECE + 1][MOST_PIECES + 1] = {{false}};
    wm_buffer functions = {0};
    for (wm_span line; wm_span_split(&ir, "\n", &line);) {
        wm_span call = line;
        const bool is_typed = wm_span_skip(&call, "  call void @llvm.memcpy.p0i8.p0i8.i64");
        copy shape;
        if ((is_typed || wm_span_skip(&call, "  call void @llvm.memcpy.p0.p0.i64")) &&
            read_copy(call, &shape)) {
            if (!is_defined[shape.width][shape.pieces])
                define_copy(shape, is_typed, &functions);
            is_defined[shape.width][shape.pieces] = true;
            wm_buffer_printf(widened, "  call void @warpmem.copy.%u.%u", shape.width, shape.pieces);
            line = call;
        }
        wm_buffer_add(widened, line.start, line.length);
        wm_buffer_text(widened, "\n");
    }
    wm_buffer_text(widened, wm_buffer_view(&functions));
    widened->failed |= functions.failed;
    wm_buffer_free(&functions);
}
