#include <inttypes.h>
#include <string.h>

#include "gen/launch/expression.h"

static wm_status fail_overflow(wm_error *err)
{
    return wm_fail(err, WM_ERR_LAUNCH, "the value overflows 64 bits");
}

static wm_status divide(wm_expression_kind kind, int64_t a, int64_t b, int64_t *result,
                        wm_error *err)
{
    if (b == 0)
        return wm_fail(err, WM_ERR_LAUNCH, "%" PRId64 " is divided by zero", a);
    if (a == INT64_MIN && b == -1)
        return fail_overflow(err);
    const bool rounds_up = kind == WM_EXPRESSION_DIVIDE_UP && a % b != 0 && (a < 0) == (b < 0);
    *result = kind == WM_EXPRESSION_REMAINDER ? a % b : a / b + rounds_up;
    return WM_OK;
}

static wm_status shift(wm_expression_kind kind, int64_t a, int64_t by, int64_t *result,
                       wm_error *err)
{
    if (by < 0 || by > 63)
        return wm_fail(err, WM_ERR_LAUNCH, "a shift by %" PRId64 " is outside 0 to 63", by);
    if (kind == WM_EXPRESSION_SHIFT_RIGHT)
        *result = a >> by;
    else if (__builtin_mul_overflow(a, UINT64_C(1) << by, result))
        return fail_overflow(err);
    return WM_OK;
}

static wm_status combine_whole(wm_expression_kind kind, int64_t a, int64_t b, int64_t *result,
                               wm_error *err)
{
    switch (kind) {
    case WM_EXPRESSION_ADD:
        return __builtin_add_overflow(a, b, result) ? fail_overflow(err) : WM_OK;
    case WM_EXPRESSION_SUBTRACT:
        return __builtin_sub_overflow(a, b, result) ? fail_overflow(err) : WM_OK;
    case WM_EXPRESSION_MULTIPLY:
        return __builtin_mul_overflow(a, b, result) ? fail_overflow(err) : WM_OK;
    case WM_EXPRESSION_SHIFT_LEFT:
    case WM_EXPRESSION_SHIFT_RIGHT:
        return shift(kind, a, b, result, err);
    case WM_EXPRESSION_OR:
    case WM_EXPRESSION_XOR:
    case WM_EXPRESSION_AND:
        *result = kind == WM_EXPRESSION_OR ? a | b : kind == WM_EXPRESSION_XOR ? a ^ b : a & b;
        return WM_OK;
    default:
        return divide(kind, a, b, result, err);
    }
}

static wm_status combine_real(wm_expression_kind kind, double a, double b, double *result,
                              wm_error *err)
{
    if (kind == WM_EXPRESSION_DIVIDE && b == 0)
        return wm_fail(err, WM_ERR_LAUNCH, "a number is divided by zero");
    if (kind == WM_EXPRESSION_ADD || kind == WM_EXPRESSION_SUBTRACT)
        *result = kind == WM_EXPRESSION_ADD ? a + b : a - b;
    else if (kind == WM_EXPRESSION_MULTIPLY || kind == WM_EXPRESSION_DIVIDE)
        *result = kind == WM_EXPRESSION_MULTIPLY ? a * b : a / b;
    else
        return wm_fail(err, WM_ERR_USAGE,
                       "%%, cdiv, shifts and operations on bits take only whole numbers");
    return WM_OK;
}

static wm_number truth(bool holds)
{
    return (wm_number){.whole = holds};
}

static wm_status combine(wm_expression_kind kind, wm_number a, wm_number b, wm_number *result,
                         wm_error *err)
{
    const bool is_real = a.is_real || b.is_real;
    const double x = wm_number_as_real(a), y = wm_number_as_real(b);
    const bool less = is_real ? x < y : a.whole < b.whole;
    const bool equal = is_real ? x == y : a.whole == b.whole;
    const bool greater = is_real ? x > y : a.whole > b.whole;
    *result = (wm_number){.is_real = is_real};
    if (kind == WM_EXPRESSION_EQUAL || kind == WM_EXPRESSION_UNEQUAL)
        *result = truth(equal == (kind == WM_EXPRESSION_EQUAL));
    else if (kind == WM_EXPRESSION_LESS || kind == WM_EXPRESSION_AT_MOST)
        *result = truth(less || (equal && kind == WM_EXPRESSION_AT_MOST));
    else if (kind == WM_EXPRESSION_GREATER || kind == WM_EXPRESSION_AT_LEAST)
        *result = truth(greater || (equal && kind == WM_EXPRESSION_AT_LEAST));
    else if (kind == WM_EXPRESSION_MIN || kind == WM_EXPRESSION_MAX)
        *result = less == (kind == WM_EXPRESSION_MIN) ? a : b;
    else if (is_real)
        return combine_real(kind, x, y, &result->real, err);
    else
        return combine_whole(kind, a.whole, b.whole, &result->whole, err);
    return WM_OK;
}

wm_status wm_expression_value(const wm_expression *expression, const wm_name_source *names,
                              wm_number *value, wm_error *err)
{
    const wm_expression_kind kind = expression->kind;
    *value = expression->number;
    if (kind == WM_EXPRESSION_NUMBER)
        return WM_OK;
    if (kind == WM_EXPRESSION_NAME)
        return names->look_up(names->context, expression->name, value, err);
    wm_number first, second;
    WM_TRY(wm_expression_value(expression->in[0], names, &first, err));
    const bool holds = wm_number_as_real(first) != 0;
    if (kind == WM_EXPRESSION_CHOICE)
        return wm_expression_value(expression->in[holds ? 1 : 2], names, value, err);
    const bool is_logical = kind == WM_EXPRESSION_EITHER || kind == WM_EXPRESSION_BOTH;
    second = first;
    if (!is_logical || holds == (kind == WM_EXPRESSION_BOTH))
        WM_TRY(wm_expression_value(expression->in[1], names, &second, err));
    *value = truth(wm_number_as_real(second) != 0);
    return is_logical ? WM_OK : combine(kind, first, second, value, err);
}

wm_status wm_expression_within(const wm_expression *expression, const wm_name_source *names,
                               int64_t least, int64_t most, int64_t *value, wm_error *err)
{
    wm_number number;
    WM_TRY(wm_expression_value(expression, names, &number, err));
    if (number.is_real)
        return wm_fail(err, WM_ERR_USAGE,
                       "expected a whole number, without a point or an exponent");
    if (number.whole < least || number.whole > most)
        return wm_fail(err, WM_ERR_LAUNCH,
                       "%" PRId64 " is not a whole number from %" PRId64 " to %" PRId64,
                       number.whole, least, most);
    *value = number.whole;
    return WM_OK;
}

wm_status wm_expression_close(const wm_expression *expression, const wm_name_source *names,
                              const char *open_name, wm_arena *arena, const wm_expression **closed,
                              wm_error *err)
{
    wm_expression *copy = wm_arena_copy(arena, expression, 1, sizeof *copy);
    if (!copy)
        return wm_fail_memory(err);
    *closed = copy;
    if (copy->kind == WM_EXPRESSION_NAME && strcmp(copy->name, open_name) != 0) {
        copy->kind = WM_EXPRESSION_NUMBER;
        return wm_expression_value(expression, names, &copy->number, err);
    }
    for (size_t i = 0; i < WM_ARRAY_LEN(copy->in) && copy->in[i]; i++)
        WM_TRY(wm_expression_close(expression->in[i], names, open_name, arena, &copy->in[i], err));
    return WM_OK;
}
