#include "gen/ptx/signature/demangle.h"

#include <stdlib.h>

#include "base/mangled.h"
#include "gen/ptx/signature.h"
#include "gen/ptx/signature/tokens.h"

/* From the C++ runtime, whose header is not C. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

enum { DEMANGLER_OUT_OF_MEMORY = -1, DEEPEST_NAME = 128, LONGEST_EXPANSION = 1 << 24 };

static const char digits[] = "0123456789";

/* A symbol refers back to its earlier types, so its text can double with each one, and the
 * demangler has no limit. This takes each reference for the longest type that has ended. */
static bool may_explode(const char *at)
{
    uint64_t starts[DEEPEST_NAME];
    uint64_t length = 0;
    uint64_t longest = 1;
    uint32_t depth = 0;
    for (const char *end = at + strlen(at); at < end && length <= LONGEST_EXPANSION;
         at++, length++) {
        const size_t index = strspn(at + 1, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        const bool is_literal = *at == 'L' && at[1] >= 'a';
        if ((*at == 'S' || *at == 'T') && at[1 + index] == '_') {
            length += longest;
            at += index + 1;
        } else if (is_literal) {
            at += strcspn(at, "E");
        } else if (strchr(digits, *at)) {
            char *name = NULL;
            const uint64_t letters = strtoull(at, &name, 10);
            at = name + WM_MIN(letters, (uint64_t)(end - name)) - 1;
        } else if (strchr("FIJLNX", *at)) {
            if (depth == DEEPEST_NAME)
                return true;
            starts[depth++] = length;
        } else if (*at == 'E' && depth) {
            depth--;
            longest = WM_MAX(longest, length - starts[depth]);
        }
    }
    return length > LONGEST_EXPANSION;
}

static wm_span span_between(const char *start, const char *end)
{
    return wm_span_trim((wm_span){start, (size_t)(end - start)});
}

/* Whatever comes before the last qualified name, such as "void", is dropped. */
wm_cxx_name wm_cxx_name_split(wm_span text)
{
    wm_cxx_name name = {0};
    bool is_joined = false;
    for (wm_scanner s = wm_scan(text, false); !wm_scan_done(&s);) {
        const wm_scanner first = s;
        wm_scan_group(&s);
        const wm_span whole = span_between(first.token.start, s.token.start);
        if (wm_scan_at_name(&first)) {
            const char *start = is_joined && name.plain.length ? name.qualified.start : whole.start;
            name = (wm_cxx_name){span_between(start, s.token.start), first.token, {0}, {0}};
        } else if (wm_scan_at(&first, "<")) {
            name.arguments = whole;
        } else if (wm_scan_at(&first, "(")) {
            name.parameters = whole;
        }
        is_joined = wm_scan_at(&first, "::");
    }
    return name;
}

/* With separate compilation, nvcc puts a prefix before the names of static things. */
static const char *without_prefix(const char *symbol)
{
    const char *mangled = strncmp(symbol, "__nv_static_", 12) == 0 ? strstr(symbol, "__Z") : NULL;
    return mangled ? mangled + 1 : symbol;
}

bool wm_cxx_name_demangle(const char *symbol, wm_arena *arena, wm_cxx_name *name)
{
    symbol = without_prefix(symbol);
    *name = (wm_cxx_name){.qualified = wm_plain_name(symbol), .plain = wm_plain_name(symbol)};
    if (strncmp(symbol, "_Z", 2) != 0 || may_explode(symbol))
        return true;
    int status = 0;
    char *text = __cxa_demangle(symbol, NULL, NULL, &status);
    if (!text)
        return status != DEMANGLER_OUT_OF_MEMORY;
    const char *kept = wm_arena_string(arena, text);
    free(text);
    const wm_cxx_name split = wm_cxx_name_split(wm_span_of(kept ? kept : ""));
    if (split.plain.length)
        *name = split;
    return kept != NULL;
}

/* _ZZ, a function, E, the variable's length and name, and perhaps _ and a number. */
static wm_span local_name(const char *symbol)
{
    const char *end = symbol + strlen(symbol);
    for (const char *at = strchr(symbol, 'E'); at; at = strchr(at + 1, 'E')) {
        char *name = NULL;
        const uint64_t length = strspn(at + 1, digits) ? strtoull(at + 1, &name, 10) : 0;
        if (length && length <= (size_t)(end - name) &&
            name + length + strspn(name + length, "_$0123456789") == end)
            return (wm_span){name, length};
    }
    return wm_span_of(symbol);
}

const char *wm_ptx_variable_name(const wm_ptx_variable *variable, wm_arena *arena)
{
    const char *symbol = without_prefix(variable->name);
    const wm_span name =
        strncmp(symbol, "_ZZ", 3) == 0 ? local_name(symbol) : wm_plain_name(symbol);
    return wm_arena_text(arena, name.start, name.length);
}
