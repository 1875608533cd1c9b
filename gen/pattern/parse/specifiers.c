/* The grammar of types. */

#include "gen/pattern/parse/parser.h"

enum { MAX_MEMBERS = 256, MAX_ALIGNMENT = 1024 };

/* X(id, word). The first six combine into an integer type. */
#define SPECIFIER_WORDS(X)      \
    X(CHAR, "char")             \
    X(SHORT, "short")           \
    X(INT, "int")               \
    X(LONG, "long")             \
    X(SIGNED, "signed")         \
    X(UNSIGNED, "unsigned")     \
    X(AUTO, "auto")             \
    X(STRUCT, "struct")         \
    X(TYPEDEF, "typedef")       \
    X(CONST, "const")           \
    X(CONSTEXPR, "constexpr")   \
    X(VOLATILE, "volatile")     \
    X(EXTERN, "extern")         \
    X(STATIC, "static")         \
    X(DEVICE, "__device__")     \
    X(SHARED, "__shared__")     \
    X(CONSTANT, "__constant__") \
    X(ALIGN, "__align__")       \
    X(ALIGNAS, "alignas")

#define AS_ID(id, word) WORD_##id,
#define AS_WORD(id, word) word,
typedef enum { SPECIFIER_WORDS(AS_ID) WORD_COUNT } specifier_word;
static const char *const specifier_words[] = {SPECIFIER_WORDS(AS_WORD)};

/* These name a space only in front of another word. */
static wm_space space_named(const wm_parser *p, const wm_token *token, const wm_token *after)
{
    const size_t space = wm_find_word(token, wm_space_names, WM_SPACE_COUNT);
    return after->kind == WM_TOKEN_WORD && !wm_names_own_type(p, token) ? (wm_space)space
                                                                        : WM_SPACE_COUNT;
}

bool wm_starts_type(wm_parser *p, const wm_token *token, const wm_token *after)
{
    if (wm_token_is(after, "(") && wm_named_type(p, token))
        return false; /* float(x) is a value */
    return wm_find_word(token, specifier_words, WORD_COUNT) < WORD_COUNT ||
           space_named(p, token, after) != WM_SPACE_COUNT || wm_named_type(p, token);
}

/* alignment = ("__align__" | "alignas") "(" number ")", after its first word */
static uint32_t parse_alignment(wm_parser *p)
{
    wm_expect(p, "(");
    const uint64_t bytes = p->token.bits;
    if (p->token.kind != WM_TOKEN_NUMBER || bytes == 0 || bytes > MAX_ALIGNMENT ||
        (bytes & (bytes - 1)))
        wm_expected(p, "an alignment", "Give a power of two up to 1024, as in __align__(16).");
    wm_take(p);
    wm_expect(p, ")");
    return (uint32_t)bytes;
}

/* members = specifiers declarator ("," declarator)* ";" */
static void parse_members(wm_parser *p, wm_ctype *type)
{
    const wm_position start = p->token.position;
    const wm_specifiers specifiers = wm_parse_specifiers(p);
    if (specifiers.space != WM_SPACE_COUNT || specifiers.is_typedef || specifiers.alignment)
        WM_REFUSE(p, start,
                  "a member has only a type and a name\n"
                  "Put a space on the array, and __align__ after the word struct.");
    do {
        const wm_declarator member = wm_parse_declarator(p, &specifiers);
        const wm_position at = member.name.position;
        if (!member.type || member.type->kind == WM_TYPE_POINTER || wm_lacks_size(member.type))
            WM_REFUSE(p, at,
                      "a member must be a number, a vector, a struct or an array with a "
                      "size\nUse size_t in place of a pointer.");
        const uint32_t count = type->member_count++;
        wm_check_count(p, at, count + 1, MAX_MEMBERS, "members in one struct");
        for (uint32_t i = 0; i < count; i++)
            if (wm_token_is(&member.name, type->members[i].name))
                WM_REFUSE(p, at, "there is already a member '%s'\nChoose another name.",
                          type->members[i].name);
        wm_member *members = (wm_member *)type->members;
        if ((count & (count - 1)) == 0) { /* full: room is made for 1, 2, 4, ... */
            members = wm_parser_alloc(p, WM_MAX(2 * count, 1), sizeof *members);
            for (uint32_t i = 0; i < count; i++)
                members[i] = type->members[i];
        }
        members[count] = (wm_member){wm_parser_text(p, member.name.text), member.type};
        type->members = members;
    } while (wm_accept(p, ","));
    wm_expect(p, ";");
}

