/* Literals and constant expressions, which are C's in 64 bits. */
#include "gen/ir/arithmetic.h"
#include "gen/launch/expression.h"
#include "gen/ptx/parse/parser.h"

typedef struct {
    wm_ptx_operand_kind kind;
    uint64_t bits;
    bool is_unsigned;
} constant;

static constant integer(uint64_t bits, bool is_unsigned)
{
    return (constant){WM_PTX_INTEGER, bits, is_unsigned};
}

static constant real(double value)
{
    constant made = {.kind = WM_PTX_DOUBLE};
    memcpy(&made.bits, &value, sizeof value);
    return made;
}

static double real_of(constant value)
{
    if (value.kind == WM_PTX_INTEGER)
        return value.is_unsigned ? (double)value.bits : (double)(int64_t)value.bits;
    return wm_real_from_bits(value.kind == WM_PTX_SINGLE ? WM_F32 : WM_F64, value.bits);
}

static bool parse_digits(wm_span digits, uint32_t base, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        const char c = digits.start[i];
        const uint32_t digit = (uint32_t)(c <= '9' ? c - '0' : (c | ' ') - 'a' + 10);
        if (digit >= base || __builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            return false;
    }
    return digits.length != 0;
}

static bool parse_literal(wm_span text, constant *value)
{
    const bool is_single = wm_span_skip(&text, "0f");
    if (is_single || wm_span_skip(&text, "0d")) {
        *value = (constant){.kind = is_single ? WM_PTX_SINGLE : WM_PTX_DOUBLE};
        return text.length == (is_single ? 8 : 16) && parse_digits(text, 16, &value->bits);
    }
    const bool is_hex = wm_span_skip(&text, "0x");
    if (!is_hex && (memchr(text.start, '.', text.length) || memchr(text.start, 'e', text.length) ||
                    memchr(text.start, 'E', text.length))) {
        double number = 0;
        const bool parsed = wm_parse_real(text, &number);
        *value = real(number);
        return parsed;
    }
    const uint32_t base = is_hex ? 16 : wm_span_skip(&text, "0b") ? 2 : *text.start == '0' ? 8 : 10;
    const bool has_suffix = text.length && text.start[text.length - 1] == 'U';
    uint64_t bits = 0;
    text.length -= has_suffix;
    const bool parsed = parse_digits(text, base, &bits);
    *value = integer(bits, has_suffix || bits > INT64_MAX);
    return parsed;
}

static constant read_literal(wm_ptx_parser *p, const char *what)
{
    constant value = integer(0, false);
    if (p->token.kind != WM_PTX_TOKEN_NUMBER)
        wm_ptx_expected(p, what);
    else if (!parse_literal(p->token.text, &value))
        wm_ptx_expected(p, "a number of up to 64 bits, such as 12, 0xC, 1.5 or 0f3FC00000");
    wm_ptx_advance(p);
    return value;
}

static constant need_integer(wm_ptx_parser *p, constant value)
{
    if (value.kind != WM_PTX_INTEGER)
        wm_ptx_reject(p, p->last_line, "expected an integer, found a floating-point number");
    return value;
}

static constant read_conditional(wm_ptx_parser *p);
static constant read_unary(wm_ptx_parser *p);

/* After "(": ".s64" ")" unary | ".u64" ")" unary | conditional ")" */
static constant read_parenthesized(wm_ptx_parser *p)
{
    const bool to_unsigned = wm_ptx_accept(p, ".u64");
    if (to_unsigned || wm_ptx_accept(p, ".s64")) {
        wm_ptx_expect(p, ")");
        return integer(need_integer(p, read_unary(p)).bits, to_unsigned);
    }
    const constant value = read_conditional(p);
    wm_ptx_expect(p, ")");
    return value;
}

static constant negate(constant value)
{
    if (value.kind == WM_PTX_INTEGER)
        value.bits = 0 - value.bits;
    else
        value.bits ^= UINT64_C(1) << (value.kind == WM_PTX_SINGLE ? 31 : 63);
    return value;
}

/* unary: ("+" | "-" | "!" | "~") unary | "(" parenthesized | "WARP_SZ" | NUMBER */
static constant read_unary(wm_ptx_parser *p)
{
    constant value = integer(0, false);
    if (!wm_ptx_nest(p))
        return value;
    if (wm_ptx_accept(p, "+"))
        value = read_unary(p);
    else if (wm_ptx_accept(p, "-"))
        value = negate(read_unary(p));
    else if (wm_ptx_accept(p, "!"))
        value = integer(!need_integer(p, read_unary(p)).bits, false);
    else if (wm_ptx_accept(p, "~"))
        value = integer(~need_integer(p, read_unary(p)).bits, true);
    else if (wm_ptx_accept(p, "("))
        value = read_parenthesized(p);
    else if (wm_ptx_accept(p, "WARP_SZ"))
        value = integer(32, false);
    else
        value = read_literal(p, "a number");
    p->nesting--;
    return value;
}

#define AS_ID(id, symbol, precedence) id,
#define AS_ROW(id, symbol, precedence) {symbol, precedence},
typedef enum { WM_BINARY_OPERATORS(AS_ID) NO_OPERATOR } operation;
static const struct {
    const char *text;
    uint32_t precedence;
} operators[] = {WM_BINARY_OPERATORS(AS_ROW){"", 0}};

