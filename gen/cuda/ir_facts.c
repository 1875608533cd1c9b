#include "gen/cuda/ir_facts.h"

#include <stdlib.h>
#include <string.h>

#include "gen/cuda/tokens.h"

bool wm_clang_number_after(wm_span text, const char *before, uint64_t *number)
{
    const char *end = text.start + text.length;
    for (const char *at = text.start;
         (at = memmem(at, (size_t)(end - at), before, strlen(before)));) {
        at += strlen(before);
        wm_span rest = {at, (size_t)(end - at)};
        if (wm_parse_unsigned(wm_cuda_next_token(&rest), number))
            return true;
    }
    return false;
}

static bool holds(const wm_clang_numbers *set, wm_span text, const char *before)
{
    uint64_t number;
    return wm_clang_number_after(text, before, &number) && number < set->count &&
           set->items[number];
}

/* Adds the number that the line defines, which follows `sign`. */
static void add(wm_clang_facts *facts, wm_clang_numbers *set, wm_span line, const char *sign)
{
    uint64_t number;
    if (!wm_clang_number_after(line, sign, &number))
        return;
    while (set->count <= number && !facts->failed)
        facts->failed = !WM_PUSH(*set, false);
    if (!facts->failed)
        set->items[number] = true;
}

/* !12 = !{!9, i64 16, !"_ZTS6float4", ... */
static bool names_vector(wm_span line)
{
    static const char *const elements[] = {"char",  "uchar",  "short",  "ushort",       "int",
                                           "uint",  "long",   "ulong",  "longlong",     "ulonglong",
                                           "float", "double", "__half", "__nv_bfloat16"};
    wm_span before, name;
    if (!wm_span_split(&line, "\"", &before) || !wm_span_split(&line, "\"", &name) ||
        !wm_span_skip(&name, "_ZTS") || !line.length || name.length < 3)
        return false;
    const size_t digits = strspn(name.start, "0123456789");
    if (digits == name.length || !strchr("24", name.start[name.length - 1]))
        return false;
    for (size_t i = 0; i < WM_ARRAY_LEN(elements); i++)
        if (wm_cuda_token_is((wm_span){name.start + digits, name.length - digits - 1}, elements[i]))
            return true;
    return false;
}

/* A copy's tag names its type second:  !11 = !{!12, !12, i64 0, i64 16} */
void wm_clang_read_types(wm_clang_facts *facts, wm_span ir)
{
    wm_span line, rest = ir;
    while (wm_span_split(&rest, "\n", &line))
        if (line.length && line.start[0] == '!' && names_vector(line))
            add(facts, &facts->vectors, line, "!");
    for (rest = ir; wm_span_split(&rest, "\n", &line);)
        if (line.length && line.start[0] == '!' && !wm_span_contains(line, "\"") &&
            holds(&facts->vectors, line, ", !"))
            add(facts, &facts->vectors, line, "!");
}

void wm_clang_read_line(wm_clang_facts *facts, wm_span line)
{
    wm_span operation = line, result;
    if (wm_span_skip(&line, "define "))
        facts->privates.count = 0;
    if (!wm_span_skip(&operation, "  %") || !wm_span_split(&operation, "=", &result))
        return;
    const bool is_derived =
        wm_span_skip(&operation, " bitcast ") || wm_span_skip(&operation, " getelementptr ");
    if (is_derived ? wm_clang_is_private(facts, operation) : wm_span_skip(&operation, " alloca "))
        add(facts, &facts->privates, line, "%");
}

void wm_clang_facts_free(wm_clang_facts *facts)
{
    free(facts->vectors.items);
    free(facts->privates.items);
}

bool wm_clang_copies_vector(const wm_clang_facts *facts, wm_span call)
{
    return holds(&facts->vectors, call, "!tbaa !");
}

/* The first value that an address computation names is its base; any others are integers. */
bool wm_clang_is_private(const wm_clang_facts *facts, wm_span operand)
{
    return holds(&facts->privates, operand, "%");
}
