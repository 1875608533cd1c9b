#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gen/launch/expression.h"

typedef struct {
    wm_span whole, rest;
    wm_expression_store *store;
    uint32_t nesting;
    wm_error *err;
} parser;

typedef const wm_expression *node;

bool wm_expression_split(wm_span *rest, char separator, wm_span *piece)
{
    if (!rest->start)
        return false;
    size_t length = 0;
    for (size_t depth = 0, questions = 0; length < rest->length; length++) {
        const char c = rest->start[length];
        if (strchr("([{", c))
            depth++;
        else if (depth)
            depth -= strchr(")]}", c) != NULL;
        else if (c == '?')
            questions++;
        else if (c == ':' && questions)
            questions--;
        else if (c == separator)
            break;
    }
    *piece = wm_span_trim((wm_span){rest->start, length});
    *rest = length < rest->length ? (wm_span){rest->start + length + 1, rest->length - length - 1}
                                  : (wm_span){0};
    return true;
}

static bool take(parser *p, const char *symbol)
{
    p->rest = wm_span_trim(p->rest);
    return wm_span_skip(&p->rest, symbol);
}

static wm_status fail_expecting(const parser *p, const char *what)
{
    if (!p->rest.length)
        return wm_fail(p->err, WM_ERR_USAGE, "'%.*s' ends where %s should be",
                       WM_SPAN_ARGS(p->whole), what);
    const bool groups_digits = p->rest.length > 1 && p->rest.start > p->whole.start &&
                               wm_is_digit(p->rest.start[-1]) && p->rest.start[0] == ',' &&
                               wm_is_digit(p->rest.start[1]);
    return wm_fail(p->err, WM_ERR_USAGE, "'%.*s' has '%.*s' where %s should be%s",
                   WM_SPAN_ARGS(p->whole), WM_SPAN_ARGS(p->rest), what,
                   groups_digits ? "; write one number, without commas" : "");
}

static wm_status expect(parser *p, const char *symbol, const char *what)
{
    return take(p, symbol) ? WM_OK : fail_expecting(p, what);
}

static wm_status fail_too_deep(const parser *p)
{
    return wm_fail(p->err, WM_ERR_USAGE, "'%.*s...' is more than %d operations deep",
                   WM_SPAN_ARGS(p->whole), WM_EXPRESSION_DEPTH);
}

static wm_status make(parser *p, wm_expression made, node *out)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(made.in) && made.in[i]; i++) {
        made.depth = WM_MAX(made.depth, made.in[i]->depth + 1);
        made.has_names |= made.in[i]->has_names;
    }
    if (made.depth > WM_EXPRESSION_DEPTH)
        return fail_too_deep(p);
    *out = wm_arena_copy(&p->store->arena, &made, 1, sizeof made);
    return *out ? WM_OK : wm_fail_memory(p->err);
}

static wm_status make_number(parser *p, wm_number number, node *out)
{
    return make(p, (wm_expression){.kind = WM_EXPRESSION_NUMBER, .number = number}, out);
}

/* As in C, a number runs on through letters, points and an exponent's sign. */
static wm_span take_word(parser *p)
{
    const char *text = p->rest.start;
    const bool is_number = !wm_identifier_length(p->rest);
    const bool is_hex = p->rest.length > 1 && strchr("xX", text[1]);
    size_t length = 0;
    while (length < p->rest.length &&
           (wm_is_name_character(text[length]) || text[length] == '.' ||
            (is_number && !is_hex && length && strchr("eE", text[length - 1]) &&
             strchr("+-", text[length]))))
        length++;
    p->rest = (wm_span){text + length, p->rest.length - length};
    return (wm_span){text, length};
}

static wm_span without_suffix(wm_span word, const char *letters)
{
    while (word.length && strchr(letters, word.start[word.length - 1]))
        word.length--;
    return word;
}

static wm_status parse_number(parser *p, wm_span word, node *out)
{
    wm_number number = {0};
    const wm_span digits = without_suffix(word, "uUlL");
    uint64_t unsigned_value = 0;
    if (wm_parse_signed(digits, &number.whole)) {
        if (digits.length > 1 && digits.start[0] == '0' && wm_is_digit(digits.start[1]))
            return wm_fail(p->err, WM_ERR_USAGE,
                           "'%.*s' starts with 0; write numbers without leading zeros or commas",
                           WM_SPAN_ARGS(word));
    } else if (wm_parse_unsigned(digits, &unsigned_value) ||
               !without_suffix(digits, "0123456789").length) {
        return wm_fail(p->err, WM_ERR_USAGE, "'%.*s' does not fit 64 bits", WM_SPAN_ARGS(word));
    } else if (wm_parse_real(without_suffix(word, "fF"), &number.real)) {
        number.is_real = true;
    } else {
        return wm_fail(p->err, WM_ERR_USAGE, "'%.*s' is not a number", WM_SPAN_ARGS(word));
    }
    return make_number(p, number, out);
}

static wm_status parse_choice(parser *p, node *out);

/* call = function "(" choice "," choice ")" */
static wm_status parse_call(parser *p, wm_span name, node *out)
{
    static const struct {
        const char *name;
        wm_expression_kind kind;
    } functions[] = {{"min", WM_EXPRESSION_MIN},
                     {"max", WM_EXPRESSION_MAX},
                     {"cdiv", WM_EXPRESSION_DIVIDE_UP},
                     {"ceil_div", WM_EXPRESSION_DIVIDE_UP},
                     {"triton.cdiv", WM_EXPRESSION_DIVIDE_UP}};
    for (size_t i = 0; i < WM_ARRAY_LEN(functions); i++) {
        if (!wm_span_is(name, functions[i].name))
            continue;
        wm_expression call = {.kind = functions[i].kind};
        WM_TRY(parse_choice(p, &call.in[0]));
        WM_TRY(expect(p, ",", "a comma"));
        WM_TRY(parse_choice(p, &call.in[1]));
        WM_TRY(expect(p, ")", "')'"));
        return make(p, call, out);
    }
    return wm_fail(p->err, WM_ERR_USAGE,
                   "there is no function '%.*s'; there are min, max, cdiv and ceil_div",
                   WM_SPAN_ARGS(name));
}

