#include "gen/ptx/signature/declarator.h"

#include "gen/ptx/signature/tokens.h"

static const char ignored[] =
    "__restrict__ __restrict restrict __grid_constant__ volatile register "
    "mutable struct class enum union typename";
static const char built_in[] =
    "unsigned signed char short int long float double bool void __int128";

static wm_ptx_type named_scalar(const wm_scanner *s)
{
    static const struct {
        const char *names;
        wm_ptx_type type;
    } types[] = {
        {"char int8_t", WM_PTX_S8},
        {"bool uint8_t uchar", WM_PTX_U8},
        {"short int16_t", WM_PTX_S16},
        {"uint16_t ushort", WM_PTX_U16},
        {"int signed int32_t", WM_PTX_S32},
        {"unsigned uint32_t uint", WM_PTX_U32},
        {"long int64_t ptrdiff_t ssize_t intptr_t", WM_PTX_S64},
        {"uint64_t size_t ulong uintptr_t cudaTextureObject_t cudaSurfaceObject_t", WM_PTX_U64},
        {"half __half", WM_PTX_F16},
        {"nv_bfloat16 __nv_bfloat16", WM_PTX_BF16},
        {"float", WM_PTX_F32},
        {"double", WM_PTX_F64},
    };
    for (size_t i = 0; i < WM_ARRAY_LEN(types); i++)
        if (wm_scan_at_any(s, types[i].names))
            return types[i].type;
    return WM_PTX_NO_TYPE;
}

/* Attributes, and words that say nothing about what a value is. */
static void skip_noise(wm_scanner *s)
{
    for (;;) {
        const bool is_attribute =
            wm_scan_at(s, "[") && s->token.start + 1 < s->end && s->token.start[1] == '[';
        if (wm_scan_accept(s, "__attribute__") || is_attribute || wm_scan_at_any(s, ignored))
            wm_scan_group(s);
        else
            return;
    }
}

static bool at_end(wm_scanner *s)
{
    skip_noise(s);
    return wm_scan_done(s) || wm_scan_at(s, "=");
}

/* specifiers: (BUILT_IN+ | NAME ARGUMENTS? ("::" NAME ARGUMENTS?)*), with const anywhere */
static void read_specifiers(wm_scanner *s, wm_declarator *declared)
{
    bool is_unsigned = false;
    bool wants_name = true;
    for (; !at_end(s); wm_scan_group(s)) {
        if (wm_scan_at_any(s, built_in) && !declared->base.length) {
            is_unsigned |= wm_scan_at(s, "unsigned");
            if (!wm_scan_at_any(s, "int unsigned signed") || wants_name)
                declared->scalar = named_scalar(s);
            wants_name = false;
        } else if (wm_scan_at(s, "::")) {
            wants_name = true;
        } else if (wm_scan_at_name(s) && wants_name && !wm_scan_at(s, "const")) {
            declared->base = s->token;
            declared->scalar = named_scalar(s);
            declared->is_texture = wm_scan_at(s, "cudaTextureObject_t");
            wants_name = false;
        } else if (!wm_scan_at_any(s, "const <") && !(wants_name && wm_scan_at(s, "("))) {
            break;
        }
    }
    if (is_unsigned && wm_ptx_type_is_signed(declared->scalar))
        declared->scalar = (wm_ptx_type)(declared->scalar - WM_PTX_S8 + WM_PTX_U8);
}

/* The name is the last word, since macros that stand for __restrict__ come before it. A pointer to
 * a function or an array has it in the first parentheses. */
static wm_declarator read_rest(wm_scanner s, wm_declarator declared)
{
    for (bool is_inside = false; !at_end(&s);) {
        if (wm_scan_at(&s, "(") && !is_inside) {
            s = wm_scan(wm_scan_group(&s), false);
            is_inside = declared.is_pointer = true;
            continue;
        }
        const wm_scanner first = s;
        wm_scan_group(&s);
        declared.is_pointer |= wm_scan_at_any(&first, "* &");
        if (wm_scan_at_name(&first) && !wm_scan_at(&first, "const"))
            declared.name = first.token;
        if (wm_scan_at(&first, "[") && !declared.extents.start)
            declared.extents.start = first.token.start;
        if (wm_scan_at(&first, "["))
            declared.extents.length = (size_t)(s.token.start - declared.extents.start);
    }
    return declared;
}

wm_declarator wm_declarator_read(wm_span text)
{
    wm_declarator declared = {0};
    wm_scanner s = wm_scan(text, false);
    read_specifiers(&s, &declared);
    return read_rest(s, declared);
}

wm_declarator wm_declarator_read_next(const wm_declarator *first, wm_span text)
{
    const wm_declarator specified = {
        .base = first->base, .scalar = first->scalar, .is_texture = first->is_texture};
    return read_rest(wm_scan(text, false), specified);
}

static void add_token(wm_buffer *type, size_t start, const wm_scanner *s)
{
    const int32_t last = type->length > start ? type->bytes[type->length - 1] : '(';
    if (last == ',' || (!strchr("(<[:*&-", last) && (!strchr("()<>[]:,-", *s->token.start) ||
                                                     (wm_scan_at(s, "(") && last != ')'))))
        wm_buffer_text(type, " ");
    wm_buffer_add(type, s->token.start, s->token.length);
}

void wm_declarator_spell(wm_span text, wm_buffer *type)
{
    const wm_declarator declared = wm_declarator_read(text);
    const size_t start = type->length;
    wm_scanner s = wm_scan(text, false);
    while (!at_end(&s) && !wm_scan_at_any(&s, "* & const"))
        wm_scan_group(&s);
    if (wm_scan_at(&s, "const") && (declared.is_pointer || declared.extents.length))
        wm_buffer_text(type, "const");
    size_t depth = 0;
    for (s = wm_scan(text, false); !at_end(&s); wm_scan_next(&s)) {
        depth += wm_scan_at_any(&s, "( <");
        depth -= depth && wm_scan_at_any(&s, ") >");
        if (s.token.start != declared.name.start && (depth || !wm_scan_at(&s, "const")))
            add_token(type, start, &s);
    }
}