static constant compare(operation op, int32_t order)
{
    const bool holds = order < 0   ? op == UNEQUAL || op == LESS || op == AT_MOST
                       : order > 0 ? op == UNEQUAL || op == GREATER || op == AT_LEAST
                                   : op == EQUAL || op == AT_MOST || op == AT_LEAST;
    return integer(holds, false);
}

static constant divide(wm_ptx_parser *p, operation op, uint64_t a, uint64_t b, bool is_unsigned)
{
    if (!b) {
        wm_ptx_reject(p, p->last_line, "this constant is divided by zero");
        return integer(0, false);
    }
    if (op == REMAINDER) /* PTX takes both sides as unsigned */
        return integer(a % b, true);
    if (is_unsigned)
        return integer(a / b, true);
    return integer(b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b), false);
}

static constant apply_to_integers(wm_ptx_parser *p, operation op, constant left, constant right)
{
    const uint64_t a = need_integer(p, left).bits;
    const uint64_t b = need_integer(p, right).bits;
    const bool is_unsigned = left.is_unsigned || right.is_unsigned;
    const uint64_t sign = left.is_unsigned || (int64_t)a >= 0 ? 0 : UINT64_MAX;
    switch (op) {
    case EITHER:
        return integer(a || b, false);
    case BOTH:
        return integer(a && b, false);
    case OR:
        return integer(a | b, is_unsigned);
    case XOR:
        return integer(a ^ b, is_unsigned);
    case AND:
        return integer(a & b, is_unsigned);
    case SHIFT_LEFT:
        return integer(b < 64 ? a << b : 0, left.is_unsigned);
    case SHIFT_RIGHT:
        return integer((b < 64 ? (a ^ sign) >> b : 0) ^ sign, left.is_unsigned);
    case ADD:
        return integer(a + b, is_unsigned);
    case SUBTRACT:
        return integer(a - b, is_unsigned);
    case MULTIPLY:
        return integer(a * b, is_unsigned);
    case DIVIDE:
    case REMAINDER:
        return divide(p, op, a, b, is_unsigned);
    default:
        return compare(op, is_unsigned ? WM_COMPARE(a, b) : WM_COMPARE((int64_t)a, (int64_t)b));
    }
}

static constant apply(wm_ptx_parser *p, operation op, constant left, constant right)
{
    if (left.kind != WM_PTX_INTEGER || right.kind != WM_PTX_INTEGER) {
        const double a = real_of(left);
        const double b = real_of(right);
        if ((op >= EQUAL && op <= AT_LEAST) || op == LESS || op == GREATER)
            return compare(op, WM_COMPARE(a, b));
        if (op >= ADD && op <= DIVIDE)
            return real(op == ADD        ? a + b
                        : op == SUBTRACT ? a - b
                        : op == MULTIPLY ? a * b
                                         : a / b);
    }
    return apply_to_integers(p, op, left, right);
}

/* binary: unary (OPERATOR unary)*, as far as operators bind tighter than `looser` */
static constant read_binary(wm_ptx_parser *p, uint32_t looser)
{
    constant value = read_unary(p);
    for (;;) {
        operation op = EITHER;
        while (op < NO_OPERATOR && !wm_ptx_at(p, operators[op].text))
            op++;
        if (operators[op].precedence <= looser)
            return value;
        wm_ptx_advance(p);
        value = apply(p, op, value, read_binary(p, operators[op].precedence));
    }
}

/* conditional: binary ("?" conditional ":" conditional)? */
static constant read_conditional(wm_ptx_parser *p)
{
    const constant value = read_binary(p, 0);
    if (!wm_ptx_accept(p, "?") || !wm_ptx_nest(p))
        return value;
    const constant first = read_conditional(p);
    wm_ptx_expect(p, ":");
    const constant second = read_conditional(p);
    p->nesting--;
    return need_integer(p, value).bits ? first : second;
}

wm_ptx_operand wm_ptx_read_constant(wm_ptx_parser *p)
{
    const constant value = read_conditional(p);
    return (wm_ptx_operand){.kind = value.kind, .bits = value.bits};
}

double wm_ptx_constant_real(wm_ptx_operand literal)
{
    return real_of((constant){literal.kind, literal.bits, false});
}

uint64_t wm_ptx_read_integer(wm_ptx_parser *p)
{
    return need_integer(p, read_conditional(p)).bits;
}

uint64_t wm_ptx_read_offset(wm_ptx_parser *p)
{
    return wm_ptx_at(p, "+") || wm_ptx_at(p, "-") ? wm_ptx_read_integer(p) : 0;
}

uint64_t wm_ptx_read_count(wm_ptx_parser *p, const char *what, uint64_t most)
{
    const wm_ptx_token token = p->token;
    const uint64_t value = need_integer(p, read_literal(p, what)).bits;
    if (value > most)
        wm_ptx_reject(p, token.line, "expected %s of at most %llu, found %.*s", what,
                      (unsigned long long)most, WM_SPAN_ARGS(token.text));
    return p->failed ? 0 : value;
}