static const wm_ctype *parse_known_type(wm_parser *p)
{
    const wm_ctype *type = wm_named_type(p, &p->token);
    if (!type && p->token.kind != WM_TOKEN_WORD)
        wm_expected(p, "a type", "Name one, such as float or int.");
    if (!type) {
        wm_suggestion suggestion = {.typed = p->token.text};
        wm_suggest_types(p, &suggestion);
        wm_refuse_unknown(p, &p->token, "type", &suggestion,
                          "Use a type such as float, int or float4, or declare the struct first.");
    }
    wm_take(p);
    return type;
}

/* struct = "struct" (name | alignment? name? "{" members+ "}"), after its first word */
static const wm_ctype *parse_struct(wm_parser *p)
{
    wm_ctype type = {.kind = WM_TYPE_STRUCT, .name = "struct"};
    if (wm_accept(p, "__align__") || wm_accept(p, "alignas"))
        type.alignment = parse_alignment(p);
    else if (!wm_at(p, "{") && !wm_token_is(&p->ahead, "{"))
        return parse_known_type(p);
    const bool is_named = !wm_at(p, "{");
    const wm_token name = is_named ? wm_expect_name(p) : p->token;
    if (is_named)
        type.name = wm_parser_text(p, name.text);
    wm_expect(p, "{");
    wm_nest(p);
    do
        parse_members(p, &type);
    while (!wm_accept(p, "}"));
    wm_unnest(p);
    const wm_ctype *added = wm_add_compound_type(p, name.position, type);
    if (is_named)
        wm_declare(p, &name, WM_SYMBOL_TYPE, added);
    return added;
}

static const wm_ctype *integer_type(wm_parser *p, wm_position position, const uint32_t *seen)
{
    const uint32_t sizes = seen[WORD_CHAR] + seen[WORD_SHORT] + (seen[WORD_LONG] > 0);
    if (sizes > 1 || seen[WORD_LONG] > 2 || seen[WORD_INT] + seen[WORD_CHAR] > 1 ||
        seen[WORD_SIGNED] + seen[WORD_UNSIGNED] > 1)
        WM_REFUSE(p, position, "these words make no type\nWrite one such as `unsigned long long`.");
    const wm_type is_signed = seen[WORD_CHAR]    ? WM_S8
                              : seen[WORD_SHORT] ? WM_S16
                              : seen[WORD_LONG]  ? WM_S64
                                                 : WM_S32;
    return wm_type_held_as(is_signed + seen[WORD_UNSIGNED]);
}

static void set_space(wm_parser *p, wm_specifiers *specifiers, wm_space space)
{
    if (specifiers->space != WM_SPACE_COUNT && specifiers->space != space)
        WM_REFUSE(p, p->previous.position, "an array cannot be both %s and %s\nKeep one of them.",
                  wm_space_names[specifiers->space], wm_space_names[space]);
    specifiers->space = space;
}