static wm_status parse_name(parser *p, wm_span word, node *out)
{
    static const struct {
        const char *name;
        wm_number value;
    } constants[] = {{"true", {.whole = 1}},
                     {"false", {.whole = 0}},
                     {"inf", {.is_real = true, .real = INFINITY}},
                     {"nan", {.is_real = true, .real = NAN}}};
    for (size_t i = 0; i < WM_ARRAY_LEN(constants); i++)
        if (wm_span_is(word, constants[i].name))
            return make_number(p, constants[i].value, out);
    const char *name = wm_arena_text(&p->store->arena, word.start, word.length);
    if (!name || !WM_PUSH(p->store->names, name))
        return wm_fail_memory(p->err);
    return make(p, (wm_expression){.kind = WM_EXPRESSION_NAME, .has_names = true, .name = name},
                out);
}

/* primary = "(" choice ")" | number | call | name */
static wm_status parse_primary(parser *p, node *out)
{
    if (take(p, "(")) {
        WM_TRY(parse_choice(p, out));
        return expect(p, ")", "')'");
    }
    const wm_span word = take_word(p);
    if (!word.length)
        return fail_expecting(p, "a number or a name");
    if (!wm_identifier_length(word))
        return parse_number(p, word, out);
    return take(p, "(") ? parse_call(p, word, out) : parse_name(p, word, out);
}

/* unary = ("+" | "-" | "~" | "!") unary | primary. Each is a binary operation with a constant. */
static wm_status parse_unary(parser *p, node *out)
{
    static const struct {
        const char *symbol;
        wm_expression_kind kind;
        int64_t other;
    } operators[] = {{"+", WM_EXPRESSION_MULTIPLY, 1},
                     {"-", WM_EXPRESSION_MULTIPLY, -1},
                     {"~", WM_EXPRESSION_XOR, -1},
                     {"!", WM_EXPRESSION_EQUAL, 0}};
    if (p->nesting++ > WM_EXPRESSION_DEPTH)
        return fail_too_deep(p);
    size_t at = 0;
    while (at < WM_ARRAY_LEN(operators) && !take(p, operators[at].symbol))
        at++;
    if (at == WM_ARRAY_LEN(operators)) {
        WM_TRY(parse_primary(p, out));
    } else {
        wm_expression operation = {.kind = operators[at].kind};
        WM_TRY(parse_unary(p, &operation.in[0]));
        WM_TRY(make_number(p, (wm_number){.whole = operators[at].other}, &operation.in[1]));
        WM_TRY(make(p, operation, out));
    }
    p->nesting--;
    return WM_OK;
}

static bool looks_like_power(node base)
{
    return base->kind == WM_EXPRESSION_NUMBER &&
           (base->number.whole == 2 || base->number.whole == 10);
}

/* binary = unary (operator binary)*, of operators that bind at least as tightly as `least` */
static wm_status parse_binary(parser *p, uint32_t least, node *out)
{
#define AS_OPERATOR(id, symbol, precedence) {symbol, precedence},
    static const struct {
        const char *symbol;
        uint32_t precedence;
    } operators[] = {WM_BINARY_OPERATORS(AS_OPERATOR)};
    WM_TRY(parse_unary(p, out));
    for (;;) {
        const wm_span before = p->rest;
        uint32_t at = 0;
        while (at < WM_ARRAY_LEN(operators) && !take(p, operators[at].symbol))
            at++;
        if (at == WM_ARRAY_LEN(operators) || operators[at].precedence < least) {
            p->rest = before;
            return WM_OK;
        }
        wm_expression operation = {.kind = (wm_expression_kind)at, .in = {*out}};
        WM_TRY(parse_binary(p, operators[at].precedence + 1, &operation.in[1]));
        if (operation.kind == WM_EXPRESSION_XOR && looks_like_power(operation.in[0]))
            return wm_fail(p->err, WM_ERR_USAGE,
                           "^ is C's exclusive or; for a power of two write 1<<N");
        WM_TRY(make(p, operation, out));
    }
}

/* choice = binary ("?" choice ":" choice)? */
static wm_status parse_choice(parser *p, node *out)
{
    WM_TRY(parse_binary(p, 0, out));
    if (!take(p, "?"))
        return WM_OK;
    wm_expression choice = {.kind = WM_EXPRESSION_CHOICE, .in = {*out}};
    p->nesting++;
    WM_TRY(parse_choice(p, &choice.in[1]));
    WM_TRY(expect(p, ":", "':'"));
    WM_TRY(parse_choice(p, &choice.in[2]));
    p->nesting--;
    return make(p, choice, out);
}

wm_status wm_expression_parse(wm_span text, wm_expression_store *store,
                              const wm_expression **expression, wm_error *err)
{
    text = wm_span_trim(text);
    parser p = {text, text, store, 0, err};
    WM_TRY(parse_choice(&p, expression));
    return p.rest.length ? fail_expecting(&p, "an operator or the end") : WM_OK;
}

bool wm_expression_store_mentions(const wm_expression_store *store, const char *name)
{
    for (size_t i = 0; i < store->names.count; i++)
        if (strcmp(store->names.items[i], name) == 0)
            return true;
    return false;
}

void wm_expression_store_free(wm_expression_store *store)
{
    free(store->names.items);
    wm_arena_free(&store->arena);
}
