/* C's integer and floating literals, with the types that C gives them. */
#include <string.h>

#include "gen/ir/arithmetic.h"
#include "gen/pattern/parse/lexer.h"

/* Takes any of `letters` off the end of *text, and says whether one was there. */
static bool take_suffix(wm_span *text, const char *letters)
{
    const bool found = text->length > 1 && strchr(letters, text->start[text->length - 1]);
    text->length -= found;
    return found;
}

static bool has_prefix(wm_span text, const char *prefix)
{
    return text.length > 2 && wm_span_is((wm_span){text.start, 2}, prefix);
}

static bool read_real(wm_token *token)
{
    wm_span digits = token->text;
    token->type = take_suffix(&digits, "fF") ? WM_F32 : WM_F64;
    double value = 0;
    if (!wm_parse_real(digits, &value))
        return false;
    if (token->type == WM_F32 && value >= 0x1.ffffffp127) /* rounds up past FLT_MAX */
        return false;
    token->bits = wm_real_to_bits(token->type, value);
    return true;
}

/* For binary and octal, whose digits are `bits` wide. */
static bool read_small_digits(wm_span digits, size_t first, uint32_t bits, uint64_t *value)
{
    *value = 0;
    for (size_t i = first; i < digits.length; i++) {
        const uint32_t digit = (uint32_t)(digits.start[i] - '0');
        if (digit >> bits || *value >> (64 - bits))
            return false;
        *value = *value << bits | digit;
    }
    return true;
}

static bool read_integer(wm_token *token)
{
    wm_span digits = token->text;
    bool is_unsigned = take_suffix(&digits, "uU");
    const bool is_long = take_suffix(&digits, "lL");
    take_suffix(&digits, "lL");
    is_unsigned = is_unsigned || take_suffix(&digits, "uU");

    const bool decimal = digits.start[0] != '0';
    const bool binary = has_prefix(digits, "0b");
    const bool valid =
        decimal || has_prefix(digits, "0x")
            ? wm_parse_unsigned(digits, &token->bits)
            : read_small_digits(digits, binary ? 2 : 1, binary ? 1 : 3, &token->bits);
    if (!is_long && !is_unsigned && token->bits <= INT32_MAX)
        token->type = WM_S32;
    else if (!is_long && (is_unsigned || !decimal) && token->bits <= UINT32_MAX)
        token->type = WM_U32;
    else
        token->type = is_unsigned || token->bits > INT64_MAX ? WM_U64 : WM_S64;
    return valid;
}

void wm_read_number(wm_reporter *reporter, wm_token *token)
{
    bool is_real = false;
    for (size_t i = 0; i < token->text.length && !has_prefix(token->text, "0x"); i++)
        is_real |= strchr(".eE", token->text.start[i]) != NULL;
    if (is_real ? read_real(token) : read_integer(token))
        return;
    const bool looks_like_a_shape =
        token->text.start[0] != '0' && memchr(token->text.start, 'x', token->text.length) != NULL;
    wm_raise(reporter, WM_ERR_INPUT, token->position,
             "'%.*s' is not a number, or is too large for its type\n%s", WM_SPAN_ARGS(token->text),
             looks_like_a_shape ? "Put commas between dimensions, as in `block 32, 8;`."
                                : "Write numbers as in C: 42, 0xff, 1u, 1ll, 0.5f.");
}
