/* The types that have a built-in name, and the making of other types. */
#include "gen/pattern/parse/parser.h"

enum { MAX_TYPE_DEPTH = 256, WIDEST_ALIGNMENT = 16 };

/* Where `has_vectors`, the name with 1 to 4 after it is a vector. */
static const struct {
    const char *name;
    wm_basic basic;
    bool has_vectors;
} names[] = {
    {"void", WM_C_VOID, false},
    {"bool", WM_C_BOOL, false},
    {"char", WM_C_CHAR, true},
    {"uchar", WM_C_UCHAR, true},
    {"short", WM_C_SHORT, true},
    {"ushort", WM_C_USHORT, true},
    {"int", WM_C_INT, true},
    {"uint", WM_C_UINT, true},
    {"long", WM_C_LONG, true},
    {"ulong", WM_C_ULONG, true},
    {"longlong", WM_C_LONG, true},
    {"ulonglong", WM_C_ULONG, true},
    {"float", WM_C_FLOAT, true},
    {"double", WM_C_DOUBLE, true},
    {"half", WM_C_HALF, true},
    {"__half", WM_C_HALF, true},
    {"bfloat16", WM_C_BFLOAT16, true},
    {"nv_bfloat16", WM_C_BFLOAT16, true},
    {"__nv_bfloat16", WM_C_BFLOAT16, true},
    {"int8_t", WM_C_CHAR, false},
    {"uint8_t", WM_C_UCHAR, false},
    {"int16_t", WM_C_SHORT, false},
    {"uint16_t", WM_C_USHORT, false},
    {"int32_t", WM_C_INT, false},
    {"uint32_t", WM_C_UINT, false},
    {"int64_t", WM_C_LONG, false},
    {"uint64_t", WM_C_ULONG, false},
    {"size_t", WM_C_ULONG, false},
    {"ptrdiff_t", WM_C_LONG, false},
};

const wm_ctype *wm_add_compound_type(wm_parser *p, wm_position position, wm_ctype type)
{
    if (type.kind == WM_TYPE_ARRAY) {
        type.traits = type.element->traits;
        type.traits |= type.extent ? type.extent->traits & WM_USES_LAUNCH : WM_USES_PARAM;
        type.depth = WM_MAX(type.element->depth, type.extent ? type.extent->depth : 0);
    }
    for (uint32_t i = 0; i < type.member_count; i++) {
        type.traits |= type.members[i].type->traits;
        type.depth = WM_MAX(type.depth, type.members[i].type->depth);
    }
    wm_check_count(p, position, ++type.depth, MAX_TYPE_DEPTH, "levels in one type and its sizes");
    type.position = position;
    type.number = p->pattern->type_count++;
    wm_ctype *added = WM_NEW(p, wm_ctype);
    *added = type;
    return added;
}

const wm_ctype *wm_pointer_type(wm_parser *p, const wm_ctype *element, wm_symbol *array,
                                bool is_volatile)
{
    wm_ctype *type = WM_NEW(p, wm_ctype);
    *type = (wm_ctype){.kind = WM_TYPE_POINTER,
                       .name = "pointer",
                       .held_as = WM_S64,
                       .bytes = sizeof(uint64_t),
                       .element = element,
                       .array = array,
                       .is_volatile = is_volatile};
    return type;
}

const wm_ctype *wm_vector_type(wm_parser *p, wm_basic basic, uint32_t count)
{
    static const char *const member_names[] = {"x", "y", "z", "w"};
    const wm_ctype **known = &p->vectors[basic][count - 1];
    if (*known)
        return *known;
    const wm_ctype *element = wm_basic_type(basic);
    wm_member *members = wm_parser_alloc(p, count, sizeof *members);
    for (uint32_t i = 0; i < count; i++)
        members[i] = (wm_member){member_names[i], element};
    /* CUDA aligns a vector to its size, except that one of three is like a plain struct. */
    const uint32_t alignment = count == 3 ? 0 : WM_MIN(count * element->bytes, WIDEST_ALIGNMENT);
    size_t stem = 0;
    while (names[stem].basic != basic)
        stem++;
    const char *name =
        wm_need(&p->reporter, wm_arena_printf(&p->pattern->arena, "%s%u", names[stem].name, count));
    *known = wm_add_compound_type(p, p->token.position,
                                  (wm_ctype){.kind = WM_TYPE_VECTOR,
                                             .name = name,
                                             .element = element,
                                             .members = members,
                                             .member_count = count,
                                             .alignment = alignment});
    return *known;
}

const wm_ctype *wm_named_type(wm_parser *p, const wm_token *name)
{
    if (name->kind != WM_TOKEN_WORD || name->text.length == 0)
        return NULL;
    const wm_symbol *symbol = wm_lookup(p, name);
    if (symbol)
        return symbol->kind == WM_SYMBOL_TYPE ? symbol->type : NULL;
    wm_token stem = *name;
    const char last = stem.text.start[--stem.text.length];
    for (size_t i = 0; i < WM_ARRAY_LEN(names); i++) {
        if (wm_token_is(name, names[i].name))
            return wm_basic_type(names[i].basic);
        if (names[i].has_vectors && last >= '1' && last <= '4' && wm_token_is(&stem, names[i].name))
            return wm_vector_type(p, names[i].basic, (uint32_t)(last - '0'));
    }
    return NULL;
}

void wm_suggest_types(const wm_parser *p, wm_suggestion *suggestion)
{
    static const char *const common[] = {"unsigned", "float2",  "float4",
                                         "int4",     "double2", "half2"};
    wm_suggest_symbols(p, suggestion, true);
    for (size_t i = 0; i < WM_ARRAY_LEN(names); i++)
        wm_suggestion_consider(suggestion, names[i].name);
    for (size_t i = 0; i < WM_ARRAY_LEN(common); i++)
        wm_suggestion_consider(suggestion, common[i]);
}