/* specifiers = (space | qualifier | alignment | integer-word | struct | type-name | "auto")+ */
wm_specifiers wm_parse_specifiers(wm_parser *p)
{
    const wm_position start = p->token.position;
    wm_specifiers out = {.space = WM_SPACE_COUNT};
    uint32_t seen[WORD_COUNT] = {0};
    bool is_integer = false;
    for (;;) {
        const size_t word = wm_find_word(&p->token, specifier_words, WORD_COUNT);
        const bool has_type = out.type || is_integer || seen[WORD_AUTO];
        const wm_space space = space_named(p, &p->token, &p->ahead);
        if (space != WM_SPACE_COUNT && !(has_type && out.space != WM_SPACE_COUNT)) {
            wm_take(p);
            set_space(p, &out, space);
        } else if (word == WORD_COUNT) {
            if (has_type)
                break;
            out.type = parse_known_type(p);
        } else {
            if (word <= WORD_STRUCT && has_type && !(is_integer && word <= WORD_UNSIGNED))
                wm_expected(p, "a name", "A declaration has one type. Is a ';' missing before?");
            wm_take(p);
            seen[word]++;
            is_integer |= word <= WORD_UNSIGNED;
            if (word == WORD_STRUCT)
                out.type = parse_struct(p);
            else if (word == WORD_SHARED || word == WORD_CONSTANT)
                set_space(p, &out, word == WORD_SHARED ? WM_SPACE_SHARED : WM_SPACE_CONSTANT);
            else if (word >= WORD_ALIGN)
                out.alignment = parse_alignment(p);
        }
    }
    if (is_integer)
        out.type = integer_type(p, start, seen);
    if (seen[WORD_DEVICE] && out.space == WM_SPACE_COUNT)
        out.space = WM_SPACE_GLOBAL;
    out.is_const = seen[WORD_CONST] || seen[WORD_CONSTEXPR];
    out.is_volatile = seen[WORD_VOLATILE];
    out.is_extern = seen[WORD_EXTERN];
    out.is_typedef = seen[WORD_TYPEDEF];
    if ((out.is_extern || (seen[WORD_STATIC] && !out.is_const)) && out.space == WM_SPACE_COUNT)
        WM_REFUSE(p, start, "a static or extern variable needs a space\nAdd global or shared.");
    return out;
}

/* pointer = ("*" ("const" | "__restrict__")*)? */
static wm_declarator parse_pointer(wm_parser *p, const wm_specifiers *specifiers)
{
    wm_declarator out = {.type = specifiers->type, .is_const = specifiers->is_const};
    if (wm_at(p, "&"))
        WM_REFUSE(p, p->token.position, "patterns have no references\nUse a pointer.");
    if (!wm_accept(p, "*"))
        return out;
    if (wm_at(p, "*") || (out.type && out.type->kind == WM_TYPE_POINTER))
        WM_REFUSE(p, p->token.position,
                  "patterns have no pointers to pointers\n"
                  "Use an array with two dimensions.");
    if (out.type)
        out.type = wm_pointer_type(p, out.type, NULL, specifiers->is_volatile);
    out.is_const = false;
    while (wm_accept(p, "const") || wm_accept(p, "__restrict__") || wm_accept(p, "__restrict"))
        out.is_const |= wm_token_is(&p->previous, "const");
    return out;
}

/* extents = ("[" constant? "]")* */
static const wm_ctype *parse_extents(wm_parser *p, const wm_ctype *element)
{
    const wm_position position = p->token.position;
    if (!wm_accept(p, "["))
        return element;
    wm_nest(p);
    wm_ctype type = {.kind = WM_TYPE_ARRAY, .name = "array"};
    if (!wm_at(p, "]"))
        type.extent = wm_parse_constant(p, WM_USES_LAUNCH, "an array's size");
    wm_expect(p, "]");
    type.element = parse_extents(p, element);
    wm_unnest(p);
    if (!type.element || type.element->kind == WM_TYPE_POINTER)
        WM_REFUSE(p, position,
                  "an array holds numbers, vectors or structs\n"
                  "Name its type, and use one more dimension in place of pointers.");
    if (wm_lacks_size(type.element))
        WM_REFUSE(p, position, "only the first size of an array can be left out\nGive the others.");
    return wm_add_compound_type(p, position, type);
}

/* declarator = pointer name extents */
wm_declarator wm_parse_declarator(wm_parser *p, const wm_specifiers *specifiers)
{
    wm_declarator out = parse_pointer(p, specifiers);
    out.name = wm_expect_name(p);
    if (wm_at(p, "("))
        WM_REFUSE(p, out.name.position, WM_NO_FUNCTIONS);
    if (out.type && out.type->kind == WM_TYPE_VOID)
        WM_REFUSE(p, out.name.position, "nothing can have the type void\nUse char for bytes.");
    out.type = parse_extents(p, out.type);
    return out;
}

/* type-name = specifiers pointer */
const wm_ctype *wm_parse_type_name(wm_parser *p)
{
    const wm_position start = p->token.position;
    const wm_specifiers specifiers = wm_parse_specifiers(p);
    if (!specifiers.type || specifiers.is_typedef || specifiers.space != WM_SPACE_COUNT)
        WM_REFUSE(p, start, "only a plain type can stand here\nWrite one such as `float4 *`.");
    return parse_pointer(p, &specifiers).type;
}
